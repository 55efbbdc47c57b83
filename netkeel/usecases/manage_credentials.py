"""Adds, lists and removes the logins that backups use."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cmdb.credential_index import credential_files, remove_credential_file, set_credential_file
from cmdb.devices import list_assets
from collectors import values
from collectors.files import read_bytes
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.access import Credential
from netmodel.errors import BadInput, NotFound, StoreUnavailable
from netmodel.people import Right
from netmodel.secret import Secret
from vault.ssh_keys import unprotected_key

DEFAULT_CREDENTIAL = "default"


@dataclass(frozen=True, slots=True)
class CredentialSummary:
    name: str
    username: str
    holds: tuple[str, ...]
    devices: int


def read_ssh_key(path: Path, ask_passphrase: Callable[[], Secret]) -> Secret:
    return unprotected_key(read_bytes(path), str(path), ask_passphrase)


@needs(Right.ADMINISTER)
def add_credential(
    workspace: Workspace, credential: Credential, *, replace: bool = False, reason: str | None = None
) -> None:
    check_credential(credential)
    file_id = seal_credential(workspace, credential)
    try:
        with workspace.write(reason) as store:
            old_file_id = credential_files(store).get(credential.name)
            if old_file_id and not replace:
                raise BadInput(f"The credential {credential.name} exists.", hint="Add --replace to change it.")
            set_credential_file(store, credential.name, file_id)
    except Exception:
        workspace.credentials.delete(file_id)
        raise
    if old_file_id:
        workspace.credentials.delete(old_file_id)


@needs(Right.ADMINISTER)
def remove_credential(workspace: Workspace, name: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        file_id = credential_files(store).get(name)
        if file_id is None:
            raise NotFound(f"There is no credential named {name}.", hint="`netkeel credential list` shows them.")
        remove_credential_file(store, name)
    workspace.credentials.delete(file_id)


@needs(Right.ADMINISTER)
def list_credentials(workspace: Workspace) -> list[CredentialSummary]:
    with workspace.read() as store:
        files = credential_files(store)
        users = Counter(
            name
            for asset in list_assets(store)
            if not asset.retired
            for name in {asset.credential or DEFAULT_CREDENTIAL, asset.jump_credential}
        )
    summaries = []
    for name, file_id in files.items():
        login = workspace.credentials.read(name, file_id)
        parts = {"password": login.password, "ssh key": login.private_key, "enable secret": login.enable_secret}
        holds = tuple(part for part, secret in parts.items() if secret)
        summaries.append(CredentialSummary(name, login.username, holds, users[name]))
    return summaries


def seal_credential(workspace: Workspace, credential: Credential) -> str:
    """Returns the id of the vault's new file, which counts only once the store names it."""
    try:
        return workspace.credentials.write(credential)
    except OSError as error:
        hint = "Check the disk's free space and the store's permissions."
        raise StoreUnavailable(f"The vault cannot be written: {error.strerror}.", hint=hint) from None


def check_credential(credential: Credential) -> None:
    try:
        if values.credential_name(credential.name) != credential.name or not values.text(credential.username):
            raise ValueError("it has stray spaces, or no user name")
    except ValueError as error:
        raise BadInput(f"That credential or user name cannot be used: {error}.") from None
    # On a device's command line, a line break inside a secret would send the rest as a command.
    for secret in (credential.password, credential.enable_secret):
        if secret and not (secret.reveal() and secret.reveal().isprintable()):
            raise BadInput("A password is empty or holds a control character.", hint="Give it as one line of text.")
