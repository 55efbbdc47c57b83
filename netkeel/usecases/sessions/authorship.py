"""Backs a device up before and after a session, so that what changed in between, and only that, bears her name."""

import asyncio
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import platforms
from cmdb.attempts import record_backup
from cmdb.authorship import name_authors
from cmdb.recordings import find_recordings, read_recording
from cmdb.versions import latest_number, list_versions
from collectors.devices import Collected
from collectors.devices.blocking import in_thread
from netkeel.usecases.back_up import Backup, back_up
from netkeel.usecases.keep_config import keep_config, refresh_ports
from netkeel.usecases.leases import is_in_flux
from netkeel.usecases.manage_host_keys import record_keys
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause, Limits, Target
from netmodel.history import Attempt
from netmodel.recordings import PRESUMED_DEAD, Recording

_LOOK_EVERY = 0.5


@dataclass(frozen=True, slots=True)
class Baseline:
    version: int  # The latest, or 0.
    doubt: str | None  # Why the device may differ from it.


@dataclass(frozen=True, slots=True)
class Aftermath:
    version: int | None  # None if the backup failed.
    message: str | None


def keep_baseline(workspace: Workspace, target: Target, read: Collected, since: datetime) -> Baseline:
    """`read` began at `since`. What it found is stored in nobody's name."""
    netkeel, reason = _as_netkeel(workspace), "found before a session began"
    with netkeel.write(reason) as store:
        record_keys(store, read)
        if read.capture is None or is_in_flux(netkeel, store, target.name, since):
            doubt = read.failure.reason if read.failure else "A change to it is not confirmed yet."
            return Baseline(latest_number(store, target.name) or 0, doubt)
        config, platform, source = read.capture.config, platforms.get(target.platform), f"backup:{read.transport}"
        actual = platforms.contradicted_by(platform, config.text) or platform
        outcome, version = keep_config(store, target.name, actual.id, config, source)
        record_backup(store, Attempt(target.name, store.time, source, outcome, version), read.transport)
    with netkeel.write(reason) as store:
        refresh_ports(store, target.name)
    return Baseline(version, None)


async def back_up_after(workspace: Workspace, recording: Recording, baseline: Baseline, timeout: float) -> Aftermath:
    """It needs no rights of hers, since she may just have lost them."""
    netkeel, deadline = _as_netkeel(workspace), time.monotonic() + timeout
    reason = f"after the session of {recording.user}, recording {recording.id}"
    reason += "; the change may be older, as the device was not read before it" if baseline.doubt else ""

    def device() -> str:
        with netkeel.read() as store:
            return read_recording(store, recording.id).device

    def attempt() -> Backup:
        return back_up(netkeel, [device()], Limits(timeout=timeout), reason=reason)[0]

    def is_being_changed(name: str) -> bool:
        with netkeel.read() as store:
            return is_in_flux(netkeel, store, name, datetime.now(UTC))

    while (backup := await in_thread(attempt)).cause is Cause.CHANGE_UNDER_WAY and time.monotonic() < deadline:
        while await asyncio.to_thread(is_being_changed, backup.device) and time.monotonic() < deadline:
            await asyncio.sleep(_LOOK_EVERY)
    named = {} if baseline.doubt else await asyncio.to_thread(_name, netkeel, recording, baseline, backup)
    if backup.version is None:
        return Aftermath(None, f"{backup.device} could not be backed up after the session. {backup.reason}")
    if named:
        return Aftermath(backup.version, f"Stored as {backup.device}@{max(named)}, by {named[max(named)]}.")
    return Aftermath(backup.version, None)


def _name(netkeel: Workspace, own: Recording, baseline: Baseline, backup: Backup) -> dict[int, str]:
    """Also on what other backups found while she was there. What a push or an import stored is not hers."""
    with netkeel.write(f"recording {own.id}") as store:
        found = find_recordings(store, device=backup.device, since=own.started - PRESUMED_DEAD)
        others = [other for other in found if isinstance(other, Recording) and other.id != own.id]
        authors = {}
        for version in list_versions(store, backup.device, baseline.version + 1):
            number = version.version
            if version.source.startswith("backup") and number <= (backup.version or number):
                users = {own.user, *(other.user for other in others if other.may_have_made(number, own.started))}
                authors[number] = " or ".join(sorted(users))
        if authors:
            name_authors(store, backup.device, authors)
    return authors


def _as_netkeel(workspace: Workspace) -> Workspace:
    return replace(workspace.unrestricted(), actor="netkeel", badge=None)
