"""Framed, scrolling text."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input, Static

from netkeel.reports.text import plain
from netkeel.tui.marks import unknown


def entitle(widget: Widget, title: object, subtitle: object = "") -> None:
    """Textual would read a `str` on a border as markup."""
    widget.border_title, widget.border_subtitle = plain(title) or None, plain(subtitle) or None


def first_pane(screen: Screen[Any]) -> Widget | None:
    """Not a filter, which would take the keys that are meant for the page."""
    return next((widget for widget in screen.focus_chain if not isinstance(widget, Input)), None)


def stacked(*parts: RenderableType) -> Group:
    return Group(*(plain(part) if isinstance(part, str) else part for part in parts))


def facts(values: Mapping[str, object]) -> Table:
    """Names beside values, without those that are empty."""
    listed = Table.grid(padding=(0, 2))
    listed.add_column(style="dim", no_wrap=True)
    listed.add_column(overflow="fold")
    for name, value in values.items():
        if value:
            listed.add_row(plain(name.replace("_", " ")), plain(value))
    return listed


class Panel(VerticalScroll):
    DEFAULT_CLASSES = "framed"
    DEFAULT_CSS = "Panel { padding: 0 1; scrollbar-size-vertical: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "scroll_up", show=False),
        Binding("j", "scroll_down", show=False),
    ]

    def __init__(self, title: Text | str = "", *, id: str | None = None) -> None:
        self._text = Static(markup=False)
        super().__init__(self._text, id=id)
        entitle(self, title)

    def show(self, *parts: RenderableType, from_top: bool = True) -> None:
        """Takes what netkeel.reports gives. A `str` is shown as it is."""
        self._text.update(stacked(*parts))
        if from_top:
            self.scroll_home(animate=False)

    def fail(self, reason: str) -> None:
        self.show(unknown(reason))
