"""The first page: how the network stands, in seven tiles."""

import threading
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid

from netkeel.tui.backing_up import back_up_now
from netkeel.tui.page import Page, Section
from netkeel.tui.pages.overview import contents
from netkeel.tui.pages.overview.tile import Content, Tile
from netkeel.tui.panels import Panel
from netkeel.tui.welcome import first_steps
from netkeel.tui.work import Task, explain
from netkeel.usecases.overview import Census, take_census

# Each tile's title, and the page that it leads to.
_TILES = {
    "sites": ("Devices", "devices"),
    "backups": ("Backups", "devices"),
    "drift": ("Drift", "drift"),
    "lossless": ("Lossless RoCE", "lossless"),
    "compliance": ("Compliance", "compliance"),
    "exploited": ("Exploited CVEs", "vulnerabilities"),
    "changes": ("Latest changes", "changes"),
}
# The quickest first, and one at a time: several threads at once would leave the screen's thread no turn.
_SLOW = {
    "changes": contents.latest_changes,
    "exploited": contents.exploited,
    "drift": contents.drift,
    "lossless": contents.lossless,
    "compliance": contents.compliance,
}


class OverviewPage(Page):
    NAME, TITLE, SECTION, ORDER = "overview", "Overview", Section.OVERVIEW, 0
    HELP = "How the network stands. Move between the tiles with the arrows; Enter or a click opens a tile's detail."
    SCOPED_CSS = False
    DEFAULT_CSS = """
    OverviewPage > Grid { grid-size: 2; grid-rows: 1fr; }
    OverviewPage #changes { column-span: 2; }
    .-wide OverviewPage > Grid { grid-size: 3; }
    .-wide OverviewPage #changes { column-span: 3; }
    OverviewPage > Panel, OverviewPage.-empty > Grid { display: none; }
    OverviewPage.-empty > Panel { display: block; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1, 0)", show=False),
        Binding("right,l", "move(1, 0)", show=False),
        Binding("up,k", "move(0, -1)", show=False),
        Binding("down,j", "move(0, 1)", show=False),
        Binding("B", "back_up", "Back up all", tooltip="Back up every device"),
    ]

    def compose(self) -> ComposeResult:
        self._tiles = {key: Tile(title, partial(self.open, page), id=key) for key, (title, page) in _TILES.items()}
        self._welcome = Panel("Welcome to netkeel")
        yield from (Grid(*self._tiles.values()), self._welcome)

    def load(self) -> None:
        for tile in self._tiles.values():
            tile.wait()
        self.work("Counting", lambda task: take_census(self.workspace), self._counted, self._give_up, group="tiles")

    def action_move(self, across: int, down: int) -> None:
        tiles = list(self._tiles.values())
        at = next((index for index, tile in enumerate(tiles) if tile.has_focus), 0)
        to = at + across + down * (3 if self.screen.has_class("-wide") else 2)
        if to >= 0:
            tiles[min(to, len(tiles) - 1)].focus()

    def action_back_up(self) -> None:
        self.confirm("Back up", "Log in to every device and read its config?", then=lambda: back_up_now(self, ()))

    def _counted(self, census: Census) -> None:
        was_empty = self.has_class("-empty")
        self.set_class(not census.devices, "-empty")
        if not census.devices:
            sites = ", ".join(self.workspace.grant.sites)
            opening = f"There are no devices in {sites} yet." if sites else "There are no devices yet."
            self._welcome.show(first_steps(opening), "", "This page fills in by itself as you do.")
            return
        if was_empty and self.display:
            self._tiles["sites"].focus()
        self._tiles["sites"].show(contents.sites(census))
        self._tiles["backups"].show(contents.backups(census))
        self.work("Checking", self._fill, lambda _: None, self._give_up, group="tiles")

    def _fill(self, task: Task) -> None:
        shared, is_drawn = self.shared, threading.Event()
        task.tell(lambda: self.call_after_refresh(is_drawn.set))
        is_drawn.wait(timeout=1)  # The counts come first.
        for done, (key, describe) in enumerate(_SLOW.items()):
            if task.stop.is_set():
                return
            task.progress(done, len(_SLOW))
            try:
                content = describe(shared)
            except Exception as error:
                content = Content.unknown(explain(error))
            task.tell(partial(self._tiles[key].show, content))

    def _give_up(self, reason: str) -> None:
        self.remove_class("-empty")
        for tile in self._tiles.values():
            if tile.is_waiting:
                tile.show(Content.unknown(reason))
