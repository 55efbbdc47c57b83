"""What the pages about capacity and failures share."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from netkeel.reports.text import plain
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page
from netkeel.tui.panels import Panel
from netkeel.tui.shared import Shared

if TYPE_CHECKING:
    from netkeel.usecases.planning.estate import Estate

_BAR = 24


def estate_in(shared: Shared) -> "Estate":
    from netkeel.usecases.planning.candidates import plan_the_fabric

    return shared.remember("estate", lambda: plan_the_fabric(shared.workspace, shared.survey()))


def share_bar(left: float, whole: float) -> Text:
    """What is left is solid, and what is lost is shaded. Neither is rounded away."""
    cells = _BAR if left >= whole else min(_BAR - 1, max(int(left > 0), round(_BAR * left / whole)))
    return Text.assemble(("█" * cells, "blue"), ("░" * (_BAR - cells), "red"))


class PlanningPage(Page):
    """One long report on the whole fabric."""

    def compose(self) -> ComposeResult:
        self._panel = Panel(self.TITLE)
        yield self._panel

    def report(self, label: str, parts: Callable[["Estate"], Iterable[RenderableType]]) -> None:
        def work() -> list[RenderableType]:
            estate = estate_in(self.shared)
            return [*parts(estate), *(mark(caution, Tone.WARN) for caution in estate.survey.cautions)]

        def fail(reason: str) -> None:
            self._panel.show(Text.assemble(mark("unknown"), "  ", plain(reason)))

        self._panel.show(plain(f"{label}…", "dim"))
        self.work(label, lambda task: work(), lambda found: self._panel.show(*found), fail)
