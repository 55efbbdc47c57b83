"""What fails or is unknown, worst first, with the evidence for each."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.console import RenderableType
from textual.app import ComposeResult

from netkeel.reports.text import plain
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column
from netmodel.verdict import Result

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport


def findings_browser(choose: Callable[[Result], object] | None = None) -> Browser[Result]:
    """Without `choose`, it is for one device."""
    columns = [
        Column[Result]("Status", lambda result: mark(result.status)),
        Column[Result]("Severity", lambda result: result.severity),
        Column[Result]("Rule", lambda result: result.rule),
        *([Column[Result]("Device", lambda result: result.device)] if choose else []),
        Column[Result]("Port", lambda result: result.interface, optional=True),
    ]
    return Browser(
        columns,
        title="Findings",
        key=lambda result: (result.rule, result.device, result.interface, result.message),
        detail=_detail,
        choose=choose,
        empty="Nothing fails, and nothing is unknown.",
    )


def _detail(result: Result) -> list[RenderableType]:
    from netkeel.reports.findings import result_detail

    return list(result_detail(result))


class FindingsPage(Page):
    NAME, TITLE, SECTION, ORDER = "findings", "Findings", Section.COMPLIANCE, 15
    HELP = "Every check that fails or is unknown, with its evidence and fix. Enter opens the device."

    def compose(self) -> ComposeResult:
        self._findings = findings_browser(lambda result: self.open("device", device=result.device, tab="findings"))
        yield self._findings

    def arrive(self) -> None:
        self._findings.filter_by(self.arguments["filter"])

    def load(self) -> None:
        self.work("Checking", lambda task: self.shared.report(), self._fill, self._findings.fail)

    def _fill(self, report: "CheckReport") -> None:
        from netkeel.reports.findings import check_summary, needing_attention

        cautions = (mark(caution, Tone.WARN) for caution in report.cautions)
        self._findings.show(needing_attention(report.results), plain(check_summary(report)), *cautions)
