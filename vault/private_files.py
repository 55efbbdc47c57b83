"""Files that only their owner can read, and that a crash never leaves half written."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFT_PREFIX = ".new-"


def create_private_file(path: Path, content: bytes) -> None:
    """Raises `FileExistsError` rather than replace a file, since the old one may be the only key to something."""
    with _draft(path, content) as draft:
        os.link(draft, path)


def replace_private_file(path: Path, content: bytes) -> None:
    with _draft(path, content) as draft:
        draft.replace(path)


def sync(path: Path) -> None:
    """Waits until a file, or the names in a folder, are on the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


@contextmanager
def _draft(path: Path, content: bytes) -> Iterator[Path]:
    _create_private_folder(path.parent)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=DRAFT_PREFIX)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            _give_to_owner_of(path.parent, handle)
            os.fsync(handle)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
    sync(path.parent)


def _give_to_owner_of(folder: Path, handle: int) -> None:
    """So that a change made with sudo does not lock the service's user out of its own store."""
    if os.geteuid() == 0 and not (found := folder.stat()).st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        with suppress(PermissionError):
            os.fchown(handle, found.st_uid, found.st_gid)


def _create_private_folder(folder: Path) -> None:
    if not folder.exists():
        _create_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
