"""A grid of characters, on which lines join where they meet."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from rich.cells import cell_len

Point = tuple[int, int]
Arms = tuple[int, ...]  # The weight of the line that leaves a cell upwards, to the right, downwards and to the left.

LIGHT, HEAVY = 1, 2
_UP, _RIGHT, _DOWN, _LEFT = range(4)
_SIDES = {"UP": "0", "RIGHT": "1", "DOWN": "2", "LEFT": "3", "VERTICAL": "02", "HORIZONTAL": "13"}
_ROUNDED, _DASHED = str.maketrans("┌┐└┘", "╭╮╰╯"), str.maketrans("─│", "╌╎")


@cache
def _glyphs() -> dict[Arms, str]:
    """Read from Unicode's names, such as DOWN LIGHT AND RIGHT HEAVY."""
    glyphs = {}
    for glyph in map(chr, (*range(0x2500, 0x2504), *range(0x250C, 0x254C), *range(0x2574, 0x2580))):
        arms, weight = [0] * 4, LIGHT
        for words in map(str.split, unicodedata.name(glyph).split(" AND ")):
            weight = HEAVY if "HEAVY" in words else LIGHT if "LIGHT" in words else weight
            for side in "".join(_SIDES.get(word, "") for word in words):
                arms[int(side)] = weight
        glyphs[tuple(arms)] = glyph.translate(_ROUNDED)
    return glyphs


class Stroke:
    """Straight lines that belong together, and so join."""

    def __init__(self) -> None:
        self.arms: defaultdict[Point, list[int]] = defaultdict(lambda: [0] * 4)

    def line(self, start: Point, end: Point, weight: int = LIGHT) -> None:
        (left, top), (right, bottom) = sorted((start, end))
        for x in range(left, right):
            self.arms[x, top][_RIGHT] = self.arms[x + 1, top][_LEFT] = weight
        for y in range(top, bottom):
            self.arms[left, y][_DOWN] = self.arms[left, y + 1][_UP] = weight

    def rectangle(self, left: int, top: int, right: int, bottom: int, weight: int = LIGHT) -> None:
        for y in (top, bottom):
            self.line((left, y), (right, y), weight)
        for x in (left, right):
            self.line((x, top), (x, bottom), weight)


class Canvas:
    """Each cell has a character and the name of an ink, which the widget turns into a style."""

    def __init__(self) -> None:
        self._rows: defaultdict[int, dict[int, tuple[str, str]]] = defaultdict(dict)

    def draw(self, stroke: Stroke, ink: str, *, dashed: bool = False, heavy_only: bool = False) -> None:
        """A line that crosses another stroke's passes over it without a junction."""
        for (x, y), arms in stroke.arms.items():
            if heavy_only and HEAVY not in arms:
                continue
            glyph = _glyphs()[tuple(arms)]
            if glyph != "─" or self._rows[y].get(x, " ")[0] not in "│╎":
                self._rows[y][x] = glyph.translate(_DASHED) if dashed else glyph, ink

    def write(self, x: int, y: int, text: str, ink: str) -> int:
        """Returns the column after the text."""
        for character in text:
            if width := cell_len(character):
                self._rows[y][x] = character, ink
                self._rows[y].update(dict.fromkeys(range(x + 1, x + width), ("", ink)))
                x += width
        return x

    def character(self, x: int, y: int) -> str:
        return self._rows[y].get(x, " ")[0]

    def runs(self, y: int, start: int, stop: int) -> Iterator[tuple[str, str]]:
        """Part of a row, as texts with their inks."""
        row = self._rows[y]
        cells = [row.get(x, (" ", "")) for x in range(start, stop)]
        if cells and not cells[0][0]:  # The second half of a wide character.
            cells[0] = " ", cells[0][1]
        for ink, run in groupby(cells, lambda cell: cell[1]):
            yield "".join(character for character, _ in run), ink
