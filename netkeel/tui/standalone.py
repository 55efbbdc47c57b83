"""Pages outside the console's frame: in a screen of their own, or in another Textual app."""

from typing import TYPE_CHECKING, Any, cast

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer

from netkeel.tui.page import Page, all_pages
from netkeel.tui.shared import Shared
from netkeel.tui.work import tasks_of

if TYPE_CHECKING:
    from netkeel.tui.app import Console


class _Host:
    """Does for one page what the console does for all."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.tasks, self.shared = tasks_of(page.app), Shared(page.workspace)

    def open(self, page: str, /, **arguments: Any) -> None:
        self._page.app.push_screen(PageScreen(all_pages()[page](self._page.workspace, **arguments)))

    def store_changed(self) -> None:
        self.shared = Shared(self._page.workspace)
        if self._page.FOLLOWS_STORE:
            self._page.load()

    def stay(self) -> None:
        if stay := getattr(self._page.app, "stay", None):
            stay()


def load_alone(page: Page) -> None:
    page.host = cast("Console", _Host(page))
    page.load()


class Pane(Page):
    """A page that loads by itself when it is mounted."""

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        load_alone(self)


class PageScreen(Screen[None]):
    BINDINGS = [("escape", "leave", "Back")]  # noqa: RUF012

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page

    def compose(self) -> ComposeResult:
        yield from (self._page, Footer(compact=True))

    def on_mount(self) -> None:
        load_alone(self._page)

    def action_leave(self) -> None:
        if self._page.may_leave():
            self.dismiss()
