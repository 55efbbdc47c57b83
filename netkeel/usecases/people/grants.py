"""What adding a user and adding a token have in common."""

import re
from dataclasses import replace

from cmdb.listings import list_sites
from cmdb.snapshot import Snapshot
from netkeel.usecases.rights import require
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotFound
from netmodel.people import Grant, Right

# No `+`, which the bastion splits on, and no capitals, so that two people cannot differ by case alone.
NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")


def checked_name(name: str) -> str:
    if not NAME.fullmatch(name.lower()):
        hint = "Use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit."
        raise BadInput(f"{name} cannot be the name of a user or token.", hint=hint)
    return name.lower()


def require_to_give(workspace: Workspace, grant: Grant) -> None:
    if grant.reveal:
        require(workspace, Right.REVEAL, "give the right to reveal")


def with_known_sites(store: Snapshot, grant: Grant) -> Grant:
    known = {site.name.lower(): site.name for site in list_sites(store)}
    for site in grant.sites:
        if site.lower() not in known:
            raise NotFound(f"There is no site named {site}.", hint="`netkeel site list` shows the sites.")
    return replace(grant, sites=tuple(sorted({known[site.lower()] for site in grant.sites})))
