"""Adds, edits and retires inventory records of every kind, with an audit entry for each change."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, insert
from sqlmodel import select

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, InventoryRow, LinkRow, ModuleRow, PortRow, SiteRow
from netmodel.errors import NotFound
from netmodel.records import Effect, RecordChange, RecordKind, Values

_TABLES: dict[RecordKind, type[InventoryRow]] = {
    RecordKind.SITE: SiteRow,
    RecordKind.DEVICE: DeviceRow,
    RecordKind.PORT: PortRow,
    RecordKind.LINK: LinkRow,
    RecordKind.MODULE: ModuleRow,
}
_BY_KEY = {
    kind: select(table).filter_by(**{field: bindparam(field) for field in kind.key_fields})
    for kind, table in _TABLES.items()
}


def find_record(store: Snapshot, kind: RecordKind, key: Values) -> Values | None:
    """Names match in any letter case; the answer spells them as stored."""
    row = _find(store, kind, key)
    return row.model_dump() if row else None


def get_record(store: Snapshot, kind: RecordKind, key: Values) -> Values:
    return _get(store, kind, key).model_dump()


def save_record(store: Transaction, kind: RecordKind, values: Values) -> RecordChange:
    """Adds the record, or sets the given fields. A retired record stays retired."""
    row = _find(store, kind, values)
    is_new = row is None
    if row is None:
        row = _TABLES[kind](**{field: values[field] for field in kind.key_fields})
        store.session.add(row)
    changes = []
    for field, value in values.items():
        if field not in kind.key_fields and (old := getattr(row, field)) != value:
            setattr(row, field, value)
            changes.append(f"{field} {shown(value)}" if is_new else f"{field} {shown(old)} -> {shown(value)}")
    store.session.flush()
    name = kind.name_of(row.model_dump())
    if not is_new and not changes:
        return RecordChange(kind, name, Effect.UNCHANGED, "it is retired" if row.retired_at else "")
    store.audit(f"{kind}.{'add' if is_new else 'edit'}", name, ", ".join(changes))
    return RecordChange(kind, name, Effect.ADDED if is_new else Effect.UPDATED, ", ".join(changes))


def add_records(store: Transaction, kind: RecordKind, records: Sequence[Values]) -> None:
    """Like `save_record` on each, for many with the same fields that are known to be new."""
    store.run_each(insert(_TABLES[kind]), records)
    for values in records:
        given = {field: value for field, value in values.items() if field not in kind.key_fields and value is not None}
        store.audit(f"{kind}.add", kind.name_of(values), ", ".join(f"{f} {shown(value)}" for f, value in given.items()))


def set_retired(store: Transaction, kind: RecordKind, key: Values, *, retired: bool) -> RecordChange:
    row = _get(store, kind, key)
    name = kind.name_of(row.model_dump())
    if (row.retired_at is not None) == retired:
        return RecordChange(kind, name, Effect.UNCHANGED)
    row.retired_at = store.time if retired else None
    store.audit(f"{kind}.{'retire' if retired else 'restore'}", name)
    return RecordChange(kind, name, Effect.RETIRED if retired else Effect.RESTORED)


def rename_record(store: Transaction, kind: RecordKind, old: str, new: str) -> RecordChange:
    """For sites and devices. Whatever refers to the record follows it."""
    _get(store, kind, {"name": old}).sqlmodel_update({"name": new})
    store.session.flush()
    store.audit(f"{kind}.rename", new, f"was {old}")
    return RecordChange(kind, new, Effect.UPDATED, f"name {old} -> {new}")


def _find(store: Snapshot, kind: RecordKind, key: Values) -> InventoryRow | None:
    return store.session.exec(_BY_KEY[kind], params={field: key[field] for field in kind.key_fields}).first()


def _get(store: Snapshot, kind: RecordKind, key: Values) -> InventoryRow:
    if row := _find(store, kind, key):
        return row
    raise NotFound(f"There is no {kind} {kind.name_of(key)}.", hint=f"`netkeel {kind} list --retired` shows them all.")


def shown(value: Any) -> str:
    if isinstance(value, list):
        value = " ".join(value) or None
    if isinstance(value, float):
        return f"{value:.10g}"
    return "(none)" if value is None else str(value)
