"""What the service calls: it queues the schedules that are due, and takes each job from its start to its end."""

import threading
from dataclasses import replace
from datetime import datetime, timedelta

from cmdb import jobs, old_attempts, outbox, schedules
from cmdb.snapshot import Snapshot
from netkeel.usecases.jobs import tasks
from netkeel.usecases.jobs.backups import BackupJob
from netkeel.usecases.jobs.claims import Claims
from netkeel.usecases.jobs.queue import require_for
from netkeel.usecases.jobs.timing import next_run
from netkeel.usecases.people.sign_in import renewed
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits
from netmodel.history import Schedule
from netmodel.jobs import Job, JobKind, JobOrigin, JobProgress, JobState
from netmodel.people import KEY_HOLDER, Right

KEPT_FOR, MOST_KEPT = timedelta(days=30), 10_000
_PRUNED_AT_ONCE = 5000  # So that other writers get their turn.


@needs(Right.ADMINISTER)
def queue_due(workspace: Workspace, now: datetime) -> list[Job]:
    """Returns all unfinished jobs. However many runs a schedule has missed, it gets one, and none while it has one."""
    with workspace.read() as store:
        due, unfinished = _due(store, now), jobs.unfinished_jobs(store)
    for name in due:
        with replace(workspace, actor=due[name][0].actor).write() as store:
            if found := _due(store, now).get(name):
                schedule, time = found
                # Counting from when it was due keeps an interval from creeping.
                is_on_time = now - time < timedelta(seconds=schedule.every_seconds)
                schedules.note_due(store, name, time if is_on_time else now)
                unfinished.append(jobs.add_job(store, schedule.task, JobOrigin.SCHEDULE, schedule.actor, KEY_HOLDER))
    return unfinished


@needs(Right.ADMINISTER)
def run_job(workspace: Workspace, job: Job, limits: Limits, claims: Claims, stop: threading.Event) -> Job:
    """Returns it as it ended. One that is stopped and was not cancelled is left to be resumed."""
    own = replace(workspace, actor=job.asked_by)
    with own.write() as store:
        if job.cancelled_by:
            jobs.end_job(store, job.id, JobState.CANCELLED, f"cancelled by {job.cancelled_by}")
        if not jobs.start_job(store, job.id):
            return jobs.read_job(store, job.id, KEY_HOLDER)
        grant, badge = jobs.submitter_of(store, job.id)
    state, summary, progress, error = _work(replace(own, grant=grant, badge=badge), job, limits, claims, stop)
    with own.write() as store:
        if state is JobState.INTERRUPTED and (who := jobs.read_job(store, job.id, KEY_HOLDER).cancelled_by):
            state, summary = JobState.CANCELLED, f"cancelled by {who}, {summary}"
        jobs.end_job(store, job.id, state, summary, progress, error)
        if job.origin is JobOrigin.SCHEDULE and state in (JobState.DONE, JobState.FAILED):
            schedules.note_run(store, _label(job), summary)
        return jobs.read_job(store, job.id, KEY_HOLDER)


@needs(Right.ADMINISTER)
def broken_schedules(workspace: Workspace) -> list[Job]:
    """The last job of each schedule whose own work failed, as opposed to some of its devices."""
    with workspace.read() as store:
        active = {schedule.actor for schedule in schedules.list_schedules(store) if not schedule.paused}
        return [job for job in jobs.latest_scheduled(store) if job.asked_by in active and job.error]


@needs(Right.ADMINISTER)
def prune_old(workspace: Workspace, now: datetime) -> None:
    """Jobs, notices, and backups that only repeated another's outcome. The audit log keeps its record of them."""
    with workspace.write() as store:
        jobs.prune_jobs(store, now - KEPT_FOR, MOST_KEPT, [job.id for job in jobs.latest_scheduled(store)])
        outbox.prune_letters(store, now - KEPT_FOR)
    with workspace.read() as snapshot:
        repeats = old_attempts.repeated_attempts(snapshot, now - KEPT_FOR)
    for start in range(0, len(repeats), _PRUNED_AT_ONCE):
        with workspace.write() as store:
            old_attempts.remove_attempts(store, repeats[start : start + _PRUNED_AT_ONCE])


def _due(store: Snapshot, now: datetime) -> dict[str, tuple[Schedule, datetime]]:
    busy = {job.asked_by for job in jobs.unfinished_jobs(store) if job.origin is JobOrigin.SCHEDULE}
    starts = schedules.counted_from(store)
    return {
        schedule.name: (schedule, time)
        for schedule in schedules.list_schedules(store)
        if schedule.actor not in busy and (time := next_run(schedule, starts[schedule.name], now)) and time <= now
    }


def _work(
    workspace: Workspace, job: Job, limits: Limits, claims: Claims, stop: threading.Event
) -> tuple[JobState, str, JobProgress, str | None]:
    backup: BackupJob | None = None
    state, said, reason = JobState.DONE, "", None
    try:
        workspace = renewed(workspace)  # Rights may have been taken away while it waited.
        require_for(workspace, job.task)
        if job.kind is JobKind.BACKUP:
            (backup := BackupJob(workspace, job, limits, claims, stop)).run()
        said = _rest_of(workspace, job, stop)
    except tasks.Stopped:
        state, said = JobState.INTERRUPTED, "stopped early"
    except Exception as error:
        reason = tasks.reason_for(error)
        state, said = JobState.FAILED, reason
    progress = backup.progress() if backup else JobProgress()
    if state is JobState.DONE and progress.stored < progress.total:
        state = JobState.FAILED
    return state, "; ".join(filter(None, (backup.summary() if backup else "", said))), progress, reason


def _rest_of(workspace: Workspace, job: Job, stop: threading.Event) -> str:
    if stop.is_set():
        raise tasks.Stopped
    if job.kind is JobKind.CHECK:
        return tasks.keep_check(workspace, job.task)
    if job.kind is JobKind.FEEDS:
        return tasks.download_feeds(workspace, stop)
    return tasks.write_report(workspace, _label(job), job.task)


def _label(job: Job) -> str:
    return job.asked_by.removeprefix("schedule ") if job.origin is JobOrigin.SCHEDULE else f"job-{job.id}"
