"""Walks LLDP outwards from one device, and proposes the switches that it finds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

import platforms
from cmdb import host_keys
from cmdb.devices import get_asset, list_assets
from collectors import values
from collectors.devices import Collected
from collectors.sources.estate import Entry, Estate
from netkeel.usecases.edit_inventory import ImportedRecords
from netkeel.usecases.import_estate import import_estate
from netkeel.usecases.lldp_walk import Ranges, Sighting, Standing, Visit, Walk
from netkeel.usecases.manage_host_keys import record_keys
from netkeel.usecases.rights import needs
from netkeel.usecases.site_workers.routes import plan_routes
from netkeel.usecases.targets import plan_targets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Failure, Limits, Target
from netmodel.asset import Asset
from netmodel.capture import Capture, Neighbor, Output
from netmodel.errors import BadInput, NetkeelError
from netmodel.people import Right

FIELDS = ("name", "address", "platform", "model", "version", "port", "credential", "jump_host", "jump_credential")


@dataclass(frozen=True, slots=True)
class Search:
    seed: str
    ranges: Sequence[str]
    most_devices: int
    port: int | None
    limits: Limits


@dataclass(frozen=True, slots=True)
class Discovery:
    sightings: tuple[Sighting, ...]
    proposals: tuple[dict[str, str], ...]  # The new devices, as rows of an inventory with the `FIELDS`.

    @property
    def incomplete(self) -> bool:
        """A device that was contacted did not tell its neighbours."""
        return any(seen.reason and seen.standing is not Standing.NOT_CONTACTED for seen in self.sightings)


@needs(Right.ADMINISTER)
def discover(workspace: Workspace, search: Search, reason: str | None = None) -> Discovery:
    """Stores nothing but host keys and audit entries."""
    ranges = Ranges(search.ranges)
    with workspace.read() as store:
        seed, assets = get_asset(store, search.seed), list_assets(store)
        plan = plan_targets(workspace, store, assets)
    if isinstance(first := plan[seed.name], Failure):
        raise BadInput(f"Discovery cannot start at {seed.name}: {first.reason}.", hint=first.hint)
    # A neighbour gets the seed's login and way in, but never its telnet or its old algorithms.
    pattern = Target(seed.name, first.platform, first.address, first.credential, search.port, jump_host=first.jump_host)
    run = _Run(workspace, seed, Walk(pattern, ranges, assets, plan, search.most_devices), search.limits, reason)
    run.audit("discover.start", seed.name, f"within {ranges}")
    visits = [(Sighting(seed.name, Standing.KNOWN, seed.address, seed.platform), first)]
    while visits:
        visits = run.read_wave(visits)
    sightings = (*run.sightings, *run.walk.passed_over.values())
    totals = Counter(seen.standing for seen in sightings)
    run.audit("discover.end", seed.name, ", ".join(f"{number} {standing}" for standing, number in totals.items()))
    new = (seen for seen in sightings if seen.standing is Standing.NEW)
    return Discovery(sightings, tuple(_proposal(seen, seed, search.port) for seen in new))


@needs(Right.ADMINISTER)
def add_discovered(workspace: Workspace, discovery: Discovery, reason: str | None = None) -> ImportedRecords:
    devices = [Entry(f"the device at {row['address']}", row) for row in discovery.proposals]
    return import_estate(workspace, Estate(devices), reason=reason)


class _Run:
    def __init__(self, workspace: Workspace, seed: Asset, walk: Walk, limits: Limits, reason: str | None) -> None:
        self.walk = walk
        self.sightings: list[Sighting] = []
        self._workspace = workspace
        self._seed = seed
        self._limits = limits
        self._reason = reason

    def audit(self, action: str, subject: str, detail: str) -> None:
        with self._workspace.write(self._reason) as store:
            store.audit(action, subject, detail)

    def read_wave(self, visits: Sequence[Visit]) -> list[Visit]:
        """Returns the visits that these devices lead to."""
        results = dict(self._read([target for _, target in visits]))
        guessed = [target for seen, target in visits if seen.platform is None]
        again = [replace(t, platform=found) for t in guessed if (found := _other_platform(t, results[t.name][1]))]
        results |= self._read(again)
        following = []
        for seen, target in visits:
            seen, neighbors = self._settle(seen, *results[target.name])
            self.sightings.append(seen)
            following += [visit for heard in neighbors if (visit := self.walk.consider(heard, seen.name))]
        return following

    def _read(self, targets: Sequence[Target]) -> Iterator[tuple[str, tuple[Target, Collected]]]:
        by_name = {target.name: target for target in targets}
        with self._workspace.read() as store:
            assets = list_assets(store)
            routes, known = plan_routes(store, assets, strangers_like=self._seed), {asset.name for asset in assets}
        with closing(routes.collect(targets, self._limits)) as answers:
            for answer in answers:
                with self._workspace.write(self._reason) as store:
                    if answer.name in known:
                        record_keys(store, answer)
                    else:
                        for key in answer.new_keys:
                            host_keys.pin_first_key(store, key)
                    outcome = answer.failure.cause if answer.failure else "read"
                    store.audit("discover.contact", by_name[answer.name].address, outcome)
                yield answer.name, (by_name[answer.name], answer)

    def _settle(self, seen: Sighting, target: Target, answer: Collected) -> tuple[Sighting, Sequence[Neighbor]]:
        if answer.capture is None:
            causes = [answer.failure.reason] if answer.failure else []
            if seen.platform is None:
                causes.append(f"(LLDP gave no platform, so it was tried as {target.platform}.)")
            return replace(seen, standing=Standing.FAILED, reason=" ".join(causes)), ()
        platform = platforms.get(target.platform)
        observed = platforms.read_outputs(platform, answer.capture.outputs)
        is_sure = seen.platform or observed.version or platforms.detect(answer.capture.config.text)
        unread = answer.capture.missing.get(Output.NEIGHBORS) or observed.unread.get(Output.NEIGHBORS)
        seen = replace(
            seen,
            platform=platform.id if is_sure else None,
            model=_usable(observed.model),
            version=_usable(observed.version),
            reason=f"its neighbours were not read: {unread}" if observed.neighbors is None else None,
        )
        if seen.standing is Standing.NEW:
            hostname = _hostname(platform, answer.capture) or seen.name
            if asset := self.walk.known_as(hostname):
                seen = replace(seen, name=asset.name, standing=Standing.KNOWN)
            else:
                seen = replace(seen, name=self.walk.claim_name(hostname, target.address))
        return seen, observed.neighbors or ()


def _other_platform(target: Target, answer: Collected) -> str | None:
    detected = platforms.detect(answer.capture.config.text) if answer.capture else None
    return detected.id if detected and detected.id != target.platform else None


def _hostname(platform: platforms.Platform, capture: Capture) -> str | None:
    with suppress(NetkeelError):
        if not platform.text_only and (hostname := platforms.read_facts(platform, capture.config, brief=True).hostname):
            return hostname.value
    return None


def _usable(text: str | None) -> str | None:
    with suppress(ValueError):
        return values.text(text or "") or None
    return None


def _proposal(seen: Sighting, seed: Asset, port: int | None) -> dict[str, str]:
    found = (seen.name, seen.address, seen.platform, seen.model, seen.version)
    access = (port, seed.credential, seed.jump_host, seed.jump_credential)
    return {field: str(value or "") for field, value in zip(FIELDS, (*found, *access), strict=True)}
