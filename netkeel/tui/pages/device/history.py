"""A device's versions, with the change that made each."""

from collections.abc import Iterator
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType

from netkeel.reports.history import difference_text, remarks
from netkeel.reports.text import plain
from netkeel.tui.browser import Browser
from netkeel.tui.marks import when
from netkeel.tui.page import Page
from netkeel.tui.shared import Shared
from netkeel.tui.table import Column
from netkeel.tui.work import Task
from netmodel.history import Version


class History(Browser[Version]):
    DEFAULT_CSS = """
    History > Container > Table.framed { height: 2fr; }
    History > Container > Panel.framed { height: 3fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("R", "roll_back", "Roll back", tooltip="Plan a rollback to this version"),
        Binding("m", "mark", "Mark", tooltip="Mark this version, so that Enter compares another with it"),
    ]

    def __init__(self, page: Page) -> None:
        self._page = page
        self._marked: Version | None = None
        columns = [
            Column[Version]("Version", lambda one: f"@{one.version}" + " marked" * (one == self._marked)),
            Column[Version]("Time", lambda one: when(one.time)),
            Column[Version]("Source", lambda one: one.source, prose=True),
            Column[Version]("Author", lambda one: one.author),
            Column[Version]("Lines", lambda one: one.lines, right=True, optional=True),
            Column[Version]("Remarks", lambda one: plain(remarks(one), "yellow"), prose=True),
        ]
        empty = "It has no version yet. Press b to back it up."
        super().__init__(columns, key=str, detail=self._change, choose=self._compare, empty=empty)

    @staticmethod
    def read(shared: Shared, device: str) -> list[Version]:
        from netkeel.usecases.read_history import list_versions

        return list_versions(shared.workspace, device)[::-1]

    def action_mark(self) -> None:
        self._marked = None if self.current == self._marked else self.current
        self.table.refresh()

    def action_roll_back(self) -> None:
        if version := self.current:
            self._page.open("rollback", device=version.device, version=version.version)

    def _compare(self, version: Version) -> None:
        if self._marked and self._marked != version:
            before, after = sorted((self._marked, version), key=lambda one: one.version)
            self._page.open("compare", before=str(before), after=str(after))
        elif version.version > 1:
            self._page.open("compare", before=f"{version.device}@{version.version - 1}", after=str(version))
        else:
            self._page.open("compare", before=str(version), after=version.device)

    def _change(self, version: Version) -> Iterator[RenderableType]:
        def read(task: Task) -> Text:
            from netkeel.usecases.read_history import diff_configs

            return difference_text(diff_configs(self._page.workspace, str(version)))

        self._page.work("Comparing", read, self.detail.show, self.detail.fail)
        yield plain("Comparing…", "dim")
