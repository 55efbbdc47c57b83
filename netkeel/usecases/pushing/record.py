"""Stored pushes, and the lock that lets one process work on each."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cmdb.pushes import latest_pushes, reaches_hidden_devices, read_push
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import DeviceBusy
from netmodel.people import Right
from netmodel.pushing import Push
from vault.file_locks import is_locked, try_lock


@needs(Right.READ, per_site=True)
def get_push(workspace: Workspace, number: int) -> Push:
    with workspace.read() as store:
        return replace(read_push(store, number), is_running=is_locked(_lock_file(workspace, number)))


@needs(Right.READ, per_site=True)
def list_pushes(workspace: Workspace, limit: int) -> list[Push]:
    """The latest ones, oldest first."""
    with workspace.read() as store:
        return [
            replace(read_push(store, number), is_running=is_locked(_lock_file(workspace, number)))
            for number in latest_pushes(store, limit)
            if not reaches_hidden_devices(store, number)
        ]


def idle_push(workspace: Workspace, number: int) -> Push:
    push = get_push(workspace, number)
    if push.is_running:
        raise _busy(number)
    return push


@contextmanager
def locked(workspace: Workspace, number: int) -> Iterator[None]:
    """The kernel drops the lock however the process ends. The file stays, so that all lock the same one."""
    path = _lock_file(workspace, number)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with path.open("ab") as file:
        if not try_lock(file.fileno()):
            raise _busy(number)
        yield


def _busy(number: int) -> DeviceBusy:
    hint = f"Wait for it to end. `netkeel push show {number}` follows it."
    return DeviceBusy(f"Another command is working on push {number}.", state="Nothing was sent.", hint=hint)


def _lock_file(workspace: Workspace, number: int) -> Path:
    return workspace.home / "leases" / f"push-{number}"
