"""The port table: rebuilt from each new version, around what operators entered by hand."""

from collections.abc import Collection
from contextlib import suppress
from operator import attrgetter
from typing import Any

from sqlalchemy import Row, bindparam, delete, insert, update
from sqlmodel import col, select

from cmdb.devices import device_row, state_of, state_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, PortRow
from netmodel.asset import Port
from netmodel.device import Device
from netmodel.digest import ConfigDigest, ConfiguredPort
from netmodel.errors import Damaged
from vault.data_key import Label

_NOT_IN_CONFIG: dict[str, object] = dict.fromkeys(("kind", "sealed_description", "enabled", "mtu", "lag"))
_FROM_CONFIG = ("name", *_NOT_IN_CONFIG, "addresses")  # In the order of `ConfiguredPort`.
_ON_RECORD = attrgetter(*_FROM_CONFIG)
_PORTS = select(PortRow).where(PortRow.device == bindparam("owner")).order_by(col(PortRow.id))
_NAMES = select(PortRow.name).where(PortRow.device == bindparam("owner"))
_ADD = insert(PortRow)
_EDIT = update(PortRow).where(col(PortRow.id) == bindparam("row"))
_DROP = delete(PortRow).where(col(PortRow.id) == bindparam("row"))


def list_ports(store: Snapshot, device: str) -> list[Port]:
    owner = device_row(store, device)
    return [
        Port(
            **row.model_dump(exclude={"id", "retired_at", "sealed_description", "addresses"}),
            description=_description(store, owner, row),
            addresses=tuple(row.addresses),
            retired=row.retired_at is not None,
        )
        for row in store.session.exec(_PORTS, params={"owner": owner.name})
    ]


def port_names(store: Snapshot, device: str) -> list[str]:
    return list(store.session.exec(_NAMES, params={"owner": device}))


def damaged_ports(store: Snapshot) -> list[str]:
    query = select(DeviceRow, PortRow.name, PortRow.sealed_description).join(PortRow)
    described = query.where(col(PortRow.sealed_description).is_not(None)).execution_options(yield_per=1000)
    return [
        f"{owner.name} {port} description"
        for owner, port, sealed in store.session.exec(described)
        if sealed and not store.key.opens(_label(owner, port), sealed)
    ]


def needs_indexing(store: Snapshot, device: str) -> bool:
    state = state_of(store, device_row(store, device))
    return state.indexed_version != state.version


def index_config(store: Transaction, device: str, version: int, facts: Device) -> None:
    index_ports(store, device, version, ConfigDigest.of(facts))


def index_ports(store: Transaction, device: str, version: int, digest: ConfigDigest) -> None:
    """Writes only the ports that differ."""
    owner = device_row(store, device)
    state = state_row(store, owner)
    if state.version != version:
        return  # Another process stored a newer version while this one was being parsed.
    interfaces = {port.name.lower(): port for port in digest.ports}
    rows, added, edited = _keep_rows(store, owner, interfaces), [], []
    for name, interface in interfaces.items():
        row = rows.get(name)
        values = _from_config(store, owner, interface, row.sealed_description if row else None)
        if row is None:
            added.append(values | {"device": owner.name})
        elif tuple(values.values()) != _ON_RECORD(row):
            edited.append(values | {"row": row.id})
    store.run_each(_EDIT, edited)
    store.run_each(_ADD, added)
    state.indexed_version = version
    state.header = digest.header
    store.audit("port.index", owner.name, f"{len(interfaces)} ports from version {version}")


def _keep_rows(store: Transaction, owner: DeviceRow, interfaces: Collection[str]) -> dict[str, Row[Any]]:
    """Pairs rows with the config's ports. Of the rest, only those that an operator wrote on are kept."""
    rows = {row.name.lower(): row for row in store.run(_PORTS, owner=owner.name).all()}
    emptied, gone = [], []
    for name in [name for name in rows if name not in interfaces]:
        row = rows.pop(name)
        if row.kind is None:
            from fabric_model import resolve_port  # Rarely needed, and slow to import.

            # Entered by hand, perhaps by its short name, before any config was known.
            if (full := resolve_port(name, interfaces)) and full not in rows:
                rows[full] = row
        elif row.note or row.speed_gbps or row.retired_at:
            emptied.append(_NOT_IN_CONFIG | {"addresses": [], "row": row.id})
        else:
            gone.append({"row": row.id})
    store.run_each(_EDIT, emptied)
    store.run_each(_DROP, gone)
    return rows


def _from_config(store: Snapshot, owner: DeviceRow, port: ConfiguredPort, sealed: bytes | None) -> dict[str, object]:
    """`sealed` is the description on record, which is kept if it says the same."""
    name, kind, description, *rest = port
    sealed = None if description is None else _seal(store, _label(owner, name), description, sealed)
    return dict(zip(_FROM_CONFIG, (name, kind, sealed, *rest), strict=True))


def _seal(store: Snapshot, label: Label, text: str, before: bytes | None) -> bytes:
    if before:
        with suppress(Damaged):
            if store.key.unseal(label, before) == text.encode():
                return before
    return store.key.seal(label, text.encode())


def _description(store: Snapshot, owner: DeviceRow, row: PortRow) -> str | None:
    sealed = row.sealed_description
    return store.key.unseal(_label(owner, row.name), sealed).decode() if sealed else None


def _label(owner: DeviceRow, port: str) -> tuple[str, int, str]:
    return "port description", owner.id, port
