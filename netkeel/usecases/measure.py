"""The figures that monitoring watches. However large the estate, there is a bounded number of them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from cmdb import tallies
from cmdb.attempts import read_health
from cmdb.snapshot import Snapshot
from netkeel.usecases.audits.policy import policy_in_store
from netkeel.usecases.audits.runs import list_runs
from netkeel.usecases.report_status import DEFAULT_MAX_AGE, report_status
from netkeel.usecases.results import RunSummary
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.history import Health
from netmodel.people import Right

MOST_SITES = 200
HEALTHY = "healthy"
_MOST_SERIES = 20
_RUNS_SEARCHED = 500


@dataclass(slots=True)
class SiteFigures:
    states: Counter[str] = field(default_factory=Counter)  # Each device once, under the worst of its backup's states.
    never_backed_up: int = 0
    oldest_backup: datetime | None = None


@dataclass(frozen=True, slots=True)
class Figures:
    sites: Mapping[str, SiteFigures]
    jobs: Mapping[tuple[str, str], int]
    letters: Mapping[str, int]
    oldest_letter: datetime | None
    runs: tuple[RunSummary, ...]  # The latest for each scope and framework.


@needs(Right.READ)
def measure(workspace: Workspace) -> Figures:
    latest: dict[tuple[str, str | None], RunSummary] = {}
    for run in reversed(list_runs(workspace, _RUNS_SEARCHED)):
        latest.setdefault((run.scope, run.framework), run)
    sites = _sites(workspace)
    with workspace.read() as store:
        letters = tallies.count_letters(store), tallies.oldest_waiting_letter(store)
        return Figures(sites, tallies.count_jobs(store), *letters, tuple(latest.values())[:_MOST_SERIES])


def backup_max_age(store: Snapshot) -> timedelta:
    hours = policy_in_store(store).thresholds.get("backup_max_hours")
    return timedelta(hours=hours) if isinstance(hours, int) else DEFAULT_MAX_AGE


def _sites(workspace: Workspace) -> dict[str, SiteFigures]:
    with workspace.read() as store:
        assets, healths, max_age = select_assets(store, ()), read_health(store), backup_max_age(store)
    groups = report_status(workspace, max_age=max_age).groups
    worst = {one.device: group.state for group in reversed(groups) for one in group.devices}
    largest = dict(Counter(asset.site for asset in assets).most_common(MOST_SITES))
    sites: dict[str, SiteFigures] = defaultdict(SiteFigures)
    for asset in assets:
        site = sites[(asset.site or "(none)") if asset.site in largest else "(other)"]
        site.states[worst.get(asset.name, HEALTHY)] += 1
        if time := healths.get(asset.name, Health()).last_success:
            site.oldest_backup = min(time, site.oldest_backup or time)
        else:
            site.never_backed_up += 1
    return dict(sites)
