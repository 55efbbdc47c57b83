"""The results of the rules: now, and in kept runs."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query

from compliance_rules.lossless import SitePair
from netkeel.api.context import Caller, Line, Page, Pages, Selectors
from netkeel.api.replies import Reply
from netkeel.api.routes.inventory import chosen_among, whole_survey
from netkeel.api.snapshots import Listing
from netkeel.reports.findings import gaps
from netkeel.reports.text import count
from netkeel.usecases.audits import runs
from netkeel.usecases.check import check
from netkeel.usecases.results import CheckReport, RunSummary
from netkeel.usecases.select import is_selected
from netkeel.usecases.survey_store import caution_about
from netmodel.errors import NotFound
from netmodel.source import Unread
from netmodel.verdict import Pack, Result, Severity, Status

router = APIRouter(tags=["results"])

MOST_RUNS = 10_000
_WARNINGS_TOLD = 5  # They are on every page, and among the results too.


@dataclass(frozen=True, slots=True)
class ResultPage(Page[Result]):
    """`summary` counts before the filter on status.

    `site_pairs` is of the whole fabric, and null if not judged. Each has only its first five warnings.
    """

    items: list[Result]  # Pydantic does not carry a base's type argument down.
    time: datetime
    summary: dict[Status, int]
    site_pairs: list[SitePair] | None


@dataclass(frozen=True, slots=True)
class Filters:
    pack: Annotated[tuple[Pack, ...], Query(description="Only this pack's rules.")] = ()
    rule: Annotated[tuple[Line, ...], Query(description="Only this rule.")] = ()
    severity: Annotated[tuple[Severity, ...], Query(description="Only this severity.")] = ()
    status: Annotated[tuple[Status, ...], Query(description="Only this status.")] = ()

    def applied(self, report: CheckReport, devices: Collection[str] | None, cautions: Sequence[str]) -> Listing:
        if absent := sorted(set(self.rule) - {rule.id for rule in report.rules}):
            raise NotFound(f"The rule {absent[0]} was not run.", hint="`netkeel rules list` shows the rules.")
        rules = {rule.id for rule in report.rules if _fits(rule.pack, self.pack) and _fits(rule.id, self.rule)}
        results = [
            result
            for result in report.results
            if result.rule in rules and _fits(result.severity, self.severity)
            if devices is None or _concerns(result, devices)
        ]
        totals = Counter(result.status for result in results)
        nodes = report.fabric.nodes
        unread = [name for name in nodes if _fits(name, devices or ()) and isinstance(nodes[name].facts, Unread)]
        notes = [*cautions, *gaps(report), *caution_about(unread, "No config could be read")]
        if totals[Status.UNKNOWN] and not _fits(Status.UNKNOWN, self.status):
            notes.append(f"Not listed: {count(totals[Status.UNKNOWN], 'unknown result')}. Add status=unknown.")
        if not results:
            notes.append("No rule gave a verdict on this selection, so it shows nothing to be in order.")
        summary = {status: totals[status] for status in Status}
        pairs = report.pairs and [replace(pair, warnings=pair.warnings[:_WARNINGS_TOLD]) for pair in report.pairs]
        more = {"time": report.time, "summary": summary, "site_pairs": pairs}
        return Listing([result for result in results if _fits(result.status, self.status)], notes, more)


@router.get("/results", response_model=ResultPage)
def list_results(caller: Caller, selectors: Selectors, filters: Annotated[Filters, Depends()], pages: Pages) -> Reply:
    """What `check` finds in the store as it is now, passes included."""

    def listing() -> Listing:
        report = caller.once("check", lambda: check(whole_survey(caller), workspace=caller.workspace))
        names, cautions = chosen_among(caller, report.fabric.nodes.keys(), selectors)
        return filters.applied(report, names if selectors else None, cautions)

    return pages.of(listing)


@router.get("/runs", response_model=Page[RunSummary])
def list_runs(caller: Caller, pages: Pages) -> Reply:
    """The checks that were kept, oldest first. They need a token for all sites."""

    def listing() -> Listing:
        kept = runs.list_runs(caller.workspace, MOST_RUNS)
        return Listing(kept, [f"Only the latest {MOST_RUNS:,} are listed."] * (len(kept) == MOST_RUNS))

    return pages.of(lambda: caller.once("runs", listing))


@router.get("/runs/{run}/results", response_model=ResultPage)
def list_results_of_run(
    caller: Caller,
    run: Annotated[int, Path(ge=1, le=10**15, description="The run's id.")],
    selectors: Selectors,
    filters: Annotated[Filters, Depends()],
    pages: Pages,
) -> Reply:
    """A kept run's results. Selectors match the devices as they were then."""

    def listing() -> Listing:
        report = caller.once(("run", run), lambda: runs.read_run(caller.workspace, run))
        names = {name for name, node in report.fabric.nodes.items() if is_selected(node.asset, selectors)}
        if selectors and not names:
            raise NotFound(f"No device of run {run} matches {' '.join(selectors)}.", hint="Leave a selector out.")
        return filters.applied(report, names if selectors else None, [f"This run was of {report.scope}."])

    return pages.of(listing)


def _fits(value: str, wanted: Collection[str]) -> bool:
    return not wanted or value in wanted


def _concerns(result: Result, devices: Collection[str]) -> bool:
    """A fault on a link is reported at one end, but it concerns both."""
    return result.device in devices or any(line.device in devices for line in result.evidence)
