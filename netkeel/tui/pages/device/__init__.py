"""One device, in tabs. Each tab is made and read when it is first shown."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.tui.backing_up import back_up_now
from netkeel.tui.navigation import Menu, tab
from netkeel.tui.page import Page
from netkeel.tui.pages.device import tabs
from netkeel.tui.pages.device.history import History
from netkeel.tui.panels import first_pane
from netkeel.tui.shared import Shared

_TITLES = {
    title.lower(): title
    for title in ("Summary", "Ports", "Neighbours", "Hardware", "Config", "History", "Findings", "CVEs")
}


class DevicePage(Page):
    NAME, TITLE = "device", "Device"
    HELP = (
        "All that is known of one device. Left and right change the tab. In the history, Enter puts a version beside "
        "the one before it, or beside the marked one, and R plans a rollback to it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "turn_tab(1)", "Tab", key_display="←→", tooltip="Go to the next tab"),
        Binding("left", "turn_tab(-1)", show=False),
        Binding("c", "show_tab('config')", "Config", show=False, tooltip="Show the config"),
        Binding("h", "show_tab('history')", "History", show=False, tooltip="Show the history"),
        Binding("b", "back_up", "Back up", tooltip="Back up this device now"),
    ]

    @property
    def heading(self) -> str:
        return str(self.arguments["device"])

    def compose(self) -> ComposeResult:
        self._menu = Menu()
        self._tabs: dict[str, tabs.Tab[Any]] = {}
        self._read_from: dict[str, Shared] = {}
        self._shown: str = self.arguments.get("tab", "summary")
        yield from (self._menu, self._make(self._shown).view)

    def load(self) -> None:
        self._menu.offer(
            (tab(title, is_current=name == self._shown), partial(self.call_later, self.action_show_tab, name))
            for name, title in _TITLES.items()
        )
        name, shared, shown = self._shown, self.shared, self._tabs[self._shown]
        if self._read_from.get(name) is not shared:
            self._read_from[name] = shared
            self.work("Reading", lambda _: shown.read(shared, self.heading), shown.show, shown.view.fail, group=name)

    async def action_turn_tab(self, by: int) -> None:
        names = list(_TITLES)
        await self.action_show_tab(names[(names.index(self._shown) + by) % len(names)])

    async def action_show_tab(self, name: str) -> None:
        if name not in self._tabs:
            await self.mount(self._make(name).view)
        self._shown = name
        self.screen.set_focus(None)
        for other, made in self._tabs.items():
            made.view.display = other == name
        self.load()
        self.screen.set_focus(first_pane(self.screen))

    def action_back_up(self) -> None:
        back_up_now(self, [self.heading])

    def _make(self, name: str) -> tabs.Tab[Any]:
        makers: dict[str, Callable[[], tabs.Tab[Any]]] = {
            "summary": tabs.summary,
            "ports": tabs.ports,
            "neighbours": tabs.neighbours,
            "hardware": tabs.hardware,
            "config": tabs.config,
            "history": self._history,
            "findings": tabs.findings,
            "cves": tabs.cves,
        }
        return self._tabs.setdefault(name, makers[name]())

    def _history(self) -> tabs.Tab[Any]:
        view = History(self)
        return tabs.Tab(view, view.read, view.show)
