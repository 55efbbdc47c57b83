"""Check results for the terminal: failures, then unknowns, each folded where devices share them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import indent, shorten
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from netkeel.reports.audits import assessment_report, assessment_summary, waivers_table
from netkeel.reports.site_pairs import pairs_report, spell_impact
from netkeel.reports.text import STYLES, count, indented, marked, plain, some
from netmodel.verdict import WORST_FIRST, Evidence, Pack, Result, Severity, Status

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport
    from netkeel.usecases.survey import Survey

_ALWAYS_SHOWN = (Status.FAIL, Status.EXCEPTED)
_FEW_RULES = 5
_RANKS = {one: rank for order in (WORST_FIRST, Severity) for rank, one in enumerate(order)}


@dataclass(frozen=True, slots=True)
class _Room:
    """How much is shown of one rule."""

    messages: int
    evidence: int
    fixes: int
    letters: int | None = None  # Of a message.


_AMPLE, _TIGHT = _Room(10, 6, 4), _Room(2, 2, 1, 160)


def needing_attention(results: Iterable[Result]) -> list[Result]:
    return _worst_first(result for result in results if result.status in (Status.FAIL, Status.UNKNOWN))


def check_report(report: "CheckReport", *, everything: bool = False) -> Iterator[RenderableType]:
    yield from results_report(report, everything=everything)
    yield from _failing_rules(report.notable())
    yield from pairs_report(report.pairs or ())
    if report.waivers:
        yield from (plain("Exceptions", "bold"), waivers_table(report.waivers, report.time.date()), "")
    if assessment := report.assessment():
        yield from assessment_report(assessment)
    yield from closing_lines(report)


def closing_lines(report: "CheckReport") -> Iterator[Text]:
    yield check_summary(report)
    if assessment := report.assessment():
        yield assessment_summary(assessment)
    if report.trend:
        *earlier, run = report.trend
        then = f" Run {earlier[-1].id} had {count(earlier[-1].checks[Status.FAIL], 'failure')}." if earlier else ""
        yield plain(f"Kept as run {run.id}.{then}")


def results_report(report: "CheckReport", *, everything: bool = False) -> Iterator[RenderableType]:
    rules, crowded = {rule.id: rule for rule in report.rules}, set() if everything else _crowded_packs(report)
    results = _worst_first(report.results if everything else (r for r in report.notable() if r.status in _ALWAYS_SHOWN))
    for (status, severity, rule), members in groupby(results, lambda r: (r.status, r.severity, r.rule)):
        group, room = list(members), _TIGHT if rules[rule].pack in crowded else _AMPLE
        title = plain(f": {rules[rule].title}", "dim")
        yield Text.assemble(marked(status), plain(f" {severity} "), plain(rule, "bold"), title)
        yield from _listed(group) if everything else _folded(group, room)
        if status is Status.FAIL:
            yield from _fixes(group, room)
        yield ""
    if not everything:
        yield from _unknowns(report.notable())


def check_summary(report: "CheckReport") -> Text:
    totals = report.totals()
    shown = [status for status in WORST_FIRST if totals[status] or status in (Status.FAIL, Status.UNKNOWN)]
    counts = [plain(f"{totals[s]:,} {s}", STYLES.get(s, "") if totals[s] else "") for s in shown]
    scope = f"{count(len(report.fabric.nodes), 'device')}, {count(len(report.fabric.links), 'link')}: "
    return Text.assemble(plain(scope, "bold"), Text(", ").join(counts))


def gaps(source: "Survey | CheckReport") -> list[str]:
    left_out = [f"{'not used' if file.failed else 'skipped'}: {file.file}: {file.reason}" for file in source.skipped]
    return [*left_out, *source.cautions]


def result_detail(result: Result) -> Iterator[RenderableType]:
    yield Text.assemble(plain(f"{place_of(result)}: ", "bold"), plain(result.message))
    yield from evidence_lines(result.evidence)
    yield from _hurts([result])
    if result.status is Status.FAIL:
        yield plain(f"fix: {result.fix}", "cyan")


def evidence_lines(evidence: Sequence[Evidence], depth: int = 1, most: int | None = None) -> Iterator[RenderableType]:
    for item in evidence[:most]:
        place = f"{item.device} line {item.line}" if item.line else item.device
        yield indented(Text.assemble(plain(f"{place}: ", "dim"), plain(item.text.strip())), depth)
    if most and evidence[most:]:
        yield indented(plain(f"...and {count(len(evidence) - most, 'more line')}", "dim"), depth)


def _crowded_packs(report: "CheckReport") -> set[Pack]:
    """Those whose failures, told in full for many devices, would bury the others'."""
    failing = {result.rule for result in report.notable() if result.status is Status.FAIL}
    packs = Counter(rule.pack for rule in report.rules if rule.id in failing)
    return {pack for pack in packs if packs[pack] > _FEW_RULES} if len(report.fabric.nodes) > 1 else set()


def _failing_rules(results: Iterable[Result]) -> Iterator[RenderableType]:
    """The worst come first, and so have scrolled away by the end of a long report."""
    failures = Counter((r.severity, r.rule) for r in _worst_first(r for r in results if r.status is Status.FAIL))
    if len(failures) > _FEW_RULES:
        yield plain("Failures by rule", "bold")
        for severity, keys in groupby(failures, lambda key: key[0]):
            listed = ", ".join(f"{key[1]} ({failures[key]:,})" for key in keys)
            yield indented(Text.assemble(plain(f"{severity}: ", "bold"), plain(listed)))
        yield ""


def _unknowns(results: Iterable[Result]) -> Iterator[RenderableType]:
    """One gap, such as a missing config, leaves many rules unknown. It is told once, under all of them."""
    by_gap: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        if result.status is Status.UNKNOWN:
            by_gap[place_of(result), result.message].append(result)
    by_rules: dict[tuple[str, ...], list[Result]] = defaultdict(list)
    for same_gap in by_gap.values():
        by_rules[tuple(result.rule for result in same_gap)].append(same_gap[0])
    for rules, gaps in by_rules.items():
        yield Text.assemble(marked(Status.UNKNOWN), plain(f" {', '.join(rules)}", "bold"))
        yield from _folded(gaps, _AMPLE)
        yield ""


def _fixes(results: Sequence[Result], room: _Room) -> Iterator[RenderableType]:
    by_fix: dict[str, dict[str, None]] = defaultdict(dict)
    for result in results:
        by_fix[result.fix][result.device] = None
    for fix, devices in list(by_fix.items())[: room.fixes]:
        label = f"fix on {some(list(devices), 3)}:" if len(by_fix) > 1 else "fix:"
        yield indented(plain(f"{label}\n{indent(fix, '  ')}" if "\n" in fix else f"{label} {fix}", "cyan"))
    if len(by_fix) > room.fixes:
        yield indented(plain("...and other fixes; --json has each result's own.", "dim"))


def _hurts(results: Sequence[Result]) -> Iterator[RenderableType]:
    if impacts := [result.hurts for result in results if result.hurts]:
        yield indented(plain(f"hurts {spell_impact(max(impacts, key=lambda impact: impact.endpoints))}", "dim"), 2)


def _listed(results: Sequence[Result]) -> Iterator[RenderableType]:
    for result in results:
        yield indented(Text.assemble(plain(f"{place_of(result)}: ", "bold"), plain(result.message)))
        yield from evidence_lines(result.evidence, 2)
        yield from _hurts([result])


def _folded(results: Sequence[Result], room: _Room) -> Iterator[RenderableType]:
    by_message: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_message[result.message].append(result)
    alike = list(by_message.values())
    for same in alike[: room.messages]:
        message = shorten(same[0].message, room.letters, placeholder=" ...") if room.letters else same[0].message
        yield indented(Text.assemble(plain(f"{some([*map(place_of, same)], 4)}: ", "bold"), plain(message)))
        yield from evidence_lines(same[0].evidence, 2, room.evidence)
        yield from _hurts(same)
    if left := sum(map(len, alike[room.messages :])):
        yield indented(plain(f"...and {left} more; --all lists every one.", "dim"))


def place_of(result: Result) -> str:
    return f"{result.device} {result.interface}" if result.interface else result.device


def _worst_first(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda r: (_RANKS[r.status], _RANKS[r.severity], r.rule))
