"""One writer for each device. A lease ends when it expires or when its process does, whichever is first."""

import fcntl
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cmdb import journal
from cmdb.snapshot import Snapshot, Transaction
from netkeel.usecases.workspace import Workspace
from netmodel.errors import DeviceBusy, StalePlan
from netmodel.journal import Ending, Entry, Stage
from vault.file_locks import is_locked

_MARGIN = 60.0  # Seconds beyond a step's own limit, for a busy store.


class Lease:
    """Writes the journal of one change, for as long as nobody else has taken it over."""

    def __init__(self, workspace: Workspace, entry: Entry, reason: str | None) -> None:
        self.entry = entry
        self._workspace = workspace
        self._reason = reason

    def begin(self, stage: Stage, seconds: float, *, reverts_in: float | None = None) -> None:
        """To be called before the stage, which may then take that long."""
        reverts_by = self.entry.reverts_by if reverts_in is None else from_now(reverts_in)
        entry = replace(self.entry, stage=stage, lease_until=from_now(seconds + _MARGIN), reverts_by=reverts_by)
        with self._workspace.write(self._reason) as store:
            self._check(store)
            journal.update_entry(store, entry)
        self.entry = entry

    def end(self, ending: Ending, detail: str) -> None:
        with self._workspace.write(self._reason) as store:
            self._check(store)
            if ending is Ending.UNKNOWN:
                store.audit("change.unsettled", self.entry.device, f"{self.entry.name}: {detail}")
            else:
                journal.close_entry(store, self.entry, ending, detail)

    def _check(self, store: Transaction) -> None:
        entry = journal.open_entry_of(store, self.entry.device)
        if entry is None or (entry.name, entry.holder) != (self.entry.name, self.entry.holder):
            raise DeviceBusy(
                f"The lease on {self.entry.device} expired, and another command took the change over.",
                state="Nothing more was sent.",
                hint=f"See `netkeel pending {self.entry.device}` and `netkeel history {self.entry.device}`.",
            )


@contextmanager
def new_lease(
    workspace: Workspace, name: str, device: str, source: str, before: int, intent: bytes, reason: str | None
) -> Iterator[Lease]:
    with _holder(workspace) as holder:
        with workspace.write(reason) as store:
            if other := journal.open_entry_of(store, device):
                raise busy(workspace, other)
            if journal.has_entry(store, name):
                raise StalePlan(f"This plan for {device} has been tried already.", hint="Plan again.")
            times = (store.time, from_now(_MARGIN), None)
            entry = Entry(name, device, source, workspace.actor, reason, holder, Stage.CHECKING, *times, before)
            journal.open_entry(store, entry, intent)
        yield Lease(workspace, entry, reason)


@contextmanager
def taken_over(workspace: Workspace, interrupted: Entry, reason: str | None) -> Iterator[Lease]:
    with _holder(workspace) as holder:
        with workspace.write(reason) as store:
            entry = journal.open_entry_of(store, interrupted.device)
            if entry != interrupted or is_held(workspace, entry):
                raise busy(workspace, entry or interrupted)
            _lock_file(workspace, entry.holder).unlink(missing_ok=True)
            entry = replace(entry, holder=holder, lease_until=from_now(_MARGIN))
            journal.update_entry(store, entry)
        yield Lease(workspace, entry, reason)


def is_held(workspace: Workspace, entry: Entry) -> bool:
    return entry.lease_until > datetime.now(UTC) and is_locked(_lock_file(workspace, entry.holder))


def is_in_flux(workspace: Workspace, store: Snapshot, device: str, since: datetime) -> bool:
    """Whether a config read from the device since then may be one that a change has left, or will leave, behind."""
    entry = journal.open_entry_of(store, device)
    if entry and (is_held(workspace, entry) or (entry.reverts_by and entry.reverts_by > since)):
        return True
    return journal.ended_since(store, device, since)


def busy(workspace: Workspace, entry: Entry) -> DeviceBusy:
    if is_held(workspace, entry):
        return DeviceBusy(
            f"{entry.device} is being changed by {entry.holder}: {entry.source}, now {entry.stage}.",
            state="Nothing was sent.",
            hint=f"Wait for it to end. Unless it is renewed, the lease expires at {clock_time(entry.lease_until)}.",
        )
    return DeviceBusy(
        f"{entry.actor}'s change to {entry.device} ({entry.source}) was interrupted while {entry.stage}.",
        state="Nothing was sent.",
        hint=f"`netkeel pending {entry.device}` shows its state, and settles it.",
    )


def from_now(seconds: float) -> datetime:
    return datetime.now(UTC) + timedelta(seconds=seconds)


def clock_time(time: datetime) -> str:
    return f"{time.astimezone():%H:%M:%S %Z}"


@contextmanager
def _holder(workspace: Workspace) -> Iterator[str]:
    """The kernel drops the lock however the process ends, so a kill shows at once."""
    holder = f"{workspace.actor}, process {os.getpid()} on {socket.gethostname()}, lease {secrets.token_hex(6)}"
    path = _lock_file(workspace, holder)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(mode=0o600)
    with path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield holder
        finally:
            path.unlink(missing_ok=True)


def _lock_file(workspace: Workspace, holder: str) -> Path:
    return workspace.home / "leases" / holder.rpartition(" ")[2]
