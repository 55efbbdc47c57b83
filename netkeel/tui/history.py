"""A device's history as a screen of its own."""

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer

from netkeel.tui.pages.device import DevicePage
from netkeel.usecases.workspace import Workspace


class HistoryScreen(Screen[None]):
    BINDINGS = [("escape", "dismiss", "Back")]  # noqa: RUF012

    def __init__(self, workspace: Workspace, device: str) -> None:
        super().__init__()
        self._page = DevicePage(workspace, device=device, tab="history")

    def compose(self) -> ComposeResult:
        yield from (self._page, Footer(compact=True))

    def on_mount(self) -> None:
        self._page.load()
