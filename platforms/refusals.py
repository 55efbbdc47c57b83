"""Tells a device's error message from an answer."""

import re
from collections.abc import Sequence
from itertools import chain

from platforms.places import places
from platforms.platform import Platform
from platforms.terminal import clean

_SHARED = re.compile(
    r"(?:-?(?:ba|da|z|a)?sh|sudo|cat): .*(?:not found|denied|No such file|is required|[Ss]yntax error)"
    r"|\S++(?<=\S:) (?:command not found|Permission denied)|Permission denied|This account is currently not available"
    r"|Command authorization failed|Authorization (?:failed|denied)|Access denied"
)
# An error comes first, after at most an echo, a caret and a short preamble.
_LINES_SEARCHED = 8
_LONGEST_QUOTE = 200
_FROM_SECRET_WORD = re.compile(r"\b(password|secret|key|community)\b(?! is required).+", re.IGNORECASE)


def error_in(platform: Platform, line: str) -> str | None:
    """The line, made safe to quote, if it is an error message."""
    if not (platform.framing.refusal.match(line) or _SHARED.match(line)):
        return None
    printable = "".join(filter(str.isprintable, line.strip()[:_LONGEST_QUOTE]))
    # Devices repeat the command that they refuse.
    return _FROM_SECRET_WORD.sub(r"\1 ...", printable)


def first_error(platform: Platform, lines: Sequence[str]) -> int | None:
    """The index of the first line that is an error message."""
    return min(chain(places(platform.framing.refusal, lines), places(_SHARED, lines)), default=None)


def refusal(platform: Platform, output: str) -> str | None:
    """The device's error line, when this output is an error rather than an answer."""
    framing, error, seen = platform.framing, None, 0
    for line in clean(output).split("\n"):
        if not line.strip() or framing.comment.match(line):
            continue
        seen += 1
        if found := error_in(platform, line[: 2 * _LONGEST_QUOTE]):
            error = error or found
        elif framing.statement.match(line) or (error is None and seen >= _LINES_SEARCHED):
            return None
    return error
