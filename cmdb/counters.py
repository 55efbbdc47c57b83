"""A short history of each device's counters: a reading an hour for a day, and then one a day for a week."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import cast

import zstandard
from sqlalchemy import bindparam, delete, insert
from sqlmodel import col, select

from cmdb.devices import device_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, stamp
from cmdb.tables.counters import CounterReadingRow
from netmodel.capture import Observation, Output
from netmodel.errors import Damaged
from netmodel.qos import PortCounters
from vault.data_key import Label

COUNTER_OUTPUTS = (Output.PFC_COUNTERS, Output.QUEUE_COUNTERS)
_HOUR, _DAY, _KEPT = timedelta(hours=1), timedelta(days=1), timedelta(days=8)
_OF_DEVICE = col(CounterReadingRow.device_id) == bindparam("owner")
_READINGS = select(CounterReadingRow).where(_OF_DEVICE).order_by(col(CounterReadingRow.time))
_DROP = delete(CounterReadingRow).where(_OF_DEVICE, col(CounterReadingRow.time) == bindparam("when"))
_PUT = insert(CounterReadingRow).prefix_with("OR REPLACE")


@dataclass(frozen=True, slots=True)
class Reading:
    time: datetime  # When these values were first seen.
    ports: tuple[PortCounters, ...]


def record_counters(store: Transaction, owner: DeviceRow, seen: Observation) -> None:
    """A reading that equals the last is not stored, so an idle device costs nothing."""
    if not seen.counters:
        return
    ports = [(one.interface, one.pauses_sent, one.pauses_received, one.dropped) for one in seen.counters]
    content = json.dumps(ports).encode()
    unread = " ".join(kind for kind in COUNTER_OUTPUTS if kind in seen.unread)
    rows = _rows(store, owner)
    with suppress(Damaged):
        if rows and rows[-1].unread == unread and _open(store, rows[-1]) == content:
            return
    store.run_each(_DROP, [{"owner": owner.id, "when": row.time} for row in _superseded(rows, store.time)])
    row = CounterReadingRow(device_id=owner.id, time=store.time, unread=unread, sealed=b"")
    sealed = store.key.seal(label_of(row), zstandard.compress(content))
    store.run(_PUT, device_id=owner.id, time=store.time, unread=unread, sealed=sealed)
    store.audit("device.counters", owner.name, f"ports: {len(ports)}")


def read_readings(store: Snapshot, device: str) -> list[Reading]:
    """Oldest first. Only those that add up the same commands as the latest."""
    rows = _rows(store, device_row(store, device))
    return [Reading(row.time, _ports(_open(store, row))) for row in rows if row.unread == rows[-1].unread]


def label_of(row: CounterReadingRow) -> Label:
    return "counters", row.device_id, stamp(row.time)


def _open(store: Snapshot, row: CounterReadingRow) -> bytes:
    return zstandard.decompress(store.key.unseal(label_of(row), row.sealed))


def _ports(content: bytes) -> tuple[PortCounters, ...]:
    return tuple(PortCounters(name, sent, got, dropped=dropped) for name, sent, got, dropped in json.loads(content))


def _rows(store: Snapshot, owner: DeviceRow) -> Sequence[CounterReadingRow]:
    return cast(Sequence[CounterReadingRow], store.run(_READINGS, owner=owner.id).all())


def _superseded(rows: Sequence[CounterReadingRow], now: datetime) -> list[CounterReadingRow]:
    """The last of each hour or day stays, as does the last of all that are too old."""

    def slot(row: CounterReadingRow) -> tuple[timedelta, float]:
        age = now - row.time
        length = _HOUR if age <= _DAY + _HOUR else _DAY
        return (_KEPT, 0) if age > _KEPT else (length, row.time.timestamp() // length.total_seconds())

    kept = {slot(row): row.time for row in rows}
    # Without the very first reading, a rise in a device's first hour would be forgotten.
    return [row for index, row in enumerate(rows) if kept[slot(row)] != row.time and (index or now - row.time > _KEPT)]
