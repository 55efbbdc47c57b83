"""Adds, edits, retires, imports and lists the plant's records in the store."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cmdb.documents import list_documents, put_document, remove_document
from cmdb.plant import PlantTable, kinds_in_use
from cmdb.ports import port_names
from cmdb.records import find_record, save_record
from cmdb.snapshot import Snapshot, Transaction
from collectors.files import read_text
from collectors.folders import find_extras
from collectors.inventory import Record, refuse_rows
from collectors.plant.fields import read_plant_fields
from collectors.plant.files import read_plant_files
from collectors.plant.ibnetdiscover import read_ibnetdiscover
from collectors.plant.names import INFINIBAND_SUFFIX, is_plant_name
from collectors.values import name as checked_name
from fabric_model import natural_key, resolve_port
from netkeel.usecases.edit_inventory import ImportedRecords
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right
from netmodel.plant import IbFabric
from netmodel.plant_records import PlantKind, PlantRecords
from netmodel.records import Effect, RecordChange, RecordKind, Values

EXAMPLE = Path(__file__).with_name("example.yaml")
_INFINIBAND = "infiniband"

Typed = Mapping[str, str]


def stored_plant(store: Snapshot) -> PlantRecords:
    rows = {kind: _in_order(kind, PlantTable(store, kind).records()) for kind in kinds_in_use(store)}
    return PlantRecords(rows, _infiniband(store))


@needs(Right.READ)
def list_records(workspace: Workspace, kind: PlantKind, *, retired: bool = False) -> list[Values]:
    """Each has every field, with None for those that were not given."""
    with workspace.read() as store:
        table = PlantTable(store, kind)
    blank = dict.fromkeys(field.name for field in kind.schema.fields)
    states = (False, True) if retired else (False,)
    return _in_order(
        kind, ({**blank, **row, "retired": gone} for gone in states for row in table.records(retired=gone))
    )


@needs(Right.OPERATE)
def add_record(workspace: Workspace, kind: PlantKind, typed: Typed, reason: str | None = None) -> list[RecordChange]:
    with workspace.write(reason) as store:
        values = _as_stored(store, kind, read_plant_fields(kind, typed))
        changes, table = _add_sites(store, [values]), PlantTable(store, kind)
        if (is_retired := table.is_retired(values)) is False:
            raise BadInput(f"The {kind} {kind.name_of(values)} exists.", hint=f"Use `netkeel plant {kind} edit`.")
        changes += [table.set_retired(store, values, retired=False)] if is_retired else []
        return [*changes, table.save(store, values)]


@needs(Right.OPERATE)
def edit_record(workspace: Workspace, kind: PlantKind, typed: Typed, reason: str | None = None) -> list[RecordChange]:
    if len(typed) == len(kind.schema.keys):
        raise BadInput("Nothing to change was given.", hint=f"`netkeel plant {kind} edit --help` lists the options.")
    with workspace.write(reason) as store:
        values = _as_stored(store, kind, read_plant_fields(kind, typed))
        return [*_add_sites(store, [values]), _table_with(store, kind, values).save(store, values)]


@needs(Right.OPERATE)
def retire_record(workspace: Workspace, kind: PlantKind, key: Typed, reason: str | None = None) -> list[RecordChange]:
    with workspace.write(reason) as store:
        values = _as_stored(store, kind, read_plant_fields(kind, key))
        return [_table_with(store, kind, values).set_retired(store, values, retired=True)]


@needs(Right.OPERATE)
def import_plant(
    workspace: Workspace,
    paths: Sequence[Path],
    kind: PlantKind | None = None,
    *,
    dry_run: bool = False,
    reason: str | None = None,
) -> ImportedRecords:
    """Adds or updates every row of every file, or none. A folder stands for the plant's files at its top."""
    folders = {path: find_extras(path) for path in paths if path.is_dir() and not kind}
    files = [file for path in paths for file in (folders[path].plant if path in folders else [path])]
    if not files:
        raise BadInput(f"{paths[0]} holds no file of the plant.", hint="`netkeel plant example` shows their names.")
    found = read_plant_files(files, kind)
    skipped = (item for extras in folders.values() for item in extras.namesakes.items() if is_plant_name(item[0]))
    found.notices.extend(f"skipped {path}: {why}" for path, why in skipped)
    faults: list[tuple[str, str]] = []
    with workspace.write(reason, dry_run=dry_run) as store:
        changes = _add_sites(store, (row for rows in found.rows.values() for _, row in rows.values()))
        for its_kind in filter(found.rows.get, PlantKind):
            changes += _save_all(store, its_kind, found.rows[its_kind].values(), faults)
        refuse_rows(faults)
        changes += [_keep_infiniband(store, name, text) for name, (_, text) in found.infiniband.items()]
    return ImportedRecords(tuple(changes), tuple(found.notices))


@needs(Right.OPERATE)
def import_infiniband(workspace: Workspace, path: Path, name: str | None, reason: str | None = None) -> RecordChange:
    """It replaces the fabric of that name."""
    text = read_text(path)
    fabric = read_ibnetdiscover(path, text)
    with workspace.write(reason) as store:
        return _keep_infiniband(store, fabric.name if name is None else name, text)


@needs(Right.READ)
def list_infiniband(workspace: Workspace) -> list[IbFabric]:
    with workspace.read() as store:
        return _infiniband(store)


@needs(Right.OPERATE)
def remove_infiniband(workspace: Workspace, name: str, reason: str | None = None) -> RecordChange:
    with workspace.write(reason) as store:
        if not remove_document(store, _INFINIBAND, name.lower()):
            raise NotFound(f"There is no InfiniBand fabric {name}.", hint="`netkeel plant infiniband list` lists them.")
    return RecordChange(_INFINIBAND, name.lower(), Effect.RETIRED)


def _infiniband(store: Snapshot) -> list[IbFabric]:
    kept = list_documents(store, _INFINIBAND)
    return [read_ibnetdiscover(Path(one.name + INFINIBAND_SUFFIX), one.text) for one in kept]


def _keep_infiniband(store: Transaction, name: str, text: str) -> RecordChange:
    try:
        name = checked_name(name).lower()
    except ValueError as error:
        raise BadInput(f"An InfiniBand fabric cannot be named {name[:60]!r}: {error}.") from None
    return RecordChange(_INFINIBAND, name, put_document(store, _INFINIBAND, name, text))


def _save_all(
    store: Transaction, kind: PlantKind, records: Iterable[Record], faults: list[tuple[str, str]]
) -> list[RecordChange]:
    table, changes = PlantTable(store, kind), []
    for place, row in records:
        try:
            changes.append(table.save(store, _as_stored(store, kind, row)))
        except BadInput as error:
            faults.append((place, f"{error.message} {error.hint}".strip()))
    return changes


def _add_sites(store: Transaction, rows: Iterable[Values]) -> list[RecordChange]:
    names = dict.fromkeys(row["site"] for row in rows if row.get("site"))
    changes = (save_record(store, RecordKind.SITE, {"name": name}) for name in names)
    return [change for change in changes if change.outcome is Effect.ADDED]


def _as_stored(store: Snapshot, kind: PlantKind, values: Values) -> Values:
    """A port is part of a medium's key, so `Et1` and `Ethernet1` must not make two records."""
    if kind is PlantKind.MEDIUM and (device := find_record(store, RecordKind.DEVICE, {"name": values["device"]})):
        port = resolve_port(values["interface"], port_names(store, device["name"]))
        return {**values, "interface": port or values["interface"]}
    return values


def _table_with(store: Snapshot, kind: PlantKind, key: Values) -> PlantTable:
    if (table := PlantTable(store, kind)).is_retired(key) is None:
        hint = f"`netkeel plant {kind} list --retired` shows them all."
        raise NotFound(f"There is no {kind} {kind.name_of(key)}.", hint=hint)
    return table


def _in_order(kind: PlantKind, rows: Iterable[Values]) -> list[Values]:
    return sorted(rows, key=lambda row: natural_key(kind.name_of(row)))
