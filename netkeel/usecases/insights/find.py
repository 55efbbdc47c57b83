"""Ranks what deserves attention today. It needs no model, and writes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from cmdb.attempts import read_health
from cmdb.drift import digest_of, read_acceptances
from cmdb.timeline import spell_time
from netkeel.usecases.audits.grounds import Basis
from netkeel.usecases.check import check
from netkeel.usecases.insights.causes import Causes
from netkeel.usecases.insights.conduct import judge_conduct
from netkeel.usecases.insights.counters import rising_counters
from netkeel.usecases.insights.flapping import flapping
from netkeel.usecases.insights.habits import Habits
from netkeel.usecases.insights.peers import odd_ones_out
from netkeel.usecases.insights.results import BlindSpot, Insight, Insights, Kind
from netkeel.usecases.insights.wording import blind_spots
from netkeel.usecases.investigate.changes import Change, list_changes
from netkeel.usecases.investigate.replay import Replay
from netkeel.usecases.report_status import is_stale
from netkeel.usecases.results import CheckReport
from netkeel.usecases.rights import needs
from netkeel.usecases.survey import Survey
from netkeel.usecases.survey_store import survey_store
from netkeel.usecases.workspace import Workspace
from netmodel.drift import DriftKind
from netmodel.errors import Damaged
from netmodel.history import Health, Outcome, is_ahead_of_clock
from netmodel.people import Right
from netmodel.source import Unread
from netmodel.verdict import Result, Severity, Status
from netmodel.wording import count

_PERIOD = timedelta(days=7)
# Each proof checks the whole fabric, so a large one gets fewer of them.
_MOST_PROOFS, _DEVICE_PROOFS = 12, 2000

_Found = Insight | BlindSpot


@needs(Right.READ, per_site=True)
def find_insights(
    workspace: Workspace,
    selectors: Sequence[str] = (),
    since: datetime | None = None,
    habits: Habits | None = None,
    checked: tuple[Survey, CheckReport] | None = None,
) -> Insights:
    """Changes are looked at from `since`, by default for a week, and counters for the last day.

    `checked` spares the survey and the check, where the caller has made them for this workspace and these selectors.
    """
    habits = habits or Habits.read()
    survey, report = checked or _checked(workspace, selectors)
    listed = list_changes(workspace, selectors, since or report.time - _PERIOD, report.time)
    causes = Causes(report.results, None)
    found = list(_blame_changes(workspace, survey, causes, listed.changes, report.time))
    with workspace.read() as store:
        accepted = read_acceptances(store)

        def is_accepted(device: str, exact: str) -> bool:
            return (device, digest_of(store, DriftKind.PEERS, exact)) in accepted

        found += _blame_silence(report, causes, read_health(store))
        found += odd_ones_out(survey, None, is_accepted)
        found += judge_conduct(store, listed.changes, habits)
        found += rising_counters(store, report.fabric.nodes, report.time)
    found += [*causes.by_fix(report.rules), *flapping(listed.changes)]
    found += (BlindSpot("changes", caution) for caution in listed.cautions)
    unread = [member.device for change in listed.changes if change.unknown for member in change.devices]
    found += blind_spots("changes", {"Versions are pruned or damaged, so what changed is unknown": unread})
    return _ranked(report, listed.since, found, causes)


def insights_in_files(survey: Survey, folder: Path) -> Insights:
    report, name = check(survey, basis=Basis(folder=folder)), str(folder)
    causes = Causes(report.results, name)
    found: list[_Found] = [*_blame_silence(report, causes, {}), *causes.by_fix(report.rules)]
    found += odd_ones_out(survey, name, lambda device, exact: False)
    found.append(BlindSpot("changes", "Files have no past, so hours, tickets, flapping and counters need the store."))
    found += (BlindSpot("files", f"{one.file} was not used: {one.reason}") for one in report.skipped if one.failed)
    return _ranked(report, None, found, causes)


def failures_by_change(
    workspace: Workspace, selectors: Sequence[str], changes: Sequence[Change]
) -> tuple[Mapping[Change, Sequence[Result]], list[str]]:
    """The checks that each change made fail and that still do, and what could not be told."""
    survey, report = _checked(workspace, selectors)
    causes = Causes(report.results, None)
    blamed = _blame_changes(workspace, survey, causes, changes, report.time)
    return causes.broken_by, [*(one.reason for one in blamed if isinstance(one, BlindSpot)), *report.cautions]


def _checked(workspace: Workspace, selectors: Sequence[str]) -> tuple[Survey, CheckReport]:
    survey = survey_store(workspace, selectors)
    return survey, check(survey, workspace=workspace)


def _blame_changes(
    workspace: Workspace, survey: Survey, causes: Causes, changes: Sequence[Change], now: datetime
) -> Iterator[_Found]:
    known = [change for change in changes if not change.unknown]
    if not (known and causes.unexplained):
        return
    proofs = min(_MOST_PROOFS, _DEVICE_PROOFS // len(survey.fabric.nodes))
    try:
        stretches = Replay(workspace, survey, now, known).run(proofs, lambda fabric: None)
    except Damaged as error:
        yield BlindSpot("causes", f"The changes could not be replayed: {error.message}")
    else:
        yield from causes.by_change(known, stretches)


def _blame_silence(report: CheckReport, causes: Causes, healths: Mapping[str, Health]) -> Iterator[Insight]:
    silent: dict[str, dict[str, str]] = defaultdict(dict)
    for name, node in report.fabric.nodes.items():
        health = healths.get(name, Health())
        if (last := health.last_backup) and last.outcome is Outcome.FAILED:
            silent[f"the backup fails ({last.cause})"][name] = last.reason or ""
        elif isinstance(node.facts, Unread):
            silent["no config can be read"][name] = node.facts.reason
        elif health.last_success and is_stale(health):
            why = "the clock stepped back" if is_ahead_of_clock(health.last_success) else "no backup for over a day"
            silent[why][name] = f"last backed up {spell_time(health.last_success)}"
    unread = {name for name, node in report.fabric.nodes.items() if isinstance(node.facts, Unread)}
    return causes.by_silence(silent, unread)


def _ranked(report: CheckReport, since: datetime | None, found: Iterable[_Found], causes: Causes) -> Insights:
    def rank(one: Insight) -> tuple[int, int, int, str]:
        return list(Severity).index(one.severity), list(Kind).index(one.kind), -one.weight, one.title

    found = [*found, *(BlindSpot("checks", caution) for caution in report.cautions)]
    if unknown := report.totals()[Status.UNKNOWN]:
        found.append(BlindSpot("checks", f"{count(unknown, 'check')} could not be judged. `netkeel check` says why."))
    insights = tuple(sorted((one for one in found if isinstance(one, Insight)), key=rank))
    not_seen = tuple(one for one in found if isinstance(one, BlindSpot))
    return Insights(report.scope, report.time, since, len(report.fabric.nodes), insights, not_seen, causes.unexplained)
