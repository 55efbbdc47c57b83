"""RoCE from one place to another, hop by hop, with the evidence and fix for each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.site_pairs import name_pair
from netkeel.reports.text import count, plain
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark, tone_of
from netkeel.tui.page import Page, Section
from netkeel.tui.pages.fabric.ends import Ends, end_fields, ends_of, places_in
from netkeel.tui.table import Column
from netmodel.verdict import WORST_FIRST, Status

if TYPE_CHECKING:
    from netkeel.usecases.lossless.follow import Counted, Followed, JudgedHop

_FIGURES = ("Ports", "DSCP", "Queue", "PFC", "ECN", "MTU", "Headroom")
_MOST_FINDINGS = 30


@dataclass(frozen=True, slots=True)
class _Row:
    hop: "JudgedHop"
    figures: Mapping[str, str]
    counters: str
    is_first_broken: bool


@dataclass(frozen=True, slots=True)
class _Traced:
    ends: Ends
    followed: "Followed"
    rows: Sequence[_Row]
    notes: Sequence[RenderableType]  # True of the whole path.


class TracePage(Page):
    NAME, TITLE, SECTION, ORDER = "trace", "Trace", Section.FABRIC, 30
    HELP = (
        "RoCE between two places, hop by hop, with evidence and a fix. Hops with the same number are equal-cost "
        "alternatives. A figure such as 26→24 is the way in and then the way out. Enter opens the switch."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    .-wide TracePage Browser > Container { layout: vertical; }
    TracePage Browser > Container > Table, .-wide TracePage Browser > Container > Table {
        width: 1fr; height: auto; min-height: 6; max-height: 55%;
    }
    TracePage Browser.-bare > Container > Table { height: 1fr; max-height: 100%; }
    TracePage Browser > Container > Panel, .-wide TracePage Browser > Container > Panel { width: 1fr; height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "ends", "Ends", tooltip="Trace between two other places"),
        Binding("b", "turn_round", "Way back", tooltip="Trace the way back"),
        Binding("s", "simulate", "Simulate", tooltip="Simulate an incast on this path"),
    ]

    def compose(self) -> ComposeResult:
        columns = [
            Column[_Row]("Hop", lambda row: row.hop.number, right=True),
            Column[_Row]("Verdict", _verdict),
            Column[_Row]("Switch", lambda row: row.hop.hop.device),
            *map(_figure, (*_FIGURES[1:], _FIGURES[0])),
        ]
        self._hops = Browser(
            columns,
            title="Hops",
            key=lambda row: row.hop.hop.device,
            detail=self._detail,
            choose=lambda row: self.open(
                "device", device=row.hop.hop.ports[0].device if row.hop.hop.ports else row.hop.hop.device
            ),
        )
        self._ends, self._places, self._notes = Ends("", ""), list[str](), list[RenderableType]()
        yield self._hops

    def load(self) -> None:
        given = self.arguments
        self.work("Tracing", lambda task: self._trace(given), self._fill, self._hops.fail)
        self.work("", lambda task: places_in(self.shared), self._keep_places, lambda _: None, group="places")

    def action_ends(self) -> None:
        self.ask("Trace RoCE", end_fields(self._ends, self._places), then=self._retrace, verb="Trace")

    def action_turn_round(self) -> None:
        self._retrace({"source": self._ends.target, "target": self._ends.source})

    def action_simulate(self) -> None:
        pair = self._ends.pair
        sites = {"a": pair.a, "b": pair.b} if pair else {}
        self.open("simulate", source=self._ends.source, target=self._ends.target, **sites)

    def _keep_places(self, places: list[str]) -> None:
        self._places = places

    def _retrace(self, given: Mapping[str, str]) -> None:
        self.arguments, self._ends = given, Ends(given["source"], given["target"])
        self._hops.show((), empty="Tracing…")
        self.load()

    def _trace(self, given: Mapping[str, Any]) -> _Traced:
        from netkeel.reports.trace import counter_notes
        from netkeel.usecases.lossless.follow import follow, read_counters

        survey, ends = self.shared.survey(), ends_of(self.shared, given)[0]
        followed = follow(survey, ends.source, ends.target)
        devices = {port.device for one in followed.hops for port in one.hop.ports}
        counters = read_counters(self.workspace, survey.fabric, devices)
        notes = [
            *(mark(reason, Tone.UNKNOWN) for reason in followed.reasons),
            *(mark(caution, Tone.WARN) for caution in survey.cautions),
            *counter_notes(counters),
            *(plain(f"assumed: {assumption}", "dim") for assumption in followed.assumptions),
        ]
        first = followed.first_broken
        return _Traced(ends, followed, [_row(one, counters, one is first) for one in followed.hops], notes)

    def _fill(self, traced: _Traced) -> None:
        is_new = traced.ends != self._ends or not self._hops.table.rows
        self._ends, self._notes = traced.ends, list(traced.notes)
        self._hops.show(traced.rows, *_summary(traced), empty="There is no hop to show. Press e to name other ends.")
        if is_new:
            self._hops.table.move_to(next((at for at, row in enumerate(traced.rows) if row.is_first_broken), 0))

    def _detail(self, row: _Row) -> Iterator[RenderableType]:
        from netkeel.reports.findings import result_detail

        for finding in row.hop.findings[:_MOST_FINDINGS]:
            yield Text.assemble(mark(finding.status), plain(f"  {finding.severity}  "), plain(finding.rule, "bold"))
            yield from (*result_detail(finding), "")
        if row.hop.findings[_MOST_FINDINGS:]:
            yield plain(f"…and {len(row.hop.findings) - _MOST_FINDINGS:,} more, on the switch's page.", "dim")
        if not row.hop.findings:
            passed = "Every check of this hop passes" + (", as declared." if row.hop.declared else ".")
            yield (
                mark(passed, Tone.GOOD)
                if row.hop.status is Status.PASS
                else mark("Not all of this hop was examined.", Tone.UNKNOWN)
            )
        figures = {**row.figures, "Counters": row.counters}
        yield Text("  ").join(
            Text.assemble((f"{name} ", "dim"), plain(value)) for name, value in figures.items() if value
        )
        yield from self._notes


def _figure(title: str) -> Column[_Row]:
    return Column(title, lambda row: row.figures[title], optional=title in ("Ports", "Headroom"))


def _row(hop: "JudgedHop", counters: Mapping[str, "Counted"], is_first_broken: bool) -> _Row:
    from netkeel.reports.trace import hop_row

    _, _, *cells, verdict = hop_row(hop, counters, is_first=False)
    figures = {
        title: {"Ports": " → ", "Headroom": ", "}.get(title, "→").join(
            filter(None, str(cell).split("\n") if title == "Ports" else dict.fromkeys(str(cell).split("\n")))
        )
        for title, cell in zip(_FIGURES, cells, strict=True)
    }
    return _Row(hop, figures, ", ".join(str(verdict).split("\n")[1:]).removeprefix("counters "), is_first_broken)


def _word(hop: "JudgedHop") -> str:
    return (
        "broken"
        if hop.status is Status.FAIL
        else "warning"
        if hop.status is Status.PASS and hop.findings
        else hop.status
    )


def _verdict(row: _Row) -> Text:
    return mark(_word(row.hop)) + Text(" first" * row.is_first_broken, "bold red")


def _summary(traced: _Traced) -> Iterator[RenderableType]:
    followed, pair = traced.followed, traced.ends.pair
    is_declared = followed.verdict == "proven" and any(one.declared for one in followed.hops)
    title = plain(f"{followed.source} → {followed.target}  ", "bold")
    yield Text.assemble(title, mark(followed.verdict), ", as declared" * is_declared)
    if followed.hops:
        yield _ribbon(followed.hops)
    if pair and pair.verdict != followed.verdict:
        yield mark(f"This is one path. As a whole, {name_pair(pair)} is {pair.verdict}.", Tone.WARN)
    if followed.hops and followed.reasons:
        yield mark(
            f"{count(len(followed.reasons), 'doubt')} about the whole path, under each hop's detail.", Tone.UNKNOWN
        )
    else:
        yield from (mark(reason, Tone.UNKNOWN) for reason in followed.reasons)


def _ribbon(hops: Sequence["JudgedHop"]) -> Text:
    """The path in a line: each step by its worst hop, and the length of a long haul."""
    ribbon = Text()
    for number, members in groupby(hops, lambda one: one.number):
        step = list(members)
        if number > 1:
            metres = max((entry.length_m or 0 for one in step for entry in one.hop.entries), default=0)
            ribbon += Text(f" ═{metres / 1000:g} km═ ", "cyan") if metres >= 1000 else Text(" ─ ", "dim")
        worst = min(step, key=lambda one: (WORST_FIRST.index(one.status), not one.findings))
        name = worst.hop.device + f" +{len(step) - 1}" * (len(step) > 1)
        ribbon += mark(name, tone_of(_word(worst)))
    return ribbon
