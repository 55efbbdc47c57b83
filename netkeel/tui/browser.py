"""A list with a summary above it, a filter, and a detail pane: beside it on a wide screen, and else below."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import ClassVar, Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.widgets import Input, Static

from netkeel.reports.text import plain, printable
from netkeel.tui.marks import Tone, mark, unknown
from netkeel.tui.panels import Panel, entitle, stacked
from netkeel.tui.table import Column, Table
from netkeel.tui.work import explain
from netmodel.errors import NetkeelError

T = TypeVar("T")


class Browser(Vertical, Generic[T]):
    SCOPED_CSS = False
    DEFAULT_CSS = """
    Browser { height: 1fr; }
    Browser > .summary { max-height: 30%; }
    Browser > Input.-textual-compact { padding: 0 1; }
    Browser > Container > Table { height: 3fr; }
    Browser > Container > Panel { height: 2fr; }
    .-wide Browser > Container { layout: horizontal; }
    .-wide Browser > Container > Table { width: 3fr; height: 1fr; }
    .-wide Browser > Container > Panel { width: 2fr; height: 1fr; }
    Browser.-zoomed Table, Browser.-zoomed > .summary, Browser.-bare Panel { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        # With priority, the focus moves before the next key is read, however fast one types.
        Binding("slash", "filter", "Filter", tooltip="Filter the list as you type", priority=True),
        Binding("z", "zoom", "Zoom", tooltip="Give the detail pane the whole page"),
        Binding("escape", "leave", show=False),
        Binding("enter,down", "to_table", show=False, priority=True),
    ]

    def __init__(
        self,
        columns: Sequence[Column[T]],
        *,
        title: str = "",
        key: Callable[[T], Hashable] | None = None,
        detail: Callable[[T], Iterable[RenderableType]] | None = None,
        choose: Callable[[T], object] | None = None,
        matcher: Callable[[str], Callable[[T], bool]] | None = None,
        hint: str = "words that a row must have",
        empty: str = "There is nothing to list.",
    ) -> None:
        """`detail` runs on the screen's thread: where it is slow, let it start work that calls `self.detail.show`.

        `matcher` makes a test of what was typed. Without one, every word must be somewhere in the row.
        """
        super().__init__(classes="-bare")
        self.table = Table(columns, key=key, highlight=self._show_detail, choose=choose or self._zoom_on)
        self.table.add_class("framed")
        self.detail = Panel("Detail")
        self._summary = Static(classes="summary", markup=False)
        self._input = Input(placeholder=f"Filter: {hint}", compact=True, select_on_focus=False)
        self._summary.display = self._input.display = False
        self._title, self._describe, self._matcher, self._empty = title, detail, matcher, empty
        self._all: Sequence[T] = ()
        self._words: dict[int, str] = {}
        self._note: Text = plain("Loading…", "dim")
        self._detailed: T | None = None

    def compose(self) -> ComposeResult:
        yield self._summary
        yield self._input
        yield Container(self.table, self.detail)

    def on_mount(self) -> None:
        self._narrow()

    @property
    def current(self) -> T | None:
        return self.table.current

    def show(self, rows: Sequence[T], *summary: RenderableType, empty: str | None = None) -> None:
        self._all, self._words, self._note = rows, {}, plain(empty or self._empty)
        self.summarize(*summary)
        self._narrow()

    def fail(self, reason: str) -> None:
        """Takes the rows away, since they may no longer be true."""
        self._all, self._note = (), unknown(reason)
        self.summarize()
        self._narrow()

    def summarize(self, *parts: RenderableType) -> None:
        self._summary.update(stacked(*parts))
        self._summary.display = bool(parts)

    def filter_by(self, typed: str) -> None:
        with self._input.prevent(Input.Changed):
            self._input.value = printable(typed)
        self._input.display = bool(typed)
        self._narrow()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave":
            return self._input.has_focus or self.has_class("-zoomed")
        if action in ("filter", "to_table"):
            return (self.screen.focused is self._input) == (action == "to_table")
        return action != "zoom" or self._describe is not None

    def action_filter(self) -> None:
        self.remove_class("-zoomed")
        self._input.display = True
        self.screen.set_focus(self._input)

    def action_to_table(self) -> None:
        self.screen.set_focus(self.table)
        self._input.display = bool(self._input.value)

    def action_leave(self) -> None:
        if self._input.has_focus:
            self.screen.set_focus(self.table)
            self.filter_by("")
        else:
            self.action_zoom()

    def action_zoom(self) -> None:
        is_zoomed = not self.has_class("-zoomed") and not self.has_class("-bare")
        self.set_class(is_zoomed, "-zoomed")
        self.screen.set_focus(self.detail if is_zoomed else self.table)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if event.value == self._input.value:  # Or more has been typed since.
            self._input.display = bool(event.value) or self.screen.focused is self._input
            self._narrow()

    def _zoom_on(self, row: T) -> None:
        self.action_zoom()

    def _narrow(self) -> None:
        typed, rows, note = self._input.value.strip(), self._all, self._note
        if typed and rows:
            try:
                rows = list(filter((self._matcher or self._has_words)(typed), rows))
                note = plain(f"Nothing matches {typed}. Press / and then Escape to clear the filter.")
            except NetkeelError as error:
                rows, note = (), mark(explain(error), Tone.WARN)
        self.table.show(rows, note)
        shown = f"{len(rows):,} of {len(self._all):,}" if typed else f"{len(rows):,}"
        entitle(self.table, self._title, shown if self._all else "")

    def _has_words(self, typed: str) -> Callable[[T], bool]:
        words = typed.casefold().split()

        def has_words(row: T) -> bool:
            if (text := self._words.get(id(row))) is None:
                cells = (column.cell(row) for column in self.table.columns)
                spelt = (cell if isinstance(cell, str) else plain(cell).plain for cell in cells)
                text = self._words[id(row)] = " ".join(spelt).casefold()
            return all(word in text for word in words)

        return has_words

    def _show_detail(self, row: T | None) -> None:
        if row is None and self.has_class("-zoomed"):
            self.action_zoom()
        self.set_class(row is None or self._describe is None, "-bare")
        if self._describe and row is not None and row is not self._detailed:
            self.detail.show(*self._describe(row), from_top=not self.detail.has_focus)
        self._detailed = row
