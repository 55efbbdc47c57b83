"""Schedules, and when each last ran."""

from dataclasses import asdict
from datetime import datetime

from sqlmodel import col, select

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import ScheduleRow
from cmdb.tables.runs import ScheduledReportRow
from netmodel.audit import ScheduledReport
from netmodel.errors import BadInput, NotFound
from netmodel.history import Schedule
from netmodel.jobs import JobKind


def list_schedules(store: Snapshot) -> list[Schedule]:
    reports = {
        row.schedule: ScheduledReport(row.framework, row.folder, tuple(row.formats))
        for row in store.session.exec(select(ScheduledReportRow))
    }
    return [
        Schedule(
            **row.model_dump(exclude={"selectors", "kind", "counted_from"}),
            selectors=tuple(row.selectors),
            kind=JobKind(row.kind),
            report=reports.get(row.name),
        )
        for row in store.session.exec(select(ScheduleRow).order_by(col(ScheduleRow.name)))
    ]


def counted_from(store: Snapshot) -> dict[str, datetime | None]:
    """By name: the time that each one's next run follows. None where it is due at once."""
    return {row.name: row.counted_from or row.last_run for row in store.session.exec(select(ScheduleRow))}


def add_schedule(store: Transaction, schedule: Schedule) -> None:
    name, selectors = schedule.name, list(schedule.selectors)
    if store.session.get(ScheduleRow, name):
        raise BadInput(f"The schedule {name} exists.", hint=f"Run `netkeel schedule remove {name}` first.")
    settings = ("every_seconds", "kind", "cron", "timezone", "framework", "paused")
    row = ScheduleRow(name=name, selectors=selectors, **{key: getattr(schedule, key) for key in settings})
    row.counted_from = store.time if schedule.cron else None
    store.session.add(row)
    when = f"at {schedule.cron} in {schedule.timezone}" if schedule.cron else f"every {schedule.every_seconds} s"
    detail = f"{schedule.kind} {when}: {' '.join(selectors) or 'all devices'}"
    if report := schedule.report:
        store.session.flush()
        store.session.add(ScheduledReportRow(schedule=name, **asdict(report)))
        detail += f"; the {report.framework} report to {report.folder}"
    store.audit("schedule.add", name, detail)


def remove_schedule(store: Transaction, name: str) -> None:
    row = _row(store, name)
    if report := store.session.get(ScheduledReportRow, name):
        store.session.delete(report)
        store.session.flush()
    store.session.delete(row)
    store.audit("schedule.remove", name)


def note_run(store: Transaction, name: str, summary: str) -> None:
    if row := store.session.get(ScheduleRow, name):
        row.last_run = store.time
        store.audit("schedule.run", name, summary)


def note_due(store: Transaction, name: str, time: datetime) -> None:
    """Part of queueing its job, which is audited."""
    _row(store, name).counted_from = time


def set_paused(store: Transaction, name: str, *, paused: bool) -> None:
    """What falls in a pause was not missed, so a cron line counts from its end."""
    row = _row(store, name)
    if row.paused != paused:
        row.paused = paused
        if row.cron:
            row.counted_from = store.time
        store.audit("schedule.pause" if paused else "schedule.resume", name)


def _row(store: Snapshot, name: str) -> ScheduleRow:
    if row := store.session.get(ScheduleRow, name):
        return row
    raise NotFound(f"There is no schedule named {name}.", hint="`netkeel schedule list` shows them.")
