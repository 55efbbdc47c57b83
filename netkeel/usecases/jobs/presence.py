"""One service for each store. The kernel drops its lock however it ends, so a kill shows at once."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import StoreUnavailable
from netmodel.people import Right
from vault.file_locks import is_locked, try_lock

_SERVICE = "service"
_TRIES = 5  # Whoever only looks at a lock holds it for an instant.


@contextmanager
def only_one(workspace: Workspace, name: str) -> Iterator[bool]:
    """False where another process or thread holds the lock of that name."""
    path = _lock_file(workspace.home, name)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise _unwritable(path, error) from None
    try:
        yield any(_takes(descriptor) for _ in range(_TRIES))
    finally:
        os.close(descriptor)


@needs(Right.ADMINISTER)
@contextmanager
def sole_service(workspace: Workspace) -> Iterator[None]:
    with only_one(workspace, _SERVICE) as is_ours:
        if not is_ours:
            hint = "Stop that one first. Other commands work beside it."
            raise StoreUnavailable(f"`netkeel serve` is already running on {workspace.home}.", hint=hint)
        yield


def is_served(home: Path) -> bool:
    return is_locked(_lock_file(home, _SERVICE))


def probe_store(workspace: Workspace) -> None:
    """Raises unless a write would work now. A write that is rolled back never meets a full disk, so a file does."""
    with workspace.write(dry_run=True) as store:
        store.audit("store.probe", "store")
    path = _lock_file(workspace.home, "probe")
    try:
        with path.open("wb") as file:
            file.write(os.urandom(4096))
            file.flush()
            os.fsync(file.fileno())
        path.unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


def _takes(descriptor: int) -> bool:
    if not (is_ours := try_lock(descriptor)):
        time.sleep(0.02)
    return is_ours


def _lock_file(home: Path, name: str) -> Path:
    return home / "leases" / name


def _unwritable(path: Path, error: OSError) -> StoreUnavailable:
    hint = "Check the disk's free space and the folder's permissions."
    return StoreUnavailable(f"{path} cannot be written: {error.strerror}.", hint=hint)
