"""Queues the schedules that are due, runs the store's jobs and the service's chores, and knows how they fare."""

import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime

from netkeel.reports.text import printable
from netkeel.service.chores import Chore, Routine, log
from netkeel.usecases.jobs.claims import Claims
from netkeel.usecases.jobs.dispatch import broken_schedules, queue_due, run_job
from netkeel.usecases.jobs.presence import probe_store, sole_service
from netkeel.usecases.jobs.tasks import reason_for
from netkeel.usecases.manage_schedules import list_schedules
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits
from netmodel.jobs import Job, JobKind, JobOrigin, JobState, ServiceHealth

__all__ = ["Scheduler", "log"]

_TICK_SECONDS = 0.5
_GRACE_SECONDS = 25  # Within what systemd and Kubernetes allow by default.
# How many jobs run at once. Triggers have a lane of their own, so that long backups cannot hold them up.
_LANES = {"trigger": 8, JobKind.BACKUP: 4, JobKind.CHECK: 1, JobKind.FEEDS: 1}
_LONGEST_JOB_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class _Run:
    job: Job
    thread: threading.Thread
    stop: threading.Event
    began: float


class Scheduler:
    """A schedule never overlaps itself, and runs that were missed are made up once."""

    def __init__(
        self,
        workspace: Workspace,
        limits: Limits,
        chores: Sequence[Chore] = (),
        *,
        tick: float = _TICK_SECONDS,
    ) -> None:
        self._workspace, self._limits = workspace, limits
        self._counts: list[Mapping[str, int]] = []
        self._stop, self._claims, self._held = threading.Event(), Claims(), ExitStack()
        self._runs: dict[int, _Run] = {}
        self._broken: dict[str, str] = {}
        self._unrecorded: dict[int, str] = {}  # Jobs whose start or end could not be written.
        self._routines = [Routine(chore, self._stop) for chore in (*self._standing_chores(tick), *chores)]

    def add(self, chores: Sequence[Chore], counts: Mapping[str, int]) -> None:
        """Before it starts. The chores keep up `counts`, which is shown in its health."""
        self._routines += [Routine(chore, self._stop) for chore in chores]
        self._counts.append(counts)

    def start(self) -> None:
        self._held.enter_context(sole_service(self._workspace))
        self._log_schedules()
        for routine in self._routines:
            routine.thread.start()

    def stop(self) -> None:
        """Cancels the devices still being read; those that answered are stored. The rest are read at the next start."""
        self._stop.set()
        deadline = time.monotonic() + _GRACE_SECONDS
        self._routines[0].thread.join(_GRACE_SECONDS)  # After which no job can begin.
        for run in self._runs.values():
            run.stop.set()
        for thread in (*(run.thread for run in self._runs.values()), *(one.thread for one in self._routines)):
            thread.join(max(0, deadline - time.monotonic()))
            if thread.is_alive():
                log.warning("%s did not end in time, and is left for the next start", thread.name)
        self._held.close()

    def is_healthy(self) -> bool:
        return self.health().is_healthy

    def health(self) -> ServiceHealth:
        """From memory alone, so that it answers when the store does not."""
        faults = {one.chore.name: fault for one in self._routines if (fault := one.fault())}
        faults |= self._broken | {f"job {job_id}": reason for job_id, reason in self._unrecorded.copy().items()}
        runs = [run for run in self._runs.copy().values() if run.thread.is_alive()]
        for run in runs:
            if (lasted := time.monotonic() - run.began) > _LONGEST_JOB_SECONDS:
                faults[run.thread.name] = f"it has been running for {lasted / 3600:.0f} hours"
        silent = {one.chore.name: one.silent_seconds() for one in self._routines}
        return ServiceHealth(faults, silent, len(runs), {key: one[key] for one in self._counts for key in one})

    def _standing_chores(self, tick: float) -> list[Chore]:
        workspace = self._workspace
        return [
            Chore("scheduler", self._dispatch, tick, patience=45),
            Chore("store", lambda: probe_store(workspace), 10 * tick, patience=45),
            Chore("schedules", self._find_broken, 4 * tick),
        ]

    def _log_schedules(self) -> None:
        schedules = list_schedules(self._workspace)
        for one in schedules:
            when = f"next run at {one.next_run.astimezone().isoformat(' ', 'seconds')}" if one.next_run else "paused"
            log.info("%s: %s", one.name, when)
        if not schedules:
            log.warning("There is no schedule yet. `netkeel schedule add hourly --every 1h` takes effect at once.")

    def _dispatch(self) -> None:
        # Before the store is read, or a job that ends in between would seem to need resuming.
        self._runs = {job_id: run for job_id, run in self._runs.items() if run.thread.is_alive()}
        unfinished = queue_due(self._workspace, datetime.now(UTC))
        for job_id in self._unrecorded.copy().keys() - {job.id for job in unfinished}:
            self._unrecorded.pop(job_id, None)
        busy = Counter(_lane(run.job) for run in self._runs.values())
        for job in unfinished:
            if run := self._runs.get(job.id):
                if job.cancelled_by:
                    run.stop.set()
            elif busy[_lane(job)] < _LANES[_lane(job)] and not self._stop.is_set():
                busy[_lane(job)] += 1
                self._begin(job)

    def _begin(self, job: Job) -> None:
        stop = threading.Event()
        # A daemon, since a check cannot be stopped halfway. One that is cut off is run again.
        thread = threading.Thread(target=self._run, args=(job, stop), name=f"job {job.id}", daemon=True)
        thread.start()
        self._runs[job.id] = _Run(job, thread, stop, time.monotonic())

    def _run(self, job: Job, stop: threading.Event) -> None:
        try:
            ended = run_job(self._workspace, job, self._limits, self._claims, stop)
        except Exception as error:
            if self._unrecorded.get(job.id) != (reason := reason_for(error)):
                log.error("job %d failed: %s", job.id, printable(reason))
            self._unrecorded[job.id] = reason
            stop.wait(10)  # It is unfinished, so it will be begun again.
        else:
            self._unrecorded.pop(job.id, None)
            tell = log.warning if ended.state is JobState.FAILED else log.info
            tell("%s", printable(f"job {job.id}, {job.kind} for {job.asked_by}, {ended.state}: {ended.summary}"))

    def _find_broken(self) -> None:
        """A feed's publisher being down is no fault of the service."""
        broken = broken_schedules(self._workspace)
        self._broken = {job.asked_by: job.error or "" for job in broken if job.kind is not JobKind.FEEDS}


def _lane(job: Job) -> str:
    if job.origin is JobOrigin.TRIGGER:
        return "trigger"
    return JobKind.CHECK if job.kind is JobKind.REPORT else job.kind
