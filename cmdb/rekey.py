"""Moves a whole database to a new key, in one transaction.

A digest is made anew only where the old one holds, so what fails its check before still fails it afterwards.
"""

import zstandard
from sqlmodel import col, delete, select, update

from cmdb import audit, retention
from cmdb.chains import pack, unpack
from cmdb.database import KEY_MARK
from cmdb.sealed import LOST, reseal
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import AuditRow, OutputRow, VersionRow
from cmdb.tables.documents import DocumentRow
from cmdb.tables.drift import AcceptedDriftRow
from cmdb.tables.retention import PrunedRow
from netmodel.errors import Damaged
from vault.data_key import DataKey

_ENTRIES_AT_ONCE = 2000


def rekey(store: Transaction, new: DataKey) -> int:
    """Counts the sealed records. From here on the transaction has the new key, also for its own audit entries."""
    assert new.mark
    after = Snapshot(store.session, new)
    store.session.exec(delete(DocumentRow).where(col(DocumentRow.kind) == KEY_MARK))
    records = _move_versions(store, after)
    _move_outputs(store, new)
    _move_audit_log(store, after)
    for pruned in store.session.exec(select(PrunedRow)).all():
        if pruned.digest == retention._digest(store, pruned):
            pruned.digest = retention._digest(after, pruned)
    for accepted in store.session.exec(select(AcceptedDriftRow)).all():
        accepted.digest = new.carry(accepted.digest)
    store.session.flush()
    records += reseal(store, new)
    store.session.expire_all()
    sealed = new.seal(("document", KEY_MARK, new.mark), b"")
    store.session.add(DocumentRow(kind=KEY_MARK, name=new.mark, time=store.time, sealed=sealed))
    store.key = new
    return records


def _move_versions(store: Transaction, after: Snapshot) -> int:
    moved = 0
    for device_id in store.session.exec(select(VersionRow.device_id).distinct()).all():
        rows = select(VersionRow).filter_by(device_id=device_id).order_by(col(VersionRow.number))
        previous = None
        for row in store.session.exec(rows).all():
            content = unpack(store, row, previous)
            if content is None:
                row.sealed = LOST
            elif not pack(after, row, content, None if row.chain_start == row.number else previous):
                raise Damaged("A version did not read back under the new key.", state="The key was not changed.")
            previous, moved = content, moved + 1
        store.session.flush()
    return moved


def _move_outputs(store: Transaction, new: DataKey) -> None:
    """Only their digests. The rest is left to `reseal`."""
    for device_id in store.session.exec(select(OutputRow.device_id).distinct()).all():
        for row in store.session.exec(select(OutputRow).filter_by(device_id=device_id)).all():
            label = ("output", device_id, row.kind)
            try:
                row.digest = new.digest(label, zstandard.decompress(store.key.unseal(label, row.sealed)))
            except Damaged:
                row.digest = b""
        store.session.flush()


def _move_audit_log(store: Transaction, after: Snapshot) -> None:
    in_order = select(AuditRow).order_by(col(AuditRow.number)).limit(_ENTRIES_AT_ONCE)
    rows, old, new = store.session.exec(in_order).all(), b"", b""
    while rows:
        changes = []
        for row in rows:
            holds = row.digest == audit._digest(store, row, old)
            old, new = row.digest, audit._digest(after, row, new) if holds else row.digest
            changes.append({"number": row.number, "digest": new})
        store.session.exec(update(AuditRow), params=changes)
        rows = store.session.exec(in_order.where(AuditRow.number > changes[-1]["number"])).all()  # type: ignore[operator]
