"""The journal of changes to devices."""

from dataclasses import asdict
from datetime import UTC, datetime

from sqlalchemy import bindparam
from sqlmodel import col, select

from cmdb.devices import device_row
from cmdb.pins import pin, unpin
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, JournalRow
from netmodel.journal import Ending, Entry, Stage

# Pruning must leave the version that the device had before each of these.
_PENDING, _LAST = "pending change", "last change"
_LEAVE_NO_TRACE = (Ending.UNCHANGED, Ending.NOT_APPLIED, Ending.REVERTED)
_OPEN = (
    select(DeviceRow.name, JournalRow)
    .join(JournalRow)
    .where(col(JournalRow.ending).is_(None))
    .order_by(col(JournalRow.started))
)
_ON_DEVICE = col(DeviceRow.name) == bindparam("device")
_OPEN_ON = _OPEN.where(_ON_DEVICE)
_HAS_ENDED = col(JournalRow.ended).between(bindparam("since"), bindparam("now"))
_ENDED = select(JournalRow.name).join(DeviceRow).where(_ON_DEVICE, _HAS_ENDED)


def open_entry(store: Transaction, entry: Entry, intent: bytes) -> None:
    values = asdict(entry)
    owner = device_row(store, values.pop("device"))
    store.session.add(JournalRow(device_id=owner.id, sealed=store.key.seal(("journal", entry.name), intent), **values))
    pin(store, owner.name, entry.before, _PENDING)
    store.audit("change.begin", owner.name, f"{entry.name}: {entry.source}, from version {entry.before}")


def update_entry(store: Transaction, entry: Entry) -> None:
    row = store.session.get_one(JournalRow, entry.name)
    row.holder, row.stage, row.lease_until = entry.holder, entry.stage, entry.lease_until
    row.reverts_by = entry.reverts_by
    store.audit("change.step", entry.device, f"{entry.name}: {entry.stage}")


def close_entry(store: Transaction, entry: Entry, ending: Ending, detail: str) -> None:
    row = store.session.get_one(JournalRow, entry.name)
    row.ending, row.ended, row.sealed = ending, store.time, b""
    device = store.session.get_one(DeviceRow, row.device_id).name  # It may have been renamed meanwhile.
    if unpin(store, device, _PENDING) and ending not in _LEAVE_NO_TRACE:
        pin(store, device, entry.before, _LAST)
    store.audit("change.end", entry.device, f"{entry.name}: {ending}. {detail}".strip())


def open_entries(store: Snapshot) -> list[Entry]:
    return [_entry(device, row) for device, row in store.session.exec(_OPEN)]


def open_entry_of(store: Snapshot, device: str) -> Entry | None:
    found = store.session.exec(_OPEN_ON, params={"device": device}).first()
    return _entry(*found) if found else None


def has_entry(store: Snapshot, name: str) -> bool:
    return store.session.get(JournalRow, name) is not None


def read_intent(store: Snapshot, entry: Entry) -> bytes:
    return store.key.unseal(("journal", entry.name), store.session.get_one(JournalRow, entry.name).sealed)


def damaged_entries(store: Snapshot) -> list[str]:
    """One that has ended holds nothing sealed."""
    return [
        f"change {row.name} to {device}"
        for device, row in store.session.exec(_OPEN)
        if not store.key.opens(("journal", row.name), row.sealed)
    ]


def ended_since(store: Snapshot, device: str, time: datetime) -> bool:
    """One that is dated in the future ended before the clock stepped back."""
    given = {"device": device, "since": time, "now": datetime.now(UTC)}
    return store.session.exec(_ENDED, params=given).first() is not None


def _entry(device: str, row: JournalRow) -> Entry:
    values = row.model_dump(exclude={"device_id", "stage", "ending", "ended", "sealed"})
    return Entry(device=device, stage=Stage(row.stage), **values)
