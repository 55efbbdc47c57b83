"""The latest configs, the neighbours and the cable plan of the whole estate, in one query each."""

from itertools import groupby

from sqlalchemy.orm import aliased
from sqlmodel import and_, col, select

from cmdb.chains import unpack
from cmdb.observations import neighbors_in
from cmdb.snapshot import Snapshot
from cmdb.tables import DeviceRow, LinkRow, StateRow, VersionRow
from cmdb.versions import StoredConfig, as_stored
from netmodel.capture import Neighbor
from netmodel.link import Endpoint, Link
from netmodel.source import Unread


def latest_configs(store: Snapshot) -> dict[str, StoredConfig]:
    """By device name. A damaged one is left out: `read_version` says what is wrong with it."""
    last = aliased(VersionRow)
    is_last = and_(last.device_id == StateRow.device_id, last.number == StateRow.version)
    in_chain = and_(
        VersionRow.device_id == last.device_id, col(VersionRow.number).between(last.chain_start, last.number)
    )
    query = select(DeviceRow, StateRow.version, VersionRow).select_from(DeviceRow).join(StateRow)
    query = query.join(last, is_last).join(VersionRow, in_chain).order_by(col(DeviceRow.id), col(VersionRow.number))
    found = {}
    for _, chain in groupby(store.session.exec(query.execution_options(yield_per=500)), lambda one: one[0].id):
        content = None
        for owner, latest, row in chain:
            if (content := unpack(store, row, content)) is None:
                break
            if row.number == latest:
                found[owner.name] = as_stored(owner, row, content)
    return found


def all_neighbors(store: Snapshot) -> dict[str, tuple[Neighbor, ...] | Unread]:
    rows = store.session.exec(select(DeviceRow.name, StateRow.neighbors, StateRow.unread).outerjoin(StateRow))
    return {name: neighbors_in(neighbors, unread or {}) for name, neighbors, unread in rows}


def planned_links(store: Snapshot) -> list[Link]:
    """Those that are not retired, in the order of `list_links`."""
    ends = (LinkRow.a_device, LinkRow.a_interface, LinkRow.b_device, LinkRow.b_interface)
    query = select(*ends, LinkRow.speed_gbps, LinkRow.length_m)  # type: ignore[call-overload]
    query = query.where(col(LinkRow.retired_at).is_(None)).order_by(col(LinkRow.a_device), col(LinkRow.id))
    return [
        Link(Endpoint(a, a_port), Endpoint(b, b_port), speed_gbps=speed, length_m=length)
        for a, a_port, b, b_port, speed, length in store.session.exec(query)
    ]
