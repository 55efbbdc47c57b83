"""The queue of jobs, and what became of each."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict
from datetime import datetime

from pydantic import TypeAdapter
from sqlmodel import col, delete, func, select

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import AttemptRow, StateRow
from cmdb.tables.service import JobRow
from netmodel.errors import NotFound
from netmodel.history import Outcome
from netmodel.jobs import UNFINISHED, Job, JobKind, JobOrigin, JobPage, JobProgress, JobState, Task
from netmodel.people import Badge, Grant, Role

_TASK = TypeAdapter(Task)
_BADGE = TypeAdapter(Badge)
_MOST_AUDITED = 50
_LARGEST_ID = 2**63 - 1
_IS_UNFINISHED = col(JobRow.state).in_(UNFINISHED)


def add_job(
    store: Transaction,
    task: Task,
    origin: JobOrigin,
    asked_by: str,
    grant: Grant,
    reason: str | None = None,
    badge: Badge | None = None,
) -> Job:
    row = JobRow(
        state=JobState.QUEUED,
        kind=task.kind,
        task=_TASK.dump_python(task, mode="json"),
        origin=origin,
        asked_by=asked_by,
        role=grant.role,
        sites=json.dumps(grant.sites),
        reason=reason,
        badge=_BADGE.dump_json(badge).decode() if badge else None,
        submitted=store.time,
    )
    store.session.add(row)
    store.session.flush()
    more = ["and more"] if task.selectors[_MOST_AUDITED:] else []
    store.audit("job.submit", f"job {row.id}", " ".join([task.kind, *task.selectors[:_MOST_AUDITED], *more]))
    return _job(store, row)


def read_job(store: Snapshot, job_id: int, viewer: Grant) -> Job:
    row = store.session.get(JobRow, job_id) if 0 < job_id <= _LARGEST_ID else None
    if row is None or not _may_see(viewer, row.sites):
        raise NotFound(f"There is no job {job_id}.", hint="`netkeel job list` shows them. Old ones are removed.")
    return _job(store, row)


def page_of_jobs(
    store: Snapshot, viewer: Grant, limit: int, offset: int, state: JobState | None, kind: JobKind | None
) -> JobPage:
    query = select(JobRow).filter_by(**{key: value for key, value in (("state", state), ("kind", kind)) if value})
    if viewer.sites:
        known = store.session.exec(select(JobRow.sites).distinct())
        query = query.where(col(JobRow.sites).in_([sites for sites in known if _may_see(viewer, sites)]))
    total = store.session.exec(select(func.count()).select_from(query.subquery())).one()
    page = query.order_by(col(JobRow.id).desc()).limit(min(limit, total)).offset(min(offset, total))
    return JobPage(tuple(_job(store, row) for row in store.session.exec(page).all()), total)


def unfinished_jobs(store: Snapshot) -> list[Job]:
    """Oldest first. Their progress is not worked out, since this is asked several times a second."""
    rows = store.session.exec(select(JobRow).where(_IS_UNFINISHED).order_by(col(JobRow.id)))
    return [_described(row, JobProgress()) for row in rows]


def latest_scheduled(store: Snapshot) -> list[Job]:
    """Each schedule's last job that ran to its end."""
    has_ended = col(JobRow.state).in_((JobState.DONE, JobState.FAILED))
    latest = select(func.max(JobRow.id)).where(JobRow.origin == JobOrigin.SCHEDULE, has_ended).group_by(JobRow.asked_by)
    return [_job(store, row) for row in store.session.exec(select(JobRow).where(col(JobRow.id).in_(latest))).all()]


def submitter_of(store: Snapshot, job_id: int) -> tuple[Grant, Badge | None]:
    row = store.session.get_one(JobRow, job_id)
    return Grant(Role(row.role), tuple(json.loads(row.sites))), _BADGE.validate_json(row.badge) if row.badge else None


def start_job(store: Transaction, job_id: int) -> bool:
    """False if it has been cancelled meanwhile."""
    row = store.session.get_one(JobRow, job_id)
    if row.state not in UNFINISHED:
        return False
    store.audit("job.resume" if row.started else "job.start", f"job {job_id}")
    row.state, row.started, row.summary = JobState.RUNNING, row.started or store.time, ""
    if row.after_attempt is None:
        row.after_attempt = store.session.exec(select(func.max(AttemptRow.id))).one() or 0
    return True


def assign_devices(store: Transaction, job_id: int, device_ids: Sequence[int], held_back: int) -> None:
    row = store.session.get_one(JobRow, job_id)
    row.device_ids = list(device_ids)
    row.progress = asdict(JobProgress(len(device_ids) + held_back, held_back=held_back))
    store.audit("job.plan", f"job {job_id}", f"{len(device_ids)} to read, {held_back} held back")


def outcomes_so_far(store: Snapshot, job_id: int) -> dict[int, Outcome]:
    """By device id. An attempt is committed together with its version, so this is exact even after a kill."""
    row = store.session.get_one(JobRow, job_id)
    if not row.device_ids:
        return {}
    query = select(StateRow.device_id, AttemptRow.outcome).join(
        AttemptRow, col(AttemptRow.id) == StateRow.last_backup_id
    )
    since = dict(store.session.exec(query.where(AttemptRow.id > (row.after_attempt or 0))).all())
    return {device_id: Outcome(since[device_id]) for device_id in row.device_ids if device_id in since}


def end_job(
    store: Transaction,
    job_id: int,
    state: JobState,
    summary: str,
    progress: JobProgress | None = None,
    error: str | None = None,
) -> None:
    row = store.session.get_one(JobRow, job_id)
    if state not in UNFINISHED:
        row.progress = asdict(progress or _progress(store, row))
        row.finished, row.device_ids = store.time, []
    row.state, row.summary, row.error = state, summary, error
    store.audit("job.end", f"job {job_id}", f"{state}: {summary}")


def mark_cancelled(store: Transaction, job_id: int, actor: str) -> None:
    store.session.get_one(JobRow, job_id).cancelled_by = actor
    store.audit("job.cancel", f"job {job_id}")


def prune_jobs(store: Transaction, before: datetime, most: int, spared: Collection[int]) -> None:
    newest = select(JobRow.id).order_by(col(JobRow.id).desc()).limit(most)
    is_old = (col(JobRow.finished) < before) | col(JobRow.id).not_in(newest)
    removed = store.session.exec(delete(JobRow).where(~_IS_UNFINISHED, is_old, col(JobRow.id).not_in(spared))).rowcount
    if removed:
        store.audit("job.prune", "jobs", f"{removed} removed")


def _may_see(viewer: Grant, sites: str) -> bool:
    """Any other job may name, or count, devices of other sites."""
    limited_to = json.loads(sites)
    return not viewer.sites or (bool(limited_to) and all(map(viewer.covers, limited_to)))


def _progress(store: Snapshot, row: JobRow) -> JobProgress:
    if not row.device_ids:
        return JobProgress(**row.progress)
    failed = Counter(outcome is Outcome.FAILED for outcome in outcomes_so_far(store, row.id).values())
    return JobProgress(**row.progress | {"stored": failed[False], "failed": failed[True]})


def _job(store: Snapshot, row: JobRow) -> Job:
    return _described(row, _progress(store, row))


def _described(row: JobRow, progress: JobProgress) -> Job:
    task = _TASK.validate_python(row.task)
    return Job(
        id=row.id,
        kind=task.kind,
        selectors=task.selectors,
        state=JobState(row.state),
        origin=JobOrigin(row.origin),
        asked_by=row.asked_by,
        submitted=row.submitted,
        started=row.started,
        finished=row.finished,
        summary=row.summary,
        progress=progress,
        framework=task.framework,
        report=task.report,
        reason=row.reason,
        error=row.error,
        cancelled_by=row.cancelled_by,
    )
