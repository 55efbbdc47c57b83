"""Counts that the database makes itself, so that they take milliseconds however many devices there are."""

from collections.abc import Collection
from datetime import UTC, datetime

from sqlalchemy import case, func
from sqlmodel import col, select

from cmdb.snapshot import Snapshot
from cmdb.tables import AttemptRow, AuditRow, DeviceRow, StateRow
from netmodel.history import CLOCK_SLACK, Outcome

_IN_SERVICE = col(DeviceRow.retired_at).is_(None)


def last_entry_number(store: Snapshot, other_than: Collection[str]) -> int:
    query = select(AuditRow.number).where(col(AuditRow.action).not_in(other_than))
    return store.session.exec(query.order_by(col(AuditRow.number).desc()).limit(1)).first() or 0


def names_in_service(store: Snapshot) -> list[str]:
    return list(store.session.exec(select(DeviceRow.name).where(_IN_SERVICE)))


def devices_by_site(store: Snapshot) -> dict[str | None, int]:
    query = select(DeviceRow.site, func.count()).where(_IN_SERVICE).group_by(col(DeviceRow.site))
    return dict(store.session.exec(query).all())


def backups_by_trouble(
    store: Snapshot, stale_before: datetime, interrupted: Collection[str]
) -> list[tuple[str | None, str | None, int]]:
    """Each device counts once, under its worst trouble: the state, the cause and how many. None is no trouble."""
    troubles = [
        (col(DeviceRow.name).in_(interrupted), "failed", "change-interrupted"),
        (col(AttemptRow.id).is_(None), "stale", "never-backed-up"),
        (col(AttemptRow.outcome) == Outcome.FAILED, "failed", col(AttemptRow.cause)),
        (col(StateRow.last_success) > datetime.now(UTC) + CLOCK_SLACK, "stale", "clock-stepped-back"),
        (col(StateRow.last_success) < stale_before, "stale", "not-backed-up-lately"),
        (col(StateRow.saved).is_(False), "unsaved", "running-differs-from-startup"),
        (col(StateRow.saved).is_(None), "unknown", "startup-not-read"),
    ]
    state = case(*((holds, state) for holds, state, _ in troubles)).label("state")
    cause = case(*((holds, cause) for holds, _, cause in troubles)).label("why")
    query = select(state, cause, func.count()).select_from(DeviceRow).outerjoin(StateRow)
    query = query.outerjoin(AttemptRow, col(AttemptRow.id) == StateRow.last_backup_id)
    return list(store.session.exec(query.where(_IN_SERVICE).group_by(state, cause)))
