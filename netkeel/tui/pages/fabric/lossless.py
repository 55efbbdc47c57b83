"""Whether RoCE is lossless between each pair of sites."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from netkeel.reports.site_pairs import name_pair
from netkeel.reports.text import count, plain
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark, tally
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column

if TYPE_CHECKING:
    from compliance_rules.lossless import SitePair
    from netkeel.usecases.results import CheckReport

_WORST_FIRST = ("violated", "unknown", "lossy-by-design", "proven")


class LosslessPage(Page):
    NAME, TITLE, SECTION, ORDER = "lossless", "Lossless", Section.FABRIC, 20
    HELP = "Whether RoCE is lossless between each pair of sites, and why not. Enter follows it hop by hop."

    def compose(self) -> ComposeResult:
        columns = [
            Column["SitePair"]("Verdict", lambda pair: mark(pair.verdict)),
            Column["SitePair"]("Sites", name_pair),
            Column["SitePair"]("Why", _why, prose=True),
        ]
        self._pairs = Browser(
            columns,
            title="Is RoCE lossless?",
            key=lambda pair: (pair.a, pair.b),
            detail=_detail,
            choose=lambda pair: self.open("trace", a=pair.a, b=pair.b),
        )
        yield self._pairs

    def load(self) -> None:
        self.work("Proving", lambda task: self.shared.report(), self._fill, self._pairs.fail)

    def _fill(self, report: "CheckReport") -> None:
        from netkeel.usecases.check import NO_ROCE

        if not report.pairs:
            self._pairs.fail(NO_ROCE)
            return
        pairs = sorted(report.pairs, key=lambda pair: _WORST_FIRST.index(pair.verdict))
        cautions = (mark(caution, Tone.WARN) for caution in report.cautions)
        self._pairs.show(pairs, tally(Counter(pair.verdict for pair in pairs)), *cautions)


def _why(pair: "SitePair") -> str:
    notes = ["as declared"] * pair.declared + [count(len(pair.warnings), "warning")] * bool(pair.warnings)
    return next(iter(pair.reasons), ", ".join(notes))


def _detail(pair: "SitePair") -> Iterator[RenderableType]:
    yield Text.assemble(plain(f"{name_pair(pair)}  ", "bold"), mark(pair.verdict), ", as declared" * pair.declared)
    yield from (plain(f"• {reason}") for reason in pair.reasons)
    yield from (mark(f"{one.device}: {one.message}", Tone.WARN) for one in pair.warnings[:20])
    if pair.warnings[20:]:
        yield plain(f"…and {len(pair.warnings) - 20:,} more warnings, among the findings.", "dim")
    yield from (plain(f"assumed: {assumption}", "dim") for assumption in pair.assumptions)
