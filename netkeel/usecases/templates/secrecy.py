"""A template can spell a secret in ways that no mask knows, so only those who may reveal secrets can give it one."""

from collections.abc import Iterable

from netkeel.usecases.rights import require
from netkeel.usecases.templates.variables import holds_secret, variables_of
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.people import Right


def require_for_template(workspace: Workspace, text: str, name: str, assets: Iterable[Asset]) -> None:
    """For a template of the actor's own. It is judged unrendered, since even an error could tell of a secret."""
    if workspace.grant.allows(Right.REVEAL):
        return
    from netkeel.usecases.templates.engine import reach_of

    names, includes = reach_of(text, name)
    if includes:
        require(workspace, Right.REVEAL, f"include a stored template, which may hold secrets, in {name}")
    with workspace.read() as store:
        variables = (item for asset in assets for item in variables_of(store, asset).items())
        secret = next((key for key, (_, value) in variables if key in names and holds_secret({key: value})), None)
    if secret:
        require(workspace, Right.REVEAL, f"use the secret variable {secret} in {name}")
