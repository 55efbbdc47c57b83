"""Host keys: pinned at first contact, and replaced only when an operator accepts the new one."""

from sqlalchemy import bindparam, insert
from sqlmodel import col, select

from cmdb.devices import device_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, HostKeyRow, KeyChangeRow
from netmodel.access import HostKey, KeyChange, PinnedKey, site_scope

_PIN = insert(HostKeyRow).prefix_with("OR IGNORE")
_REFUSED = select(KeyChangeRow.fingerprint).where(KeyChangeRow.device_id == bindparam("owner"))


def pinned_keys(store: Snapshot) -> dict[str, str]:
    return dict(store.session.exec(select(HostKeyRow.endpoint, HostKeyRow.key)).all())


def list_pinned(store: Snapshot) -> list[PinnedKey]:
    rows = store.session.exec(select(HostKeyRow).order_by(col(HostKeyRow.endpoint)))
    return [PinnedKey(row.endpoint, row.fingerprint, row.pinned_at) for row in rows]


def pin_first_key(store: Transaction, key: HostKey) -> None:
    if store.run(_PIN, endpoint=key.endpoint, key=key.key, fingerprint=key.fingerprint, pinned_at=store.time).rowcount:
        store.audit("hostkey.pin", key.endpoint, key.fingerprint)


def note_refused_key(store: Transaction, device: str, key: HostKey) -> None:
    owner = device_row(store, device)
    # A worker may have been given the hub's pin. Its site gets a copy, so that accepting changes no other site's.
    if held := store.session.get(HostKeyRow, key.endpoint.rpartition("/")[2]):
        _copy_pin(store, held, key.endpoint)
    row = KeyChangeRow(device_id=owner.id, endpoint=key.endpoint, key=key.key, fingerprint=key.fingerprint)
    store.session.merge(row)
    store.audit("hostkey.refuse", owner.name, f"{key.endpoint} offered {key.fingerprint}")


def forget_refused_key(store: Transaction, device: str) -> None:
    """For when the pinned key is back, so that an impostor's key cannot be accepted later by mistake."""
    owner = device_row(store, device)
    if change := store.run(_REFUSED, owner=owner.id).first():
        store.session.delete(store.session.get_one(KeyChangeRow, owner.id))
        store.audit("hostkey.forget", owner.name, f"{change.fingerprint} is no longer offered")


def list_key_changes(store: Snapshot) -> list[KeyChange]:
    query = select(DeviceRow.name, HostKeyRow, KeyChangeRow).select_from(KeyChangeRow).join(DeviceRow)
    query = query.join(HostKeyRow, col(HostKeyRow.endpoint) == KeyChangeRow.endpoint)
    rows = store.session.exec(query.order_by(col(DeviceRow.name)))
    return [KeyChange(name, pin.endpoint, pin.fingerprint, change.fingerprint) for name, pin, change in rows]


def accept_key(store: Transaction, change: KeyChange) -> None:
    """Also settles it for every other device behind the same jump host."""
    same_offer = select(KeyChangeRow).filter_by(endpoint=change.endpoint, fingerprint=change.offered)
    if offers := store.session.exec(same_offer).all():
        pin = store.session.get_one(HostKeyRow, change.endpoint)
        pin.key, pin.fingerprint, pin.pinned_at = offers[0].key, change.offered, store.time
        for offer in offers:
            store.session.delete(offer)
        store.audit("hostkey.accept", change.device, f"{change.endpoint}: {change.pinned} -> {change.offered}")


def release_site_keys(store: Transaction, site: str) -> None:
    """For a site that the hub is to contact itself, and must not meet as if for the first time."""
    scope = site_scope(site)
    own = select(HostKeyRow).where(col(HostKeyRow.endpoint).startswith(scope, autoescape=True))
    for pin in store.session.exec(own).all():
        _copy_pin(store, pin, pin.endpoint.rpartition("/")[2])


def _copy_pin(store: Transaction, pin: HostKeyRow, endpoint: str) -> None:
    if store.session.get(HostKeyRow, endpoint) is None:
        store.session.add(HostKeyRow(endpoint=endpoint, **pin.model_dump(exclude={"endpoint"})))
        store.session.flush()
        store.audit("hostkey.pin", endpoint, f"{pin.fingerprint}, as at {pin.endpoint}")
