"""`schedule`."""

from datetime import timedelta
from typing import Annotated

import typer

from netkeel.cli.jobs import Folder, Forms, Framework, Report, report_wanted, warn_unless_served
from netkeel.cli.options import Json, Reason, Selectors, duration, one_line, spell_duration
from netkeel.cli.output import present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.history import Schedule
from netmodel.jobs import JobKind

schedule = typer.Typer(name="schedule", help="Backups, checks, feed updates and reports that `serve` runs.")


@schedule.command("add")
def add_schedule(
    name: Annotated[str, typer.Argument(callback=one_line)],
    every: Annotated[
        timedelta | None, typer.Option(parser=duration, metavar="TIME", help="Such as 30s, 15m, 6h or 1d.")
    ] = None,
    selectors: Selectors = None,
    reason: Reason = None,
    as_json: Json = False,
    report: Report = None,
    output: Folder = None,
    forms: Forms = None,
    cron: Annotated[
        str | None, typer.Option(callback=one_line, metavar="LINE", help="Instead of --every: '30 2 * * mon-fri'.")
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option("--tz", metavar="ZONE", help="For --cron, as in Asia/Tokyo. This machine's by default."),
    ] = None,
    kind: Annotated[JobKind, typer.Option(help="What to run.")] = JobKind.BACKUP,
    framework: Framework = None,
) -> None:
    """Run a job at an interval or by a cron line, while `netkeel serve` runs."""
    from netkeel.reports.jobs import describe_task
    from netkeel.reports.text import plain
    from netkeel.usecases.manage_schedules import add_schedule

    seconds, wanted = int(every.total_seconds()) if every else 0, report_wanted(report, output, forms)
    asked = Schedule(name, seconds, tuple(selectors or ()), None, wanted, kind, cron, timezone, framework)
    with unlocked_store() as workspace:
        added = add_schedule(workspace, asked, reason)
    message = f"{name} runs {describe_task(added.task)} {_when(added)} while `netkeel serve` runs."
    present(as_json, added, [plain(f"{message} It is first due at {plain(added.next_run)}.")])


@schedule.command("list")
def list_schedules(as_json: Json = False) -> None:
    """List the schedules, and when each runs next."""
    from netkeel.reports.jobs import describe_task
    from netkeel.reports.text import table
    from netkeel.usecases.manage_schedules import list_schedules

    with unlocked_store() as workspace:
        schedules = list_schedules(workspace)
        if schedules:
            warn_unless_served(workspace)
    rows = [(s.name, _when(s), s.last_run or "never", s.next_run or "paused", describe_task(s.task)) for s in schedules]
    if_none = "There are none yet. Run `netkeel schedule add hourly --every 1h`."
    present(as_json, schedules, [table(("name", "when", "last run", "next run", "runs"), rows) if rows else if_none])


@schedule.command("pause")
def pause_schedule(name: str, reason: Reason = None, as_json: Json = False) -> None:
    """Start no more of its runs. One that has begun goes on."""
    _set_paused(name, reason, as_json, paused=True)


@schedule.command("resume")
def resume_schedule(name: str, reason: Reason = None, as_json: Json = False) -> None:
    """Let a paused schedule run again."""
    _set_paused(name, reason, as_json, paused=False)


@schedule.command("remove")
def remove_schedule(name: str, reason: Reason = None, as_json: Json = False) -> None:
    """Remove a schedule, and cancel its job."""
    from netkeel.reports.text import plain
    from netkeel.usecases.manage_schedules import remove_schedule

    with unlocked_store() as workspace:
        remove_schedule(workspace, name, reason)
    present(as_json, {"name": name, "outcome": "removed"}, [plain(f"The schedule {name} was removed.")])


def _set_paused(name: str, reason: str | None, as_json: bool, *, paused: bool) -> None:
    from netkeel.reports.text import plain
    from netkeel.usecases.manage_schedules import pause_schedule

    with unlocked_store() as workspace:
        changed = pause_schedule(workspace, name, reason, paused=paused)
    state = "paused" if paused else f"next due at {plain(changed.next_run)}"
    present(as_json, changed, [plain(f"The schedule {name} is {state}.")])


def _when(schedule: Schedule) -> str:
    if schedule.cron:
        return f"at '{schedule.cron}' in {schedule.timezone}"
    return f"every {spell_duration(schedule.every_seconds)}"


COMMANDS: Commands = {Panel.RUN: (schedule,)}
