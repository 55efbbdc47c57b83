"""How to begin: on the overview of an empty store, and by itself where there is no store."""

from pathlib import Path
from typing import ClassVar

from rich.console import Group
from rich.table import Table
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer

from netkeel.reports.text import plain
from netkeel.tui.panels import Panel, stacked
from netkeel.tui.themes import dress

_STEPS = (
    ("netkeel device import devices.csv", "List your switches"),
    ("netkeel credential add default", "Store their login"),
    ("netkeel backup", "Read their configs"),
)
_OTHER_WAYS = (
    ("netkeel import FOLDER", "Start from saved configs"),
    ("netkeel demo", "Look around a simulated fabric"),
)


def first_steps(opening: str, *before: tuple[str, str]) -> Group:
    steps = Table.grid(padding=(0, 2))
    for number, (command, purpose) in enumerate((*before, *_STEPS), 1):
        steps.add_row(plain(number, "dim"), plain(command, "bold cyan"), plain(purpose))
    steps.add_row()
    for command, purpose in _OTHER_WAYS:
        steps.add_row(plain("or", "dim"), plain(command, "bold cyan"), plain(purpose))
    return stacked("", plain(opening, "bold"), "", "To begin, run these in a shell:", "", steps)


class Welcome(App[bool]):
    """Returns whether the demo is wanted."""

    ENABLE_COMMAND_PALETTE = False
    CSS = "Panel { border: round $primary; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("d", "demo", "Open the demo"), Binding("q", "quit", "Quit")]

    def __init__(self, home: Path, *, light: bool = False) -> None:
        super().__init__()
        self._home = home
        dress(self, light=light)

    def compose(self) -> ComposeResult:
        panel = Panel("Welcome to netkeel")
        yield from (panel, Footer(compact=True))

    def on_mount(self) -> None:
        steps = first_steps(f"There is no store in {self._home} yet.", ("netkeel init", "Make the store and its key"))
        self.query_one(Panel).show(steps, "", "If you have a store elsewhere, set NETKEEL_HOME to its folder.")

    def action_demo(self) -> None:
        self.exit(True)
