"""`init` and `key`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import Json, Reason
from netkeel.cli.output import finish, notify, present, say, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import ask_secret, read_secret, unlocked_store
from netmodel.errors import BadInput
from netmodel.secret import Secret

if TYPE_CHECKING:
    from netkeel.usecases.keys.locks import NewRecoveryKey

key = typer.Typer(name="key", help="What opens the store, and the key that seals it.")

NewKeyFile = Annotated[
    Path | None, typer.Option(help="Lock it with this key file instead, which is made if it does not exist.")
]
DespiteDamage = Annotated[
    bool, typer.Option("--despite-damage", help="Go on although `verify` finds damage. What is damaged stays so.")
]


def init(
    passphrase: Annotated[
        bool, typer.Option("--passphrase", help="Ask for a passphrase, and use no key file.")
    ] = False,
    key_file: Annotated[Path | None, typer.Option(help="Where to keep the key file, outside the store.")] = None,
    as_json: Json = False,
    recovery_key: Annotated[
        bool | None,
        typer.Option(help="Make a recovery key, and print it once. Without either, only a terminal is asked."),
    ] = None,
) -> None:
    """Create the store, in NETKEEL_HOME.

    It is locked by NETKEEL_PASSPHRASE if that is set, and otherwise by a new key file.
    """
    from netkeel.usecases.keys.locks import create_recoverable_store
    from netkeel.usecases.workspace import StoreLocation, check_vacant, create_store

    location = StoreLocation.from_environment()
    if key_file and (passphrase or location.passphrase):
        raise BadInput("A store has a passphrase or a key file.", hint="Drop one of them, or unset NETKEEL_PASSPHRASE.")
    check_vacant(location)
    # A script may run in a terminal too. One that sets the passphrase, or reads our output, is asked nothing.
    is_attended = sys.stdin.isatty() and sys.stdout.isatty() and not (as_json or location.passphrase)
    if passphrase and not location.passphrase:
        location = replace(location, passphrase=ask_secret("New passphrase", "Set NETKEEL_PASSPHRASE.", twice=True))
    if recovery_key is None and is_attended:
        recovery_key = typer.confirm("Make a recovery key, in case the lock is lost?", default=True, err=True)
    location = replace(location, key_file=key_file or location.key_file)
    key_file, recovery = create_recoverable_store(location) if recovery_key else (create_store(location), None)
    if as_json:
        return show_json({"home": location.home, "key_file": key_file, **_recovery_document(recovery)})
    say(f"Created the store in {location.home}.", "bold")
    lock = f"the key file {key_file}" if key_file else "the passphrase"
    say(f"Keep a copy of {lock}: nothing opens without it{', or the recovery key' if recovery else ''}.")
    if recovery:
        _show_recovery_key(recovery)
    return say("Next: `netkeel credential add default --username USER`, then `netkeel device import FILE`.", "dim")


@key.command("show")
def show_key(as_json: Json = False) -> None:
    """Show what opens the store, and whether a rotation is unfinished."""
    from netkeel.reports.text import field_list, plain
    from netkeel.usecases.keys.locks import key_status

    with unlocked_store() as workspace:
        found = key_status(workspace)
    facts = {
        "Locked by": f"the key file {found.key_file}" if found.key_file else "a passphrase",
        "Recovery key": f"id {found.recovery_key}" if found.recovery_key else "none; `netkeel key recovery` makes one",
        "Rotations": str(found.rotations),
    }
    present(as_json, found, [field_list(facts), *(plain(fault, "red") for fault in found.faults)])
    finish(findings=found.faults)


@key.command()
def passphrase(key_file: NewKeyFile = None, reason: Reason = None, as_json: Json = False) -> None:
    """Lock the store with a new passphrase or key file. The old one stops working.

    The new passphrase is asked for in a terminal, and is otherwise a line of standard input.
    """
    from netkeel.usecases.keys.locks import change_lock

    with unlocked_store() as workspace:
        key_file = change_lock(workspace, _new_lock(key_file), reason)
    _show_lock(key_file, as_json)


@key.command()
def recovery(
    remove: Annotated[bool, typer.Option("--remove", help="Have no recovery key.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Make a new recovery key, and print it once. The one before it stops working."""
    from netkeel.usecases.keys.locks import remove_recovery_key, renew_recovery_key

    new = None
    with unlocked_store() as workspace:
        if remove:
            remove_recovery_key(workspace, reason)
        else:
            new = renew_recovery_key(workspace, reason)
    if as_json:
        show_json(_recovery_document(new))
    elif new:
        _show_recovery_key(new)
    else:
        say("The store has no recovery key now.")


@key.command()
def recover(key_file: NewKeyFile = None, reason: Reason = None, as_json: Json = False) -> None:
    """Set a new passphrase or key file, with the recovery key in place of the lost one.

    Without a terminal, standard input gives the recovery key and then the new passphrase, a line each.
    """
    from netkeel.usecases.keys.locks import recover_store
    from netkeel.usecases.workspace import StoreLocation

    location = StoreLocation.from_environment()
    _show_lock(recover_store(location, read_secret("Recovery key"), lambda: _new_lock(key_file), reason), as_json)


@key.command()
def rotate(despite_damage: DespiteDamage = False, reason: Reason = None, as_json: Json = False) -> None:
    """Seal everything under a new data key, and erase what the old one sealed.

    The passphrase, key file and recovery key stay. If one of them has leaked, change it first.
    """
    from netkeel.reports.text import count, plain, some
    from netkeel.usecases.keys.rotation import rotate_key

    with unlocked_store() as workspace:
        done = rotate_key(workspace, despite_damage=despite_damage, reason=reason)
    moved = f"{count(done.records, 'record')} and {count(done.credentials, 'credential')}"
    present(as_json, done, [plain(f"The store has a new key, which seals {moved}. Earlier backups keep the old one.")])
    if done.damaged:
        notify(f"These stay damaged: {some(done.damaged)}.")
    if done.not_erased:
        notify(f"What the old key sealed could not be erased: {done.not_erased}. Run `netkeel key rotate` again.")
    finish(findings=done.damaged or done.not_erased)


def _new_lock(key_file: Path | None) -> Secret | Path:
    return key_file.expanduser() if key_file else read_secret("New passphrase", twice=True)


def _show_lock(key_file: Path | None, as_json: bool) -> None:
    if as_json:
        return show_json({"lock": "key-file" if key_file else "passphrase", "key_file": key_file})
    say(f"The store is now locked by {f'the key file {key_file}' if key_file else 'the new passphrase'}.", "bold")
    say("Update NETKEEL_PASSPHRASE, NETKEEL_KEY_FILE or the systemd credential, and restart what is running.")
    return say("Earlier backups keep the old lock. If it has leaked, run `netkeel key rotate` too.")


def _recovery_document(new: "NewRecoveryKey | None") -> dict[str, str | None]:
    return {"recovery_key": new.key.reveal() if new else None, "recovery_key_id": new.id if new else None}


def _show_recovery_key(new: "NewRecoveryKey") -> None:
    say(f"The recovery key (id {new.id}) opens the whole store, and is not shown again. Keep it off this machine:")
    say(f"\n  {new.key.reveal()}\n", "bold")


COMMANDS: Commands = {Panel.START: (init,), Panel.SECURE: (key,)}
