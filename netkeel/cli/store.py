"""`store backup` and `store restore`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.audit_log import audit as audit
from netkeel.cli.audit_log import verify as verify
from netkeel.cli.keys import DespiteDamage
from netkeel.cli.keys import init as init
from netkeel.cli.options import Json, Reason
from netkeel.cli.output import finish, notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import ask_secret, read_secret, unlocked_store

store = typer.Typer(name="store", help="Copy the store itself, and bring a copy back.")

File = Annotated[Path, typer.Argument(metavar="FILE")]


@store.command()
def backup(file: File, reason: Reason = None, as_json: Json = False) -> None:
    """Write a consistent copy of the store to a new file, while it is in use. The key file is not in it."""
    from netkeel.reports.text import plain, size, some
    from netkeel.usecases.keys.copies import back_up_store

    with unlocked_store() as workspace:
        done = back_up_store(workspace, file, reason)
    message = f"Wrote {done.file} ({size(done.bytes)}). It opens with the lock or recovery key that the store has now."
    present(as_json, done, [plain(message)])
    if done.missing_credentials:
        notify(f"These credentials are missing from the vault, and so from it: {some(done.missing_credentials)}.")
    finish(findings=done.missing_credentials)


@store.command()
def restore(
    file: File,
    key_file: Annotated[Path | None, typer.Option(help="Where the key file is on this machine.")] = None,
    recover: Annotated[
        bool,
        typer.Option("--recover", help="Open it with the recovery key, and lock it anew as `init` would."),
    ] = False,
    despite_damage: DespiteDamage = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Verify a backup, and make it the store in NETKEEL_HOME, which must hold none."""
    from netkeel.reports.text import plain, some
    from netkeel.usecases.keys.copies import restore_store
    from netkeel.usecases.workspace import StoreLocation

    location = StoreLocation.from_environment()
    done = restore_store(
        replace(location, passphrase=None, key_file=key_file.expanduser()) if key_file else location,
        file,
        lambda: ask_secret("Passphrase", "Set NETKEEL_PASSPHRASE."),
        recovery_key=read_secret("Recovery key") if recover else None,
        despite_damage=despite_damage,
        reason=reason,
    )
    lock = f" It is locked by the key file {done.key_file}." if done.key_file else ""
    present(as_json, done, [plain(f"Verified the backup, and restored it to {done.home}.{lock}")])
    if done.damaged:
        notify(f"These were damaged when the backup was taken: {some(done.damaged)}.")
    finish(findings=done.damaged)


COMMANDS: Commands = {Panel.SECURE: (store,)}
