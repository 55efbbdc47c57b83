"""Groups the devices whose backups need attention, by cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from cmdb.attempts import read_health
from cmdb.journal import open_entries
from cmdb.observations import unread_outputs
from cmdb.snapshot import Snapshot
from netkeel.usecases.leases import busy, is_held
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.site_workers.health import sites_down
from netkeel.usecases.workspace import Workspace
from netmodel.capture import Output
from netmodel.history import Health, Outcome, is_ahead_of_clock
from netmodel.people import Right

DEFAULT_MAX_AGE = timedelta(hours=24)


class State(StrEnum):
    """Worst first."""

    FAILED = "failed"
    STALE = "stale"
    UNSAVED = "unsaved"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Affected:
    device: str
    reason: str
    hint: str
    last_success: datetime | None


@dataclass(frozen=True, slots=True)
class StatusGroup:
    state: State
    cause: str
    devices: tuple[Affected, ...]


@dataclass(frozen=True, slots=True)
class BackupStatus:
    devices: int
    healthy: int
    groups: tuple[StatusGroup, ...]

    @property
    def needs_attention(self) -> bool:
        return any(group.state is not State.UNKNOWN for group in self.groups)


@needs(Right.READ, per_site=True)
def report_status(
    workspace: Workspace, selectors: Sequence[str] = (), max_age: timedelta = DEFAULT_MAX_AGE
) -> BackupStatus:
    found: dict[tuple[State, str], list[Affected]] = defaultdict(list)
    down = sites_down(workspace)
    with workspace.read() as store:
        assets, healths = select_assets(store, selectors), read_health(store)
        interrupted = {entry.device: entry for entry in open_entries(store) if not is_held(workspace, entry)}
        for asset in assets:
            health = healths.get(asset.name, Health())
            if asset.name in interrupted:
                error = busy(workspace, interrupted[asset.name])
                affected = Affected(asset.name, error.message, error.hint, health.last_success)
                found[State.FAILED, "change-interrupted"].append(affected)
            if cut_off := down.get((asset.site or "").lower()):
                affected = Affected(asset.name, cut_off.reason, cut_off.hint, health.last_success)
                found[State.FAILED, cut_off.cause].append(affected)
            for state, cause, reason, hint in _troubles(store, asset.name, health, max_age):
                if not (cut_off and cause == cut_off.cause):
                    found[state, cause].append(Affected(asset.name, reason, hint, health.last_success))
    groups = [StatusGroup(state, cause, tuple(devices)) for (state, cause), devices in found.items()]
    groups.sort(key=lambda group: (list(State).index(group.state), -len(group.devices), group.cause))
    troubled = {affected.device for group in groups for affected in group.devices}
    return BackupStatus(len(assets), len(assets) - len(troubled), tuple(groups))


def is_stale(health: Health, max_age: timedelta = DEFAULT_MAX_AGE) -> bool:
    is_old = health.last_success is not None and datetime.now(UTC) - health.last_success > max_age
    return is_old or is_ahead_of_clock(health.last_success)


def _troubles(
    store: Snapshot, device: str, health: Health, max_age: timedelta
) -> Iterator[tuple[State, str, str, str]]:
    last = health.last_backup
    if last is None:
        reason = "its config was only imported from a file" if health.version else "no backup has been tried"
        yield State.STALE, "never-backed-up", reason, "Run `netkeel backup`."
    elif last.outcome is Outcome.FAILED:
        yield State.FAILED, str(last.cause), last.reason or "", last.hint or f"Run `netkeel doctor {device}`."
    elif is_ahead_of_clock(health.last_success):
        reason = "the last backup is dated in the future, so its age is not known"
        yield State.STALE, "clock-stepped-back", reason, "Check this machine's clock, then run `netkeel backup`."
    elif is_stale(health, max_age):
        hint = "Run `netkeel backup`, or check that `netkeel serve` is running with a schedule."
        yield State.STALE, "not-backed-up-lately", "the last backup worked, but is too old", hint
    if health.saved is False:
        reason = "the running config differs from the startup config, so a restart would lose changes"
        yield State.UNSAVED, "running-differs-from-startup", reason, "Review the change, then save it on the device."
    elif health.saved is None and health.last_success:
        reason = unread_outputs(store, device).get(Output.STARTUP, "the backup was interrupted")
        yield State.UNKNOWN, "startup-not-read", reason, "Whether the running config is saved cannot be told."
