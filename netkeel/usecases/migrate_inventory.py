"""Imports an inventory from another tool, or from any file whose kind its content shows."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import platforms
from collectors.sources.ansible import read_ansible
from collectors.sources.containerlab import read_containerlab
from collectors.sources.estate import Estate
from collectors.sources.nornir import read_nornir
from collectors.sources.recognition import read_recognised
from netkeel.usecases.edit_inventory import ImportedRecords, import_records
from netkeel.usecases.import_estate import import_estate
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.records import RecordKind
from netmodel.secret import Secret

_READERS = {"ansible": read_ansible, "nornir": read_nornir, "containerlab": read_containerlab}


@dataclass(frozen=True, slots=True)
class NetBoxRequest:
    url: str
    token: Secret | None
    ca_file: Path | None
    sites: Sequence[str]
    roles: Sequence[str]
    statuses: Sequence[str]
    platforms: Mapping[str, str]  # Any name of ours, by NetBox's slug.


@needs(Right.ADMINISTER)
def import_file(
    workspace: Workspace, kind: RecordKind, path: Path, *, dry_run: bool = False, reason: str | None = None
) -> ImportedRecords:
    """Takes only the records of that kind."""
    estate = read_recognised(path) if kind in (RecordKind.DEVICE, RecordKind.LINK) else None
    if estate is None:
        return import_records(workspace, kind, path, dry_run=dry_run, reason=reason)
    if kind is RecordKind.LINK and not estate.links:
        raise BadInput(f"{path} lists no links between switches.", hint="`netkeel device import` reads its devices.")
    estate = replace(estate, links=()) if kind is RecordKind.DEVICE else Estate((), estate.links, estate.notices)
    return import_estate(workspace, estate, dry_run=dry_run, reason=reason)


@needs(Right.ADMINISTER)
def migrate_files(
    workspace: Workspace, tool: str, path: Path, *, dry_run: bool = False, reason: str | None = None
) -> ImportedRecords:
    return import_estate(workspace, _READERS[tool](path), dry_run=dry_run, reason=reason)


@needs(Right.ADMINISTER)
def migrate_netbox(
    workspace: Workspace, request: NetBoxRequest, *, dry_run: bool = False, reason: str | None = None
) -> ImportedRecords:
    from collectors.sources.netbox import Selection, read_netbox
    from collectors.sources.netbox_api import NetBoxApi

    ids = {slug: platforms.get(name).id for slug, name in request.platforms.items()}
    with closing(NetBoxApi(request.url, request.token, request.ca_file)) as api:
        estate = read_netbox(api, Selection(request.sites, request.roles, request.statuses, ids))
    if request.token and api.root.scheme == "http":
        estate = replace(estate, notices=(*estate.notices, "The token was sent unencrypted, because the URL is http."))
    return import_estate(workspace, estate, dry_run=dry_run, reason=reason)
