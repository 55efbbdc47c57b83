"""Adds, edits, retires and imports sites, devices, ports, links and modules."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cmdb.devices import get_asset
from cmdb.listings import list_sites
from cmdb.people import follow_site
from cmdb.ports import port_names
from cmdb.records import find_record, get_record, rename_record, save_record, set_retired
from cmdb.snapshot import Snapshot, Transaction
from collectors.inventory import Record, read_fields, read_records, refuse_rows
from fabric_model import resolve_port
from netkeel.usecases import cables
from netkeel.usecases.rights import needs
from netkeel.usecases.select import required, select_assets
from netkeel.usecases.templates.variables import move_site_variables
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.records import Effect, RecordChange, RecordKind, Values

Typed = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class ImportedRecords:
    changes: tuple[RecordChange, ...]
    notices: tuple[str, ...]


@needs(Right.ADMINISTER)
def add_record(workspace: Workspace, kind: RecordKind, typed: Typed, reason: str | None = None) -> list[RecordChange]:
    with workspace.write(reason) as store:
        values = _as_stored(store, kind, read_fields(kind, typed))
        existing = find_record(store, kind, values)
        if existing and not existing["retired_at"]:
            raise BadInput(f"The {kind} {kind.name_of(existing)} exists.", hint=f"Use `netkeel {kind} edit`.")
        if existing:
            return [*_restore(store, kind, values), *_save(store, kind, values)]
        if kind is RecordKind.LINK:
            cables.refuse_taken_ports(store, values)
        return _save(store, kind, values)


@needs(Right.ADMINISTER)
def edit_record(workspace: Workspace, kind: RecordKind, typed: Typed, reason: str | None = None) -> list[RecordChange]:
    _refuse_empty_edit(kind, set(typed) - set(kind.key_fields))
    with workspace.write(reason) as store:
        values = _as_stored(store, kind, read_fields(kind, typed))
        get_record(store, kind, values)
        return _save(store, kind, values)


@needs(Right.ADMINISTER)
def edit_devices(
    workspace: Workspace,
    selectors: Sequence[str],
    typed: Typed,
    *,
    add_tags: Sequence[str] = (),
    remove_tags: Sequence[str] = (),
    reason: str | None = None,
) -> list[RecordChange]:
    _refuse_empty_edit(RecordKind.DEVICE, [*typed, *add_tags, *remove_tags])
    changes = []
    with workspace.write(reason) as store:
        for asset in select_assets(store, required(selectors)):
            tags = " ".join([*asset.tags, *add_tags])
            values = dict(read_fields(RecordKind.DEVICE, {**typed, "name": asset.name, "tags": tags}))
            values["tags"] = [tag for tag in values["tags"] if tag not in map(str.lower, remove_tags)]
            changes += _save(store, RecordKind.DEVICE, values)
    return changes


@needs(Right.ADMINISTER)
def rename(workspace: Workspace, kind: RecordKind, old: str, new: str, reason: str | None = None) -> list[RecordChange]:
    new = read_fields(kind, {"name": new})["name"]
    with workspace.write(reason) as store:
        record, taken = get_record(store, kind, {"name": old}), find_record(store, kind, {"name": new})
        if taken and taken["id"] != record["id"]:
            raise BadInput(f"The {kind} {taken['name']} exists.", hint="Choose another name.")
        if kind is RecordKind.SITE:
            follow_site(store, record["name"], new)
            move_site_variables(store, record["name"], new)
        return [rename_record(store, kind, record["name"], new)]


@needs(Right.ADMINISTER)
def retire_record(workspace: Workspace, kind: RecordKind, key: Typed, reason: str | None = None) -> list[RecordChange]:
    with workspace.write(reason) as store:
        values = _as_stored(store, kind, read_fields(kind, key))
        if kind is RecordKind.SITE:
            _refuse_site_in_use(store, get_record(store, kind, values)["name"])
        return [set_retired(store, kind, values, retired=True)]


@needs(Right.ADMINISTER)
def retire_devices(workspace: Workspace, selectors: Sequence[str], reason: str | None = None) -> list[RecordChange]:
    with workspace.write(reason) as store:
        assets = select_assets(store, required(selectors))
        return [set_retired(store, RecordKind.DEVICE, {"name": asset.name}, retired=True) for asset in assets]


@needs(Right.ADMINISTER)
def import_records(
    workspace: Workspace, kind: RecordKind, path: Path, *, dry_run: bool = False, reason: str | None = None
) -> ImportedRecords:
    """Adds or updates every row, or none of them."""
    file = read_records(kind, path)
    with workspace.write(reason, dry_run=dry_run) as store:
        return ImportedRecords(tuple(save_records(store, kind, file.records)), file.notices)


def save_records(store: Transaction, kind: RecordKind, records: Sequence[Record]) -> list[RecordChange]:
    changes: list[RecordChange] = []
    faults = []
    plan = cables.CablePlan()
    for place, row in records:
        try:
            values = _as_stored(store, kind, row)
            if kind is RecordKind.LINK:
                plan.claim(place, values)
                changes += cables.retire_displaced(store, values)
                if (old := find_record(store, kind, values)) and old["retired_at"]:
                    changes += _restore(store, kind, values)
            changes += _save(store, kind, values)
        except BadInput as error:
            faults.append((place, f"{error.message} {error.hint}".strip()))
    refuse_rows(faults)
    return changes


def _save(store: Transaction, kind: RecordKind, values: Values) -> list[RecordChange]:
    changes = []
    if kind is RecordKind.DEVICE and values.get("site"):
        site = save_record(store, RecordKind.SITE, {"name": values["site"]})
        changes += [site] if site.outcome is Effect.ADDED else []
        values = {**values, "site": site.name}
    changes.append(save_record(store, kind, values))
    if kind is RecordKind.DEVICE and values.get("site") and not get_asset(store, values["name"]).retired:
        reopened = set_retired(store, RecordKind.SITE, {"name": values["site"]}, retired=False)
        changes += [reopened] if reopened.outcome is Effect.RESTORED else []
    return changes


def _restore(store: Transaction, kind: RecordKind, values: Values) -> list[RecordChange]:
    if kind is RecordKind.LINK:
        cables.refuse_taken_ports(store, values)
    return [set_retired(store, kind, values, retired=False)]


def _as_stored(store: Snapshot, kind: RecordKind, values: Values) -> Values:
    """Spells the names in a record as the store does, and refuses devices that it does not have."""
    if kind is RecordKind.LINK:
        return cables.as_stored(store, values)
    if kind in (RecordKind.PORT, RecordKind.MODULE):
        values = {**values, "device": get_asset(store, values["device"]).name}
    if kind is RecordKind.PORT:
        return {**values, "name": resolve_port(values["name"], port_names(store, values["device"])) or values["name"]}
    return values


def _refuse_site_in_use(store: Snapshot, name: str) -> None:
    if devices := next(site.devices for site in list_sites(store) if site.name == name):
        hint = f"Move them, or run `netkeel device retire site={name}` first."
        raise BadInput(f"The site {name} still has devices in service ({devices}).", hint=hint)


def _refuse_empty_edit(kind: RecordKind, changes: Collection[str]) -> None:
    if not changes:
        raise BadInput("Nothing to change was given.", hint=f"`netkeel {kind} edit --help` lists the options.")
