"""Pick what fails, and see the capacity and the lossless proof before and after."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.planning.figures import rate, section
from netkeel.reports.text import count, plain, some
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.pages.fabric.planning import PlanningPage, estate_in, share_bar
from netkeel.tui.table import Column
from netkeel.tui.work import Task

if TYPE_CHECKING:
    from netkeel.usecases.planning.candidates import Candidate
    from netkeel.usecases.planning.estate import Estate
    from netkeel.usecases.planning.outage import Failed
    from netkeel.usecases.planning.risks import Risks


class FailuresPage(Page):
    NAME, TITLE, SECTION, ORDER = "failures", "What if", Section.FABRIC, 50
    HELP = (
        "What the failure of a switch, link, circuit, duct or site would do. The worst single failures come first. "
        "Enter tries the row, with all that Space has picked. No device is touched."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pick", "Pick", tooltip="Pick this too, so that several fail at once"),
        Binding("c", "clear", "Clear", tooltip="Forget what is picked"),
    ]

    def compose(self) -> ComposeResult:
        columns = [
            Column["Candidate"]("", lambda one: "[x]" if one.failed in self._picked else "[ ]"),
            Column["Candidate"]("Kind", lambda one: one.failed.kind),
            Column["Candidate"]("Name", lambda one: one.failed.name),
            Column["Candidate"]("By itself", _effect, prose=True),
            Column["Candidate"]("Far end", lambda one: one.far_end, optional=True),
        ]
        self._picked: dict[Failed, None] = {}
        self._verdict = Text()
        self._list = Browser(columns, title="What fails", key=lambda one: one.failed, choose=self._try)
        yield self._list

    def load(self) -> None:
        self.work("Ranking the failures", self._rank, lambda found: self._fill(*found), self._list.fail)

    def action_pick(self) -> None:
        if one := self._list.current:
            if self._picked.pop(one.failed, True):
                self._picked[one.failed] = None
            self._list.table.action_move(1)
            self._summarize()

    def action_clear(self) -> None:
        self._picked.clear()
        self._list.table.refresh()
        self._summarize()

    def _rank(self, task: Task) -> tuple[Sequence["Candidate"], "Risks"]:
        from netkeel.usecases.planning.candidates import candidates
        from netkeel.usecases.planning.risks import find_risks

        estate = estate_in(self.shared)
        unranked = candidates(estate)
        task.tell(lambda: None if self._list.table.rows else self._fill(unranked, None))
        risks = self.shared.remember("risks", lambda: find_risks(estate))
        return candidates(estate, risks), risks

    def _fill(self, rows: Sequence["Candidate"], risks: "Risks | None") -> None:
        is_at_top = not self._list.table.cursor
        self._verdict = _standing(risks) if risks else plain("Ranking… Any row can be tried meanwhile.", "dim")
        self._list.show(rows)
        if is_at_top:
            self._list.table.move_to(0)
        self._summarize()

    def _summarize(self) -> None:
        picked = [plain(f"Picked: {some([one.name for one in self._picked], 3)}. Enter tries them.", "bold")]
        self._list.summarize(self._verdict, *picked[: len(self._picked)])

    def _try(self, one: "Candidate") -> None:
        self.open("aftermath", failed=tuple(self._picked) or (one.failed,))


def _standing(risks: "Risks") -> Text:
    if risks.is_clear:
        return mark("No single switch, link, circuit or known duct cuts anything off.", Tone.GOOD)
    if points := sum(1 + len(risk.alike) for risk in risks.risks if risk.single_point):
        return mark(f"{'' if risks.complete else 'At least '}{count(points, 'single point')} of failure.", Tone.BAD)
    return mark(f"Unknown whether there is a single point of failure. {' '.join(risks.unknowns[:1])}", Tone.UNKNOWN)


def _effect(one: "Candidate") -> Text:
    from netkeel.reports.planning.risks import spell_cuts, spell_loss

    if not (risk := one.risk):
        return plain("Enter works it out", "dim")
    if risk.single_point is False:
        return mark(spell_loss(risk), Tone.WARN)
    return mark(f"cuts off {spell_cuts(risk)}", Tone.BAD if risk.single_point else Tone.UNKNOWN)


class AftermathPage(PlanningPage):
    NAME, TITLE = "aftermath", "Before and after"
    HELP = "What this failure would do to the capacity, the hosts, the workloads and the lossless proof."

    def load(self) -> None:
        self.report("Trying the failure", self._parts)

    def _parts(self, estate: "Estate") -> Iterator[RenderableType]:
        from fabric_model.capacity.failure import Kind
        from netkeel.reports.planning.fail import aftermath_report
        from netkeel.usecases.planning.fail import fail
        from netkeel.usecases.planning.outage import Failed

        asked = self.arguments.get("failed") or [Failed(Kind.DEVICE, name) for name in self.arguments["devices"]]
        found = fail(estate, asked)
        title, *rest = aftermath_report(found)
        rows = (
            (
                f"{one.a} <-> {one.b}",
                share_bar(one.after_gbps, one.before_gbps),
                f"{rate(one.after_gbps)} of {rate(one.before_gbps)}",
            )
            for one in found.site_capacity
            if one.before_gbps and not one.lower_bound
        )
        yield from (title, *section("Capacity left", ("sites", "left", ""), rows), *rest)
