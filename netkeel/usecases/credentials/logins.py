"""The login that a device gets now, from the vault or from a secret manager."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NoReturn

from cmdb.password_changes import password_stage
from cmdb.reaching import credential_file
from cmdb.snapshot import Snapshot
from netkeel.usecases.credentials.bindings import Binding, credential_of, read_bindings
from netkeel.usecases.credentials.entries import check_entry, read_entry
from netkeel.usecases.workspace import Workspace
from netmodel.access import Credential
from netmodel.asset import Asset
from netmodel.credentials import PARTS, PasswordStage, Reference, SecretUnavailable, VaultEntry
from netmodel.errors import BadInput, Damaged
from netmodel.secret import Secret
from vault.ssh_keys import unprotected_key

REUSE_SECONDS = 60.0


class Logins:
    """For one run. Each credential is opened or fetched once, also when that fails."""

    def __init__(self, workspace: Workspace, store: Snapshot, *, reuse: bool = False) -> None:
        """`reuse` takes what was fetched moments ago, for a run that asks for its devices one at a time."""
        self._workspace = workspace
        self._store = store
        self._reuse = reuse
        self._opened: dict[str, VaultEntry | BadInput | Damaged] = {}

    def of_device(self, asset: Asset) -> Credential:
        return self.possible_for(asset)[0]

    def possible_for(self, asset: Asset) -> tuple[Credential, ...]:
        """Two, the likelier first, while its new password is not proved or not saved."""
        name = credential_of(asset, () if asset.credential else self._bindings)
        login, new = self.named(name), self.entry(name).next_password
        if not new or (stage := password_stage(self._store, name, asset.name)) is PasswordStage.OLD:
            return (login,)
        # Only the login's password is changed, so `enable` still takes what it took.
        changed = replace(login, password=new, enable_secret=login.enable_secret or login.password)
        return (changed,) if stage is PasswordStage.NEW else (changed, login)

    def named(self, name: str) -> Credential:
        entry = self.entry(name)
        if entry.token and not (entry.login.username and (entry.login.password or entry.login.private_key)):
            hint = "Give the device a credential with a user, and a password or an SSH key."
            raise BadInput(f"the credential {name} holds only an API token", hint=hint)
        return entry.login

    def entry(self, name: str) -> VaultEntry:
        if name not in self._opened:
            try:
                self._opened[name] = self._open(name)
            except (BadInput, Damaged) as error:
                self._opened[name] = error
        if isinstance(found := self._opened[name], VaultEntry):
            return found
        raise found.with_traceback(None)

    @cached_property
    def _bindings(self) -> list[Binding]:
        return read_bindings(self._store)

    def _open(self, name: str) -> VaultEntry:
        if (file_id := credential_file(self._store, name)) is None:
            hint = f"Run `netkeel credential add {name} --username USER`."
            raise BadInput(f"there is no credential named {name}", hint=hint)
        entry = read_entry(self._workspace, self._store, name)
        if entry.reference is None:
            return entry
        recent = self._workspace.fetched.get(file_id)
        if not (self._reuse and recent and time.monotonic() - recent[0] < REUSE_SECONDS):
            recent = self._workspace.fetched[file_id] = (time.monotonic(), fetch(entry, entry.reference))
        return recent[1]


def fetch(entry: VaultEntry, reference: Reference) -> VaultEntry:
    from collectors.secret_manager import read_secret, unavailable  # Brings in httpx.

    fields = read_secret(reference)
    try:
        fetched = _entry_from(entry.login, reference, fields)
        check_entry(fetched)
    except BadInput as error:
        raise unavailable(reference, error.message.rstrip("."), "Name other fields with --field.") from None
    return replace(fetched, reference=reference)


def _entry_from(given: Credential, reference: Reference, fields: Mapping[str, Any]) -> VaultEntry:
    found: dict[str, Secret] = {}
    for part in PARTS:
        name = reference.fields.get(part, part)
        if isinstance(value := fields.get(name), str) and value:
            found[part] = Secret(value)
        elif value not in (None, "") or part in reference.fields:
            raise SecretUnavailable(f"its field {name} is missing, or is not text")
    if not found.keys() & {"password", "private_key", "token"}:
        raise SecretUnavailable("it has no field named password, private_key or token")
    if key := found.get("private_key"):
        key = unprotected_key(key.reveal().encode(errors="replace"), "its key", _has_a_passphrase)
    username = given.username or (found["username"].reveal() if "username" in found else "")
    login = Credential(given.name, username, found.get("password"), key, found.get("enable_secret"))
    return VaultEntry(login, found.get("token"))


def _has_a_passphrase() -> NoReturn:
    raise SecretUnavailable("its key has a passphrase")
