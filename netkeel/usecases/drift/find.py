"""Finds drift, and accepts it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cmdb import drift as approvals
from cmdb.attempts import read_health
from cmdb.snapshot import Snapshot
from netkeel.usecases.drift.baselines import to_change
from netkeel.usecases.drift.configs import ConfigJudge, Finding, unknown
from netkeel.usecases.drift.freshness import doubt_of
from netkeel.usecases.drift.peers import compare_peers
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.survey import Survey
from netkeel.usecases.survey_store import survey_store
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.drift import Acceptance, DeviceDrift, Drift, DriftKind, DriftStatus
from netmodel.errors import BadInput
from netmodel.history import Health
from netmodel.people import Right

USUAL_KINDS = (DriftKind.BASELINE, DriftKind.GOLDEN, DriftKind.STARTUP)


@dataclass(frozen=True, slots=True)
class _Settled:
    drift: Drift
    digests: tuple[bytes, ...]


@needs(Right.READ, per_site=True)
def find_drift(
    workspace: Workspace, selectors: Sequence[str] = (), kinds: Sequence[DriftKind] = USUAL_KINDS
) -> list[DeviceDrift]:
    """Every selected device, drifted or not."""
    peers = _peers(workspace, kinds)
    with workspace.read() as store:
        if not (assets := select_assets(store, selectors)):
            raise BadInput("The store has no devices.", hint="Run `netkeel device import FILE`, then `netkeel backup`.")
        return _by_device(one.drift for one in _judge(store, assets, kinds, peers))


def baseline_drift(store: Snapshot, assets: Sequence[Asset]) -> dict[str, Drift]:
    """Whether each device equals its baseline: `matches`, `accepted`, `drifted`, or `unknown` with the reason."""
    return {one.drift.device: one.drift for one in _judge(store, assets, [DriftKind.BASELINE], {})}


def drift_in_files(survey: Survey) -> list[DeviceDrift]:
    """Between peers, the one kind that needs no store."""
    return _by_device(finding.drift for finding in compare_peers(survey.fabric).values())


@needs(Right.OPERATE, per_site=True)
def accept_drift(
    workspace: Workspace, selectors: Sequence[str], reason: str, kinds: Sequence[DriftKind] = USUAL_KINDS
) -> list[Drift]:
    """Accepts the differences that the devices have now, and returns them."""
    if not reason.strip():
        raise BadInput("Accepting drift needs a reason.", hint="Give one with --reason.")
    peers = _peers(workspace, kinds)
    with workspace.read() as store:
        found = _judge(store, to_change(store, selectors), kinds, peers)
    drifted = [one for one in found if one.drift.status is DriftStatus.DRIFTED]
    with workspace.write(reason) as writing:
        by = Acceptance(workspace.actor, writing.time, reason)
        for one in drifted:
            approvals.accept(writing, one.drift.device, one.drift.kind, one.digests, by)
    return [_accepted(one.drift, [old.accepted or by for old in one.drift.oddities] or [by]) for one in drifted]


@needs(Right.OPERATE, per_site=True)
def reopen_drift(
    workspace: Workspace, selectors: Sequence[str], kinds: Sequence[DriftKind], reason: str | None = None
) -> list[tuple[str, DriftKind]]:
    """Takes acceptances back, and returns those that there were."""
    with workspace.write(reason) as store:
        chosen = [(asset.name, kind) for asset in to_change(store, selectors) for kind in kinds]
        return [one for one in chosen if approvals.withdraw_acceptances(store, *one)]


def _peers(workspace: Workspace, kinds: Sequence[DriftKind]) -> Mapping[str, Finding]:
    """A device is compared with all of its role, selected or not."""
    return compare_peers(survey_store(workspace).fabric) if DriftKind.PEERS in kinds else {}


def _judge(
    store: Snapshot, assets: Sequence[Asset], kinds: Sequence[DriftKind], peers: Mapping[str, Finding]
) -> list[_Settled]:
    judge, healths, acceptances = ConfigJudge(store), read_health(store), approvals.read_acceptances(store)
    settled = []
    for asset in assets:
        health = healths.get(asset.name, Health())
        for kind in dict.fromkeys(kinds):
            if kind is DriftKind.PEERS:
                finding = peers.get(asset.name) or unknown(asset.name, kind, "it is not in service")
            else:
                finding = judge.judge(asset, health, kind)
            digests = tuple(approvals.digest_of(store, kind, exact) for exact in finding.exact)
            drift = _accepted(finding.drift, [acceptances.get((asset.name, digest)) for digest in digests])
            settled.append(_Settled(_doubted(drift, doubt_of(health)), digests))
    return settled


def _accepted(drift: Drift, acceptances: Sequence[Acceptance | None]) -> Drift:
    """Given one for the diff, or one for each oddity."""
    oddities = tuple(replace(oddity, accepted=by) for oddity, by in zip(drift.oddities, acceptances, strict=False))
    if not acceptances or None in acceptances:
        return replace(drift, oddities=oddities)
    latest = max(filter(None, acceptances), key=lambda by: by.time)
    return replace(drift, status=DriftStatus.ACCEPTED, oddities=oddities, accepted=latest)


def _doubted(drift: Drift, doubt: str | None) -> Drift:
    """A difference that was seen stands until a backup shows it gone. A match on an old config proves nothing."""
    if drift.status is DriftStatus.DRIFTED:
        return replace(drift, reason="; ".join(filter(None, (drift.reason, doubt))) or None)
    gap = drift.reason if drift.diff else None
    if drift.status is DriftStatus.UNKNOWN or not (why := doubt or gap):
        return drift
    return replace(drift, status=DriftStatus.UNKNOWN, reason=f"the stored config shows no new drift, but {why}")


def _by_device(drifts: Iterable[Drift]) -> list[DeviceDrift]:
    checks: dict[str, list[Drift]] = {}
    for drift in drifts:
        checks.setdefault(drift.device, []).append(drift)
    return [
        DeviceDrift(
            device,
            min((drift.status for drift in own), key=list(DriftStatus).index),
            tuple(drift.kind for drift in own if drift.status is DriftStatus.DRIFTED),
            tuple(own),
        )
        for device, own in checks.items()
    ]
