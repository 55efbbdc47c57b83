"""Adds, removes and runs backup schedules."""

import threading
from collections import Counter
from dataclasses import replace

from cmdb import schedules
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits
from netmodel.errors import BadInput
from netmodel.history import Schedule
from netmodel.people import Right


@needs(Right.ADMINISTER)
def add_schedule(workspace: Workspace, schedule: Schedule, reason: str | None = None) -> Schedule:
    """Returns it as it was stored."""
    with workspace.write(reason) as store:
        select_assets(store, schedule.selectors)  # A misspelt selector is better found now than at night.
        if schedule.report:
            from netkeel.usecases.audits.publish import vetted

            schedule = replace(schedule, report=vetted(schedule.report))
        schedules.add_schedule(store, schedule)
    return schedule


@needs(Right.ADMINISTER)
def remove_schedule(workspace: Workspace, name: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        schedules.remove_schedule(store, name)


@needs(Right.READ)
def list_schedules(workspace: Workspace) -> list[Schedule]:
    with workspace.read() as store:
        return schedules.list_schedules(store)


@needs(Right.ADMINISTER)
def run_schedule(workspace: Workspace, schedule: Schedule, limits: Limits, stop: threading.Event) -> str:
    """Returns a summary of the run. One that is stopped is not counted, so it is made up at the next start."""
    from netkeel.usecases.back_up import back_up

    workspace = replace(workspace, actor=f"schedule {schedule.name}")
    try:
        outcomes = Counter(backup.outcome for backup in back_up(workspace, schedule.selectors, limits, stop=stop))
        summary = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
    except BadInput as error:
        summary = error.message
    if stop.is_set():
        return f"stopped early ({summary or 'nothing read'})"
    with workspace.write() as store:
        schedules.note_run(store, schedule.name, summary)
    if schedule.report:
        from netkeel.usecases.audits.publish import publish_scheduled

        # A report that fails is raised, so that the service's health shows it. The backups are safe by now.
        paths = publish_scheduled(workspace, schedule.name, schedule.selectors, schedule.report)
        summary += f"; wrote {', '.join(map(str, paths))}"
    return summary
