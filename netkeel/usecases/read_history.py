"""Lists, shows and compares versions. Text leaves here redacted, unless it is revealed, which is audited."""

import re
from dataclasses import dataclass
from datetime import datetime

import platforms
from cmdb import attempts, versions
from cmdb.devices import find_asset
from cmdb.snapshot import Snapshot
from cmdb.timeline import read_timeline, spell_time
from cmdb.versions import StoredConfig
from collectors.sources.archive import Tool, without_header
from netkeel.usecases.rights import needs, require
from netkeel.usecases.workspace import Workspace
from netmodel.change import DiffLine
from netmodel.errors import BadInput
from netmodel.history import Attempt, Version
from netmodel.people import Right


@dataclass(frozen=True, slots=True)
class Difference:
    before: Version | None  # None when `after` is the device's first version.
    after: Version
    lines: tuple[DiffLine, ...]


@needs(Right.READ, per_site=True)
def list_versions(workspace: Workspace, device: str) -> list[Version]:
    with workspace.read() as store:
        return versions.list_versions(store, device)


@needs(Right.READ, per_site=True)
def list_attempts(workspace: Workspace, device: str, limit: int) -> list[Attempt]:
    with workspace.read() as store:
        return attempts.list_attempts(store, device, limit)


@needs(Right.READ, per_site=True)
def show_config(
    workspace: Workspace, reference: str, *, reveal: bool = False, reason: str | None = None, at: datetime | None = None
) -> tuple[Version, str]:
    with workspace.read() as store:
        stored = read_reference(store, reference, at)
    if reveal:
        _audit_reveal(workspace, reason, stored)
    return stored.version, stored.config.text if reveal else _redacted(stored)


@needs(Right.READ, per_site=True)
def diff_configs(
    workspace: Workspace,
    first: str,
    second: str | None = None,
    *,
    reveal: bool = False,
    reason: str | None = None,
    at: datetime | None = None,
    since: datetime | None = None,
) -> Difference:
    """With one reference, the change that made that version, or all that changed `since`."""
    if since and second:
        raise BadInput("--since compares a device with its own past.", hint="Name one device.")
    if since and at and since > at:
        raise BadInput("--since is later than --at.", hint="Swap them.")
    with workspace.read() as store:
        after = read_reference(store, second or first, at)
        device, number = after.version.device, after.version.version
        if second or since:
            before = read_reference(store, first, at) if second else read_reference(store, device, since)
        elif number > 1:
            before = versions.read_version(store, device, number - 1)
        else:
            return Difference(None, after.version, ())
    if reveal:
        _audit_reveal(workspace, reason, before, after)
    return Difference(before.version, after.version, compare_versions(before, after, reveal=reveal))


def compare_versions(before: StoredConfig, after: StoredConfig, *, reveal: bool = False) -> tuple[DiffLine, ...]:
    # One platform's rules do not find another's secrets.
    is_foreign = before.version.platform != after.version.platform and not reveal
    old_text = _redacted(before) if is_foreign else before.config.text
    platform, new_text = platforms.get(after.version.platform), after.config.text
    if any(stored.version.source.partition(":")[0] in tuple(Tool) for stored in (before, after)):
        old_text, new_text = without_header(platform, old_text), without_header(platform, new_text)
    return platforms.diff(platform, old_text, new_text, reveal=reveal)


def read_reference(store: Snapshot, reference: str, at: datetime | None = None) -> StoredConfig:
    """`DEVICE` or `DEVICE@N`."""
    device, has_number, number = reference.rpartition("@")
    if not has_number or find_asset(store, reference):
        return versions.read_version(store, reference, read_timeline(store, reference).at(at).number if at else None)
    if not re.fullmatch(r"[0-9]{1,9}", number):
        raise BadInput(f"{reference} does not name a version.", hint=f"Write {device}@N, with N counted from 1.")
    if at:
        raise BadInput(f"{reference} and --at both choose a version.", hint="Leave one of them out.")
    return versions.read_version(store, device, int(number))


@needs(Right.READ, per_site=True)
def doubt_at(workspace: Workspace, device: str, at: datetime) -> str | None:
    """Said where the device may already have had its next version at that time."""
    with workspace.read() as store:
        timeline = read_timeline(store, device)
    if not timeline.is_unsure_at(at):
        return None
    seen = timeline.at(at)
    if timeline.came_twice(at):
        return f"The clock stepped back past {spell_time(at)}, so a version before {device}@{seen.number} may be meant."
    last = spell_time(seen.last)
    return f"{device}@{seen.number} was last seen at {last}; the next change may precede {spell_time(at)}."


@needs(Right.READ, per_site=True)
def pruned_numbers(workspace: Workspace, device: str) -> list[int]:
    with workspace.read() as store:
        return [seen.number for seen in read_timeline(store, device).sightings.values() if seen.is_pruned]


def _redacted(stored: StoredConfig) -> str:
    return platforms.redact(platforms.get(stored.version.platform), stored.config.text)


def _audit_reveal(workspace: Workspace, reason: str | None, *revealed: StoredConfig) -> None:
    require(workspace, Right.REVEAL, f"reveal {revealed[-1].version}")
    with workspace.write(reason) as store:
        for stored in revealed:
            store.audit("version.reveal", stored.version.device, str(stored.version))
