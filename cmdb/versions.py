"""Config history, byte for byte: sealed chains of zstd deltas, each starting from a whole text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from sqlalchemy import bindparam
from sqlalchemy.orm import defer
from sqlmodel import col, select

from cmdb.chains import pack, unpack
from cmdb.devices import device_row, state_of, state_row
from cmdb.retention import pruned_times
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, StateRow, VersionRow
from netmodel.capture import Completeness, Config
from netmodel.errors import Damaged, NotFound
from netmodel.history import Version

# Bounds both how many deltas a read replays and how many versions one damaged delta can cost.
CHAIN_LENGTH = 50

_OF_DEVICE = col(VersionRow.device_id) == bindparam("owner")
_START = select(VersionRow.chain_start).where(_OF_DEVICE, VersionRow.number == bindparam("last")).correlate(None)
_CHAIN = (
    select(VersionRow)
    .where(_OF_DEVICE, col(VersionRow.number).between(_START.scalar_subquery(), bindparam("last")))
    .order_by(col(VersionRow.number))
)


class Pruned(NotFound):
    """The version existed, and retention removed it."""


@dataclass(frozen=True, slots=True)
class StoredConfig:
    version: Version
    config: Config


@dataclass(frozen=True, slots=True)
class NewVersion:
    platform: str
    config: Config
    source: str
    time: datetime


def add_version(store: Transaction, device: str, platform: str, config: Config, source: str) -> Version:
    (version,) = add_versions(store, device, [NewVersion(platform, config, source, store.time)])
    return version


def add_versions(store: Transaction, device: str, drafts: Sequence[NewVersion]) -> list[Version]:
    """Appends one or more, under one audit entry."""
    owner = device_row(store, device)
    state = state_row(store, owner)
    first = (state.version or 0) + 1
    chain_start, base = _base_for(store, owner, first)
    added = []
    for number, draft in enumerate(drafts, first):
        if number - chain_start >= CHAIN_LENGTH:
            chain_start, base = number, None
        row, content = _row(owner, number, chain_start, draft), draft.config.text.encode()
        if not pack(store, row, content, base):
            raise Damaged(f"{owner.name}@{number} did not read back as it was written.", state="It was not stored.")
        store.session.add(row)
        added.append(_describe(owner, row))
        base = content
    last = added[-1]
    state.version = last.version
    span = f"{added[0]} from {added[0].source} to " if added[1:] else ""
    store.audit("version.add", owner.name, f"{span}{last} from {last.source}")
    return added


def list_versions(store: Snapshot, device: str, first: int = 1) -> list[Version]:
    owner = device_row(store, device)
    query = select(VersionRow).where(VersionRow.device_id == owner.id, VersionRow.number >= first)
    query = query.order_by(col(VersionRow.number))
    rows = store.session.exec(query.options(defer(VersionRow.sealed)))  # type: ignore[arg-type]
    return [_describe(owner, row) for row in rows]


def latest_number(store: Snapshot, device: str) -> int | None:
    return state_of(store, device_row(store, device)).version


def read_version(store: Snapshot, device: str, number: int | None = None) -> StoredConfig:
    """The latest, unless a number is given."""
    owner = device_row(store, device)
    latest = state_of(store, owner).version
    if latest is None:
        hint = f"Run `netkeel backup {owner.name}`, or `netkeel import` a saved config."
        raise NotFound(f"{owner.name} has no version yet.", hint=hint)
    if number is not None and not 1 <= number <= latest:
        hint = f"`netkeel history {owner.name}` lists them."
        raise NotFound(f"{owner.name} has no version {number}: its versions run from 1 to {latest}.", hint=hint)
    row, content = _rebuild(store, owner, number or latest)
    return as_stored(owner, row, content)


def read_versions(store: Snapshot, device: str, first: int, last: int) -> Iterator[StoredConfig]:
    """Oldest first, opening each delta once. Pruned and damaged ones are left out."""
    owner = device_row(store, device)
    numbers = col(VersionRow.number).between(first - CHAIN_LENGTH, last)
    query = select(VersionRow).where(VersionRow.device_id == owner.id, numbers).order_by(col(VersionRow.number))
    content = None
    for row in store.session.exec(query).all():
        content = unpack(store, row, content)
        if content is not None and row.number >= first:
            yield as_stored(owner, row, content)


def check_versions(store: Snapshot) -> Iterator[tuple[str, str | None]]:
    """Every version's name, with what is wrong with it. Pruned ones are left out."""
    for owner, state in store.session.exec(select(DeviceRow, StateRow).join(StateRow)).all():
        rows = {row.number: row for row in store.session.exec(select(VersionRow).filter_by(device_id=owner.id))}
        pruned = pruned_times(store, owner)
        content: bytes | None = None
        for number in range(1, max([state.version or 0, *rows]) + 1):
            row, fault = rows.get(number), None
            if row is None and number in pruned and number != state.version:
                continue
            if row is None:
                content, fault = None, "it is missing"
            elif row.chain_start != number and content is None:
                fault = "it is built on a damaged version"
            elif (content := unpack(store, row, content)) is None:
                fault = "it fails its integrity check"
            yield f"{owner.name}@{number}", fault


def _row(owner: DeviceRow, number: int, chain_start: int, draft: NewVersion) -> VersionRow:
    config = draft.config
    return VersionRow(
        device_id=owner.id,
        number=number,
        time=draft.time,
        source=draft.source,
        platform=draft.platform,
        author=config.author,
        completeness=config.completeness,
        not_restorable=config.not_restorable,
        lines=config.lines,
        chain_start=chain_start,
    )


def as_stored(owner: DeviceRow, row: VersionRow, content: bytes) -> StoredConfig:
    version = _describe(owner, row)
    return StoredConfig(
        version, Config(content.decode(), version.completeness, author=row.author, not_restorable=row.not_restorable)
    )


def _base_for(store: Snapshot, owner: DeviceRow, number: int) -> tuple[int, bytes | None]:
    if number > 1:
        try:
            previous, content = _rebuild(store, owner, number - 1)
        except (Damaged, Pruned):
            return number, None  # Damage to the past must not stop backups.
        return previous.chain_start, content
    return number, None


def _rebuild(store: Snapshot, owner: DeviceRow, number: int) -> tuple[VersionRow, bytes]:
    chain = cast(Sequence[VersionRow], store.run(_CHAIN, owner=owner.id, last=number).all())
    content = None
    for row in chain:
        if (content := unpack(store, row, content)) is None:
            break
        if row.number == number:
            return row, content
    if not chain and number in pruned_times(store, owner):
        raise Pruned(f"{owner.name}@{number} was pruned.", hint=f"`netkeel history {owner.name}` lists what is kept.")
    raise Damaged(f"{owner.name}@{number} is damaged.", hint="Run `netkeel verify` to see which versions are good.")


def _describe(owner: DeviceRow, row: VersionRow) -> Version:
    completeness = Completeness(row.completeness)
    return Version(
        owner.name,
        row.number,
        row.time,
        row.source,
        row.platform,
        row.author,
        completeness,
        row.not_restorable,
        row.lines,
    )
