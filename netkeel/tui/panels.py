"""Framed, scrolling text."""

from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from netkeel.reports.text import plain


def entitle(widget: Widget, title: object, subtitle: object = "") -> None:
    """Textual would read a `str` on a border as markup."""
    widget.border_title, widget.border_subtitle = plain(title) or None, plain(subtitle) or None


def stacked(*parts: RenderableType) -> Group:
    return Group(*(plain(part) if isinstance(part, str) else part for part in parts))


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
