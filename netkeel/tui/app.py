"""The console's frame: the way between pages, the keys that work everywhere, and keeping up with the store."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.notifications import SeverityLevel

from netkeel.reports.text import plain, printable
from netkeel.tui.dialogs import Confirm
from netkeel.tui.help import Help
from netkeel.tui.marks import Tone, mark
from netkeel.tui.navigation import KeyBar, Menu, activity, page_items, section_items
from netkeel.tui.page import Page, Section, all_pages, pages_of
from netkeel.tui.palette import Commands
from netkeel.tui.panels import first_pane
from netkeel.tui.shared import Shared
from netkeel.tui.themes import DARK, LIGHT, dress
from netkeel.tui.watch import Watch
from netkeel.tui.work import Task, Tasks, explain
from netkeel.usecases.overview import device_names
from netkeel.usecases.workspace import Workspace

_LONGEST_TRAIL = 30
_TICK = 0.125


class Console(App[None]):
    TITLE = "netkeel"
    AUTO_FOCUS = None
    COMMANDS: ClassVar = {Commands}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    CSS = """
    #sections { background: $panel; }
    #pages, #keys { background: $surface; }
    .summary { height: auto; padding: 0 1; }
    .framed { border: round $border-blurred; border-title-color: $text-muted; border-subtitle-color: $text-muted; }
    .framed:focus { border: round $primary; border-title-color: $primary; border-title-style: bold; }
    * { scrollbar-background: $background; scrollbar-color: $border-blurred; }
    CommandPalette > Vertical { margin-top: 2; width: 100; max-width: 100%; }
    CommandList { text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(section.value, f"section('{section.value}')", show=False) for section in Section),
        Binding("right_square_bracket", "turn(1)", "Next page", show=False, tooltip="Go to the next page"),
        Binding("left_square_bracket", "turn(-1)", "Previous page", show=False, tooltip="Go to the previous page"),
        Binding("escape", "back", "Back", tooltip="Go back"),
        Binding("r", "reload", "Reload", show=False, tooltip="Read the store again"),
        Binding("x", "cancel", "Cancel", show=False, tooltip="Cancel the work that is running"),
        Binding("ctrl+t", "toggle_theme", "Theme", show=False, tooltip="Switch between the dark and the light theme"),
        Binding("colon", "command_palette", "Go to", tooltip="Find a page, an action or a device; also ctrl+p"),
        Binding("question_mark", "help", "Help", tooltip="Show the help"),
        Binding("q", "quit", "Quit", tooltip="Quit"),
    ]

    def __init__(
        self, workspace: Workspace, *, page: str = "overview", light: bool = False, poll_seconds: float = 2
    ) -> None:
        super().__init__()
        self.workspace, self.shared, self.tasks = workspace, Shared(workspace), Tasks(self)
        self.device_names: Sequence[str] = ()
        self.signed_out: str | None = None  # Why, if that is how it ended.
        self._first_page = page
        self._trail: list[Page] = []
        self._kept: dict[str, Page] = {}
        self._sections, self._pages, self._body = Menu("sections"), Menu("pages"), Container()
        self._poll_seconds = poll_seconds
        self._watch = Watch(self.tasks, self._sections, self._follow, self._sign_out)

        self._is_quitting = False
        self.animation_level = "none"  # Each frame would cross the SSH connection.
        dress(self, light=light)

    @property
    def page(self) -> Page:
        return self._trail[-1]

    def compose(self) -> ComposeResult:
        yield from (self._sections, self._pages, self._body, KeyBar("keys"))

    async def on_mount(self) -> None:
        self._say_who()
        self.set_interval(_TICK, self._tick)
        self.set_interval(self._poll_seconds, self.look_at_store)
        self.look_at_store()
        await self._go(self._first_page, {}, keeps_trail=False)

    def open(self, page: str, /, **arguments: Any) -> None:
        """Escape comes back."""
        self.call_later(self._go, page, arguments, keeps_trail=True)

    def switch_to(self, page: str) -> None:
        self.call_later(self._go, page, {}, keeps_trail=False)

    def store_changed(self) -> None:
        self._start_afresh(by_hand=False)

    def look_at_store(self) -> None:
        self._watch.look(self.workspace)

    def stay(self) -> None:
        """Takes back a wish to quit after a change, since its failure has to be seen."""
        self._is_quitting = False

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Never as markup, whatever is asked for."""
        super().notify(printable(message), title=printable(title), severity=severity, timeout=timeout, markup=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or len(self._trail) > 1

    async def action_section(self, key: str) -> None:
        names = [page.NAME for page in pages_of(Section(key))]
        if names:
            after = names.index(self.page.NAME) + 1 if self.page.NAME in names else 0
            await self._go(names[after % len(names)], {}, keeps_trail=False)

    async def action_turn(self, by: int) -> None:
        names = [name for name, page in all_pages().items() if page.SECTION]
        await self._go(names[(names.index(self._rooted().NAME) + by) % len(names)], {}, keeps_trail=False)

    async def action_back(self) -> None:
        if len(self._trail) > 1 and self.page.may_leave():
            await self._show(self._trail[:-1])

    def action_reload(self) -> None:
        self._start_afresh(by_hand=True)

    def action_cancel(self) -> None:
        shown = self._shown_tasks()
        for task in [task for task in shown if task.writes] or shown:
            if task.changes_device:
                self.notify("A change cannot be stopped halfway. Wait for the result.", severity="warning")
            else:
                self.tasks.cancel(task)

    def action_toggle_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    def action_help(self) -> None:
        self.push_screen(Help(self))

    def action_command_palette(self) -> None:
        def keep(names: Sequence[str]) -> None:
            self.device_names = names

        self.tasks.start(self._body, "", lambda _: device_names(self.workspace), keep, lambda _: None, group="names")
        super().action_command_palette()

    async def action_quit(self) -> None:
        changing = [task.label for task in self.tasks.running if task.changes_device]
        if not changing:
            self._quit(True)
        elif not (self._is_quitting or isinstance(self.screen, Confirm)):
            body = "It is not safe to leave now. netkeel can quit as soon as this has ended:"
            self.push_screen(Confirm("A device is being changed", body, *changing, verb="Quit afterwards"), self._quit)

    def _quit(self, is_sure: bool | None) -> None:
        self._is_quitting = bool(is_sure)
        if is_sure and not any(task.changes_device for task in self.tasks.running):
            for task in self.tasks.running:
                task.stop.set()
            self.exit()

    async def _go(self, name: str, arguments: dict[str, Any], *, keeps_trail: bool) -> None:
        if self._trail and not self.page.may_leave():
            return
        page = self._kept.get(name)
        if page is None:
            page = all_pages()[name](self.workspace, **arguments)
            page.display = False
            if page.SECTION:
                self._kept[name] = page
            await self._body.mount(page)
        if arguments:
            page.arguments, page.loaded_from = arguments, None
            page.arrive()
        earlier = [one for one in self._trail[-_LONGEST_TRAIL:] if one is not page] if keeps_trail else []
        await self._show([*earlier, page])

    async def _show(self, trail: list[Page]) -> None:
        screen, before, self._trail = self.screen_stack[0], self._trail, trail
        if before:
            before[-1].last_focus, before[-1].display = screen.focused, False
        screen.set_focus(None)
        page = self.page
        page.display = True
        self._sections.offer(section_items(self, self._rooted().SECTION))
        self._pages.offer(page_items(self, trail))
        if page.loaded_from is None or (page.loaded_from is not self.shared and page.FOLLOWS_STORE):
            self._load()
        focus = page.last_focus
        screen.set_focus(focus if focus in screen.focus_chain else first_pane(screen))
        self.refresh_bindings()
        for left in before:
            if left not in trail and not left.SECTION:
                await left.remove()

    def _rooted(self) -> Page:
        """The page in the menu from which the current one was reached."""
        return next((page for page in reversed(self._trail) if page.SECTION), next(iter(self._kept.values())))

    def _load(self) -> None:
        self.page.loaded_from = self.shared
        self.page.load()

    def _start_afresh(self, *, by_hand: bool) -> None:
        self.shared = Shared(self.workspace)
        self._watch.start_from_now(self.workspace)
        if by_hand or self.page.FOLLOWS_STORE:
            self._load()

    def _shown_tasks(self) -> list[Task]:
        own = self.tasks.of(self.page) if self._trail else []
        return [task for task in self.tasks.running if task.label and (task.writes or task in own)]

    def _tick(self) -> None:
        self._watch.note(is_busy=any(task.label for task in self.tasks.running), seconds=_TICK)
        behind = [mark(words, Tone.WARN) for words in ("out of date: r", "old")] if self._watch.is_behind else []
        if self._watch.is_blind:
            behind = [mark(words, Tone.BAD) for words in ("cannot read the store", "store")]
        self._pages.remark(*(activity(self._shown_tasks()) or behind))
        if self._is_quitting:
            self._quit(True)

    def _follow(self, workspace: Workspace) -> None:
        self.workspace = workspace
        for page in (*self._kept.values(), *self._trail):
            page.workspace = workspace
        self._say_who()
        self._start_afresh(by_hand=False)

    def _say_who(self) -> None:
        grant = self.workspace.grant
        who = f"{self.workspace.actor} · {grant.role}" + (f" · {', '.join(grant.sites)}" if grant.sites else "")
        self._sections.remark(plain(who, "dim"))

    def _sign_out(self, why: str) -> None:
        if not any(task.changes_device for task in self.tasks.running):
            self.signed_out = why
            self.exit()

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, which can hold config text.
        self._exit_renderables.append(plain(explain(self._exception or RuntimeError())))
        self._close_messages_no_wait()
