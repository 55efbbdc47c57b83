"""Retention: lets old versions go, but never a device's latest, its last good one, nor one that is pinned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from cmdb.pins import pinned
from cmdb.retention import erase_free_space, prunable, prune_versions
from cmdb.snapshot import Snapshot
from cmdb.timeline import read_timeline
from netkeel.usecases.investigate.devices import select_some
from netkeel.usecases.last_good import last_good
from netkeel.usecases.rights import needs
from netkeel.usecases.select import required
from netkeel.usecases.workspace import StoreLocation, Workspace
from netmodel.errors import BadInput
from netmodel.people import Right


@dataclass(frozen=True, slots=True)
class DevicePruning:
    device: str
    pruned: tuple[int, ...]
    pinned: Mapping[int, tuple[str, ...]]  # The holders of versions that would otherwise go.
    damaged: tuple[int, ...] = ()  # Left, because they share a chain of deltas with a damaged version.


@dataclass(frozen=True, slots=True)
class Pruning:
    dry_run: bool
    older_than: datetime | None
    devices: tuple[DevicePruning, ...]
    not_erased: str | None = None  # Why pruned content may still be in the file's free space.

    @property
    def has_failures(self) -> bool:
        return bool(self.not_erased) or any(device.damaged for device in self.devices)


@needs(Right.ADMINISTER, per_site=True)
def prune(
    workspace: Workspace,
    selectors: Sequence[str] = (),
    *,
    keep: int | None = None,
    older_than: datetime | None = None,
    dry_run: bool = True,
    reason: str | None = None,
) -> Pruning:
    """A version must be beyond both limits to go. Its age counts from when it was replaced."""
    if (keep is None and older_than is None) or (keep is not None and keep < 1):
        raise BadInput("Nothing says which versions to keep.", hint="Give --keep N, --before 1y, or both.")
    if not dry_run:
        required(selectors, "Nothing was pruned.")
    with workspace.read() as store:
        names = [asset.name for asset in select_some(store, selectors, retired=True)]
    done = []
    for name in names:
        if dry_run:
            with workspace.read() as store:
                plan = _plan(store, name, keep, older_than)
                gone = prunable(store, name, plan.pruned)
        else:
            # A transaction for each device, so that backups get their turn and no new pin is overlooked.
            with workspace.write(reason) as transaction:
                plan = _plan(transaction, name, keep, older_than)
                gone = prune_versions(transaction, name, plan.pruned)
        if plan.pruned or plan.pinned:
            done.append(replace(plan, pruned=tuple(sorted(gone)), damaged=tuple(sorted({*plan.pruned} - gone))))
    # Also when nothing went now, to finish what an earlier run could not.
    not_erased = None if dry_run else erase_free_space(StoreLocation(workspace.home).database)
    return Pruning(dry_run, older_than, tuple(done), not_erased)


def _plan(store: Snapshot, device: str, keep: int | None, older_than: datetime | None) -> DevicePruning:
    timeline = read_timeline(store, device)
    stored = [number for number, seen in timeline.sightings.items() if not seen.is_pruned]

    def is_old(number: int) -> bool:
        seen, following = timeline.sightings[number], timeline.sightings.get(number + 1)
        # Its own times count too, since a clock that was reset can date its successor years back.
        return older_than is None or (following is not None and max(seen.last, following.first) < older_than)

    due = set(filter(is_old, stored[: -(keep or 1)]))
    holders: dict[int, tuple[str, ...]] = {}
    for pin in pinned(store, device):
        if pin.version in due:
            holders[pin.version] = (*holders.get(pin.version, ()), pin.holder)
    # Where the newer ones are cut, masked or damaged, this is all that a rollback or new hardware could be given.
    good = last_good(store, device, None)[0] if due else None
    if good and good.version.version in due:
        holders.setdefault(good.version.version, ("last good",))
    return DevicePruning(device, tuple(sorted(due - holders.keys())), holders)
