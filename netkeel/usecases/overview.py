"""What the console asks for first and most often. None of it reads a config."""

from cmdb import census
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.people import Right

# They are audited, but leave every answer as it was.
_ONLY_LOGGED = ("refused", "version.reveal")


@needs(Right.READ, per_site=True)
def store_revision(workspace: Workspace) -> int:
    """Grows with every change to the store, whichever process made it."""
    with workspace.read() as store:
        return census.last_entry_number(store, _ONLY_LOGGED)


@needs(Right.READ, per_site=True)
def device_names(workspace: Workspace) -> list[str]:
    with workspace.read() as store:
        return census.names_in_service(store)
