"""Locks on files and folders, which the kernel drops however their process ends."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from netmodel.errors import StoreUnavailable


def try_lock(handle: int) -> bool:
    """False where another has it. Closing the handle lets it go."""
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(path: Path) -> bool:
    """Looking holds the lock for an instant, but never against another who only looks."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


@contextmanager
def alone(path: Path, doing: str) -> Iterator[None]:
    handle = os.open(path, os.O_RDONLY)
    try:
        if not try_lock(handle):
            raise StoreUnavailable(f"Another command is {doing}.", hint="Wait for it to end.")
        yield
    finally:
        os.close(handle)
