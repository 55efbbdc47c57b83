"""A table that draws only the rows in view, so its cost does not grow with their number."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from netkeel.reports.text import plain

T = TypeVar("T")

_GAP, _MEASURED, _NARROWEST = 2, 100, 8


@dataclass(frozen=True)
class Column(Generic[T]):
    title: str
    cell: Callable[[T], object]  # Anything that `plain` takes.
    optional: bool = False  # Left out where the table would not fit, the last such column first.
    right: bool = False
    prose: bool = False  # Cut short before any other column is.

    def text(self, row: T) -> Text:
        text = plain(self.cell(row)).copy()
        text.plain = text.plain.replace("\n", " ").replace("\t", " ")
        return text


def strip_of(widget: ScrollView, text: Text, style: Style) -> Strip:
    """One line of text, on that style."""
    line = Text.assemble(text, end="")
    return Strip(line.render(widget.app.console)).apply_style(style)


class Table(ScrollView, Generic[T], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"table--header", "table--cursor"}
    DEFAULT_CSS = """
    Table { height: 1fr; overflow-x: hidden; scrollbar-size-vertical: 1; background: $background; }
    Table > .table--header { color: $text-muted; text-style: bold; }
    Table > .table--cursor { background: $surface; }
    Table:focus > .table--cursor { background: $primary 22%; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("home,g", "jump(0)", show=False),
        Binding("end,G", "jump(-1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    def __init__(
        self,
        columns: Sequence[Column[T]],
        *,
        key: Callable[[T], Hashable] | None = None,
        highlight: Callable[[T | None], object] = lambda row: None,
        choose: Callable[[T], object] = lambda row: None,
    ) -> None:
        """With `key`, the cursor stays on its row when the rows are replaced."""
        super().__init__()
        self.columns = columns
        self.rows: Sequence[T] = ()
        self.cursor = 0
        self._key, self._highlight, self._choose = key, highlight, choose
        self._natural: list[int] = []
        self._fitted: tuple[int, dict[int, int]] | None = None
        self._note = Text()

    @property
    def current(self) -> T | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: Sequence[T], note: Text | str = "") -> None:
        """The note takes the place of the rows where there are none."""
        if self._key and (current := self.current) is not None:
            wanted = self._key(current)
            self.cursor = next((index for index, row in enumerate(rows) if self._key(row) == wanted), 0)
        self.rows, self._note, self._fitted = rows, plain(note), None
        self._natural = [0] * len(self.columns)
        self._measure([*rows[:_MEASURED], *rows[_MEASURED :: len(rows) // _MEASURED + 1]])
        self.virtual_size = Size(0, len(rows) + 1)
        self.move_to(self.cursor)

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.rows) - 1))
        self._reveal_cursor()
        self.refresh()
        self._highlight(self.current)

    def action_move(self, by: int) -> None:
        self.move_to(self.cursor + by)

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 2))

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(1, len(self.rows)))

    def action_choose(self) -> None:
        if (row := self.current) is not None:
            self._choose(row)

    def on_click(self, event: events.Click) -> None:
        """A click selects a row, and a click on the selected row opens it."""
        offset = event.get_content_offset(self)
        if offset and offset.y and (index := offset.y - 1 + self.scroll_offset.y) < len(self.rows):
            if index == self.cursor:
                self.action_choose()
            else:
                self.move_to(index)

    def on_resize(self) -> None:
        self._reveal_cursor()

    def render_lines(self, crop: Region) -> list[Strip]:
        top = self.scroll_offset.y
        self._measure(self.rows[top : top + self.size.height])
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, style, index = self.scrollable_content_region.width, self.rich_style, self.scroll_offset.y + y - 1
        if not self.rows:
            lines = self._note.wrap(self.app.console, max(1, width - 2))
            text = Text(" ") + lines[y] if y < len(lines) else Text()
        elif y == 0:
            style += self.get_component_rich_style("table--header")
            text = self._line(" ", lambda column: Text(column.title.upper()), width)
        elif index < len(self.rows):
            if index == self.cursor:
                style += self.get_component_rich_style("table--cursor")
            text = self._line("▌" if index == self.cursor else " ", lambda column: column.text(self.rows[index]), width)
        else:
            text = Text()
        return strip_of(self, text, style).adjust_cell_length(width, style)

    def _reveal_cursor(self) -> None:
        top = min(self.cursor, max(self.scroll_offset.y, self.cursor - self.size.height + 2))
        if self.size.height:
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def _measure(self, rows: Sequence[T]) -> None:
        for index, column in enumerate(self.columns if rows else ()):
            if (widest := max(column.text(row).cell_len for row in rows)) > self._natural[index]:
                self._natural[index], self._fitted = max(widest, len(column.title)), None

    def _line(self, gutter: str, cell: Callable[[Column[T]], Text], width: int) -> Text:
        if not self._fitted or self._fitted[0] != width:
            self._fitted = width, _fit(self.columns, self._natural, width - 2)
        cells = []
        for index, room in self._fitted[1].items():
            text = cell(self.columns[index])
            text.truncate(room, overflow="ellipsis")
            text.align("right" if self.columns[index].right else "left", room)
            cells.append(text)
        return Text.assemble((gutter, "blue"), Text(" " * _GAP).join(cells))


def _fit(columns: Sequence[Column[T]], natural: Sequence[int], width: int) -> dict[int, int]:
    """The width of each column that is shown, by its index. Columns that are empty throughout are not."""
    widths = {index: room for index, room in enumerate(natural) if room}

    def excess() -> int:
        return sum(widths.values()) + _GAP * (len(widths) - 1) - width

    for index in widths:
        widths[index] = min(widths[index], 24 if columns[index].prose else width)
    for index in reversed(list(widths)):
        if columns[index].optional and excess() > 0:
            del widths[index]
    for index in widths:
        if columns[index].prose:
            widths[index] = min(natural[index], max(_NARROWEST, widths[index] - excess()))
    while excess() > 0 and widths[widest := max(widths, key=widths.__getitem__)] > 1:
        widths[widest] -= 1
    return widths
