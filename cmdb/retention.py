"""Removes old versions for good. Numbers never shift, and each leaves a keyed record that it was pruned."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlmodel import col, select

from cmdb.chains import pack, unpack
from cmdb.database import BUSY_SECONDS
from cmdb.devices import device_row, state_of
from cmdb.pins import pinned
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, VersionRow, stamp
from cmdb.tables.retention import PrunedRow
from netmodel.errors import BadInput, Damaged

_Chain = Sequence[tuple[VersionRow, bytes]]


def pruned_times(store: Snapshot, owner: DeviceRow) -> dict[int, datetime]:
    """When each pruned version had been seen. A record that fails its check counts for nothing."""
    rows = store.session.exec(select(PrunedRow).filter_by(device_id=owner.id).order_by(col(PrunedRow.number)))
    return {row.number: row.time for row in rows if row.digest == _digest(store, row)}


def prunable(store: Snapshot, device: str, numbers: Collection[int]) -> set[int]:
    """Those in chains with no damage. Pruning the others would wipe out the evidence of it."""
    chains = _sound_chains(store, device_row(store, device), numbers)
    return {row.number for chain in chains for row, _ in chain}.intersection(numbers)


def prune_versions(store: Transaction, device: str, numbers: Collection[int]) -> set[int]:
    """Prunes those that are `prunable`, and returns them."""
    owner, doomed = device_row(store, device), set(numbers)
    if held := doomed & {state_of(store, owner).version or 0, *(pin.version for pin in pinned(store, device))}:
        raise BadInput(f"{owner.name}@{min(held)} is the latest version, or is pinned.", state="Nothing was pruned.")
    gone = set()
    for chain in _sound_chains(store, owner, doomed):
        _rebase(store, owner, [(row, content) for row, content in chain if row.number not in doomed])
        for row in (row for row, _ in chain if row.number in doomed):
            record = PrunedRow(device_id=owner.id, number=row.number, time=row.time)
            record.digest = _digest(store, record)
            gone.add(row.number)
            store.session.merge(record)
            store.session.delete(row)
    if gone:
        store.audit("version.prune", owner.name, f"{len(gone)} of the versions from {min(gone)} to {max(gone)}")
    return gone


def erase_free_space(path: Path) -> str | None:
    """Rewrites the database and empties its log, since both keep copies of deleted rows. Returns why it could not."""
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
            try:
                connection.execute("VACUUM")
            finally:  # One that ran out of room has filled the disk with its log.
                is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return "another program is reading the store" if is_busy else None


def _sound_chains(store: Snapshot, owner: DeviceRow, numbers: Collection[int]) -> Iterator[_Chain]:
    places = select(VersionRow.number, VersionRow.chain_start).filter_by(device_id=owner.id)
    start_of = dict(store.session.exec(places).all())
    for start in sorted({start_of[number] for number in numbers if number in start_of}):
        rows = select(VersionRow).filter_by(device_id=owner.id, chain_start=start).order_by(col(VersionRow.number))
        chain, content = [], None
        for row in store.session.exec(rows).all():
            if (content := unpack(store, row, content)) is None:
                break
            chain.append((row, content))
        else:
            yield chain


def _rebase(store: Transaction, owner: DeviceRow, kept: _Chain) -> None:
    base = None
    for row, content in kept:
        row.chain_start = kept[0][0].number
        if not pack(store, row, content, base):
            raise Damaged(f"{owner.name}@{row.number} did not read back as it was written.", state="It was left as is.")
        base = content


def _digest(store: Snapshot, row: PrunedRow) -> bytes:
    return store.key.digest(("pruned", row.device_id, row.number, stamp(row.time)))
