"""Adds, pauses and removes schedules."""

import threading
from dataclasses import replace
from datetime import UTC, datetime

from cmdb import jobs, schedules
from cmdb.snapshot import Snapshot
from netkeel.usecases.jobs.presence import sole_service
from netkeel.usecases.jobs.queue import vetted_task
from netkeel.usecases.jobs.timing import local_zone, next_match, next_run, zone_named
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits
from netmodel.errors import BadInput
from netmodel.history import Schedule
from netmodel.jobs import JobOrigin, JobState
from netmodel.people import Right


@needs(Right.ADMINISTER)
def add_schedule(workspace: Workspace, schedule: Schedule, reason: str | None = None) -> Schedule:
    """Returns it as it was stored."""
    timed = _with_vetted_times(schedule)
    task = vetted_task(workspace, schedule.task)
    with workspace.write(reason) as store:
        schedules.add_schedule(store, replace(timed, framework=task.framework, report=task.report))
        return _listed(store)[schedule.name]


@needs(Right.ADMINISTER)
def remove_schedule(workspace: Workspace, name: str, reason: str | None = None) -> None:
    """Its job is cancelled, if it has one."""
    with workspace.write(reason) as store:
        schedule = _listed(store).get(name)
        schedules.remove_schedule(store, name)
        for job in jobs.unfinished_jobs(store):
            if schedule and (job.origin, job.asked_by) == (JobOrigin.SCHEDULE, schedule.actor):
                jobs.mark_cancelled(store, job.id, workspace.actor)
                if job.state is not JobState.RUNNING:
                    jobs.end_job(store, job.id, JobState.CANCELLED, "its schedule was removed")


@needs(Right.ADMINISTER)
def pause_schedule(workspace: Workspace, name: str, reason: str | None = None, *, paused: bool = True) -> Schedule:
    """A job that it has already queued goes on."""
    with workspace.write(reason) as store:
        schedules.set_paused(store, name, paused=paused)
        return _listed(store)[name]


@needs(Right.READ)
def list_schedules(workspace: Workspace) -> list[Schedule]:
    with workspace.read() as store:
        return list(_listed(store).values())


@needs(Right.ADMINISTER)
def run_schedule(workspace: Workspace, schedule: Schedule, limits: Limits, stop: threading.Event) -> str:
    """Runs it once, in place of a service, and returns a summary. A run that is stopped is resumed by the next."""
    from netkeel.usecases.jobs.claims import Claims
    from netkeel.usecases.jobs.dispatch import run_job

    with sole_service(workspace):
        with workspace.write() as store:
            job = jobs.add_job(store, schedule.task, JobOrigin.SCHEDULE, schedule.actor, workspace.grant)
        ended = run_job(workspace, job, limits, Claims(), stop)
    if ended.error and schedule.report:
        raise BadInput(ended.error)
    return ended.summary


def _listed(store: Snapshot) -> dict[str, Schedule]:
    now, starts = datetime.now(UTC), schedules.counted_from(store)
    return {
        schedule.name: replace(schedule, next_run=next_run(schedule, starts[schedule.name], now))
        for schedule in schedules.list_schedules(store)
    }


def _with_vetted_times(schedule: Schedule) -> Schedule:
    if (schedule.every_seconds > 0) == (schedule.cron is not None):
        raise BadInput("A schedule needs either an interval or a cron line.", hint="Give one of --every and --cron.")
    if schedule.cron is None:
        if schedule.timezone:
            raise BadInput("An interval is the same in every time zone.", hint="Give --tz only with --cron.")
        return schedule
    timezone = zone_named(schedule.timezone).key if schedule.timezone else local_zone()
    next_match(schedule.cron, timezone, datetime.now(UTC))
    return replace(schedule, cron=" ".join(schedule.cron.split()), timezone=timezone)
