"""Reads and writes the vault's entries, in step with the store that names them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cmdb.credential_index import set_credential_file
from cmdb.reaching import credential_file
from cmdb.snapshot import Snapshot, Transaction
from collectors import values
from netkeel.usecases.workspace import Workspace
from netmodel.access import Credential
from netmodel.credentials import VaultEntry
from netmodel.errors import BadInput, NotFound, StoreUnavailable


def read_entry(workspace: Workspace, store: Snapshot, name: str) -> VaultEntry:
    if (file_id := credential_file(store, name)) is None:
        hint = f"Run `netkeel credential add {name} --username USER`, or see `netkeel credential list`."
        raise NotFound(f"There is no credential named {name}.", hint=hint)
    return workspace.credentials.under(store.key).read_entry(name, file_id)


@contextmanager
def writing_entries(
    workspace: Workspace, reason: str | None
) -> Iterator[tuple[Transaction, Callable[[VaultEntry], None]]]:
    """A write, and a way to put entries in it. The files that they replace are deleted once it has been committed."""
    written: list[str] = []
    replaced: list[str] = []
    with workspace.write(reason) as store:

        def put(entry: VaultEntry) -> None:
            written.append(seal_entry(workspace, entry))
            if before := credential_file(store, entry.login.name):
                replaced.append(before)
            set_credential_file(store, entry.login.name, written[-1])

        try:
            yield store, put
        except Exception:
            # Only here: a commit that reports a failure may have taken effect all the same.
            for file_id in written:
                workspace.credentials.delete(file_id)
            raise
    for file_id in replaced:
        workspace.credentials.delete(file_id)


def seal_entry(workspace: Workspace, entry: VaultEntry) -> str:
    try:
        return workspace.credentials.write_entry(entry)
    except OSError as error:
        hint = "Check the disk's free space and the store's permissions."
        raise StoreUnavailable(f"The vault cannot be written: {error.strerror}.", hint=hint) from None


def check_entry(entry: VaultEntry) -> None:
    login = entry.login
    needs_user = not entry.reference and (login.password or login.private_key or not entry.token)
    try:
        if values.credential_name(login.name) != login.name or (not values.text(login.username) and needs_user):
            raise ValueError("it has stray spaces, or no user name")
    except ValueError as error:
        raise BadInput(f"That credential or user name cannot be used: {error}.") from None
    # On a device's command line, a line break inside a secret would send the rest as a command.
    for secret in (login.password, login.enable_secret, entry.token, entry.next_password):
        if secret and not (secret.reveal() and secret.reveal().isprintable()):
            raise BadInput("A password is empty or holds a control character.", hint="Give it as one line of text.")


def check_credential(credential: Credential) -> None:
    check_entry(VaultEntry(credential))
