"""`credential` and `hostkey`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.editing import show_records
from netkeel.cli.options import Json, Reason, RequiredSelectors
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import ask_secret, unlocked_store
from netmodel.access import Credential
from netmodel.errors import BadInput
from netmodel.secret import Secret

_LONGEST_SECRET = 4096
_IN_ORDER = "Give each secret as one line of UTF-8: first the password, then the enable secret."

credential = typer.Typer(name="credential", help="Logins, sealed in the vault.")
hostkey = typer.Typer(name="hostkey", help="Pinned host keys.")


@credential.command("add")
def add_credential(
    name: Annotated[str, typer.Argument(help="Devices with no credential of their own use `default`.")],
    username: Annotated[str, typer.Option(help="The user that logs in.")],
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the password from a line of standard input.")
    ] = False,
    enable_stdin: Annotated[
        bool,
        typer.Option("--enable-stdin", help="Read the enable secret from the next line, if it is not the password."),
    ] = False,
    ssh_key: Annotated[Path | None, typer.Option(help="A private key, which is copied into the vault.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a credential of that name.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Seal a login in the vault. In a terminal, secrets are asked for and not shown."""
    from netkeel.usecases.manage_credentials import add_credential, read_ssh_key

    with unlocked_store() as workspace:
        key_hint = "Run this in a terminal, or give a copy of the key that has no passphrase."
        key = read_ssh_key(ssh_key, lambda: ask_secret("The key's passphrase", key_hint)) if ssh_key else None
        password: Secret | None
        if password_stdin:
            password = read_secret("Password")
        else:
            password = None if key else ask_secret("Password", "Add --password-stdin, or --ssh-key FILE.")
        enable_secret = read_secret("Enable secret") if enable_stdin else None
        add_credential(
            workspace, Credential(name, username, password, key, enable_secret), replace=replace, reason=reason
        )
    _confirm(name, "stored", as_json)


@credential.command("list")
def list_credentials(as_json: Json = False) -> None:
    """List the credentials, without their secrets."""
    from netkeel.usecases.manage_credentials import list_credentials

    with unlocked_store() as workspace:
        credentials = list_credentials(workspace)
    if_none = "There are none yet. Run `netkeel credential add default --username USER`."
    show_records(credentials, "name username holds devices", as_json, if_none=if_none)


@credential.command("remove")
def remove_credential(name: str, reason: Reason = None, as_json: Json = False) -> None:
    """Delete a credential from the vault."""
    from netkeel.usecases.manage_credentials import remove_credential

    with unlocked_store() as workspace:
        remove_credential(workspace, name, reason)
    _confirm(name, "removed", as_json)


@hostkey.command("list")
def list_host_keys(as_json: Json = False) -> None:
    """List the pinned keys, and the changed ones that wait to be accepted."""
    from netkeel.reports.inventory import record_table
    from netkeel.reports.text import plain
    from netkeel.usecases.manage_host_keys import list_host_keys

    with unlocked_store() as workspace:
        pinned, changed = list_host_keys(workspace)
    waiting = [plain(f"{c.device}: {c.endpoint} now offers {c.offered}, which is refused.", "red") for c in changed]
    keys = record_table(pinned, "endpoint fingerprint pinned_at") if pinned else "No device has been contacted yet."
    present(as_json, {"pinned": pinned, "changed": changed}, [keys, *waiting])
    finish(findings=changed)


@hostkey.command("accept")
def accept_host_keys(
    selectors: RequiredSelectors,
    fingerprint: Annotated[str | None, typer.Option(help="Accept only this key, as read on the console.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Trust the changed key that was refused for a device or its jump host."""
    from netkeel.reports.text import plain
    from netkeel.usecases.manage_host_keys import accept_host_keys

    with unlocked_store() as workspace:
        accepted = accept_host_keys(workspace, selectors, fingerprint, reason)
    present(
        as_json, accepted, [plain(f"{c.device}: {c.offered} replaces {c.pinned} at {c.endpoint}.") for c in accepted]
    )


def read_secret(what: str, hint: str = _IN_ORDER) -> Secret:
    if sys.stdin.isatty():
        return ask_secret(what, "")
    line = sys.stdin.buffer.readline(_LONGEST_SECRET + 1)
    try:
        secret = line.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        secret = ""
    if not secret or len(line) > _LONGEST_SECRET:
        raise BadInput(f"Standard input holds no usable {what.lower()}.", hint=hint)
    return Secret(secret)


def _confirm(name: str, outcome: str, as_json: bool) -> None:
    from netkeel.reports.text import plain

    present(as_json, {"name": name, "outcome": outcome}, [plain(f"The credential {name} was {outcome}.")])


COMMANDS: Commands = {Panel.INVENTORY: (credential, hostkey)}
