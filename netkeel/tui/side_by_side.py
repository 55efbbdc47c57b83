"""Two configs side by side. Signs, as well as colours, say what was removed and added."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, takewhile, zip_longest

from rich.style import Style
from rich.text import Text
from textual.color import Color

from netkeel.reports.text import printable
from netkeel.tui.folding import Folded, piece, pieces
from netmodel.change import DiffLine, Mark


@dataclass(frozen=True, slots=True)
class Half:
    number: int | None
    text: str


@dataclass(frozen=True, slots=True)
class Pair:
    left: Half | None
    right: Half | None
    differs: bool = False


def _half(number: int | None, text: str, note: str = "") -> Half:
    return Half(number, printable(text).expandtabs(4) + (f"  ({note})" if note else ""))


def changed_parts(lines: Sequence[DiffLine]) -> list[Pair]:
    """What differs in meaning, under its parent lines."""
    pairs = []
    for is_context, group in groupby(lines, lambda line: line.mark is Mark.CONTEXT):
        run = list(group)
        if is_context:
            pairs += [Pair(_half(None, line.text), _half(line.line, line.text)) for line in run]
        else:
            old, new = (
                [_half(line.line, line.text, line.note) for line in run if line.mark is mark]
                for mark in (Mark.REMOVED, Mark.ADDED)
            )
            pairs += [Pair(left, right, True) for left, right in zip_longest(old, new)]
    return pairs


def whole_texts(before: str, after: str, lines: Sequence[DiffLine]) -> list[Pair]:
    """The notes of `lines` mark what redacted text cannot show, such as a changed secret."""
    notes = {line.line: line.note for line in lines if line.note and line.mark is not Mark.REMOVED}
    old = [_half(number, text) for number, text in enumerate(lines_of(before), 1)]
    new = [_half(number, text, notes.get(number, "")) for number, text in enumerate(lines_of(after), 1)]
    matcher = SequenceMatcher(None, [half.text for half in old], [half.text for half in new])
    return [
        Pair(left, right, not (left and right and left.text == right.text))
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        for left, right in zip_longest(old[old_start:old_end], new[new_start:new_end])
    ]


def lines_of(text: str) -> list[str]:
    """Not `splitlines`, which would also break at a form feed and so shift the numbers."""
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")]


class SideBySide(Folded[Pair]):
    def __init__(self) -> None:
        super().__init__()
        self.changes: list[int] = []  # The first row of each.
        self.current = 0
        self._digits = 1

    def compare(self, pairs: Sequence[Pair], note: Text | str = "") -> None:
        self.changes = [i for i, pair in enumerate(pairs) if pair.differs and not (i and pairs[i - 1].differs)]
        numbers = (half.number or 0 for pair in pairs for half in (pair.left, pair.right) if half)
        self._digits = len(str(max(numbers, default=0)))
        self.show(pairs, note)
        self.current = 0
        self.step(0)

    def step(self, by: int) -> None:
        self.current = (self.current + by) % max(1, len(self.changes))
        self.reveal(self.changes[self.current] if self.changes else 0)

    def height_of(self, row: Pair, width: int) -> int:
        return max(len(pieces(half.text, self._room(width))) for half in (row.left, row.right) if half)

    def draw(self, index: int, part: int, width: int) -> Text:
        pair, theme = self.rows[index], self.app.current_theme
        is_current = not part and self.changes[self.current : self.current + 1] == [index]
        left = self._side(pair.left, pair.right, ("-", theme.error) if pair.differs else None, part, width)
        right = self._side(pair.right, pair.left, ("+", theme.success) if pair.differs else None, part, width)
        return Text.assemble(("▶" if is_current else " ", "blue"), left, ("│", "dim"), right)

    def _room(self, width: int) -> int:
        return (width - 2) // 2 - self._digits - 2

    def _side(
        self, half: Half | None, other: Half | None, change: tuple[str, str | None] | None, part: int, width: int
    ) -> Text:
        room = self._room(width)
        if half is None:
            return Text(" " * (room + self._digits + 2))
        text, number = Text(half.text), f"{'' if part else half.number or '':>{self._digits}}"
        if change is None:
            return Text.assemble((number + "  ", "dim"), piece(text, room, part))
        sign, colour = change[0], Color.parse(change[1] or "")
        for start, end in _differing_words(half.text, other.text) if other else ():
            text.stylize(Style(bold=True, bgcolor=self._tint(colour, 0.38)), start, end)
        gutter = Text.assemble(
            (number, "dim"), (f"{' ' if part else sign} ", Style(bold=True, color=colour.rich_color))
        )
        return Text.assemble(gutter, piece(text, room, part), style=Style(bgcolor=self._tint(colour, 0.14)))

    def _tint(self, colour: Color, share: float) -> str:
        return self.background_colors[1].blend(colour, share).hex6


def _differing_words(text: str, other: str) -> Iterator[tuple[int, int]]:
    """The part between the words that both begin with and those that both end with, unless that is all of it."""
    ours, theirs = (re.findall(r"\w+|\W", one) for one in (text, other))
    head = [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False))]
    rests = (reversed(words[len(head) :]) for words in (ours, theirs))
    tail = [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(*rests, strict=False))]
    if "".join((*head, *tail)).strip():
        yield len("".join(head)), len(text) - len("".join(tail))
