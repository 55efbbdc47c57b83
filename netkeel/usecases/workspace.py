"""Creates and opens the store."""

import getpass
import os
import stat
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from cmdb.database import Database
from cmdb.snapshot import Snapshot, Transaction
from netkeel.usecases.location import StoreLocation as StoreLocation
from netkeel.usecases.location import user_folder
from netmodel.credentials import VaultEntry
from netmodel.errors import BadInput, Damaged, Locked, StoreUnavailable
from netmodel.people import KEY_HOLDER, Badge, Grant
from netmodel.secret import Secret
from vault.credentials import CredentialFiles
from vault.data_key import DataKey
from vault.keyring import Keyring, create_keyring, open_keyring
from vault.locks import RecoveryKey


def _cannot_ask() -> Secret:
    raise Locked("This store needs its passphrase.", hint="Set NETKEEL_PASSPHRASE, or run this in a terminal.")


@dataclass(frozen=True, slots=True)
class Workspace:
    """An unlocked store, and who is acting on it."""

    home: Path
    database: Database
    credentials: CredentialFiles
    actor: str
    grant: Grant = KEY_HOLDER
    badge: Badge | None = None  # None for whoever opened the store with its key.
    keyring: Keyring | None = None
    # What secret managers last gave, and when, by the credential's file. It is only ever in memory.
    fetched: dict[str, tuple[float, VaultEntry]] = field(default_factory=dict, repr=False, compare=False)

    def read(self) -> AbstractContextManager[Snapshot]:
        """Devices outside the actor's sites are not in it."""
        return self.database.read(sites=self.grant.sites)

    def write(self, reason: str | None = None, *, dry_run: bool = False) -> AbstractContextManager[Transaction]:
        return self.database.write(self.actor, reason, dry_run=dry_run, sites=self.grant.sites)

    def unrestricted(self) -> "Workspace":
        """For what netkeel does by itself in the actor's name, once the actor's own rights have been checked."""
        return replace(self, grant=KEY_HOLDER)


def create_store(location: StoreLocation, recovery_key: RecoveryKey | None = None) -> Path | None:
    """Returns the key file, or None when a passphrase locks the store."""
    check_vacant(location)
    lock = lock_for(location)
    key, draft = DataKey.generate(), location.home / f".new-{uuid.uuid4().hex}.sqlite"
    try:
        make_private_home(location.home)
        draft.touch(mode=0o600)
        with closing(Database(draft, key)) as database, database.write(_local_user()) as store:
            store.audit("store.init", "store", "passphrase" if location.passphrase else "key file")
        create_keyring(location.keyring, key, lock, recovery_key)
        draft.rename(location.database)
    except OSError as error:
        message = f"The store cannot be made: {error.filename or location.home}: {error.strerror}."
        raise StoreUnavailable(message, hint="Check NETKEEL_HOME, the key file's path and their permissions.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return lock if isinstance(lock, Path) else None


@contextmanager
def open_store(location: StoreLocation, ask_passphrase: Callable[[], Secret] = _cannot_ask) -> Iterator[Workspace]:
    check_store(location)
    keyring = open_keyring(
        location.keyring, passphrase=location.passphrase, key_file=location.key_file, ask=ask_passphrase
    )
    with opened_by(location, keyring) as workspace:
        yield workspace


@contextmanager
def opened_by(location: StoreLocation, keyring: Keyring) -> Iterator[Workspace]:
    with closing(Database(location.database, keyring.keys()[0], keyring.key_marked)) as database:
        credentials = CredentialFiles(location.credentials, database.key, lambda: database.key)
        yield Workspace(location.home, database, credentials, _local_user(), keyring=keyring)


def check_vacant(location: StoreLocation) -> None:
    if location.database.exists() or location.keyring.exists():
        raise BadInput(
            f"{location.home} already holds a store.",
            state="Nothing was changed.",
            hint="Set NETKEEL_HOME to another folder to make a second one.",
        )


def check_store(location: StoreLocation) -> None:
    if _has_lost_its_database(location):
        hint = "Restore it from a copy of the store. To start afresh instead, move the whole folder away."
        raise Damaged(f"The store's database {location.database} is missing or empty.", hint=hint)
    if not os.access(location.database, os.F_OK):
        raise StoreUnavailable(
            f"There is no store that you can read in {location.home}.",
            hint="Run `netkeel init`, or set NETKEEL_HOME. `check`, `topology` and `inspect` also read plain files.",
        )
    if not _is_private(location.home):
        with suppress(OSError):  # Copying a store often opens up its folder; on read-only media that cannot be mended.
            location.home.chmod(0o700)


def lock_for(location: StoreLocation) -> Secret | Path:
    """With neither given, a path for a new key file."""
    return location.passphrase or _key_file_for(location)


def _has_lost_its_database(location: StoreLocation) -> bool:
    if not os.access(location.keyring, os.F_OK):
        return False
    return not location.database.exists() or location.database.stat().st_size == 0


def _key_file_for(location: StoreLocation) -> Path:
    key_file = location.key_file or user_folder("XDG_CONFIG_HOME", ".config") / "keys" / f"{uuid.uuid4().hex[:12]}.key"
    if key_file.resolve().is_relative_to(location.home.resolve()):
        message = f"The key file {key_file} would be inside the store, so a copy of the store would hold its own key."
        raise BadInput(message, hint="Give --key-file a path outside it.")
    return key_file.absolute()


def make_private_home(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Closing a folder that has other uses, such as /srv, would lock its other users out.
    if not _is_private(home) and any(path.name != "lost+found" for path in home.iterdir()):
        message = f"{home} holds other files and is open to other users."
        raise BadInput(message, hint="Set NETKEEL_HOME to a new or empty folder.")
    home.chmod(0o700)


def _is_private(folder: Path) -> bool:
    return not folder.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def _local_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"
