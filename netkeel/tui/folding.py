"""Long texts, folded to the screen's width. Only the lines in view are drawn."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import ClassVar, Generic, TypeVar

from rich.cells import chop_cells
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from netkeel.reports.text import plain
from netkeel.tui.table import strip_of

T = TypeVar("T")

_LINES_ABOVE = 3


def pieces(text: str, width: int) -> list[str]:
    return chop_cells(text, max(2, width)) or [""]


def piece(text: Text, width: int, index: int) -> Text:
    """One of its `pieces`, with its styles, and padded to the width."""
    cut = pieces(text.plain, width)
    start = sum(map(len, cut[:index]))
    part = text[start : start + len(cut[index])] if index < len(cut) else Text()
    part.align("left", width)
    return part


class Folded(ScrollView, Generic[T], can_focus=True):
    DEFAULT_CLASSES = "framed"
    DEFAULT_CSS = """
    Folded { height: 1fr; overflow: hidden scroll; scrollbar-size-vertical: 1; background: $background; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "scroll_up", show=False),
        Binding("j", "scroll_down", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[T] = ()
        self._starts = [0]
        self._width = 0
        self._wanted: int | None = None
        self._note = plain("Loading…", "dim")

    @abstractmethod
    def height_of(self, row: T, width: int) -> int: ...

    @abstractmethod
    def draw(self, index: int, part: int, width: int) -> Text: ...

    def show(self, rows: Sequence[T], note: Text | str = "") -> None:
        """The note takes the place of the rows where there are none."""
        self.rows, self._note = rows, plain(note)
        self._fold()

    def reveal(self, index: int) -> None:
        self._wanted = None if self._width else index
        top = self._starts[index] - _LINES_ABOVE
        self.call_after_refresh(self.scroll_to, y=max(0, top), animate=False, immediate=True, force=True)
        self.refresh()

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            top = bisect_right(self._starts, self.scroll_offset.y + _LINES_ABOVE) - 1 if self.scroll_offset.y else None
            self._fold()
            if (index := top if self._wanted is None else self._wanted) is not None:
                self.reveal(min(index, len(self.rows)))

    def render_line(self, y: int) -> Strip:
        line, text = self.scroll_offset.y + y, Text()
        if not self.rows:
            lines = self._note.wrap(self.app.console, max(1, self._width - 2))
            text = Text(" ") + lines[y] if y < len(lines) else text
        elif line < self._starts[-1]:
            index = bisect_right(self._starts, line) - 1
            text = self.draw(index, line - self._starts[index], self._width)
        return strip_of(self, text, self.rich_style).adjust_cell_length(self._width, self.rich_style)

    def _fold(self) -> None:
        width = self._width = self.scrollable_content_region.width
        self._starts = [0, *accumulate(self.height_of(row, width) if width else 1 for row in self.rows)]
        self.virtual_size = Size(0, self._starts[-1])
        self.refresh()
