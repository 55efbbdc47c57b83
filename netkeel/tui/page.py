"""What every page has in common. netkeel/tui/pages/__init__.py shows how to add one."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from rich.console import RenderableType
from textual.containers import Vertical
from textual.widget import Widget

from netkeel.tui import pages
from netkeel.tui.dialogs import Confirm, Field, Form
from netkeel.tui.shared import Shared
from netkeel.tui.work import Task
from netkeel.usecases.workspace import Workspace

if TYPE_CHECKING:
    from netkeel.tui.app import Console

T = TypeVar("T")


class Section(Enum):
    """The value is the key that opens it. Pressed again, it goes on to the section's next page."""

    OVERVIEW = "1"
    DEVICES = "2"
    CHANGES = "3"
    FABRIC = "4"
    COMPLIANCE = "5"
    OPERATE = "6"


class Page(Vertical):
    """One with a section is made when first shown, and then kept. One without is made anew each time it is opened."""

    NAME: ClassVar[str]
    TITLE: ClassVar[str]
    HELP: ClassVar[str]  # Its first sentence is also shown in the palette.
    SECTION: ClassVar[Section | None] = None
    ORDER: ClassVar[int] = 50  # Within the section.
    FOLLOWS_STORE: ClassVar[bool] = True  # Whether it loads again by itself when the store has changed.

    def __init__(self, workspace: Workspace, **arguments: Any) -> None:
        super().__init__()
        self.workspace = workspace
        self.arguments: Mapping[str, Any] = arguments
        self.loaded_from: Shared | None = None
        self.last_focus: Widget | None = None
        self.host: Console | None = None  # What stands in for the console, outside its frame.

    @property
    def console(self) -> "Console":
        return self.host or cast("Console", self.app)

    @property
    def shared(self) -> Shared:
        return self.console.shared

    @property
    def heading(self) -> str:
        return self.TITLE

    def arrive(self) -> None:
        """Called before `load` when the page has been opened with `self.arguments`."""

    def load(self) -> None:
        """Called when it is first shown, on `r`, and when the store has changed. It must not block."""

    def may_leave(self) -> bool:
        return True

    def open(self, page: str, /, **arguments: Any) -> None:
        """Escape comes back here."""
        self.console.open(page, **arguments)

    def work(
        self,
        label: str,
        work: Callable[[Task], T],
        then: Callable[[T], object],
        failed: Callable[[str], None] | None = None,
        *,
        group: str | None = None,
        writes: bool = False,
        changes_device: bool = False,
    ) -> Task:
        """Runs `work` in a thread, and then `then` or `failed` on the screen's. By default a failure is a toast.

        Newer work of the same group, which is the label unless given, drops the older one's answer. After work that
        `writes`, the pages load again. While work `changes_device`, quitting asks first and waits for it.
        """

        def ending(callback: Callable[[Any], object]) -> Callable[[Any], None]:
            def end(answer: object) -> None:
                callback(answer)
                if writes or changes_device:
                    self.console.store_changed()

            return end

        return self.console.tasks.start(
            self,
            label,
            work,
            ending(then),
            ending(failed or self.complain),
            group=group or label,
            writes=writes,
            changes_device=changes_device,
        )

    def complain(self, message: str) -> None:
        self.notify(message, severity="error", timeout=12)

    def confirm(
        self, title: str, *body: RenderableType, then: Callable[[], object], verb: str = "Yes", danger: bool = False
    ) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                then()

        self.app.push_screen(Confirm(title, *body, verb=verb, danger=danger), answered)

    def ask(
        self,
        title: str,
        fields: Sequence[Field],
        *body: RenderableType,
        then: Callable[[Mapping[str, str]], object],
        verb: str = "Save",
    ) -> None:
        def answered(answers: Mapping[str, str] | None) -> None:
            if answers is not None:
                then(answers)

        self.app.push_screen(Form(title, fields, *body, verb=verb), answered)


@cache
def all_pages() -> dict[str, type[Page]]:
    """By name, in the order of the menu."""
    found = {
        value
        for module in pkgutil.walk_packages(pages.__path__, f"{pages.__name__}.")
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(value, type) and issubclass(value, Page) and "NAME" in vars(value)
    }
    ordered = sorted(found, key=lambda page: (page.SECTION.value if page.SECTION else "~", page.ORDER, page.NAME))
    return {page.NAME: page for page in ordered}


def pages_of(section: Section) -> list[type[Page]]:
    return [page for page in all_pages().values() if page.SECTION is section]
