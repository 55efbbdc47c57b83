"""Whether the broker and each site's worker are up. It asks only the broker, so a site that is down costs no wait."""

from collections import Counter
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace

from cmdb.devices import list_assets
from cmdb.site_workers import Enrolled, broker_settings, enrolled_workers
from collectors.remote.address import read_address
from netkeel.usecases.rights import needs
from netkeel.usecases.site_workers.routes import Remote, remote_sites
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause, Failure, Step
from netmodel.errors import BrokerDown
from netmodel.people import Right
from netmodel.site_workers import BrokerState, SiteWorker, WorkerState


@needs(Right.READ, per_site=True)
def list_workers(workspace: Workspace) -> list[SiteWorker]:
    """With the broker out of reach it takes up to 3 s. With no worker enrolled, nothing is contacted."""
    with workspace.read() as store:
        workers, remotes = enrolled_workers(store), remote_sites(store)
        devices = Counter((a.site or "").lower() for a in (list_assets(store) if workers else ()) if not a.retired)
    if not remotes:
        why = "No broker is set, so the hub contacts these devices itself."
        return [_described(worker, devices, WorkerState.UNUSED, why) for worker in workers]
    try:
        return _states(remotes.values(), devices)
    except BrokerDown as down:
        return [_described(worker, devices, WorkerState.UNKNOWN, down.message) for worker in workers]


def sites_down(workspace: Workspace) -> dict[str, Failure]:
    """By the site's name in lower case."""
    causes = {WorkerState.DOWN: Cause.SITE_DOWN, WorkerState.UNKNOWN: Cause.BROKER_DOWN}
    hint = "`netkeel worker list` says when each worker was last seen, and `netkeel broker show` tries the broker."
    return {
        worker.site.lower(): Failure(Step.CONNECT, causes[worker.state], worker.reason or "", hint)
        for worker in list_workers(workspace)
        if worker.state in causes
    }


@needs(Right.ADMINISTER)
def show_broker(workspace: Workspace) -> BrokerState | None:
    with workspace.read() as store:
        settings = broker_settings(store)
    if settings is None:
        return None
    from collectors.remote.broker import trouble_with

    address = read_address(settings.url)
    return BrokerState(str(address), settings.patience, trouble_with(address))


def _states(remotes: Collection[Remote], devices: Counter[str]) -> list[SiteWorker]:
    from collectors.remote.broker import Broker
    from collectors.remote.pulses import read_sign

    found = []
    with closing(Broker(next(iter(remotes)).post.address, seconds=3)) as broker:
        for remote in remotes:
            sign, worker = read_sign(broker, remote.post), remote.worker
            state = WorkerState.DOWN if sign.why_down else WorkerState.UP
            why = sign.why_down and f"The worker of site {worker.site} {sign.why_down}."
            release = sign.pulse.release if sign.pulse else None
            found.append(replace(_described(worker, devices, state, why), last_seen=sign.last_seen, release=release))
    return found


def _described(worker: Enrolled, devices: Counter[str], state: WorkerState, why: str | None) -> SiteWorker:
    return SiteWorker(worker.site, state, why, devices[worker.site.lower()], worker.keys.fingerprint, worker.time)
