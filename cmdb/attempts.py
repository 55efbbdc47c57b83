"""Every backup and import of a device, and where its backups stand."""

from datetime import datetime

from sqlalchemy import insert
from sqlmodel import and_, col, select

from cmdb.devices import device_row, state_of, state_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import AttemptRow, DeviceRow, StateRow, VersionRow
from netmodel.access import Cause, Transport
from netmodel.history import Attempt, Health, Outcome

_ADD = insert(AttemptRow)


def record_import(store: Transaction, attempt: Attempt) -> None:
    """A file says nothing of the device's state now, so it never counts as a backup."""
    _record(store, "import", attempt)


def record_backup(store: Transaction, attempt: Attempt, transport: Transport | None) -> None:
    attempt_id, state = _record(store, "backup", attempt)
    state.last_backup_id = attempt_id
    if attempt.outcome is not Outcome.FAILED:
        state.last_success, state.transport = attempt.time, transport


def list_attempts(store: Snapshot, device: str, limit: int) -> list[Attempt]:
    """The latest ones, oldest first."""
    owner = device_row(store, device)
    query = select(AttemptRow).filter_by(device_id=owner.id).order_by(col(AttemptRow.id).desc()).limit(limit)
    return [_attempt(owner.name, row) for row in reversed(store.session.exec(query).all())]


def read_health(store: Snapshot) -> dict[str, Health]:
    """By device name. A device that nothing was tried on is absent."""
    query = select(DeviceRow.name, StateRow, AttemptRow).select_from(DeviceRow).join(StateRow)
    rows = store.session.exec(query.outerjoin(AttemptRow, col(AttemptRow.id) == StateRow.last_backup_id))
    return {
        name: Health(state.version, _attempt(name, row) if row else None, state.last_success, state.saved)
        for name, state, row in rows
    }


def last_success(store: Snapshot, device: str) -> datetime | None:
    return state_of(store, device_row(store, device)).last_success


def working_transports(store: Snapshot) -> dict[str, Transport]:
    rows = store.session.exec(select(DeviceRow.name, StateRow.transport).join(StateRow))
    return {name: Transport(transport) for name, transport in rows if transport}


def latest_lengths(store: Snapshot) -> dict[str, int]:
    """The number of lines in each device's latest version."""
    is_latest = and_(VersionRow.device_id == StateRow.device_id, VersionRow.number == StateRow.version)
    query = select(DeviceRow.name, VersionRow.lines).select_from(DeviceRow).join(StateRow).join(VersionRow, is_latest)
    return dict(store.session.exec(query).all())


def _record(store: Transaction, action: str, attempt: Attempt) -> tuple[int, StateRow]:
    owner = device_row(store, attempt.device)
    fields = ("time", "source", "outcome", "version", "cause", "reason", "hint")
    added = store.run(_ADD, device_id=owner.id, **{field: getattr(attempt, field) for field in fields})
    store.audit(action, owner.name, f"{attempt.outcome}: {attempt.reason}" if attempt.reason else attempt.outcome)
    return added.lastrowid, state_row(store, owner)


def _attempt(device: str, row: AttemptRow) -> Attempt:
    cause = Cause(row.cause) if row.cause else None
    return Attempt(device, row.time, row.source, Outcome(row.outcome), row.version, cause, row.reason, row.hint)
