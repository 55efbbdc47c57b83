"""The command palette: pages, the current page's actions, and devices by name."""

import heapq
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.dom import DOMNode

from netkeel.reports.text import plain
from netkeel.tui.page import all_pages

if TYPE_CHECKING:
    from netkeel.tui.app import Console

_DEVICES_SHOWN = 30


def keys_in_force(console: "Console") -> list[tuple[DOMNode, Binding]]:
    """Those that say what they do, the page's first."""
    active = console.screen_stack[0].active_bindings.values()
    found = {one.binding.action: (one.node, one.binding) for one in active if one.enabled and one.binding.description}
    ours = [(node, key) for node, key in found.values() if key.tooltip or key.show]
    return sorted(ours, key=lambda pair: pair[0] is console)


class Commands(Provider):
    @property
    def _console(self) -> "Console":
        return cast("Console", self.app)

    async def discover(self) -> Hits:
        for title, remark, act in self._commands():
            yield DiscoveryHit(plain(title, "bold") + plain(f"  {remark}", "dim"), act, title)

    async def search(self, query: str) -> Hits:
        matcher, wanted = self.matcher(query), query.casefold().strip()
        for title, remark, act in self._commands():
            if score := 0.9 if wanted in title.casefold() else min(0.4, matcher.match(title) / 100):
                yield Hit(score, plain(title, "bold") + plain(f"  {remark}", "dim"), act, title)
        named = (name for name in self._console.device_names if wanted in name.casefold())
        for name in heapq.nsmallest(_DEVICES_SHOWN, named, key=lambda name: (len(name), name)):
            score = 1.0 if name.casefold() == wanted else 0.5
            act = partial(self._console.open, "device", device=name)
            yield Hit(score, plain(name, "bold") + plain("  device", "dim"), act, name)

    def _commands(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        console = self._console
        for page in all_pages().values():
            if page.SECTION:
                yield page.TITLE, page.HELP.partition(". ")[0].rstrip("."), partial(console.switch_to, page.NAME)
        for node, key in keys_in_force(console):
            if key.action != "command_palette":
                act = partial(console.run_action, key.action, node)
                yield key.tooltip or key.description, console.get_key_display(key), act
