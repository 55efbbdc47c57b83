"""A framework's controls, and behind each the checks that decide it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.text import plain
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, bar, mark, tally
from netkeel.tui.page import Page, Section
from netkeel.tui.pages.compliance.exceptions import ask_for_exception
from netkeel.tui.pages.findings import findings_browser
from netkeel.tui.shared import Shared
from netkeel.tui.table import Column
from netkeel.tui.work import Task
from netmodel.verdict import WORST_FIRST, Result, Status, worst_first

if TYPE_CHECKING:
    from compliance_rules.frameworks import Assessment, ControlOutcome
    from netkeel.usecases.results import CheckReport

_WORDS = {
    "failed": "failed",
    "unknown": "unknown",
    "needs-manual-evidence": "manual",
    "not-assessed": "not assessed",
    "passed": "passed",
}


def _held_to(shared: Shared, name: str) -> tuple["CheckReport", "Assessment"]:
    from compliance_rules.frameworks import find_framework, with_citations
    from netkeel.usecases.audits.grounds import Basis
    from netkeel.usecases.check import check

    def judge() -> tuple["CheckReport", "Assessment"]:
        framework = find_framework(name)
        # A framework with figures of its own tightens the policy, so the usual check could pass what it fails.
        if framework.at_least or framework.at_most:
            report = check(shared.survey(), workspace=shared.workspace, basis=Basis(framework))
        else:
            report = shared.report()
        return report, report.held_to(with_citations(framework, report.rules))

    return shared.remember(("framework", name), judge)


def _totals(assessment: "Assessment") -> dict[str, int]:
    totals = Counter(str(outcome.status) for outcome in assessment.outcomes)
    return {word: totals[status] for status, word in _WORDS.items()}


class CompliancePage(Page):
    NAME, TITLE, SECTION, ORDER = "compliance", "Frameworks", Section.COMPLIANCE, 10
    HELP = (
        "How the devices stand against each framework. Enter lists its controls, and then a control's findings. "
        "A manual control needs evidence from a person as well. The choice of rules for a control is netkeel's own."
    )

    def compose(self) -> ComposeResult:
        def total(word: str) -> Column["Assessment"]:
            return Column(
                word, lambda one: mark(str(n), _tone(word)) if (n := _totals(one)[word]) else None, right=True
            )

        columns = [
            Column["Assessment"]("Framework", lambda one: one.framework.title),
            *map(total, _WORDS.values()),
            Column["Assessment"]("Controls", lambda one: bar(_totals(one), 18), optional=True),
        ]
        self._frameworks = Browser(
            columns,
            title="Frameworks",
            key=lambda one: one.framework.id,
            detail=_about_framework,
            choose=lambda one: self.open("controls", framework=one.framework.id, title=one.framework.title),
        )
        yield self._frameworks

    def load(self) -> None:
        self.work(
            "Checking", self._assess, lambda found: self._frameworks.show(found[0], *found[1]), self._frameworks.fail
        )

    def _assess(self, task: Task) -> tuple[list["Assessment"], list[Text]]:
        from compliance_rules.frameworks import all_frameworks

        found: list[Assessment] = []
        for framework in all_frameworks():
            if task.stop.is_set():
                return [], []
            task.progress(len(found), len(all_frameworks()))
            found.append(_held_to(self.shared, framework.id)[1])
        return found, [mark(caution, Tone.WARN) for caution in self.shared.report().cautions]


def _tone(word: str) -> Tone | None:
    return {"failed": Tone.BAD, "passed": Tone.GOOD, "manual": Tone.QUIET}.get(word, Tone.UNKNOWN)


def _about_framework(assessment: "Assessment") -> Iterator[RenderableType]:
    framework = assessment.framework
    yield Text.assemble(plain(framework.title, "bold"), plain(f"  {framework.edition}", "dim"))
    for site, outcomes in assessment.by_site.items():
        totals = Counter(str(outcome.status) for outcome in outcomes)
        yield plain(f"{site or 'no site'}  ", "bold") + tally({word: totals[status] for status, word in _WORDS.items()})
    yield from ("", plain(framework.note), "", plain("Not assessed", "bold"))
    yield from (plain(f"{part}: {subject}", "dim") for part, subject in framework.not_assessed.items())


class ControlsPage(Page):
    NAME, TITLE = "controls", "Controls"
    HELP = "The framework's controls, worst first. Enter lists the checks behind one."

    @property
    def heading(self) -> str:
        return str(self.arguments.get("title", self.arguments["framework"]))

    def compose(self) -> ComposeResult:
        columns = [
            Column["ControlOutcome"]("Status", lambda one: mark(_WORDS[one.status])),
            Column["ControlOutcome"]("Control", lambda one: one.control.id),
            Column["ControlOutcome"]("Title", lambda one: one.control.title, prose=True),
            Column["ControlOutcome"]("Fail", lambda one: one.counts[Status.FAIL] or None, right=True),
            Column["ControlOutcome"](
                "Unknown", lambda one: one.counts[Status.UNKNOWN] or None, right=True, optional=True
            ),
        ]
        self._by_site: Mapping[str, Mapping[str, ControlOutcome]] = {}
        self._controls = Browser(
            columns, title="Controls", key=lambda one: one.control.id, detail=self._detail, choose=self._choose
        )
        yield self._controls

    def load(self) -> None:
        name = self.arguments["framework"]
        self.work("Checking", lambda task: _held_to(self.shared, name)[1], self._fill, self._controls.fail)

    def _fill(self, assessment: "Assessment") -> None:
        self._by_site = {site: {one.control.id: one for one in ones} for site, ones in assessment.by_site.items()}
        outcomes = sorted(assessment.outcomes, key=lambda one: list(_WORDS).index(one.status))
        self._controls.show(outcomes, tally(_totals(assessment)))

    def _choose(self, outcome: "ControlOutcome") -> None:
        self.open("control", framework=self.arguments["framework"], control=outcome.control)

    def _detail(self, outcome: "ControlOutcome") -> Iterator[RenderableType]:
        control = outcome.control
        yield Text.assemble(plain(f"{control.id} {control.title}", "bold"), plain(f"  {control.section}", "dim"))
        yield plain(outcome.reason)
        if control.rules:
            yield Text.assemble(("checks  ", "dim"), tally({status: outcome.counts[status] for status in WORST_FIRST}))
            sites = (
                plain(f"{site or 'no site'} ") + mark(_WORDS[ones[control.id].status])
                for site, ones in self._by_site.items()
            )
            yield Text.assemble(("sites   ", "dim"), Text("  ").join(sites))
            yield Text.assemble(("rules   ", "dim"), plain(control.rules))


class ControlPage(Page):
    NAME, TITLE = "control", "Control"
    HELP = "Every check behind this control, worst first, with its evidence and fix. Enter opens the device."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "except", "Add exception", tooltip="Accept this failure for a time"),
    ]

    @property
    def heading(self) -> str:
        return f"{self.arguments['control'].id} {self.arguments['control'].title}"

    def compose(self) -> ComposeResult:
        self._results = findings_browser(lambda result: self.open("device", device=result.device, tab="findings"))
        yield self._results

    def load(self) -> None:
        self.work("Checking", lambda task: self._read(), self._fill, self._results.fail)

    def action_except(self) -> None:
        if (result := self._results.current) and result.status is Status.FAIL:
            ask_for_exception(self, result)
        else:
            self.notify("Only a failure can be excepted.", severity="warning")

    def _read(self) -> list[Result]:
        report, rules = _held_to(self.shared, self.arguments["framework"])[0], self.arguments["control"].rules
        results = (result for result in report.results if result.rule in rules)
        return sorted(results, key=worst_first)

    def _fill(self, results: list[Result]) -> None:
        manual = self.arguments["control"].manual
        notes = [plain(f"To be shown by a person: {manual}", "dim")] if manual else []
        totals = [tally(Counter(result.status for result in results))] if results else []
        self._results.show(results, *totals, *notes, empty="No check speaks to this control, so it has not passed.")
