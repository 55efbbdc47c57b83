"""Baselines, and differences that were accepted."""

from collections.abc import Collection
from dataclasses import asdict

from sqlmodel import col, select

from cmdb.devices import device_row
from cmdb.pins import pin, unpin
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow
from cmdb.tables.drift import AcceptedDriftRow, BaselineRow
from netmodel.drift import Acceptance, Baseline, DriftKind
from netmodel.records import Effect

_HOLDER = "baseline"


def put_baseline(store: Transaction, baseline: Baseline) -> Effect:
    owner = device_row(store, baseline.device)
    before = store.session.get(BaselineRow, owner.id)
    if before and before.version == baseline.version:
        return Effect.UNCHANGED
    pin(store, owner.name, baseline.version, _HOLDER)
    withdraw_acceptances(store, owner.name, DriftKind.BASELINE)
    fields = {name: getattr(baseline, name) for name in ("version", "time", "actor", "reason")}
    store.session.merge(BaselineRow(device_id=owner.id, **fields))
    store.audit("baseline.set", owner.name, f"{owner.name}@{baseline.version}")
    return Effect.UPDATED if before else Effect.ADDED


def remove_baseline(store: Transaction, device: str) -> bool:
    """Whether there was one."""
    if row := store.session.get(BaselineRow, device_row(store, device).id):
        unpin(store, device, _HOLDER)
        withdraw_acceptances(store, device, DriftKind.BASELINE)
        store.session.delete(row)
        store.audit("baseline.clear", device, f"{device}@{row.version}")
    return row is not None


def read_baselines(store: Snapshot) -> dict[str, Baseline]:
    rows = store.session.exec(select(DeviceRow.name, BaselineRow).join(BaselineRow).order_by(col(DeviceRow.name)))
    return {name: Baseline(name, row.version, row.time, row.actor, row.reason) for name, row in rows}


def digest_of(store: Snapshot, kind: DriftKind, difference: str) -> bytes:
    return store.key.lasting_digest(("drift", kind), difference.encode(errors="backslashreplace"))


def read_acceptances(store: Snapshot) -> dict[tuple[str, bytes], Acceptance]:
    """By device and digest."""
    rows = store.session.exec(select(DeviceRow.name, AcceptedDriftRow).join(AcceptedDriftRow))
    return {(name, row.digest): Acceptance(row.actor, row.time, row.reason) for name, row in rows}


def accept(store: Transaction, device: str, kind: DriftKind, digests: Collection[bytes], by: Acceptance) -> None:
    """These become all that is accepted of the kind. One that already was keeps its first record."""
    owner = device_row(store, device)
    before = {row.digest: row for row in _accepted_rows(store, owner, kind)}
    for digest in before.keys() - digests:
        store.session.delete(before[digest])
    for digest in set(digests) - before.keys():
        store.session.add(AcceptedDriftRow(device_id=owner.id, kind=kind, digest=digest, **asdict(by)))
    store.audit("drift.accept", owner.name, kind)


def withdraw_acceptances(store: Transaction, device: str, kind: DriftKind) -> bool:
    """Whether there were any."""
    rows = _accepted_rows(store, device_row(store, device), kind)
    for row in rows:
        store.session.delete(row)
    if rows:
        store.audit("drift.reopen", device, kind)
    return bool(rows)


def _accepted_rows(store: Snapshot, owner: DeviceRow, kind: DriftKind) -> list[AcceptedDriftRow]:
    return list(store.session.exec(select(AcceptedDriftRow).filter_by(device_id=owner.id, kind=kind)))
