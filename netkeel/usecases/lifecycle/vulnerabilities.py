"""Lists the CVEs of each device, worst first, and records those that do not apply."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from cmdb.devices import list_assets
from cmdb.feeds import add_dismissal, remove_dismissal
from cmdb.listings import list_links
from cmdb.snapshot import Snapshot
from compliance_rules.lifecycle.catalogue import Upgrade
from netkeel.usecases.lifecycle.knowledge import Knowledge
from netkeel.usecases.rights import needs
from netkeel.usecases.select import required, select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.advisory import Feed
from netmodel.asset import Asset
from netmodel.errors import BadInput, NotFound
from netmodel.lifecycle import Dismissal, Match, Vulnerability
from netmodel.people import Right
from netmodel.source import Unread

# From the most exposed. More traffic crosses each than the next, and a border also faces other networks.
PLACES = ("border", "spine", "other")
_CERTAINTY = {match: rank for rank, match in enumerate(Match)}
_ROLES = {"border": r"border|edge|wan|dci|gateway|\bpe\b", "spine": "spine|core|agg|distribution"}


@dataclass(frozen=True, slots=True)
class Assessed:
    asset: Asset
    place: str
    found: tuple[Vulnerability, ...] | Unread
    records: int  # How many advisories name its operating system.
    upgrade: Upgrade | None


@dataclass(frozen=True, slots=True)
class Assessment:
    today: date
    feeds: tuple[Feed, ...]
    devices: tuple[Assessed, ...]

    def about(self, cve: str) -> "Assessment":
        def narrowed(device: Assessed) -> Assessed:
            if isinstance(device.found, Unread):
                return device
            return replace(device, found=tuple(one for one in device.found if one.cve == cve))

        return replace(self, devices=tuple(map(narrowed, self.devices)))

    def has_findings(self) -> bool:
        matched = (device.found for device in self.devices if isinstance(device.found, tuple))
        return any(one.match is not Match.NOT_AFFECTED for found in matched for one in found)

    def ranked(self) -> list[tuple[Assessed, Vulnerability]]:
        """Exploited first, then certain before possible, then by score, then by place in the fabric."""
        pairs = [(device, one) for device in self.devices if isinstance(device.found, tuple) for one in device.found]
        return sorted(pairs, key=_rank)


@needs(Right.READ, per_site=True)
def assess(workspace: Workspace, selectors: Sequence[str] = ()) -> Assessment:
    with workspace.read() as store:
        assets, known, between_sites = select_assets(store, selectors), Knowledge.in_store(store), _between_sites(store)
    if not assets:
        raise BadInput("The store has no devices.", hint="Run `netkeel device import FILE`.")

    def assessed() -> Iterator[Assessed]:
        for asset in assets:
            exposure = known.exposure(asset)
            place = "border" if asset.name in between_sites else _place(asset)
            yield Assessed(asset, place, exposure.vulnerabilities, exposure.records, known.upgrade(asset))

    return Assessment(known.today, known.feeds, tuple(assessed()))


@needs(Right.ADMINISTER, per_site=True)
def dismiss(
    workspace: Workspace, cve: str, selectors: Sequence[str], reason: str, until: date | None = None
) -> list[str]:
    """Returns the selected devices that the CVE matched. It holds for each until its version changes."""
    cve = cve.strip().upper()
    with workspace.write(reason) as store:
        known = Knowledge.in_store(store)
        if until and until < known.today:
            raise BadInput(f"{until} has passed.", hint="Give a day to come.")
        hit = [asset for asset in select_assets(store, required(selectors)) if cve in _cves(known, asset)]
        if not hit:
            raise NotFound(f"{cve} matches none of these devices.", hint="`netkeel vulns` shows what does.")
        for asset in hit:
            add_dismissal(
                store, Dismissal(asset.name, cve, asset.version or "", reason, workspace.actor, store.time, until)
            )
    return [asset.name for asset in hit]


@needs(Right.ADMINISTER, per_site=True)
def reopen(workspace: Workspace, cve: str, selectors: Sequence[str], reason: str | None = None) -> list[str]:
    with workspace.write(reason) as store:
        names = [
            asset.name
            for asset in select_assets(store, required(selectors))
            if remove_dismissal(store, asset.name, cve.upper())
        ]
    if not names:
        raise NotFound(f"{cve} is not dismissed on any of these devices.", hint="`netkeel vulns --all` shows what is.")
    return names


def _cves(known: Knowledge, asset: Asset) -> set[str]:
    found = known.exposure(asset).vulnerabilities
    return {one.cve for one in found} if isinstance(found, tuple) else set()


def _between_sites(store: Snapshot) -> set[str]:
    """A device that the caller cannot see counts as being in another site."""
    sites = defaultdict(lambda: "(hidden)", {asset.name: asset.site for asset in list_assets(store)})
    links = (link for link in list_links(store) if not link.retired)
    ends = ((link.a_device, link.b_device) for link in links)
    return {end for a, b in ends if sites[a] and sites[b] and sites[a] != sites[b] for end in (a, b)}


def _place(asset: Asset) -> str:
    return next((place for place, words in _ROLES.items() if re.search(words, (asset.role or "").lower())), "other")


def _rank(pair: tuple[Assessed, Vulnerability]) -> tuple[bool, bool, int, float, int, str, str]:
    device, found = pair
    is_dismissed, certainty = found.match is Match.NOT_AFFECTED, _CERTAINTY[found.match]
    # A record with no score yet may be anything, so it does not sink to the bottom.
    score = 7.0 if found.score is None else found.score
    return is_dismissed, not found.kev, certainty, -score, PLACES.index(device.place), found.cve, device.asset.name
