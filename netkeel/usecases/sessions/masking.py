"""Takes secrets out of a stream of terminal lines."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from netkeel.usecases.sessions.screen import Line, Screen
from netmodel.errors import BadInput, Rejected
from platforms import Platform, redact
from platforms.read_only import vet
from platforms.redaction import MASK
from platforms.text_only import PLAIN

_PROMPT = re.compile(
    r"(?!\S{0,80}(?i:passw|secret)\w*[:=])"
    r"(?:\[[\w@.~/ -]{1,120}\]|[\w.@:/~-]{1,120}(?:\([\w./:-]{1,60}\))?)(?:[#>] ?|[$%] )"
)
_SHELL_GOES_ON = "> "
_SCROLLED = "$"  # IOS and its like slide a long command to the left, and put this after the prompt.
_CONTEXT = 200  # Lines. A private key, or a block of secrets, is told by how it began.
_OVERLAP = 200


def prompt_of(text: str) -> str:
    found = _PROMPT.match(text)
    return found[0] if found else ""


def mask_output(platform: Platform, text: str) -> str:
    """Output need not be config, so the rules that err towards hiding come on top of the platform's own."""
    with suppress(Rejected):
        # The rules of the other platforms need a whole document, and hide all of anything else.
        text = redact(platform, text) if platform.local_secrets else text
    return redact(PLAIN, text)


def mask_command(platform: Platform, command: str) -> str:
    """By the platform's rules alone where they can judge one statement, so that what she did stays readable."""
    if platform.local_secrets and not re.search(r"[\"'=]", command):
        with suppress(Rejected):
            return "\n".join(redact(platform, line) for line in command.split("\n"))
    return mask_output(platform, command)


def _prints_config(platform: Platform, command: str) -> bool:
    """The whole of it, so that each statement comes under its parents and the platform's rules are enough."""
    with suppress(BadInput):
        return platform.local_secrets and not vet(platform, command.strip()).commands
    return False


class Masker:
    def __init__(self, platform: Platform, command: str | None = None) -> None:
        """`command` is the one whose output comes first, where no prompt will show it."""
        self._platform = platform
        self._is_config = _prints_config(platform, command or "")
        self._context: list[str] = []
        self._last = ("", "")  # The line before, as it was and as it was shown.

    def mask(self, lines: Sequence[Line]) -> list[str]:
        shown: list[str] = []
        for is_command, run in groupby(lines, key=lambda line: bool(prompt_of(line.text))):
            texts = list(run)
            shown += map(self._command, texts) if is_command else self._output(texts)
            self._context = [] if is_command else _trimmed([*self._context, *map(_body, texts)])
        for index, line in enumerate(lines):
            shown[index] = MASK if line.is_continued and self._may_go_on_with_secret(line) else shown[index]
            self._last = (line.text, shown[index])
        return shown

    def preview(self, line: Line) -> str:
        """For a line that is not finished, and so will come again."""
        state = self._context, self._last, self._is_config
        (shown,) = self.mask([line])
        self._context, self._last, self._is_config = state
        return shown

    def _command(self, line: Line) -> str:
        prompt = prompt_of(line.text)
        typed = line.text.removeprefix(prompt)
        self._is_config = _prints_config(self._platform, typed)
        drafts = (draft.removeprefix(prompt).lstrip(_SCROLLED) for draft in line.drafts)
        # The word that marks a secret may have slid out of sight.
        if typed.startswith(_SCROLLED) and any(mask_command(self._platform, draft) != draft for draft in drafts):
            return prompt + _SCROLLED + MASK
        return prompt + mask_command(self._platform, typed)

    def _output(self, lines: Sequence[Line]) -> list[str]:
        bodies = list(map(_body, lines))
        shown = self._masked("\n".join([*self._context, *bodies])).split("\n")[len(self._context) :]
        return [line.text.removesuffix(body) + masked for line, body, masked in zip(lines, bodies, shown, strict=True)]

    def _masked(self, text: str) -> str:
        if self._is_config:
            with suppress(Rejected):
                return redact(self._platform, text)
        return mask_output(self._platform, text)

    def _may_go_on_with_secret(self, line: Line) -> bool:
        before, shown_before = self._last
        seam = before[-_OVERLAP:] + line.text[:_OVERLAP]
        return before != shown_before or mask_output(self._platform, seam) != seam


class Veil:
    """Output for someone who may not see secrets. A line that has none is passed on exactly as it was sent."""

    def __init__(self, platform: Platform, columns: int | None, command: str | None = None) -> None:
        self.screen = Screen(columns)
        self._masker = Masker(platform, command)
        self._rub_out, self._newline = ("\r\x1b[K", "\r\n") if columns else ("", "\n")
        self._passed = 0  # How much of the unfinished line has been dealt with.
        self._is_redrawn = False
        self._is_typing = False

    @property
    def is_holding(self) -> bool:
        return len(self.screen.unfinished().raw) > self._passed

    def feed(self, data: bytes) -> bytes:
        lines, shown = self.screen.feed(data), []
        for line, masked in zip(lines, self._masker.mask(lines), strict=True):
            shown.append(self._draw(line, masked, self._newline))
            self._passed, self._is_redrawn, self._is_typing = 0, False, False
        return "".join(shown).encode() + (self.release() if self._is_typing else b"")

    def release(self) -> bytes:
        """The unfinished line, once the device has paused on it: a prompt, a question or a pager."""
        if not self.is_holding:
            return b""
        line = self.screen.unfinished()
        shown = self._draw(line, line.text if self._is_typing else self._masker.preview(line), "")
        self._passed = len(line.raw)
        # What follows a bare prompt is the echo of her own keys.
        self._is_typing |= bool(line.text) and prompt_of(line.text) == line.text
        return shown.encode()

    def _draw(self, line: Line, masked: str, ending: str) -> str:
        if self._is_typing or (masked == line.text and not self._is_redrawn):
            return line.raw[self._passed :]
        self._is_redrawn = True
        return (self._rub_out if self._passed else "") + masked + ending


def _trimmed(context: list[str]) -> list[str]:
    """The last lines, under the earlier ones that they are indented beneath."""
    kept, parents = context[-_CONTEXT:], []
    depth = next((_depth(line) for line in kept if _is_statement(line)), 0)
    for line in reversed(context[:-_CONTEXT]):
        if _is_statement(line) and _depth(line) < depth:
            parents.append(line)
            depth = _depth(line)
    return [*reversed(parents), *kept]


def _is_statement(line: str) -> bool:
    return bool(line.strip(" !"))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _body(line: Line) -> str:
    return line.text.removeprefix(_SHELL_GOES_ON)
