"""Opens the store for a command, and asks for secrets without showing them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from netmodel.errors import BadInput
from netmodel.secret import Secret

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace


@contextmanager
def unlocked_store() -> Iterator["Workspace"]:
    """With NETKEEL_TOKEN set, it has that token's name and rights."""
    from netkeel.usecases.workspace import StoreLocation, open_store

    location = StoreLocation.from_environment()
    with open_store(location, lambda: ask_secret("Passphrase", "Set NETKEEL_PASSPHRASE.")) as workspace:
        yield signed_in(workspace)


def signed_in(workspace: "Workspace") -> "Workspace":
    # An empty one is refused: a script whose variable went missing must not become the admin.
    if (token := os.environ.get("NETKEEL_TOKEN")) is None:
        return workspace
    from netkeel.usecases.people.sign_in import by_token

    return by_token(workspace, Secret(token.strip()), "command line")


def ask_secret(what: str, otherwise: str, *, twice: bool = False) -> Secret:
    """`otherwise` says how to give it where nobody can be asked."""
    if not sys.stdin.isatty():
        raise BadInput(f"{what} needed, and there is no terminal to ask on.", hint=otherwise)
    return Secret(typer.prompt(what, hide_input=True, confirmation_prompt=twice, err=True))
