"""Bundles the links between the boxes of a map into as few lines as tell the truth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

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


Cabled = defaultdict[Box, defaultdict[Box, list[Link]]]


def bundle(links: Iterable[Link], box_of: Mapping[str, Box]) -> list[Net]:
    """Also tells each box its peers."""
    between: defaultdict[tuple[int, ...], Cabled] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for link in links:
        a, b = box_of[link.a.device], box_of[link.b.device]
        if a is not b:
            a, b = (a, b) if a.order < b.order else (b, a)
            is_detour = a.site != b.site or b.tier - a.tier > 1
            between[(a.site, b.site) if is_detour else (a.site, b.site, a.tier, b.tier)][a][b].append(link)
            a.peers.add(b)
            b.peers.add(a)
    is_meshed = sum(key[0] != key[1] for key in between) > _MOST_DETOURS
    return [
        net
        for key in sorted(between)
        for net in _nets(between[key], 1 if is_meshed and key[0] != key[1] else _MOST_DETOURS if not key[2:] else None)
    ]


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
