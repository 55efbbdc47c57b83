"""Counts that the database makes itself, so that they take milliseconds however many devices there are."""

from collections.abc import Collection

from sqlmodel import col, select

from cmdb.snapshot import Snapshot
from cmdb.tables import AuditRow, DeviceRow


def last_entry_number(store: Snapshot, other_than: Collection[str]) -> int:
    query = select(AuditRow.number).where(col(AuditRow.action).not_in(other_than))
    return store.session.exec(query.order_by(col(AuditRow.number).desc()).limit(1)).first() or 0


def names_in_service(store: Snapshot) -> list[str]:
    return list(store.session.exec(select(DeviceRow.name).where(~col(DeviceRow.retired))))
