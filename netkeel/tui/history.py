"""A device's history as a screen of its own."""

from netkeel.tui.pages.device import DevicePage
from netkeel.tui.standalone import PageScreen
from netkeel.usecases.workspace import Workspace


class HistoryScreen(PageScreen):
    def __init__(self, workspace: Workspace, device: str) -> None:
        super().__init__(DevicePage(workspace, device=device, tab="history"))
