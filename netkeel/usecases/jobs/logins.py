"""What unattended work must know of logins. A fault in one is left for the backup to tell."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from cmdb.devices import list_assets
from cmdb.reaching import credential_file
from cmdb.snapshot import Snapshot
from netkeel.usecases.credentials.bindings import credential_of, read_bindings
from netkeel.usecases.credentials.entries import read_entry
from netkeel.usecases.credentials.logins import Logins
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.errors import NetkeelError


def credential_names(store: Snapshot, assets: Iterable[Asset]) -> dict[str, str]:
    """By device. One whose bindings tie or are damaged is absent."""
    names = {}
    with suppress(NetkeelError):
        bindings = read_bindings(store)
        for asset in assets:
            with suppress(NetkeelError):
                names[asset.name] = credential_of(asset, bindings)
    return names


def own_users(workspace: Workspace, store: Snapshot, devices: Iterable[str]) -> dict[str, str]:
    """The account that netkeel logs in with, in lower case, by device. This may ask a secret manager."""
    wanted, logins, users = set(devices), Logins(workspace, store, reuse=True), {}
    names = credential_names(store, (asset for asset in list_assets(store) if asset.name in wanted))
    for name in set(names.values()):
        with suppress(NetkeelError):
            users[name] = (read_entry(workspace, store, name).login.username or logins.named(name).username).lower()
    return {device: users[name] for device, name in names.items() if name in users}


def note_new_secrets(workspace: Workspace, refused: Sequence[Asset]) -> None:
    """A secret manager tells nobody of a new password, so it is asked, and its answer compared with the last."""
    changed = []
    with workspace.read() as store:
        logins = Logins(workspace, store)
        jumps = (asset.jump_credential for asset in refused if asset.jump_credential)
        for name in {*credential_names(store, refused).values(), *jumps}:
            before = workspace.fetched.get(credential_file(store, name) or "")
            with suppress(NetkeelError):
                now = logins.named(name)
                changed += [name] if before and before[1].login != now else []
    for name in changed:
        with workspace.write() as store:
            store.audit("credential.refetch", name, "the secret manager has a new login")
