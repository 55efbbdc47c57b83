"""Keeps, lists and renders golden templates."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platforms
from cmdb.devices import get_asset
from cmdb.documents import list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot
from collectors.files import read_text
from netkeel.usecases.rights import needs, require
from netkeel.usecases.select import select_assets
from netkeel.usecases.templates.kinds import GOLDEN
from netkeel.usecases.templates.rendering import render_for
from netkeel.usecases.templates.stored import Golden, golden_for, golden_name
from netkeel.usecases.templates.variables import secret_masker
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right
from netmodel.records import Effect

_LISTED = "`netkeel golden list` shows them."


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    whole: bool
    devices: int  # Those that it is the golden template of.
    time: datetime


def golden_config(store: Snapshot, asset: Asset) -> str | None:
    """With its secrets, or None if it has no template. `golden_for` tells whether it is a whole config."""
    golden = golden_for(store, asset)
    return render_for(store, asset, golden.text, golden.name) if golden else None


@needs(Right.ADMINISTER)
def set_golden(
    workspace: Workspace, path: Path, role: str, platform: str | None, *, whole: bool, reason: str | None = None
) -> tuple[Effect, Listed]:
    from netkeel.usecases.templates.engine import check_syntax

    name, text = _name(role, platform), read_text(path)
    if not text.strip():
        raise BadInput(f"{path} is empty.", hint="Write the config lines that the role's devices should have.")
    check_syntax(text, str(path))
    with workspace.write(reason) as store:
        effect = put_document(store, GOLDEN, name, json.dumps({"whole": whole, "text": text}))
        return effect, next(one for one in _listed(store) if one.name == name)


@needs(Right.READ, per_site=True)
def list_golden(workspace: Workspace) -> list[Listed]:
    with workspace.read() as store:
        return _listed(store)


@needs(Right.ADMINISTER)
def remove_golden(workspace: Workspace, role: str, platform: str | None, reason: str | None = None) -> str:
    name = _name(role, platform)
    with workspace.write(reason) as store:
        if not remove_document(store, GOLDEN, name):
            raise NotFound(f"There is no golden template {name}.", hint=_LISTED)
    return name


@needs(Right.READ, per_site=True)
def show_golden(
    workspace: Workspace, device: str, *, reveal: bool = False, reason: str | None = None
) -> tuple[Golden, str]:
    with workspace.read() as store:
        asset = get_asset(store, device)
        if (golden := golden_for(store, asset)) is None:
            raise NotFound(f"{asset.name} has no golden template: {why_none(asset)}.", hint=_LISTED)
        text = render_for(store, asset, golden.text, golden.name)
        mask = secret_masker(store, asset)
    if reveal:
        require(workspace, Right.REVEAL, f"reveal the template of {asset.name}")
        with workspace.write(reason) as writing:
            writing.audit("golden.reveal", asset.name, golden.name)
        return golden, text
    if asset.platform is None:
        hint = f"Set it with `netkeel device edit {asset.name}`."
        raise BadInput(f"{asset.name} has no platform, so the secrets in its config cannot be found.", hint=hint)
    return golden, mask(platforms.redact(platforms.get(asset.platform), text))


def why_none(asset: Asset) -> str:
    return "none is set for its role and platform" if asset.role else "it has no role"


def _name(role: str, platform: str | None) -> str:
    if not (role.strip() and role.isprintable()):
        raise BadInput("That is not a role's name.", hint="`netkeel device list` shows the roles.")
    return golden_name(role.strip(), platforms.get(platform).id if platform else None)


def _listed(store: Snapshot) -> list[Listed]:
    documents = {document.name: document for document in list_documents(store, GOLDEN)}
    users: Counter[str] = Counter()
    for asset in select_assets(store, ()):
        own = golden_name(asset.role or "", asset.platform)
        users[own if own in documents else golden_name(asset.role or "", None)] += 1
    return [Listed(name, json.loads(one.text)["whole"], users[name], one.time) for name, one in documents.items()]
