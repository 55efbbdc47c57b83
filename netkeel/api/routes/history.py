"""Versions, diffs, changes and drift."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import AfterValidator, AwareDatetime

from netkeel.api.context import Caller, Line, Page, Pages, Reason, Selectors
from netkeel.api.replies import Reply, extended
from netkeel.api.routes.inventory import Name, backup_troubles
from netkeel.api.snapshots import Listing
from netkeel.reports import drift as drift_report
from netkeel.reports.history import remarks, runs_of
from netkeel.usecases import read_history
from netkeel.usecases.drift.find import USUAL_KINDS, find_drift
from netkeel.usecases.investigate import changes
from netkeel.usecases.list_inventory import describe_device
from netmodel.drift import DeviceDrift, DriftKind, DriftStatus
from netmodel.history import Version

router = APIRouter(tags=["history"])


def _in_utc(time: datetime) -> datetime:
    if not 1970 <= time.year < 9000:
        raise ValueError("give a year from 1970 to 8999")
    return time.astimezone(UTC)


Time = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Reveal = Annotated[bool, Query(description="With secrets. This needs the right to reveal, and is audited.")]


@dataclass(frozen=True, slots=True)
class Config(Version):
    text: str
    cautions: list[str]


@dataclass(frozen=True, slots=True)
class Diff(read_history.Difference):
    """`before` is null where `after` is the device's first version."""

    cautions: list[str]


@dataclass(frozen=True, slots=True)
class ChangePage(Page[changes.Change]):
    items: list[changes.Change]  # Pydantic does not carry a base's type argument down.
    since: datetime
    before: datetime


@router.get("/devices/{name}/versions", response_model=Page[Version])
def list_versions(caller: Caller, name: Name, pages: Pages) -> Reply:
    """A device's versions, oldest first."""

    def listing() -> Listing:
        versions = read_history.list_versions(caller.workspace, name)
        pruned = read_history.pruned_numbers(caller.workspace, name)
        return Listing(
            versions, [f"Pruned versions: {runs_of(pruned)}."] * bool(pruned) + backup_troubles(caller, name)
        )

    return pages.of(listing)


@router.get("/devices/{name}/versions/{version}", response_model=Config)
def get_version(
    caller: Caller,
    name: Name,
    version: Annotated[str, Path(pattern="^(latest|[1-9][0-9]{0,8})$", description="A number from 1, or `latest`.")],
    reveal: Reveal = False,
    reason: Reason = None,
) -> Reply:
    """A config, with its secrets redacted."""
    device = describe_device(caller.workspace, name).asset.name
    reference = device if version == "latest" else f"{device}@{version}"
    found, text = read_history.show_config(caller.workspace, reference, reveal=reveal, reason=reason)
    cautions = [f"{found} is {remark}" for remark in remarks(found)]
    cautions += backup_troubles(caller, device) if version == "latest" else []
    return Reply(extended(found, text=text, cautions=cautions))


@router.get("/diffs", response_model=Diff)
def get_diff(
    caller: Caller,
    a: Annotated[Line, Query(description="`DEVICE` or `DEVICE@N`. Alone, the change that made that version.")],
    b: Annotated[Line | None, Query(description="Another version, of any device.")] = None,
    reveal: Reveal = False,
    reason: Reason = None,
) -> Reply:
    """The difference between two versions, with its secrets redacted."""
    found = read_history.diff_configs(caller.workspace, a, b, reveal=reveal, reason=reason)
    cautions = backup_troubles(caller, *(version.device for version in (found.before, found.after) if version))
    cautions += [] if found.before else [f"{found.after} is the first version, so there is nothing to compare it with."]
    return Reply(extended(found, cautions=cautions))


@router.get("/changes", response_model=ChangePage)
def list_changes(
    caller: Caller,
    selectors: Selectors,
    pages: Pages,
    since: Annotated[Time | None, Query(description="Without it, seven days before the end.")] = None,
    before: Annotated[Time | None, Query(description="Without it, now.")] = None,
) -> Reply:
    """What changed, oldest first. The same change on many devices is one item."""

    def listing() -> Listing:
        found = changes.list_changes(caller.workspace, selectors, since, before)
        return Listing(found.changes, found.cautions, {"since": found.since, "before": found.before})

    return pages.of(lambda: caller.once(("changes", selectors, since, before), listing))


@router.get("/drift", response_model=Page[DeviceDrift])
def list_drift(
    caller: Caller,
    selectors: Selectors,
    pages: Pages,
    kind: Annotated[tuple[DriftKind, ...], Query(description="What to compare each device with.")] = USUAL_KINDS,
    status: Annotated[tuple[DriftStatus, ...], Query(description="Only devices with this status.")] = (),
) -> Reply:
    """Every device, drifted or not, as `drift --all` gives them."""

    def listing() -> Listing:
        devices = caller.once(("drift", selectors, kind), lambda: find_drift(caller.workspace, selectors, kind))
        return Listing([one for one in devices if not status or one.status in status], drift_report.gaps(devices))

    return pages.of(listing)
