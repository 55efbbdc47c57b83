"""Changes that have not ended: what the journal says, what the device says, and settling them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial

from cmdb import journal
from cmdb.devices import get_asset
from netkeel.usecases.changing.applying import keep
from netkeel.usecases.changing.course import Course
from netkeel.usecases.changing.intent import ChangeResult, Intent, Progress, open_link, writable_target
from netkeel.usecases.changing.reverting import revert
from netkeel.usecases.leases import busy, clock_time, is_held, taken_over
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Failure, Limits
from netmodel.errors import DeviceBusy, DeviceFailed, NetkeelError, NotFound
from netmodel.journal import Ending, Entry, Stage
from netmodel.people import Right

_SECONDS_FOR_A_LOOK = 15.0
_DEFAULTS = Limits()


class Sight(StrEnum):
    """Which config the device has."""

    UNDER_WAY = "under-way"  # Its holder is at work, so the device was not asked.
    BEFORE = "before"
    PLANNED = "planned"
    NEITHER = "neither"
    UNREACHABLE = "unreachable"


class Remedy(StrEnum):
    KEEP = "keep"
    UNDO = "undo"
    FORGET = "forget"


@dataclass(frozen=True, slots=True)
class Pending:
    entry: Entry
    sight: Sight
    timer_runs: bool | None = None  # None when the device did not say.
    failure: str = ""

    @property
    def left_no_trace(self) -> bool:
        return self.sight is Sight.BEFORE and self.timer_runs is False

    @property
    def message(self) -> str:
        entry = self.entry
        if self.sight is Sight.UNDER_WAY:
            return f"{entry.device} is being changed by {entry.holder}: {entry.source}, now {entry.stage}."
        state = {
            Sight.BEFORE: f"The device has the config from before it, version {entry.before}.",
            Sight.PLANNED: "The device has the planned config, which may not be saved.",
            Sight.NEITHER: "The device has neither the earlier config nor the planned one.",
            Sight.UNREACHABLE: f"The device could not be asked: {self.failure}",
        }[self.sight]
        if entry.reverts_by and self.timer_runs is not False:
            timer = (
                "Its timer is running, and reverts" if self.timer_runs else "Unless it was confirmed, a timer reverts"
            )
            state += f" {timer} it by {clock_time(entry.reverts_by)}."
        return f"{entry.actor}'s change to {entry.device} ({entry.source}) was interrupted while {entry.stage}. {state}"

    @property
    def hint(self) -> str:
        command = f"netkeel pending {self.entry.device}"
        return {
            Sight.UNDER_WAY: f"Unless it is renewed, the lease expires at {clock_time(self.entry.lease_until)}.",
            Sight.BEFORE: f"`{command} --undo` removes what was staged, and closes it.",
            Sight.PLANNED: f"`{command} --keep` confirms and saves it, and `--undo` reverts it.",
            Sight.NEITHER: f"`{command} --undo` reverts it, and `--forget` leaves the device as it is.",
            Sight.UNREACHABLE: f"Check it on its console. `{command} --forget` closes it without the device.",
        }[self.sight]


@needs(Right.READ, per_site=True)
def list_pending(
    workspace: Workspace, selectors: Sequence[str] = (), timeout: float = _SECONDS_FOR_A_LOOK
) -> list[Pending]:
    """Asks each device whose change was interrupted, and changes nothing."""
    with workspace.read() as store:
        entries = journal.open_entries(store)
        if selectors:
            names = {asset.name for asset in select_assets(store, selectors)}
            entries = [entry for entry in entries if entry.device in names]
    with ThreadPoolExecutor(_DEFAULTS.concurrency) as pool:
        return list(pool.map(partial(_look_at, workspace, timeout=timeout), entries))


@needs(Right.READ, per_site=True)
def interruption_notices(workspace: Workspace, selectors: Sequence[str] = ()) -> list[str]:
    """For any command to show before its own work. With nothing interrupted, no device is contacted."""
    found = list_pending(workspace, selectors)
    return [f"{one.message} {one.hint}" for one in found if one.sight is not Sight.UNDER_WAY]


def require_clear(workspace: Workspace, entry: Entry) -> None:
    """Raises unless a new change can start from here."""
    pending = _look_at(workspace, entry)
    if pending.sight is Sight.UNDER_WAY:
        raise busy(workspace, entry)
    if not pending.left_no_trace:
        raise DeviceBusy(pending.message, state="Nothing was sent.", hint=pending.hint)


@needs(Right.OPERATE, per_site=True)
def settle(
    workspace: Workspace,
    device: str,
    remedy: Remedy,
    *,
    reason: str | None = None,
    timeout: float = _DEFAULTS.timeout,
    on_progress: Progress | None = None,
) -> ChangeResult:
    """Finishes or reverts an interrupted change. The change itself is never sent again."""
    with workspace.read() as store:
        device = get_asset(store, device).name
        entry = journal.open_entry_of(store, device)
    if entry is None:
        raise NotFound(f"No change to {device} is pending.", hint="`netkeel pending` lists those that are.")
    with taken_over(workspace, entry, reason) as lease:
        if remedy is Remedy.FORGET:
            message = f"The change was closed without the device. Files named {entry.name} may be left on it."
            lease.end(Ending.FORGOTTEN, message)
            return ChangeResult(device, Ending.FORGOTTEN, message, f"Run `netkeel backup {device}`.")
        target, intent = writable_target(workspace, device), _intent_of(workspace, entry)
        script = intent.script()
        with open_link(workspace, target, intent, script) as link:
            lease.begin(entry.stage, 3 * timeout)
            return _settle(Course(workspace, lease, link, target, intent, script, timeout, on_progress), remedy)


def _settle(course: Course, remedy: Remedy) -> ChangeResult:
    entry, config = course.lease.entry, course.link.read_config(course.timeout)
    if isinstance(config, Failure):
        raise _still_pending(f"{entry.device} could not be read. {config.reason}", config.hint)
    if remedy is Remedy.UNDO and entry.stage in (Stage.CHECKING, Stage.STAGING):
        course.discard()  # Whatever else the config shows is somebody else's work.
        return course.end(Ending.NOT_APPLIED, "The change was interrupted before it was applied.")
    runs = course.timer_runs()
    if isinstance(runs, Failure):
        raise _still_pending(runs.reason, runs.hint)
    is_due = entry.reverts_by is None or entry.reverts_by < datetime.now(UTC)
    if runs and is_due:
        raise _still_pending(f"The timer that runs on {entry.device} is somebody else's.", "Wait for it to end.")
    command = f"netkeel pending {entry.device}"
    if remedy is Remedy.KEEP:
        if not (course.is_as_planned(config) or (runs and course.script.hidden_until_confirmed)):
            raise _still_pending(f"{entry.device} does not have the planned config.", f"Run `{command} --undo`.")
        if course.script.holds_session and entry.stage in (Stage.APPLYING, Stage.VERIFYING):
            raise _still_pending("Only the session that was lost could confirm it.", f"Run `{command} --undo`.")
        return keep(course, config, confirm=runs)
    may_be_saved = entry.stage in (Stage.SAVING, Stage.CLEANING_UP)
    is_past_timer = course.script.timer and not runs and (is_due or not course.script.holds_session)
    if (may_be_saved or is_past_timer) and not course.is_as_before(config):
        close = "--keep" if course.is_as_planned(config) else "--forget"
        raise _still_pending(
            f"The change to {entry.device} is past the point where it can be aborted.",
            f"Close it with `{command} {close}`; `netkeel rollback {entry.device}@{entry.before}` then goes back.",
        )
    return revert(course, "The change was interrupted.")


def _still_pending(message: str, hint: str) -> DeviceFailed:
    return DeviceFailed(message, state="Nothing was sent, and the change is still pending.", hint=hint)


def _look_at(workspace: Workspace, entry: Entry, timeout: float = _SECONDS_FOR_A_LOOK) -> Pending:
    if is_held(workspace, entry):
        return Pending(entry, Sight.UNDER_WAY)
    try:
        target, intent = writable_target(workspace, entry.device), _intent_of(workspace, entry)
        script = intent.script()
        with open_link(workspace, target, intent, script) as link:
            config = link.read_config(timeout)
            if isinstance(config, Failure):
                return Pending(entry, Sight.UNREACHABLE, failure=config.reason)
            runs = link.ask(script.status, timeout) if script.status else False
        sight = Sight.BEFORE if intent.same(config.text, intent.before) else Sight.NEITHER
        sight = Sight.PLANNED if intent.same(config.text, intent.after) else sight
    except NetkeelError as error:  # A notice must not stop the command that shows it.
        return Pending(entry, Sight.UNREACHABLE, failure=error.message)
    return Pending(entry, sight, None if isinstance(runs, Failure) else runs)


def _intent_of(workspace: Workspace, entry: Entry) -> Intent:
    with workspace.read() as store:
        return Intent.decode(journal.read_intent(store, entry))
