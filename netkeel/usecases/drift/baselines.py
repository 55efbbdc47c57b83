"""Sets, lists and clears the version that each device is approved to run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cmdb.attempts import read_health
from cmdb.devices import find_asset, get_asset
from cmdb.drift import put_baseline, read_baselines, remove_baseline
from cmdb.snapshot import Snapshot, Transaction
from cmdb.versions import read_version
from netkeel.usecases.drift.freshness import doubt_of
from netkeel.usecases.rights import needs
from netkeel.usecases.select import required, select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.drift import Baseline
from netmodel.errors import BadInput, Damaged, NotFound
from netmodel.history import Health
from netmodel.people import Right

FAILED = "failed"
_NUMBERED = re.compile(r"([^=]+)@([0-9]{1,9})")


@dataclass(frozen=True, slots=True)
class BaselineSet:
    device: str
    outcome: str  # `added`, `updated`, `unchanged` or `failed`.
    version: int | None = None
    reason: str | None = None  # Why it failed, or what to know of the version.


@needs(Right.OPERATE, per_site=True)
def set_baselines(workspace: Workspace, selectors: Sequence[str], reason: str | None = None) -> list[BaselineSet]:
    """A selector takes the latest version, and `DEVICE@N` that one. A device with none fails by itself."""
    with workspace.write(reason) as store:
        numbered = {word: found for word in selectors if (found := _numbered(store, word))}
        rest = [word for word in selectors if word not in numbered]
        wanted: dict[str, int | None] = {} if numbered and not rest else {a.name: None for a in to_change(store, rest)}
        for device, number in numbered.values():
            if wanted.get(device) not in (None, number):
                raise BadInput(f"Two versions of {device} are named.", hint="A device has one baseline.")
            wanted[device] = number
        healths = read_health(store)
        return [
            _set(store, device, number, healths.get(device, Health()), workspace.actor, reason)
            for device, number in wanted.items()
        ]


@needs(Right.READ, per_site=True)
def list_baselines(workspace: Workspace, selectors: Sequence[str] = ()) -> list[Baseline]:
    with workspace.read() as store:
        baselines = read_baselines(store)
        return [baselines[asset.name] for asset in select_assets(store, selectors) if asset.name in baselines]


@needs(Right.OPERATE, per_site=True)
def clear_baselines(workspace: Workspace, selectors: Sequence[str], reason: str | None = None) -> list[str]:
    """The devices that had one."""
    with workspace.write(reason) as store:
        return [asset.name for asset in to_change(store, selectors) if remove_baseline(store, asset.name)]


def to_change(store: Snapshot, selectors: Sequence[str]) -> list[Asset]:
    return select_assets(store, required(selectors))


def _numbered(store: Snapshot, word: str) -> tuple[str, int] | None:
    found = _NUMBERED.fullmatch(word)
    if not found or find_asset(store, word):
        return None
    device = get_asset(store, found[1]).name
    return device, read_version(store, device, int(found[2])).version.version


def _set(
    store: Transaction, device: str, number: int | None, health: Health, actor: str, reason: str | None
) -> BaselineSet:
    try:
        version = read_version(store, device, number).version
    except (NotFound, Damaged) as error:
        return BaselineSet(device, FAILED, reason=f"{error.message} {error.hint}")
    effect = put_baseline(store, Baseline(device, version.version, store.time, actor, reason))
    unsaved = "its running config is not saved" if health.saved is False else None
    unusable = version.not_restorable and f"not restorable: {version.not_restorable}"
    remarks = [unusable] if number else [unusable, doubt_of(health), unsaved]
    return BaselineSet(device, effect, version.version, "; ".join(filter(None, remarks)) or None)
