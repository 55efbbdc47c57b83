"""Takes a copy of the store while it is in use, and makes a store of one."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cmdb.credential_index import credential_files
from cmdb.snapshot import Snapshot
from netkeel.usecases.keys.archive import check_extracted, extract_archive, write_archive
from netkeel.usecases.keys.locks import change_lock
from netkeel.usecases.keys.rotation import vetted
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import StoreLocation, Workspace, check_vacant, lock_for, make_private_home, opened_by
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.secret import Secret
from vault.data_key import DataKey
from vault.keyring import open_keyring, recover_keyring
from vault.locks import KEY_FILE
from vault.private_files import create_private_file, sync


@dataclass(frozen=True, slots=True)
class StoreBackup:
    file: Path
    bytes: int
    missing_credentials: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Restored:
    home: Path
    key_file: Path | None  # Only if it was set.
    damaged: tuple[str, ...]


@needs(Right.ADMINISTER)
def back_up_store(workspace: Workspace, file: Path, reason: str | None = None) -> StoreBackup:
    """The file appears whole or not at all, and replaces none."""
    file, keys, missing = file.absolute(), list[DataKey](), list[str]()
    if os.path.lexists(file):
        raise BadInput(f"{file} exists.", hint="Name a new file: a backup never replaces one.")
    if not file.parent.is_dir():
        raise BadInput(f"There is no folder {file.parent}.", hint="Make it, or name a file elsewhere.")
    with TemporaryDirectory(prefix=".netkeel-backup-", dir=file.parent) as scratch:
        copy, draft = StoreLocation(Path(scratch, "store")), Path(scratch, "draft")

        def copy_vault(store: Snapshot) -> None:
            keys.append(store.key)
            create_private_file(copy.keyring, StoreLocation(workspace.home).keyring.read_bytes())
            for name, file_id in credential_files(store).items():
                try:
                    sealed = workspace.credentials.sealed(file_id)
                except FileNotFoundError:
                    missing.append(name)
                else:
                    copy.credentials.mkdir(exist_ok=True)
                    (copy.credentials / file_id).write_bytes(sealed)

        with workspace.write(reason) as store:
            store.audit("store.backup", "store", f"to {str(file)!r}")
        workspace.database.copy_to(copy.database, copy_vault)
        write_archive(copy.home, keys[0], draft)
        sync(draft)
        _move_to_new_name(draft, file)
    sync(file.parent)
    return StoreBackup(file, file.stat().st_size, tuple(missing))


def restore_store(
    location: StoreLocation,
    file: Path,
    ask_passphrase: Callable[[], Secret],
    *,
    recovery_key: Secret | None = None,
    despite_damage: bool = False,
    reason: str | None = None,
) -> Restored:
    """The location's lock opens the backup. With a recovery key it becomes the new lock instead, as at `init`."""
    check_vacant(location)
    new_lock = lock_for(location) if recovery_key or location.key_file else None
    make_private_home(location.home)
    with TemporaryDirectory(prefix=".restore-", dir=location.home) as scratch:
        draft = replace(location, home=Path(scratch))
        extract_archive(file, draft.home)
        if recovery_key:
            keyring = recover_keyring(draft.keyring, recovery_key)
        else:
            keyring = open_keyring(
                draft.keyring, passphrase=location.passphrase, key_file=location.key_file, ask=ask_passphrase
            )
        check_extracted(file, draft.home, keyring.keys())
        with opened_by(draft, keyring) as workspace:
            damaged = vetted(workspace, despite_damage, "Nothing was restored.")
            with workspace.write(reason) as store:
                store.audit("store.restore", "store", f"from {str(file.absolute())!r}")
            has_moved = isinstance(new_lock, Path) and keyring.opener.kind == KEY_FILE
            key_file = change_lock(workspace, new_lock, reason) if recovery_key or has_moved else None
        # A folder that holds anything cannot be replaced, so of two restores only one gets past this.
        draft.keyring.parent.rename(location.keyring.parent)
        _move_to_new_name(draft.database, location.database)
    sync(location.home)
    return Restored(location.home, key_file, damaged)


def _move_to_new_name(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # Memory sticks and shares may have no hard links.
        path.touch(mode=0o600, exist_ok=False)
        draft.replace(path)
