"""Lists sites, links and modules. Retired ones are included, and marked."""

from collections.abc import Collection

import sqlalchemy
from sqlmodel import col, func, or_, select

from cmdb.snapshot import Snapshot
from cmdb.tables import DeviceRow, InventoryRow, LinkRow, ModuleRow, SiteRow
from netmodel.asset import DeclaredLink, InstalledModule, Site
from netmodel.records import Values

_LINKS = sqlalchemy.select(
    *map(col, (LinkRow.a_device, LinkRow.a_interface, LinkRow.b_device, LinkRow.b_interface)),
    col(LinkRow.speed_gbps),
    col(LinkRow.length_m),
    col(LinkRow.retired_at).is_not(None),
).order_by(col(LinkRow.a_device), col(LinkRow.id))
_NAMES = sqlalchemy.bindparam("names", expanding=True, type_=sqlalchemy.String)
_LINKS_TOUCHING = _LINKS.where(or_(col(LinkRow.a_device).in_(_NAMES), col(LinkRow.b_device).in_(_NAMES)))


def list_sites(store: Snapshot) -> list[Site]:
    in_service = select(DeviceRow.site, func.count()).where(col(DeviceRow.retired_at).is_(None))
    devices = dict(store.session.exec(in_service.group_by(col(DeviceRow.site))).all())
    rows = store.session.exec(select(SiteRow).order_by(col(SiteRow.name)))
    return [Site(**_fields(row), devices=devices.get(row.name, 0)) for row in rows]


def list_links(store: Snapshot, touching: Collection[str] | None = None) -> list[DeclaredLink]:
    query, names = (_LINKS, {}) if touching is None else (_LINKS_TOUCHING, {"names": list(touching)})
    return [DeclaredLink(*row) for row in store.session.exec(query, params=names)]  # type: ignore[call-overload]


def list_modules(store: Snapshot, device: str) -> list[InstalledModule]:
    rows = store.session.exec(select(ModuleRow).where(ModuleRow.device == device).order_by(col(ModuleRow.id)))
    return [InstalledModule(**_fields(row)) for row in rows]


def list_fitted_models(store: Snapshot) -> dict[str, tuple[str, ...]]:
    """The models of the modules in each device that has any on record."""
    query = select(ModuleRow.device, ModuleRow.model).where(col(ModuleRow.retired_at).is_(None)).distinct()
    fitted: dict[str, set[str]] = {}
    for device, model in store.session.exec(query):
        fitted.setdefault(device, set()).update([model] if model else [])
    return {device: tuple(sorted(models)) for device, models in fitted.items()}


def _fields(row: InventoryRow) -> Values:
    return row.model_dump(exclude={"id", "retired_at"}) | {"retired": row.retired_at is not None}
