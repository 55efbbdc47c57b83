"""Work that the service does unattended, and how the service itself is faring."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from netmodel.audit import ScheduledReport


class JobKind(StrEnum):
    BACKUP = "backup"
    CHECK = "check"  # Kept as a run.
    FEEDS = "feeds"
    REPORT = "report"  # A kept run, also written to files.


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    INTERRUPTED = "interrupted"  # The service stopped. It goes on when the service starts again.
    DONE = "done"
    FAILED = "failed"  # Also a backup that did not get every one of its devices.
    CANCELLED = "cancelled"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING, JobState.INTERRUPTED)


class JobOrigin(StrEnum):
    PERSON = "person"
    SCHEDULE = "schedule"
    TRIGGER = "trigger"


@dataclass(frozen=True, slots=True)
class Task:
    """What a job is to do."""

    kind: JobKind
    selectors: tuple[str, ...] = ()
    framework: str | None = None  # Of a check. Without one, every rule is run.
    report: ScheduledReport | None = None  # A backup may have one too, which is written after it.


@dataclass(frozen=True, slots=True)
class JobProgress:
    """In devices, for a backup."""

    total: int = 0
    stored: int = 0
    failed: int = 0
    held_back: int = 0  # Not tried this time, because they have been failing.


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    kind: JobKind
    selectors: tuple[str, ...]
    state: JobState
    origin: JobOrigin
    asked_by: str  # A person or token, `schedule NAME` or `syslog`. It acts under this name in the audit log.
    submitted: datetime
    started: datetime | None = None
    finished: datetime | None = None
    summary: str = ""
    progress: JobProgress = JobProgress()
    framework: str | None = None
    report: ScheduledReport | None = None
    reason: str | None = None
    error: str | None = None  # What stopped the job as a whole. Devices that fail do not.
    cancelled_by: str | None = None  # Set while it still runs, too.

    @property
    def task(self) -> Task:
        return Task(self.kind, self.selectors, self.framework, self.report)


@dataclass(frozen=True, slots=True)
class JobPage:
    jobs: tuple[Job, ...]  # Newest first.
    total: int  # On all pages.


@dataclass(frozen=True, slots=True)
class ServiceHealth:
    faults: Mapping[str, str]  # The reason, by the part at fault. Reasons may name paths and devices.
    silent_seconds: Mapping[str, float]  # By chore: how long ago it last came round.
    running_jobs: int
    counts: Mapping[str, int]  # Since the start, such as the syslog messages that were dropped.

    @property
    def is_healthy(self) -> bool:
        return not self.faults
