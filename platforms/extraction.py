"""Turns a capture or a file into a vetted config, or says why it is not one."""

import re
from collections.abc import Sequence
from itertools import pairwise

from netmodel.capture import Completeness, Config
from netmodel.errors import Rejected
from netmodel.source import Unread
from platforms import parts
from platforms.limits import check_size, split_lines
from platforms.places import places
from platforms.platform import Companion, Platform
from platforms.redaction import MASK_MARKER, is_masked, may_hold_mask, secret_spans
from platforms.refusals import error_in, first_error
from platforms.session import Reply, config_lines, find_reply
from platforms.terminal import PAGER, clean
from platforms.tree import Node

_CAPTURE_AGAIN = "Capture the config again, with paging off."
_LOG_MESSAGE = re.compile(
    r"(?:\d+: )?(?:^|[*.]?[A-Z][a-z]{2} +\d+ [\w:. ]{8,30}: |\b[\d:wdh]{4,10}: )%[A-Z0-9_]+-(?:[A-Z0-9_]+-)?\d-[A-Z]"
)
_QUOTES_A_LOG = re.compile(r"description |remark |\"")
_COMMON_IN_BLOCKS = re.compile(
    r"\s*(?:no |shutdown|permit |deny |\d+ |name |transport |login|exec|speed |network |exit)"
)


class ErrorAnswer(Rejected):
    """The device printed an error instead of its config."""


class Incomplete(Rejected):
    """The text is this platform's config, but not all of it."""


def extract(platform: Platform, raw: str, *, must_be_whole: bool = False) -> Config:
    """The config's exact text without the session around it. With `must_be_whole` it needs its end marker."""
    check_size(raw)
    cleaned = clean(raw)
    if platform.companion and (both := parts.split(platform.companion, cleaned)).heading:
        return _extract_parts(platform, platform.companion, both, must_be_whole)
    lines = cleaned.split("\n") if platform.framing.long_lines else split_lines(cleaned)
    reply = find_reply(platform, lines)
    plain = config_lines(platform, lines, reply)
    _refuse_errors(platform, lines, reply, plain)
    if reply.open_text is not None:
        raise incomplete(f"the text that opens on line {reply.open_text + 1} never closes")
    if PAGER.fullmatch(lines[plain[-1]].rstrip()):
        raise incomplete(f"it stops at the pager on line {plain[-1] + 1}")
    if platform.framing.text_end and "more" in cleaned.lower():
        for index in plain:
            if pager := PAGER.match(lines[index]):
                lines[index] = lines[index][pager.end() :]
    if "%" in cleaned:
        _refuse_split_statements(platform, lines, plain)
    start, text = _cut_out(lines, reply, plain)
    own_lines = [lines[index] for index in plain]
    return Config(
        text,
        _completeness(platform, text, own_lines, must_be_whole),
        first_line=start + 1,
        author=_author(platform, own_lines),
        not_restorable=_why_not_restorable(platform, text, own_lines),
    )


def _extract_parts(platform: Platform, companion: Companion, both: parts.Parts, must_be_whole: bool) -> Config:
    main = extract(platform, both.main, must_be_whole=must_be_whole)
    if both.companion is None:
        return parts.join(companion, main, Unread("the backup could not get it"))
    return parts.join(companion, main, extract_companion(companion, both.companion, must_be_whole=must_be_whole))


def extract_companion(companion: Companion, raw: str, *, must_be_whole: bool = False) -> Config:
    try:
        return extract(companion.platform, raw, must_be_whole=must_be_whole)
    except Rejected as error:
        raise Rejected(f"Its {companion.file_name} cannot be used. {error.message}", hint=error.hint) from None


def _refuse_errors(platform: Platform, lines: Sequence[str], reply: Reply, plain: Sequence[int]) -> None:
    framing = platform.framing
    has_statement = any(framing.statement.match(lines[index]) for index in plain)
    # Where banners cannot be told from statements, only the last line is sure to be no banner text.
    suspects = reply.plain if not has_statement else plain if framing.text_end else plain[-1:]
    if (first := first_error(platform, [lines[index] for index in suspects])) is not None:
        index = suspects[first]
        raise ErrorAnswer(
            f"The device answered with an error on line {index + 1}: {error_in(platform, lines[index])}",
            hint=f"Check that the account may run {platform.config_request}.",
        )
    if not has_statement:
        empty = not any(line.strip() for line in lines)
        raise Rejected(
            "The text is empty." if empty else f"The text holds no {platform.title} config.",
            hint=f"Save the output of {platform.config_request}, and check the platform.",
        )


def _refuse_split_statements(platform: Platform, lines: Sequence[str], plain: Sequence[int]) -> None:
    """A console prints log messages wherever it happens to be. Half a statement would hide the setting it makes."""
    framing, marker = platform.framing, platform.end_marker
    for index, following in pairwise(plain):
        if "%" not in lines[index] or not (log := _LOG_MESSAGE.search(lines[index])):
            continue
        before, after = lines[index][: log.start()], lines[following]
        if framing.text_end is None or framing.comment.match(before) or _QUOTES_A_LOG.search(before):
            continue
        starts = (framing.statement, framing.comment, marker, _LOG_MESSAGE, _COMMON_IN_BLOCKS)
        if before.strip() or not any(pattern and pattern.match(after) for pattern in starts):
            hint = "Capture the config again, after `terminal no monitor` or away from the console."
            raise Rejected(f"The log message on line {index + 1} may have split a statement.", hint=hint)


def _cut_out(lines: Sequence[str], reply: Reply, plain: Sequence[int]) -> tuple[int, str]:
    """Blank lines at either end are kept only where they are the ends of the file."""
    start = 0 if reply.start == 0 and plain[0] == reply.plain[0] else plain[0]
    stop = next((index for index in reply.plain if index > plain[-1]), reply.stop)
    if stop == len(lines):
        return start, "\n".join(lines[start:])
    while not lines[stop - 1].strip():
        stop -= 1
    return start, "\n".join(lines[start:stop]) + "\n"


def _completeness(platform: Platform, text: str, lines: Sequence[str], must_be_whole: bool) -> Completeness:
    framing, marker = platform.framing, platform.end_marker
    if marker is None:
        return framing.completeness(text)
    ends = list(places(marker, lines))
    headers = list(places(framing.header, lines)) if framing.header else []
    if ends and headers and headers[-1] > ends[0]:
        raise Rejected("The text holds more than one config.", hint="Save each in a file of its own.")
    if ends and all(framing.comment.match(line) for line in lines[ends[-1] + 1 :]):
        return Completeness.VERIFIED
    if headers or must_be_whole:
        raise incomplete("statements follow its end marker" if ends else "its end marker is missing")
    return framing.completeness(text)


def incomplete(why: str) -> Incomplete:
    return Incomplete(f"The config is incomplete: {why}.", hint=_CAPTURE_AGAIN)


def _author(platform: Platform, lines: Sequence[str]) -> str | None:
    pattern = platform.framing.author
    return next((found[1] for found in filter(None, map(pattern.match, lines))), None) if pattern else None


def _has_mask(platform: Platform, text: str, lines: Sequence[str], tree: Sequence[Node]) -> bool:
    if any("<" in line and MASK_MARKER.search(line) and "description" not in line for line in lines):
        return True
    return any(is_masked(text[start:end]) for start, end in secret_spans(platform, text, tree))


def _why_not_restorable(platform: Platform, text: str, lines: Sequence[str]) -> str | None:
    tree, own_mask = platform.read_tree(text), platform.framing.own_mask  # Reading refuses what is past a limit.
    if (own_mask and own_mask.search(text)) or (may_hold_mask(text) and _has_mask(platform, text, lines, tree)):
        return "its secrets are masked"
    if lines[0][1:].startswith("RANCID-CONTENT-TYPE"):
        return "it has a RANCID header, and RANCID rewrites access lists and removes secrets"
    return None
