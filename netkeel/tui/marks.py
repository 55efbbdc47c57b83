"""Statuses, shares and times. A status always has a sign and a word, so colour is never the only cue."""

from collections.abc import Mapping
from datetime import datetime
from enum import Enum

from rich.text import Text

from netkeel.reports.text import plain


class Tone(Enum):
    GOOD = ("✓", "green")
    BAD = ("✗", "bold red")
    WARN = ("!", "yellow")
    UNKNOWN = ("?", "magenta")
    QUIET = ("·", "dim")

    @property
    def sign(self) -> str:
        return self.value[0]

    @property
    def style(self) -> str:
        return self.value[1]


_WORDS = {
    Tone.GOOD: "ok pass passed proven mended new restored healthy supported done succeeded met clean matches",
    Tone.BAD: "fail failed rejected violated broken exploited critical high drifted unsupported affected",
    Tone.WARN: "stale unsaved warning medium lossy-by-design excepted partial retired cancelled possible",
    Tone.QUIET: "unchanged skipped not-applicable low info queued running manual accepted not-affected unlisted",
}
_TONES = {word: tone for tone, words in _WORDS.items() for word in words.split()}


def tone_of(word: str) -> Tone:
    """A word that is not known here is never taken for a pass."""
    return _TONES.get(word, Tone.UNKNOWN)


def mark(word: str, tone: Tone | None = None) -> Text:
    """`✓ pass`, `✗ fail` or `? unknown`. With a tone, the word can be any text."""
    tone = tone or tone_of(word)
    # As a span: Textual would take the style of a whole text for a CSS colour, and not for the theme's.
    return Text.assemble(plain(f"{tone.sign} {word}", tone.style))


def unknown(reason: str) -> Text:
    return Text.assemble(mark("unknown"), "  ", plain(reason))


def tally(counts: Mapping[str, int], between: str = "  ", *, words: bool = True) -> Text:
    """`✓ 12 pass  ✗ 2 fail`, without the zeros."""
    spelt = ((f"{n:,} {word}" if words else f"{n:,}", word) for word, n in counts.items() if n)
    return Text(between).join(mark(text, tone_of(word)) for text, word in spelt)


def bar(counts: Mapping[str, int], width: int) -> Text:
    """The statuses' shares. Each has its own pattern, and none that is present is too small to see."""
    patterns = {Tone.GOOD: "━", Tone.BAD: "■", Tone.WARN: "╍", Tone.UNKNOWN: "┄", Tone.QUIET: "─"}
    present = {word: n for word, n in counts.items() if n}
    total = sum(present.values())
    cells = {word: max(1, n * width // total) for word, n in present.items()}
    if cells:
        cells[max(cells, key=cells.__getitem__)] += width - sum(cells.values())
    return Text.assemble(*((patterns[tone_of(word)] * n, tone_of(word).style) for word, n in cells.items()))


def when(time: datetime | None) -> str:
    """In the local zone, to the minute."""
    return time.astimezone().strftime("%Y-%m-%d %H:%M") if time else "never"
