"""`init`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.audit_log import audit as audit
from netkeel.cli.audit_log import verify as verify
from netkeel.cli.options import Json
from netkeel.cli.output import say, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import ask_secret
from netmodel.errors import BadInput


def init(
    passphrase: Annotated[
        bool, typer.Option("--passphrase", help="Ask for a passphrase, and use no key file.")
    ] = False,
    key_file: Annotated[Path | None, typer.Option(help="Where to keep the key file, outside the store.")] = None,
    as_json: Json = False,
) -> None:
    """Create the store, in NETKEEL_HOME.

    It is locked by NETKEEL_PASSPHRASE if that is set, and otherwise by a new key file.
    """
    from netkeel.usecases.workspace import StoreLocation, create_store

    location = StoreLocation.from_environment()
    if key_file and (passphrase or location.passphrase):
        raise BadInput("A store has a passphrase or a key file.", hint="Drop one of them, or unset NETKEEL_PASSPHRASE.")
    if passphrase and not location.passphrase:
        location = replace(location, passphrase=ask_secret("New passphrase", "Set NETKEEL_PASSPHRASE.", twice=True))
    key_file = create_store(replace(location, key_file=key_file or location.key_file))
    if as_json:
        return show_json({"home": location.home, "key_file": key_file})
    say(f"Created the store in {location.home}.", "bold")
    say(f"Keep a copy of {f'the key file {key_file}' if key_file else 'the passphrase'}: nothing opens without it.")
    return say("Next: `netkeel credential add default --username USER`, then `netkeel device import FILE`.", "dim")


COMMANDS: Commands = {Panel.START: (init,)}
