"""Imports the devices, links and logins that were read from another tool."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from cmdb.credential_index import credential_files, set_credential_file
from cmdb.devices import list_assets
from cmdb.snapshot import Transaction
from collectors import values
from collectors.inventory import Record, check_entries
from collectors.sources.estate import Entry, Estate
from netkeel.usecases.edit_inventory import ImportedRecords, save_records
from netkeel.usecases.imported_logins import LoginNames
from netkeel.usecases.manage_credentials import seal_credential
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.people import Right
from netmodel.records import RecordKind


@needs(Right.ADMINISTER)
def import_estate(
    workspace: Workspace, estate: Estate, *, dry_run: bool = False, reason: str | None = None
) -> ImportedRecords:
    """Adds or updates every entry, or none of them."""
    with ExitStack() as undo:
        with workspace.write(reason, dry_run=dry_run) as store:
            logins = LoginNames(workspace.credentials, credential_files(store))
            changes = [
                *save_records(store, RecordKind.SITE, check_entries(RecordKind.SITE, estate.sites)),
                *save_records(store, RecordKind.DEVICE, _devices(store, estate.devices, logins)),
                *save_records(store, RecordKind.LINK, check_entries(RecordKind.LINK, estate.links)),
            ]
            for login in () if dry_run else logins.new:
                file_id = seal_credential(workspace, login)
                undo.callback(workspace.credentials.delete, file_id)
                set_credential_file(store, login.name, file_id)
        undo.pop_all()
    return ImportedRecords(tuple(changes), (*estate.notices, *logins.notices(dry_run=dry_run)))


def _devices(store: Transaction, entries: Sequence[Entry], logins: LoginNames) -> Sequence[Record]:
    stored = {asset.name.lower(): asset for asset in list_assets(store)}
    merged = []
    for entry in entries:
        asset = stored.get(" ".join(entry.fields.get("name", "").split()).lower())
        fields = _beside(entry.fields, asset)
        if name := entry.login and logins.name_of(entry.login, entry.place, asset.credential if asset else None):
            fields["credential"] = name
        merged.append(replace(entry, fields=fields))
    return check_entries(RecordKind.DEVICE, merged)


def _beside(given: Mapping[str, str], asset: Asset | None) -> dict[str, str]:
    """Tags add to the store's, and a name stands in only for an address that nobody knows."""
    fields = dict(given)
    if asset and fields.get("tags"):
        fields["tags"] = " ".join([*asset.tags, fields["tags"]])
    if (address := fields.get("address")) and address == fields.get("name"):
        fields["address"] = "" if (asset and asset.address) or not _is_address(address) else address
    return fields


def _is_address(text: str) -> bool:
    try:
        values.address(text)
    except ValueError:
        return False
    return True
