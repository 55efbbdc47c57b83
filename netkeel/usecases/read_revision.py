"""Tells a front end that keeps results whether the store has changed since."""

from cmdb import tallies
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.people import Right


@needs(Right.READ, per_site=True)
def read_revision(workspace: Workspace) -> int:
    with workspace.read() as store:
        return tallies.read_revision(store)
