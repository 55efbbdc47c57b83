"""Keeps the plant's records, with an audit entry for each change."""

import json
from collections.abc import Callable
from typing import Any

from sqlmodel import select

from cmdb.records import shown
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, SiteRow
from cmdb.tables.plant import PlantRow
from netmodel.errors import NotFound
from netmodel.plant_records import Holds, PlantKind, is_pattern
from netmodel.records import Effect, RecordChange, Values

_Reference = int | str  # An id, or a glob.
# A circuit with an end of this name stays, and fits no link, so that what rests on its length is doubted.
_HIDDEN = "(in another site)"


class PlantTable:
    """The records of one kind. Names match in any letter case."""

    def __init__(self, store: Snapshot, kind: PlantKind) -> None:
        self._kind = kind
        self._rows = {row.key: row for row in store.session.exec(select(PlantRow).filter_by(kind=kind))}
        self._names = {
            holds: dict(store.session.exec(select(table.id, table.name)).all())
            for holds, table in ((Holds.SITE, SiteRow), (Holds.DEVICE, DeviceRow))
        }
        self._ids = {holds: {name.lower(): id for id, name in names.items()} for holds, names in self._names.items()}

    def records(self, *, retired: bool = False) -> list[Values]:
        """Fields that were not given are absent. So are records of a site or a device that the session hides."""
        rows = (row for row in self._rows.values() if bool(row.retired_at) == retired)
        return [values for row in rows if _HIDDEN not in (values := self._decoded(row.fields)).values()]

    def is_retired(self, key: Values) -> bool | None:
        """None if there is no such record."""
        row = self._rows.get(self._key(key))
        return bool(row.retired_at) if row else None

    def save(self, store: Transaction, values: Values) -> RecordChange:
        """Adds the record, or sets the given fields. A retired record stays retired."""
        key, keys = self._key(values), [field.name for field in self._kind.schema.keys]
        row = self._rows.get(key)
        before = row.fields if row else {}
        merged = before | self._encoded(values) | {name: before[name] for name in keys if row}
        after = {field: value for field, value in merged.items() if value is not None}
        old, new = self._decoded(before), self._decoded(after)
        name = self._kind.name_of(new)
        if row and after == before:
            return RecordChange(self._kind, name, Effect.UNCHANGED, "it is retired" if row.retired_at else "")
        changed = [field for field in merged if field not in keys and old.get(field) != new.get(field)]
        detail = ", ".join(f"{f} {f'{shown(old.get(f))} -> ' if row else ''}{shown(new.get(f))}" for f in changed)
        if row:
            row.fields = after
        else:
            store.session.add(self._rows.setdefault(key, PlantRow(kind=self._kind, key=key, fields=after)))
        store.audit(f"{self._kind}.{'edit' if row else 'add'}", name, detail)
        return RecordChange(self._kind, name, Effect.UPDATED if row else Effect.ADDED, detail)

    def set_retired(self, store: Transaction, key: Values, *, retired: bool) -> RecordChange:
        row = self._rows[self._key(key)]
        name = self._kind.name_of(self._decoded(row.fields))
        if bool(row.retired_at) == retired:
            return RecordChange(self._kind, name, Effect.UNCHANGED)
        row.retired_at = store.time if retired else None
        store.audit(f"{self._kind}.{'retire' if retired else 'restore'}", name)
        return RecordChange(self._kind, name, Effect.RETIRED if retired else Effect.RESTORED)

    def _key(self, values: Values) -> str:
        keys = self._encoded({field.name: values[field.name] for field in self._kind.schema.keys})
        return json.dumps(list(keys.values()), ensure_ascii=False).lower()

    def _encoded(self, values: Values) -> dict[str, Any]:
        def end(text: str) -> list[_Reference]:
            device, _, port = text.partition(":")
            return [self._id(Holds.DEVICE, device), port]

        return self._converted(values, self._id, end)

    def _decoded(self, fields: Values) -> dict[str, Any]:
        return self._converted(fields, self._name, lambda end: f"{self._name(Holds.DEVICE, end[0])}:{end[1]}")

    def _converted(self, values: Values, one: Callable[[Holds, Any], Any], end: Callable[[Any], Any]) -> dict[str, Any]:
        converted = dict(values)
        for field in self._kind.schema.fields:
            if (value := values.get(field.name)) and field.holds in self._names:
                converted[field.name] = one(field.holds, value)
            elif value and field.holds is Holds.ENDS:
                converted[field.name] = list(map(end, value))
        return converted

    def _id(self, holds: Holds, name: str) -> _Reference:
        if found := self._ids[holds].get(name.lower()):
            return found
        if holds is Holds.DEVICE and is_pattern(name):
            return name
        kind = holds.name.lower()
        raise NotFound(f"There is no {kind} {name}.", hint=f"`netkeel {kind} add` adds one.")

    def _name(self, holds: Holds, reference: _Reference) -> str:
        return reference if isinstance(reference, str) else self._names[holds].get(reference, _HIDDEN)


def kinds_in_use(store: Snapshot) -> list[PlantKind]:
    return list(map(PlantKind, store.session.exec(select(PlantRow.kind).distinct())))
