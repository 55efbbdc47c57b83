"""Adds, binds, lists and removes the logins that backups use."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cmdb.credential_index import credential_files, remove_credential_file
from cmdb.devices import list_assets
from cmdb.password_changes import clear_password_stages
from cmdb.reaching import credential_file
from cmdb.snapshot import Snapshot, Transaction
from collectors.certificates import certificates_in
from collectors.files import read_bytes, read_text
from netkeel.usecases.credentials.bindings import Tie, add_binding, credential_of, read_bindings, remove_bindings
from netkeel.usecases.credentials.entries import check_credential as check_credential
from netkeel.usecases.credentials.entries import check_entry, read_entry, seal_entry, writing_entries
from netkeel.usecases.credentials.logins import Logins, fetch
from netkeel.usecases.rights import needs, require
from netkeel.usecases.workspace import Workspace
from netmodel.access import Credential
from netmodel.credentials import DEFAULT_CREDENTIAL as DEFAULT_CREDENTIAL
from netmodel.credentials import PARTS, VaultEntry
from netmodel.errors import BadInput, Damaged, NotFound
from netmodel.people import Right
from netmodel.secret import Secret
from vault.ssh_keys import unprotected_key

_LONGEST_CERTIFICATES = 512 * 1024


@dataclass(frozen=True, slots=True)
class CredentialSummary:
    name: str
    username: str
    holds: tuple[str, ...]
    devices: int
    bound_to: tuple[str, ...] = ()
    refers_to: str | None = None


@dataclass(frozen=True, slots=True)
class TiedDevice:
    device: str
    reason: str


def read_ssh_key(path: Path, ask_passphrase: Callable[[], Secret]) -> Secret:
    return unprotected_key(read_bytes(path), str(path), ask_passphrase)


def read_certificates(path: Path) -> str:
    text = read_text(path)
    if len(text) > _LONGEST_CERTIFICATES:
        raise BadInput(f"{path} is over {_LONGEST_CERTIFICATES >> 10} KiB.", hint="Give only your own authority.")
    return certificates_in(text)


@needs(Right.ADMINISTER)
def add_credential(
    workspace: Workspace, credential: Credential, *, replace: bool = False, reason: str | None = None
) -> None:
    add_entry(workspace, VaultEntry(credential), replace=replace, reason=reason)


@needs(Right.ADMINISTER)
def add_entry(
    workspace: Workspace,
    entry: VaultEntry,
    selectors: Sequence[str] = (),
    *,
    replace: bool = False,
    check: bool = True,
    reason: str | None = None,
) -> None:
    """With `check`, a secret that it refers to must be readable now."""
    check_entry(entry)
    if entry.reference:
        from collectors.secret_manager import check_reference  # Brings in httpx.

        if unknown := entry.reference.fields.keys() - set(PARTS):
            raise BadInput(f"A credential has no part named {min(unknown)}.", hint=f"They are: {', '.join(PARTS)}.")
        check_reference(entry.reference)
        if check:
            fetch(entry, entry.reference)
    name = entry.login.name
    with writing_entries(workspace, reason) as (store, put):
        if credential_file(store, name):
            if not replace:
                raise BadInput(f"The credential {name} exists.", hint="Add --replace to change it.")
            _let_go(workspace, store, name)
        put(entry)
        if selectors:
            add_binding(store, name, selectors)


@needs(Right.ADMINISTER)
def remove_credential(workspace: Workspace, name: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        file_id = _file_of(store, name)
        _let_go(workspace, store, name)
        remove_bindings(store, name)
        remove_credential_file(store, name)
    workspace.credentials.delete(file_id)


@needs(Right.ADMINISTER)
def bind_credential(workspace: Workspace, name: str, selectors: Sequence[str], reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        _file_of(store, name)
        add_binding(store, name, selectors)


@needs(Right.ADMINISTER)
def unbind_credential(
    workspace: Workspace, name: str, selectors: Sequence[str] = (), reason: str | None = None
) -> None:
    with workspace.write(reason) as store:
        _file_of(store, name)
        remove_bindings(store, name, selectors)


@needs(Right.ADMINISTER)
def list_credentials(workspace: Workspace) -> list[CredentialSummary]:
    """No secret manager is asked."""
    with workspace.read() as store:
        entries = [read_entry(workspace, store, name) for name in credential_files(store)]
        bindings, users = read_bindings(store), Counter[str | None]()
        for asset in (asset for asset in list_assets(store) if not asset.retired):
            with suppress(Tie):
                users.update({credential_of(asset, bindings), asset.jump_credential})
    return [
        CredentialSummary(
            entry.login.name,
            entry.login.username,
            tuple(secrets_of(entry)),
            users[entry.login.name],
            tuple(str(binding) for binding in bindings if binding.credential == entry.login.name),
            str(entry.reference) if entry.reference else None,
        )
        for entry in entries
    ]


@needs(Right.ADMINISTER)
def tied_devices(workspace: Workspace) -> list[TiedDevice]:
    """Those that get no login, because two bindings match them equally."""
    tied = []
    with workspace.read() as store:
        bindings = read_bindings(store)
        for asset in (asset for asset in list_assets(store) if not asset.retired):
            try:
                credential_of(asset, bindings)
            except Tie as tie:
                tied.append(TiedDevice(asset.name, f"{tie.message}. {tie.hint}"))
    return tied


@needs(Right.ADMINISTER)
def reveal_credential(workspace: Workspace, name: str, reason: str | None = None) -> dict[str, str]:
    """For a console login with a generated password. An SSH key, or what a secret manager holds, is never shown."""
    require(workspace, Right.REVEAL, "reveal credential")
    with workspace.write(reason) as store:
        entry = read_entry(workspace, store, name)
        store.audit("credential.reveal", name)
    return {part: secret.reveal() for part, secret in secrets_of(entry).items() if part != "ssh key"}


@needs(Right.ADMINISTER)
def api_token(workspace: Workspace, name: str, recipient: str) -> Secret:
    # The caller chooses where it is sent, and could choose a server of their own.
    require(workspace, Right.REVEAL, "send a stored token")
    with workspace.read() as store:
        token = Logins(workspace, store).entry(name).token
    if token is None:
        hint = f"Run `netkeel credential add {name} --token-stdin --replace`."
        raise BadInput(f"The credential {name} holds no API token.", hint=hint)
    with workspace.write() as store:
        store.audit("credential.use", name, f"its token, for {recipient}")
    return token


def secrets_of(entry: VaultEntry) -> dict[str, Secret]:
    login = entry.login
    parts = {"password": login.password, "ssh key": login.private_key, "enable secret": login.enable_secret}
    parts |= {"token": entry.token, "next password": entry.next_password}
    return {part: secret for part, secret in parts.items() if secret}


def seal_credential(workspace: Workspace, credential: Credential) -> str:
    """Returns the id of the vault's new file, which counts only once the store names it."""
    return seal_entry(workspace, VaultEntry(credential))


def _file_of(store: Snapshot, name: str) -> str:
    if file_id := credential_file(store, name):
        return file_id
    raise NotFound(f"There is no credential named {name}.", hint="`netkeel credential list` shows them.")


def _let_go(workspace: Workspace, store: Transaction, name: str) -> None:
    with suppress(Damaged):
        if read_entry(workspace, store, name).next_password:
            raise BadInput(
                f"The password of {name} is being changed, and some devices may accept only the new one.",
                state="Nothing was changed.",
                hint=f"Finish with `netkeel credential rotate {name} --yes`.",
            )
    clear_password_stages(store, name)
