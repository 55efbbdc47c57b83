"""A backup job: it leaves out what it stored before a restart, what is backing off, and what another job is reading."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from cmdb import jobs, mentions
from cmdb.devices import device_ids, list_assets
from cmdb.snapshot import Snapshot
from netkeel.usecases.back_up import Backup, back_up
from netkeel.usecases.jobs.back_off import held_back
from netkeel.usecases.jobs.claims import Claims
from netkeel.usecases.jobs.logins import note_new_secrets
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits
from netmodel.asset import Asset
from netmodel.history import Outcome
from netmodel.jobs import Job, JobOrigin, JobProgress

_RECHECK_SECONDS = 0.2


@dataclass(slots=True)
class BackupJob:
    workspace: Workspace
    job: Job
    limits: Limits
    claims: Claims
    stop: threading.Event
    _total: int = 0
    _outcomes: dict[int, Outcome] = field(default_factory=dict)  # By device id.
    _held: set[int] = field(default_factory=set)

    def run(self) -> None:
        waiting = self._plan()
        while waiting and not self.stop.is_set():
            if free := self.claims.take_free(self.job.id, waiting):
                try:
                    self._read(set(free))
                finally:
                    self.claims.release(self.job.id, free)
                waiting.difference_update(free)
            else:
                self.stop.wait(_RECHECK_SECONDS)

    def progress(self) -> JobProgress:
        failed = sum(outcome is Outcome.FAILED for outcome in self._outcomes.values())
        return JobProgress(self._total, len(self._outcomes) - failed, failed, len(self._held))

    def summary(self) -> str:
        counts = [*sorted(Counter(self._outcomes.values()).items()), ("held back", len(self._held))]
        return ", ".join(f"{count} {outcome}" for outcome, count in counts if count) or "no device was read"

    def _plan(self) -> set[int]:
        with self.workspace.read() as store:
            assets, ids = self._selected(store), device_ids(store)
            refused = held_back(store, assets, datetime.now(UTC), only_refusals=True)
        if refused:
            note_new_secrets(self.workspace, [asset for asset in assets if asset.name in refused])
        with self.workspace.read() as store:
            earlier = jobs.outcomes_so_far(store, self.job.id)
            still_chosen = {ids[asset.name] for asset in assets} & earlier.keys()
            self._outcomes = {key: earlier[key] for key in still_chosen if earlier[key] is not Outcome.FAILED}
            self._held = {ids[name] for name in self._held_back(store, assets)}
        wanted, self._total = [ids[asset.name] for asset in assets if ids[asset.name] not in self._held], len(assets)
        with self.workspace.write() as store:
            jobs.assign_devices(store, self.job.id, wanted, len(self._held))
        return set(wanted) - self._outcomes.keys()

    def _selected(self, store: Snapshot) -> list[Asset]:
        if self.job.origin is not JobOrigin.TRIGGER:
            return select_assets(store, self.job.selectors)
        named = set(self.job.selectors)  # One that has been renamed since must not fail the others.
        return [asset for asset in list_assets(store) if asset.name in named]

    def _held_back(self, store: Snapshot, assets: list[Asset]) -> set[str]:
        """A person's first try is never held back, and a device that has just sent a message is alive."""
        if self.job.origin is JobOrigin.PERSON and self.job.started is None:
            return set()
        return held_back(store, assets, datetime.now(UTC), only_refusals=self.job.origin is not JobOrigin.SCHEDULE)

    def _read(self, claimed: set[int]) -> None:
        with self.workspace.write() as store:
            ids = device_ids(store)
            assets = [asset for asset in list_assets(store) if ids[asset.name] in claimed]
            # The job that had these before may just have had its password refused.
            held = self._held_back(store, assets)
            if self.job.origin is JobOrigin.TRIGGER:
                mentions.mark_answered(store, claimed)
        self._held.update(ids[name] for name in held)

        def note(backup: Backup, _total: int) -> None:
            if (device_id := ids.get(backup.device)) is not None:
                self._outcomes[device_id] = backup.outcome
                self.claims.release(self.job.id, [device_id])

        if names := [asset.name for asset in assets if asset.name not in held]:
            # Each name costs a query, which a whole selection need not pay.
            is_whole = len(names) == self._total and self.job.origin is not JobOrigin.TRIGGER
            chosen = self.job.selectors if is_whole else names
            back_up(self.workspace, chosen, self.limits, reason=self.job.reason, on_progress=note, stop=self.stop)
