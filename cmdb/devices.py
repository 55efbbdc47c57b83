"""Finds devices, and reads them as assets."""

from difflib import get_close_matches

from sqlalchemy import bindparam
from sqlmodel import col, select

from cmdb.site_limit import is_hidden
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, StateRow
from netmodel.access import Transport
from netmodel.asset import Asset
from netmodel.errors import NotFound, OutsideSites

_MOST_HELD = 64
_WITH_STATE = select(DeviceRow, StateRow).outerjoin(StateRow).order_by(col(DeviceRow.name))
_NAMED = select(DeviceRow).where(DeviceRow.name == bindparam("name"))
_NAMED_WITH_STATE = _WITH_STATE.where(DeviceRow.name == bindparam("name"))
_STATE = select(StateRow).where(StateRow.device_id == bindparam("owner"))


def list_assets(store: Snapshot) -> list[Asset]:
    """Retired ones included."""
    return [_asset(row, state) for row, state in store.session.exec(_WITH_STATE)]


def device_ids(store: Snapshot) -> dict[str, int]:
    """By name. An id stays the same when its device is renamed."""
    return dict(store.session.exec(select(DeviceRow.name, DeviceRow.id)).all())


def find_asset(store: Snapshot, name: str) -> Asset | None:
    if not name.isprintable():
        return None  # Such as a file name that is not UTF-8, which SQLite would refuse.
    found = store.session.exec(_NAMED_WITH_STATE, params={"name": name}).first()
    return _asset(*found) if found else None


def get_asset(store: Snapshot, name: str) -> Asset:
    row = device_row(store, name)
    return _asset(row, state_of(store, row))


def device_row(store: Snapshot, name: str) -> DeviceRow:
    held, found_as = store.held.get(("device", name), (None, None))
    if isinstance(held, DeviceRow) and (held.name, held.site) == found_as:  # Renamed or moved, it may be found no more.
        return held
    if row := store.session.exec(_NAMED, params={"name": name}).first():
        if len(store.held) > _MOST_HELD:
            store.held.clear()
        store.held["device", name] = row, (row.name, row.site)
        return row
    close = get_close_matches(name, store.session.exec(select(DeviceRow.name)).all(), n=1)
    hint = f"Did you mean {close[0]}?" if close else "`netkeel device list` shows the devices; `device add` adds one."
    raise (OutsideSites if is_hidden(store.session, name) else NotFound)(f"There is no device named {name}.", hint=hint)


def state_of(store: Snapshot, device: DeviceRow) -> StateRow:
    """To be read. It adds no row, which a write that turns out to change nothing could not audit."""
    key = ("state", device.id)
    state = store.held.get(key) or store.session.exec(_STATE, params={"owner": device.id}).first()
    store.held[key] = state
    return state or StateRow(device_id=device.id)


def state_row(store: Snapshot, device: DeviceRow) -> StateRow:
    """To be changed."""
    state = state_of(store, device)
    if isinstance(store, Transaction):
        store.session.add(state)
    return state


def _asset(row: DeviceRow, state: StateRow | None) -> Asset:
    reported, header = (state.reported, state.header) if state else ({}, {})

    def best(field: str) -> str | None:
        # A spreadsheet goes stale, so the device's own answer wins; a config's header is often only approximate.
        return reported.get(field) or getattr(row, field) or header.get(field)

    return Asset(
        name=row.name,
        site=row.site,
        platform=row.platform,
        role=row.role,
        model=best("model"),
        version=best("version"),
        serial=best("serial"),
        owner=row.owner,
        tags=tuple(row.tags),
        address=row.address,
        port=row.port,
        credential=row.credential,
        transport=Transport(row.transport) if row.transport else None,
        jump_host=row.jump_host,
        jump_credential=row.jump_credential,
        legacy_ssh=row.legacy_ssh,
        config_command=row.config_command,
        retired=row.retired_at is not None,
    )
