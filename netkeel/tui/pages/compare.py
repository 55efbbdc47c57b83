"""Any two versions, side by side."""

from collections.abc import Mapping
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from netkeel.reports.text import plain
from netkeel.tui.dialogs import Field
from netkeel.tui.marks import unknown, when
from netkeel.tui.page import Page
from netkeel.tui.panels import entitle
from netkeel.tui.side_by_side import Pair, SideBySide, changed_parts, whole_texts
from netkeel.tui.work import Task
from netmodel.history import Version


class ComparePage(Page):
    NAME, TITLE, FOLLOWS_STORE = "compare", "Compare", False
    HELP = (
        "Two versions side by side, of one device or of two. At first only what differs in meaning is shown, under "
        "its parent lines. The whole texts also show comments and order. Secrets are hidden; a changed one is noted."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "step(1)", "Next", tooltip="Go to the next change"),
        Binding("p,N", "step(-1)", "Prev", tooltip="Go to the previous change"),
        Binding("w", "toggle_whole", "Whole", tooltip="Switch between the changes and the whole texts"),
        Binding("o", "choose", "Other", tooltip="Compare other versions, of any devices"),
        Binding("s", "swap", "Swap", show=False, tooltip="Swap the sides"),
        Binding("R", "roll_back", "Roll back", tooltip="Plan a rollback to the version on the left"),
    ]

    def compose(self) -> ComposeResult:
        self._is_whole = False
        self._left: Version | None = None
        self._headings, self._view = Static(classes="summary"), SideBySide()
        yield from (self._headings, self._view)

    def load(self) -> None:
        before, after, is_whole = self.arguments["before"], self.arguments["after"], self._is_whole

        def read(task: Task) -> tuple[Version, Version, list[Pair]]:
            from netkeel.usecases.read_history import diff_configs, show_config

            (old, old_text), (new, new_text) = (show_config(self.workspace, one) for one in (before, after))
            lines = diff_configs(self.workspace, str(old), str(new)).lines
            return old, new, whole_texts(old_text, new_text, lines) if is_whole else changed_parts(lines)

        self.work("Comparing", read, lambda found: self._fill(*found), self._fail)

    def action_step(self, by: int) -> None:
        view = self._view
        view.step(by)
        where = f"change {view.current + 1:,} of {len(view.changes):,}" if view.changes else ""
        entitle(view, "Whole texts" if self._is_whole else "Changes", where)

    def action_toggle_whole(self) -> None:
        self._is_whole = not self._is_whole
        self.load()

    def action_swap(self) -> None:
        self._compare({"before": self.arguments["after"], "after": self.arguments["before"]})

    def action_choose(self) -> None:
        fields = [
            Field(name, label, self.arguments[name], required=True)
            for name, label in (("before", "Left"), ("after", "Right"))
        ]
        how = "Write DEVICE@N for a version, or DEVICE for its latest."
        self.ask("Compare", fields, how, then=self._compare, verb="Compare")

    def action_roll_back(self) -> None:
        if self._left:
            self.open("rollback", device=self._left.device, version=self._left.version)

    def _compare(self, references: Mapping[str, str]) -> None:
        self.arguments = references
        self.load()

    def _fill(self, before: Version, after: Version, pairs: list[Pair]) -> None:
        self._left = before
        headings = Table.grid(expand=True, padding=(0, 1))
        for _ in range(2):
            headings.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
        headings.add_row(_heading("-", before, "red"), _heading("+", after, "green"))
        self._headings.update(headings)
        self._view.compare(pairs, f"{before} and {after} do not differ in meaning. Press w for the whole texts.")
        self.action_step(0)

    def _fail(self, reason: str) -> None:
        self._left = None
        self._headings.update("")
        self._view.compare((), unknown(reason))
        self.action_step(0)


def _heading(sign: str, version: Version, colour: str) -> Text:
    author = f" by {version.author}" if version.author else ""
    return Text.assemble(plain(f"{sign} {version}", f"bold {colour}"), plain(f"  {when(version.time)}{author}", "dim"))
