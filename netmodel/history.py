"""What the store remembers: versions, attempts to get them, and the audit trail."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from netmodel.access import Cause
from netmodel.audit import ScheduledReport
from netmodel.capture import Completeness
from netmodel.jobs import JobKind, Task

CLOCK_SLACK = timedelta(minutes=5)


def is_ahead_of_clock(time: datetime | None) -> bool:
    """Of a stored time: the clock has stepped back since, so how long ago that was is not known."""
    return time is not None and time > datetime.now(UTC) + CLOCK_SLACK


class Outcome(StrEnum):
    NEW = "new"
    UNCHANGED = "unchanged"
    FAILED = "failed"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Version:
    device: str
    version: int
    time: datetime
    source: str  # `backup:TRANSPORT` or `import:FILE`.
    platform: str  # As it was then, since it decides what is redacted.
    author: str | None
    completeness: Completeness
    not_restorable: str | None
    lines: int

    def __str__(self) -> str:
        return f"{self.device}@{self.version}"


@dataclass(frozen=True, slots=True)
class Attempt:
    """One backup or import of one device, whether or not it made a version."""

    device: str
    time: datetime
    source: str
    outcome: Outcome
    version: int | None = None  # The version that it made or confirmed.
    cause: Cause | None = None
    reason: str | None = None
    hint: str | None = None


@dataclass(frozen=True, slots=True)
class Health:
    """Where one device's backups stand."""

    version: int | None = None
    last_backup: Attempt | None = None
    last_success: datetime | None = None
    saved: bool | None = None  # Whether startup equals running; None when that could not be read.


@dataclass(frozen=True, slots=True)
class AuditEntry:
    number: int
    time: datetime
    actor: str
    action: str
    subject: str
    detail: str
    reason: str | None


@dataclass(frozen=True, slots=True)
class Schedule:
    name: str
    every_seconds: int  # 0 where it has a cron line.
    selectors: tuple[str, ...] = ()
    last_run: datetime | None = None
    report: ScheduledReport | None = None  # Written after each backup, or alone by a schedule of reports.
    kind: JobKind = JobKind.BACKUP
    cron: str | None = None
    timezone: str | None = None  # Of the cron line.
    framework: str | None = None  # Of a check.
    paused: bool = False
    next_run: datetime | None = None  # In the past when a run is overdue. None while paused.

    @property
    def task(self) -> Task:
        return Task(self.kind, self.selectors, self.framework, self.report)

    @property
    def actor(self) -> str:
        return f"schedule {self.name}"
