"""What the current page is for, and every key that works on it."""

from typing import TYPE_CHECKING, ClassVar

from rich.table import Table
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from netkeel.reports.text import plain
from netkeel.tui.dialogs import Dialog
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Section, pages_of
from netkeel.tui.palette import keys_in_force
from netkeel.tui.panels import entitle, stacked

if TYPE_CHECKING:
    from netkeel.tui.app import Console

_MOVING = (
    ("↑ ↓ j k", "Move; also PgUp, PgDn, g and G"),
    ("enter", "Open the row; so does a click on the selected one"),
    ("tab", "Go to the next pane"),
)
_MEANINGS = {Tone.GOOD: "good", Tone.BAD: "bad", Tone.WARN: "needs a look", Tone.UNKNOWN: "unknown, which is no pass"}


class Help(Dialog[None]):
    DEFAULT_CSS = "Help > Vertical { width: 90; } Help VerticalScroll { max-height: 85vh; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "dismiss")]

    def __init__(self, console: "Console") -> None:
        super().__init__("")
        entitle(self.box, f"Help: {console.page.TITLE}", "↓ more · esc close")
        keys = Table.grid(padding=(0, 2))
        keys.add_column(justify="right", style="bold blue", no_wrap=True)
        for _, key in keys_in_force(console):
            keys.add_row(plain(console.get_key_display(key)), plain(key.tooltip or key.description))
        sections = [(section.value, ", ".join(page.TITLE for page in pages_of(section))) for section in Section]
        for row in (("", ""), *_MOVING, ("", ""), *sections):
            keys.add_row(*map(plain, row))
        legend = plain("   ").join(mark(meaning, tone) for tone, meaning in _MEANINGS.items())
        self._text = stacked(console.page.HELP, "", keys, "", legend)

    def compose(self) -> ComposeResult:
        with self.box:
            yield VerticalScroll(Static(self._text))
