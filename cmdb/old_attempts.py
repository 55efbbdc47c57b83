"""Thins out the record of backups, which a schedule adds to for every device at every run."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import col, delete, func, select

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import AttemptRow


def repeated_attempts(store: Snapshot, before: datetime) -> Sequence[int]:
    """All but the last of each sort, so that it is still known until when a device had each version."""
    row, is_old = AttemptRow, col(AttemptRow.time) < before
    sort = (col(row.device_id), col(row.version), col(row.outcome), col(row.source), col(row.cause))
    last = select(func.max(row.id)).where(is_old).group_by(*sort)
    is_backup = col(row.source).startswith("backup")
    return store.session.exec(select(row.id).where(is_old, is_backup, col(row.id).not_in(last))).all()


def remove_attempts(store: Transaction, ids: Sequence[int]) -> None:
    store.session.exec(delete(AttemptRow).where(col(AttemptRow.id).in_(ids)))
    store.audit("attempt.prune", "attempts", f"{len(ids)} removed")
