"""The lines around a page: the sections, the pages of one or the way back, and the keys. All can be clicked."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.binding import ActiveBinding, Binding
from textual.widget import Widget

from netkeel.reports.text import plain
from netkeel.tui.page import Page, Section, pages_of
from netkeel.tui.work import Task

if TYPE_CHECKING:
    from netkeel.tui.app import Console

Item = tuple[Text, Callable[[], object] | None]

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class Menu(Widget):
    """A line of things to click, with a remark at its right end if there is room."""

    DEFAULT_CSS = "Menu { height: 1; }"
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._items: Sequence[Item] = ()
        self._remarks: Sequence[Text] = ()

    def offer(self, items: Iterable[Item]) -> None:
        self._items = list(items)
        self.refresh()

    def remark(self, *longest_first: Text) -> None:
        if longest_first != self._remarks:
            self._remarks = longest_first
            self.refresh()

    def items(self) -> Sequence[Item]:
        return self._items

    def render(self) -> Text:
        line = Text.assemble(*(text for text, _ in self.items()), no_wrap=True, overflow="ellipsis")
        room = self.size.width - line.cell_len - 1
        if remark := next((one for one in self._remarks if one.cell_len < room), None):
            line += Text(" " * (room - remark.cell_len)) + remark
        return line

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for text, act in self.items():
            if act and edge <= event.x < edge + text.cell_len:
                act()
            edge += text.cell_len


class KeyBar(Menu):
    """The keys that work now. Where they do not all fit, the page's last ones go: help and quit always stay."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh(), immediate=True)

    def items(self) -> Sequence[Item]:
        shown: dict[str, ActiveBinding] = {}
        for one in self.screen.active_bindings.values():
            if one.binding.show and one.enabled:
                shown.setdefault(one.binding.action, one)
        own = [self._key(one.binding) for one in shown.values() if one.node is not self.app]
        common = [self._key(key) for key in Binding.make_bindings(self.app.BINDINGS) if key.action in shown]

        def spare(gap: int) -> int:
            return self.size.width - sum(text.cell_len + gap for text, _ in (*own, *common))

        while own and spare(1) < 0:
            own.pop()
        gap = 2 if spare(2) >= 0 else 1
        spaced = [[(Text(" ") + text + " " * (gap - 1), act) for text, act in keys] for keys in (own, common)]
        return [*spaced[0], (Text(" " * spare(gap)), None), *spaced[1]]

    def _key(self, key: Binding) -> Item:
        text = Text.assemble(plain(self.app.get_key_display(key), "bold blue"), plain(f" {key.description}"))
        return text, partial(self.app.simulate_key, key.key)


def section_items(console: "Console", current: Section | None) -> Iterable[Item]:
    yield Text(" netkeel ", "bold cyan"), None
    for section in filter(pages_of, Section):
        title = f" {section.name.capitalize()} "
        if section is current:
            text = Text(f" {section.value}{title}", "bold reverse blue")
        else:
            text = Text.assemble((f" {section.value}", "bold blue"), title)
        yield text, partial(console.call_later, console.action_section, section.value)


def tab(title: str, *, is_current: bool) -> Text:
    return Text.assemble(" ", plain(f"▸{title}", "bold blue") if is_current else plain(f" {title}", "dim"), " ")


def page_items(console: "Console", trail: Sequence[Page]) -> Iterable[Item]:
    current = trail[-1]
    if current.SECTION:
        for page in pages_of(current.SECTION):
            yield tab(page.TITLE, is_current=page is type(current)), partial(console.switch_to, page.NAME)
        return
    for earlier in trail[-2:-1]:
        yield plain(f"  {earlier.heading} › ", "dim"), partial(console.call_later, console.action_back)  # noqa: RUF001
    yield plain(current.heading, "bold blue"), None


def activity(tasks: Sequence[Task]) -> list[Text]:
    """What is running, in several lengths."""
    if not tasks:
        return []
    task = max(tasks, key=lambda task: (task.writes, task.total))
    spinner = Text(_SPINNER[int(monotonic() * 8) % len(_SPINNER)] + " ", "bold yellow")
    share = f" {task.done:,}/{task.total:,}" if task.total else "…"
    cancel = (
        Text("  stopping", "dim") if task.stop.is_set() else Text.assemble(("  x", "bold blue"), (" cancel", "dim"))
    )
    cancel = Text() if task.changes_device else cancel
    label = spinner + plain(task.label + share, "yellow")
    return [label + cancel, label, spinner + plain(share, "yellow") + cancel, spinner]
