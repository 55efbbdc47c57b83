"""Sets, shows and removes the operator's variables."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_interface
from pathlib import Path

import platforms
from cmdb.devices import device_ids, device_row, get_asset
from cmdb.documents import list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot, Transaction
from collectors.variables import SCOPES, Variable, read_variables
from netkeel.usecases.rights import needs, require
from netkeel.usecases.select import select_assets
from netkeel.usecases.templates.kinds import VARIABLES
from netkeel.usecases.templates.variables import is_secret_name, scope_key, scope_keys, stored_variables, variables_of
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right
from netmodel.records import Effect
from platforms.redaction import MASK

_HARMLESS = re.compile(r"(?i)\d{1,5}|true|false|yes|no|on|off")


@dataclass(frozen=True, slots=True)
class ScopeSet:
    scope: str
    outcome: Effect
    variables: tuple[str, ...]
    in_use: bool  # Some device is in this scope.


@dataclass(frozen=True, slots=True)
class Shown:
    scope: str
    name: str
    value: Variable


@needs(Right.ADMINISTER)
def set_variables(workspace: Workspace, path: Path, reason: str | None = None) -> list[ScopeSet]:
    """Adds or updates all that the file gives, or nothing. Variables that it does not name stay."""
    given = read_variables(path)
    with workspace.write(reason) as store:
        scopes: dict[str, dict[str, Variable]] = {}
        for one in given:
            try:
                values = scopes.setdefault(_key(store, one.scope, one.name), {})
            except BadInput as error:
                raise BadInput(f"{one.place}: {error.message}", state="Nothing was set.", hint=error.hint) from None
            if twice := [name for name, value in one.values.items() if values.setdefault(name, value) != value]:
                raise BadInput(f"{one.place}: {twice[0]} was given another value above.", hint="Keep one of them.")
        ids = device_ids(store)
        used = {"all", *(key for asset in select_assets(store, ()) for key in scope_keys(asset, ids[asset.name]))}
        labels = _labels(store)
        return [
            ScopeSet(labels.get(key, key), _put(store, key, stored_variables(store, key) | new), (*new,), key in used)
            for key, new in scopes.items()
            if new
        ]


@needs(Right.READ)
def show_variables(
    workspace: Workspace, device: str | None = None, *, reveal: bool = False, reason: str | None = None
) -> list[Shown]:
    """All that are set, or those that one device gets."""
    with workspace.read() as store:
        if device:
            asset = get_asset(store, device)
            found = [Shown(scope, name, value) for name, (scope, value) in sorted(variables_of(store, asset).items())]
        else:
            labels = _labels(store)
            documents = sorted(list_documents(store, VARIABLES), key=lambda one: SCOPES.index(one.name.split("=")[0]))
            found = [
                Shown(labels.get(document.name, document.name), name, value)
                for document in documents
                for name, value in json.loads(document.text).items()
            ]
    if not reveal:
        return [Shown(one.scope, one.name, _hidden(one.value, is_secret_name(one.name))) for one in found]
    require(workspace, Right.REVEAL, "reveal variables")
    with workspace.write(reason) as writing:
        writing.audit("vars.reveal", asset.name if device else "all")
    return found


@needs(Right.ADMINISTER)
def remove_variables(workspace: Workspace, scope: str, names: Sequence[str] = (), reason: str | None = None) -> None:
    """`scope` is `all`, or such as `site=ams`. With no names, all its variables go."""
    kind, _, name = scope.partition("=")
    with workspace.write(reason) as store:
        key = _key(store, kind.lower(), name)
        values = stored_variables(store, key) if names else {}
        if unknown := [name for name in names if name not in values]:
            raise NotFound(f"{scope} has no variable {unknown[0]}.", hint="`netkeel vars list` lists them.")
        if kept := {name: value for name, value in values.items() if name not in names}:
            _put(store, key, kept)
        elif not remove_document(store, VARIABLES, key):
            raise NotFound(f"{scope} has no variables.", hint="`netkeel vars list` lists them.")


def _key(store: Snapshot, scope: str, name: str) -> str:
    if scope not in SCOPES or (scope == "all") == bool(name) or not name.isprintable():
        hint = "The scopes are all, platform=NAME, site=NAME, role=NAME and device=NAME."
        raise BadInput("It is not clear whom the variables are for.", hint=hint)
    if scope == "device":
        return scope_key(scope, str(device_row(store, name).id))
    return scope_key(scope, platforms.get(name).id if scope == "platform" else name)


def _labels(store: Snapshot) -> dict[str, str]:
    return {scope_key("device", str(number)): f"device={name}" for name, number in device_ids(store).items()}


def _put(store: Transaction, key: str, values: dict[str, Variable]) -> Effect:
    return put_document(store, VARIABLES, key, json.dumps(values))


def _hidden(value: Variable, is_secret: bool) -> Variable:
    """A secret can have any name, so only what cannot well be one is shown: addresses, switches and small numbers."""
    if isinstance(value, dict):
        return MASK if is_secret else {name: _hidden(inner, is_secret_name(name)) for name, inner in value.items()}
    if isinstance(value, list):
        return [_hidden(item, is_secret) for item in value]
    return value if not is_secret and (_HARMLESS.fullmatch(value) or _is_address(value)) else MASK


def _is_address(text: str) -> bool:
    try:
        ip_interface(text)
    except ValueError:
        return False
    return True
