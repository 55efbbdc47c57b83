"""What the map knows of a fabric: its folded sites, each switch's links, and what is wrong where."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum

from fabric_model import Fabric
from fabric_model.tiers import bandwidth, speed_of
from netkeel.reports.maps.graph import spell_bandwidth
from netkeel.reports.plant import length
from netkeel.reports.text import count
from netkeel.tui.drawing.folding import Group, fold
from netmodel.link import Link
from netmodel.source import Unread
from netmodel.verdict import Pack, Result, Status

PACKS = (Pack.CABLING, Pack.LOSSLESS)


class State(Enum):
    """Worst first, each with its sign."""

    MISCABLED = "≠"
    FAILING = "✗"
    UNKNOWN = "?"
    CLEAR = "✓"

    @property
    def word(self) -> str:
        return self.name.lower()


_RANK = {state: rank for rank, state in enumerate(State)}


class Atlas:
    def __init__(self, fabric: Fabric, results: Iterable[Result], outdated: Iterable[tuple[str, str]] = ()) -> None:
        """`results` are those of the rules in PACKS. `outdated` are the devices with an old config, and why."""
        self.fabric, self.sites = fabric, fold(fabric)
        self.switches = {one.devices[0]: one for site in self.sites for tier in site.tiers for one in tier.switches()}
        self.links = [link for link in fabric.links if all(end.device in self.switches for end in link.ends)]
        self.links_of: defaultdict[str, list[Link]] = defaultdict(list)
        for link in self.links:
            for device in dict.fromkeys(end.device for end in link.ends):
                self.links_of[device].append(link)
        self.troubles: defaultdict[str, list[tuple[State, str]]] = defaultdict(list)
        for device, why in outdated:
            self.troubles[device].append((State.UNKNOWN, f"Judged on an older config: {why}"))
        self._note_troubles(results)
        self.states = {name: next(iter(self.troubles[name]), (State.CLEAR,))[0] for name in self.switches}

    def _note_troubles(self, results: Iterable[Result]) -> None:
        for conflict in self.fabric.conflicts:
            for device in dict.fromkeys(end.device for end in conflict.endpoints):
                self.troubles[device].append((State.MISCABLED, conflict.message))
        for name, node in self.fabric.nodes.items():
            if isinstance(node.facts, Unread):
                self.troubles[name].append((State.UNKNOWN, f"Not read: {node.facts.reason}"))
        told = {conflict.message for conflict in self.fabric.conflicts}
        for result in results:
            if result.status in (Status.FAIL, Status.EXCEPTED, Status.UNKNOWN) and result.message not in told:
                state = State.UNKNOWN if result.status is Status.UNKNOWN else State.FAILING
                self.troubles[result.device].append((state, result.message))
        for name, troubles in self.troubles.items():
            self.troubles[name] = sorted(dict.fromkeys(troubles), key=lambda trouble: _RANK[trouble[0]])

    def tally(self, devices: Iterable[str]) -> dict[State, int]:
        found = Counter(self.states[name] for name in devices)
        return {state: found[state] for state in State if found[state]}

    def state(self, group: Group) -> State:
        return next(iter(self.tally(group.devices)))

    def caption(self, group: Group) -> str:
        size = f" [{len(group.devices)}]" if group.parts else ""
        return f"{self.state(group).value} {group.label}{size}"

    def find(self, words: str) -> list[str]:
        """The switch of that name, then those that have it in theirs."""
        wanted = words.strip().casefold()
        return sorted(
            (name for name in self.switches if wanted in name.casefold()), key=lambda n: n.casefold() != wanted
        )

    def describe(self, links: Sequence[Link]) -> list[str]:
        """How many they are, how long and how fast."""
        lengths = sorted({link.length_m or 0 for link in links})
        known = " to ".join(dict.fromkeys(length(one) or "" for one in (lengths[0], lengths[-1])))
        speed = spell_bandwidth(bandwidth(speed_of(self.fabric, link) for link in links))
        return [count(len(links), "link"), known if lengths[0] else "length unknown", speed]

    def tier_of(self, name: str) -> Group:
        return [self.switches[name], *self.switches[name].ancestors()][-1]

    def site_of(self, name: str) -> int:
        tier = self.tier_of(name)
        return next(number for number, site in enumerate(self.sites) if tier in site.tiers)
