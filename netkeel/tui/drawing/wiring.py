"""Bundles the links between the boxes of a map into as few lines as tell the truth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from netkeel.tui.drawing.folding import Group
from netmodel.link import Link

# More lines than these are drawn as one, dashed.
_MOST_LINES = 4  # Between two tiers.
_MOST_DETOURS = 2  # Between two sites, or past the tiers of one. Among many sites, each pair has one.


@dataclass(eq=False, slots=True)
class Box:
    group: Group
    site: int
    tier: int
    width: int
    order: int
    x: int = 0
    y: int = 0
    peers: set["Box"] = field(default_factory=set, repr=False)

    @property
    def centre(self) -> int:
        return self.x + self.width // 2


@dataclass(eq=False, slots=True)
class Net:
    """Each box on one side is cabled to each on the other, unless it is partial."""

    near: list[Box]
    far: list[Box]
    links: list[Link]
    is_partial: bool = False

    @property
    def boxes(self) -> list[Box]:
        return list(dict.fromkeys((*self.near, *self.far)))

    @property
    def sites(self) -> tuple[int, int]:
        return self.near[0].site, self.far[0].site

    @property
    def is_long_haul(self) -> bool:
        return self.near[0].site != self.far[0].site

    @property
    def is_short(self) -> bool:
        """It joins two boxes that stand side by side."""
        a, b = self.near[0], self.far[0]
        return len(self.boxes) == 2 and (a.site, a.tier, a.order + 1) == (b.site, b.tier, b.order)


class _Way(NamedTuple):
    sites: tuple[int, int]
    tiers: tuple[int, ...]  # Empty for the links that must pass a tier on their way.

    @property
    def is_long_haul(self) -> bool:
        return self.sites[0] != self.sites[1]


Cabled = defaultdict[Box, defaultdict[Box, list[Link]]]


def bundle(links: Iterable[Link], box_of: Mapping[str, Box]) -> list[Net]:
    """Also tells each box its peers."""
    between: defaultdict[_Way, Cabled] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for link in links:
        a, b = box_of[link.a.device], box_of[link.b.device]
        if a is not b:
            a, b = (a, b) if a.order < b.order else (b, a)
            is_direct = b.tier - a.tier <= 1 if a.site == b.site else a.tier == b.tier == 0
            between[_Way((a.site, b.site), (a.tier, b.tier) if is_direct else ())][a][b].append(link)
            a.peers.add(b)
            b.peers.add(a)
    is_meshed = len({way.sites for way in between if way.is_long_haul}) > _MOST_DETOURS

    def most(way: _Way) -> int | None:
        return 1 if way.is_long_haul and is_meshed else _MOST_DETOURS if way.is_long_haul or not way.tiers else None

    return [net for way in sorted(between) for net in _nets(between[way], most(way))]


def _nets(cabled: Cabled, most: int | None) -> Iterator[Net]:
    """With no `most`, it is the lines that run past one point that are counted."""
    alike: defaultdict[frozenset[Box], list[Box]] = defaultdict(list)
    for box in _in_order(cabled):
        alike[frozenset(cabled[box])].append(box)
    nets = [
        Net(near, _in_order(far), [link for box in near for links in cabled[box].values() for link in links])
        for far, near in alike.items()
    ]
    yield from (net for net in nets if net.is_short)
    long = [net for net in nets if not net.is_short]
    if (len(long) <= most) if most else (_deepest(long) <= _MOST_LINES):
        yield from long
        return
    near, far = {box for net in long for box in net.near}, {box for net in long for box in net.far}
    yield Net(_in_order(near), _in_order(far), [link for net in long for link in net.links], is_partial=True)


def _deepest(nets: list[Net]) -> int:
    """How many lines would run past one point. Those of separate pods lie side by side."""
    spans = [(net.far[0].order, net.far[-1].order) for net in nets]
    return max((sum(first <= at <= last for first, last in spans) for at, _ in spans), default=0)


def _in_order(boxes: Iterable[Box]) -> list[Box]:
    return sorted(boxes, key=lambda box: box.order)
