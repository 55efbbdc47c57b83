"""What devices say of themselves besides their config: version, hardware, neighbours, and the startup config."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import zstandard
from sqlalchemy import bindparam, insert
from sqlmodel import col, select

from cmdb.counters import record_counters
from cmdb.devices import device_row, state_of, state_row
from cmdb.records import add_records, save_record, set_retired
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, ModuleRow, OutputRow
from netmodel.capture import Module, Neighbor, Observation, Output
from netmodel.errors import Damaged
from netmodel.records import RecordKind
from netmodel.source import Unread

_OUTPUTS = select(OutputRow).where(OutputRow.device_id == bindparam("owner"))
_PUT_OUTPUT = insert(OutputRow).prefix_with("OR REPLACE")
_MODULES = select(ModuleRow).where(ModuleRow.device == bindparam("owner")).order_by(col(ModuleRow.id))


def keep_outputs(store: Transaction, device: str, outputs: Mapping[Output, str]) -> None:
    """Seals the raw answers. Part of a backup, whose audit entry covers it."""
    owner = device_row(store, device)
    rows, news = {row.kind: row for row in store.run(_OUTPUTS, owner=owner.id)}, []
    for kind, text in outputs.items():
        label, content, row = ("output", owner.id, kind), text.encode(), rows.get(kind)
        digest = store.key.digest(label, content)
        if row is None or digest != row.digest or not store.key.opens(label, row.sealed):
            sealed = store.key.seal(label, zstandard.compress(content))
            news.append({"device_id": owner.id, "kind": kind, "digest": digest, "sealed": sealed})
    store.run_each(_PUT_OUTPUT, news)


def read_output(store: Snapshot, device: str, kind: Output) -> str | None:
    """The latest answer that was read, which may be older than the last backup."""
    row = store.session.get(OutputRow, (device_row(store, device).id, kind))
    packed = _open_output(store, row) if row else None
    return zstandard.decompress(packed).decode() if packed else None


def damaged_outputs(store: Snapshot) -> list[str]:
    rows = store.session.exec(select(DeviceRow.name, OutputRow).join(OutputRow).execution_options(yield_per=200))
    return [f"{device} {row.kind} output" for device, row in rows if _open_output(store, row) is None]


def record_observation(store: Transaction, device: str, seen: Observation, *, saved: bool | None) -> None:
    """An output that could not be read leaves the hardware as last seen, but never the neighbours: cables move."""
    owner = device_row(store, device)
    state = state_row(store, owner)
    latest = {
        "reported": state.reported | {f: value for f in ("model", "version", "serial") if (value := getattr(seen, f))},
        "neighbors": None if seen.neighbors is None else [asdict(neighbor) for neighbor in seen.neighbors],
        "unread": {str(kind): reason for kind, reason in seen.unread.items()},
        "saved": saved,
    }
    if changed := {field: value for field, value in latest.items() if getattr(state, field) != value}:
        state.sqlmodel_update(changed)
        identity = ", ".join(f"{field} {value}" for field, value in state.reported.items())
        store.audit("device.observe", owner.name, f"changed: {', '.join(changed)}; {identity}")
    if seen.modules is not None:
        _record_modules(store, owner.name, seen.modules)
    record_counters(store, owner, seen)


def read_neighbors(store: Snapshot, device: str) -> tuple[Neighbor, ...] | Unread:
    state = state_of(store, device_row(store, device))
    return neighbors_in(state.neighbors, state.unread)


def neighbors_in(
    kept: Sequence[Mapping[str, str | None]] | None, unread: Mapping[str, str]
) -> tuple[Neighbor, ...] | Unread:
    if kept is None:
        return Unread(unread.get(Output.NEIGHBORS, "the device has not been backed up"))
    return tuple(Neighbor(**neighbor) for neighbor in kept)  # type: ignore[arg-type]


def unread_outputs(store: Snapshot, device: str) -> dict[str, str]:
    return dict(state_of(store, device_row(store, device)).unread)


def _record_modules(store: Transaction, device: str, modules: tuple[Module, ...]) -> None:
    known = {row.slot.lower(): row for row in store.run(_MODULES, owner=device)}
    seen: Counter[str] = Counter()
    fitted, added = set(), {}
    for module in modules:
        # Some devices give several modules one name.
        seen[module.slot.lower()] += 1
        count = seen[module.slot.lower()]
        slot = module.slot if count == 1 else f"{module.slot} ({count})"
        said = {"model": module.model, "serial": module.serial, "description": module.description, "collected": True}
        values = {"device": device, "slot": slot, **said}
        before = known.get(slot.lower())
        fitted.add(slot.lower())
        if before is None:
            added[slot.lower()] = values
        elif before.retired_at or any(getattr(before, field) != value for field, value in said.items()):
            save_record(store, RecordKind.MODULE, values)
            set_retired(store, RecordKind.MODULE, values, retired=False)
    for slot, row in known.items():
        if slot not in fitted and row.collected and not row.retired_at:
            set_retired(store, RecordKind.MODULE, {"device": device, "slot": row.slot}, retired=True)
    add_records(store, RecordKind.MODULE, list(added.values()))


def _open_output(store: Snapshot, row: OutputRow) -> bytes | None:
    try:
        return store.key.unseal(("output", row.device_id, row.kind), row.sealed)
    except Damaged:
        return None
