"""What the store has gained since a mark, read without going through the rest."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import col, func, or_, select

from cmdb.snapshot import Snapshot
from cmdb.tables import AuditRow, DeviceRow, VersionRow


def newest_version_id(store: Snapshot) -> int:
    """It only grows, since a device's latest version is never pruned."""
    return store.session.exec(select(func.max(VersionRow.id))).one() or 0


def versions_between(store: Snapshot, after_id: int, last_id: int, since: datetime) -> dict[tuple[str, int], datetime]:
    """Their times, by device and number. A first version is no change, and is left out."""
    query = select(DeviceRow.name, VersionRow.number, VersionRow.time).join(VersionRow)
    is_fresh = col(VersionRow.id).between(after_id + 1, last_id), VersionRow.time >= since
    rows = store.session.exec(query.where(*is_fresh, VersionRow.number > 1))
    return {(name, number): time for name, number, time in rows}


def newest_entry(store: Snapshot) -> int:
    return store.session.exec(select(func.max(AuditRow.number))).one() or 0


def has_entry_after(store: Snapshot, number: int, action_starts: Sequence[str]) -> bool:
    is_such = or_(*(col(AuditRow.action).startswith(start) for start in action_starts))
    query = select(AuditRow.number).where(AuditRow.number > number, is_such).limit(1)
    return store.session.exec(query).first() is not None
