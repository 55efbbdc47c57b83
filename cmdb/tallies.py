"""Figures about the store as a whole, each from one query."""

from datetime import datetime

from sqlmodel import col, func, select

from cmdb.snapshot import Snapshot
from cmdb.tables import AuditRow
from cmdb.tables.service import JobRow, OutboxRow
from netmodel.notices import Passage

_ONLY_RECORDED = ("login", "login.refused", "refused", "version.reveal")


def read_revision(store: Snapshot) -> int:
    """Every write is audited, so the last entry that changed anything stands for the whole state."""
    changes = select(AuditRow.number).where(col(AuditRow.action).not_in(_ONLY_RECORDED))
    return store.session.exec(changes.order_by(col(AuditRow.number).desc()).limit(1)).first() or 0


def count_jobs(store: Snapshot) -> dict[tuple[str, str], int]:
    """By kind and state."""
    query = select(JobRow.kind, JobRow.state, func.count()).group_by(col(JobRow.kind), col(JobRow.state))
    return {(kind, state): number for kind, state, number in store.session.exec(query)}


def count_letters(store: Snapshot) -> dict[str, int]:
    return dict(store.session.exec(select(OutboxRow.state, func.count()).group_by(col(OutboxRow.state))).all())


def oldest_waiting_letter(store: Snapshot) -> datetime | None:
    waiting = select(OutboxRow.created).where(OutboxRow.state == Passage.WAITING)
    return store.session.exec(waiting.order_by(col(OutboxRow.id)).limit(1)).first()
