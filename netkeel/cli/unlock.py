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

_LONGEST_SECRET = 4096
_IN_ORDER = "Give each secret as one line of UTF-8, in the order that `--help` gives."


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


def read_secret(what: str, hint: str = _IN_ORDER, *, twice: bool = False) -> Secret:
    """The next line of standard input. In a terminal it is asked for."""
    if sys.stdin.isatty():
        return ask_secret(what, "", twice=twice)
    line = sys.stdin.buffer.readline(_LONGEST_SECRET + 1)
    try:
        secret = line.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        secret = ""
    if not secret or len(line) > _LONGEST_SECRET:
        raise BadInput(f"Standard input holds no usable {what.lower()}.", hint=hint)
    return Secret(secret)
