"""Counts of jobs and notices, each from one query."""

from datetime import datetime

from sqlmodel import col, func, select

from cmdb.snapshot import Snapshot
from cmdb.tables.service import JobRow, OutboxRow
from netmodel.notices import Passage


def count_jobs(store: Snapshot) -> dict[tuple[str, str], int]:
    """By kind and state."""
    query = select(JobRow.kind, JobRow.state, func.count()).group_by(col(JobRow.kind), col(JobRow.state))
    return {(kind, state): number for kind, state, number in store.session.exec(query)}


def count_letters(store: Snapshot) -> dict[str, int]:
    return dict(store.session.exec(select(OutboxRow.state, func.count()).group_by(col(OutboxRow.state))).all())


def oldest_waiting_letter(store: Snapshot) -> datetime | None:
    waiting = select(OutboxRow.created).where(OutboxRow.state == Passage.WAITING)
    return store.session.exec(waiting.order_by(col(OutboxRow.id)).limit(1)).first()
