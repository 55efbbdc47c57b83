"""Reads devices and keeps what changed."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import cast

import platforms
from cmdb.attempts import last_success, record_backup
from cmdb.observations import keep_outputs, record_observation
from cmdb.ports import index_ports
from cmdb.snapshot import Transaction
from collectors.devices import Collected
from netkeel.usecases.credentials.second_try import SecondTries
from netkeel.usecases.keep_config import doubt_about, is_news, keep_config, unindexed_config
from netkeel.usecases.leases import is_in_flux
from netkeel.usecases.manage_host_keys import record_keys
from netkeel.usecases.pipeline import Task, helpers_for, run_pipeline
from netkeel.usecases.read_capture import Parsed, Unparsed, parse_capture
from netkeel.usecases.read_capture import is_saved as is_saved
from netkeel.usecases.read_facts import platform_mismatch
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.site_workers.routes import plan_routes
from netkeel.usecases.targets import plan_targets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause, Failure, Limits, Target, Transport
from netmodel.capture import Capture, Output
from netmodel.errors import BadInput
from netmodel.history import Attempt, Outcome
from netmodel.people import Right


@dataclass(frozen=True, slots=True)
class Backup:
    device: str
    outcome: Outcome
    version: int | None = None
    transport: Transport | None = None
    seconds: float = 0.0
    cause: Cause | None = None
    reason: str | None = None
    hint: str | None = None
    unread: dict[Output, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Kept:
    device: str
    outcome: Outcome
    version: int
    warning: str | None
    unparsed: Unparsed


Progress = Callable[[Backup, int], None]  # Each result as it is stored, and the number of devices in the run.


@needs(Right.OPERATE, per_site=True)
def back_up(
    workspace: Workspace,
    selectors: Sequence[str] = (),
    limits: Limits | None = None,
    *,
    reason: str | None = None,
    on_progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> list[Backup]:
    """Each device is stored as it answers, so an interrupted run keeps what it had."""
    started = datetime.now(UTC)
    with workspace.read() as store:
        assets = select_assets(store, selectors)
        plan, routes = plan_targets(workspace, store, assets), plan_routes(store, assets)
    if not plan:
        raise BadInput("There are no devices to back up.", hint="Run `netkeel device import FILE` or `device add`.")
    done: dict[str, Backup] = {}

    def report(backup: Backup) -> None:
        done[backup.device] = backup
        if on_progress:
            on_progress(backup, len(plan))

    targets = {name: target for name, target in plan.items() if isinstance(target, Target)}
    for name, failure in plan.items():
        if isinstance(failure, Failure):
            report(_store_failure(workspace, name, failure, None, reason))
    second_tries = SecondTries(workspace)
    for is_last_round in (False, True):
        unread = [target for name, target in targets.items() if name not in done]
        if not unread or (stop and stop.is_set()):
            break
        this_round = _Round(workspace, targets, reason, started, report, second_tries, is_last=is_last_round)
        answers = partial(routes.collect, unread, limits or Limits())
        run_pipeline(answers, this_round.store, helpers_for(len(unread)), stop)
    return [done[name] for name in plan if name in done]


@dataclass(frozen=True, slots=True)
class _Round:
    workspace: Workspace
    targets: dict[str, Target]
    reason: str | None
    since: datetime
    report: Callable[[Backup], None]
    second_tries: SecondTries
    is_last: bool

    def store(self, answer: Collected) -> Task[Unparsed, Parsed] | None:
        """Returns the parsing that is left to do."""
        if not self.is_last and (again := self.second_tries.after(self.targets[answer.name], answer.failure)):
            self.targets[answer.name] = again
            return None
        workspace, reason = self.workspace, self.reason
        kept: _Kept | Backup
        if answer.capture:
            kept = _keep(workspace, self.targets[answer.name], answer, answer.capture, reason, self.since)
        else:
            kept = _store_failure(workspace, answer.name, cast(Failure, answer.failure), answer, reason)
        if isinstance(kept, _Kept):
            return Task(parse_capture, kept.unparsed, partial(self._finish, answer, kept))
        self._conclude(answer, kept)
        return None

    def _finish(self, answer: Collected, kept: _Kept, parsed: Parsed) -> None:
        self._conclude(answer, _record(self.workspace, kept, parsed, self.reason))

    def _conclude(self, answer: Collected, backup: Backup) -> None:
        if self.is_last or backup.cause is not Cause.OVERTAKEN:
            self.report(replace(backup, transport=answer.transport, seconds=round(answer.seconds, 3)))


def _store_failure(
    workspace: Workspace, device: str, failure: Failure, answer: Collected | None, reason: str | None
) -> Backup:
    with workspace.write(reason) as store:
        if answer:
            record_keys(store, answer)
        why = (failure.cause, failure.reason, failure.hint)
        record_backup(store, Attempt(device, store.time, "backup", Outcome.FAILED, None, *why), None)
    return Backup(device, Outcome.FAILED, cause=failure.cause, reason=failure.reason, hint=failure.hint)


def store_capture(
    workspace: Workspace,
    target: Target,
    answer: Collected,
    capture: Capture,
    reason: str | None,
    *,
    source: str | None = None,
    since: datetime | None = None,
) -> Backup:
    """With `since`, the earliest time that it may have been read: news from the midst of a change is not stored."""
    kept = _keep(workspace, target, answer, capture, reason, since, source)
    return kept if isinstance(kept, Backup) else _record(workspace, kept, parse_capture(kept.unparsed), reason)


def _keep(
    workspace: Workspace,
    target: Target,
    answer: Collected,
    capture: Capture,
    reason: str | None,
    since: datetime | None,
    source: str | None = None,
) -> _Kept | Backup:
    """Commits the texts before anything parses them, so that a fault in a parser cannot lose a backup."""
    source, platform = source or f"backup:{answer.transport}", platforms.get(target.platform)
    # Kept as what it is, since another platform's rules would miss its secrets.
    actual = platforms.contradicted_by(platform, capture.config.text) or platform
    with workspace.write(reason) as store:
        record_keys(store, answer)
        if (
            since
            and is_in_flux(workspace, store, target.name, since)
            and is_news(store, target.name, actual.id, capture.config)
        ):
            return _withhold(store, target.name)
        if since and _is_overtaken(store, answer) and is_news(store, target.name, actual.id, capture.config):
            return _pass_over(store, target.name)
        outcome, version = keep_config(store, target.name, actual.id, capture.config, source)
        keep_outputs(store, target.name, capture.outputs)
        record_backup(store, Attempt(target.name, store.time, source, outcome, version), answer.transport)
        to_index = (actual.id, capture.config) if outcome is Outcome.NEW else unindexed_config(store, target.name)
    warning = platform_mismatch(target.name, platform.id, actual.id) or doubt_about(capture.config, target.last_lines)
    return _Kept(target.name, outcome, version, warning, Unparsed(target.platform, capture, to_index))


def _record(workspace: Workspace, kept: _Kept, parsed: Parsed, reason: str | None) -> Backup:
    with workspace.write(reason) as store:
        if parsed.digest:
            index_ports(store, kept.device, kept.version, parsed.digest)
        record_observation(store, kept.device, parsed.seen, saved=parsed.saved)
    asked = platforms.get(kept.unparsed.platform).output_commands
    failed = {output: why for output, why in parsed.seen.unread.items() if output in asked}
    return Backup(kept.device, kept.outcome, kept.version, reason=kept.warning, unread=failed)


def _withhold(store: Transaction, device: str) -> Backup:
    """It may be half applied, or about to revert. No attempt is recorded, as nothing is wrong with the device."""
    why = "A change to it is under way or not confirmed, so the config that it has now was not stored."
    store.audit("backup", device, why)
    hint = f"The change stores its own result. If `netkeel pending {device}` lists it as interrupted, settle it."
    return Backup(device, Outcome.FAILED, cause=Cause.CHANGE_UNDER_WAY, reason=why, hint=hint)


def _is_overtaken(store: Transaction, answer: Collected) -> bool:
    """Whether a backup that may be the newer one was stored since this one began. A clock that stepped back is not."""
    stored = last_success(store, answer.name)
    return bool(stored and answer.began and answer.began < stored.timestamp() <= store.time.timestamp())


def _pass_over(store: Transaction, device: str) -> Backup:
    why = "Another backup of it was stored while this one was on its way, so this one may be out of date."
    store.audit("backup", device, why)
    return Backup(device, Outcome.FAILED, cause=Cause.OVERTAKEN, reason=why, hint=f"Run `netkeel backup {device}`.")
