"""Places sites side by side and tiers under each other, and routes the lines through the channels between tiers.

Long hauls rise to a channel of their own, the sky, over the sites' frames.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from rich.cells import cell_len

from netkeel.tui.drawing.folding import Group, Site, shown, windowed
from netkeel.tui.drawing.wiring import Box, Net, bundle
from netmodel.link import Link

Channel = tuple[int, int]  # A site, and the tier under it.

SKY: Channel = (-1, -1)
MOST_LONG_HAULS = 8
_GAP = 1
_LANE = 2
_NARROWEST_SITE = 25
_WIDEST_GAP = 6


@dataclass(eq=False, slots=True)
class Lane:
    """Where a line passes one tier, at the side of a site."""

    beyond: frozenset[Box]  # The net's boxes that lie further down this way.
    x: int = 0


@dataclass(slots=True)
class Track:
    """A net's run along one channel, with the column at which each box or lane meets it."""

    above: dict[Box | Lane, int] = field(default_factory=dict)
    below: dict[Box | Lane, int] = field(default_factory=dict)
    y: int = 0

    @property
    def span(self) -> tuple[int, int]:
        columns = [*self.above.values(), *self.below.values()]
        return min(columns), max(columns)


@dataclass(frozen=True, slots=True)
class Frame:
    site: Site
    left: int
    right: int


@dataclass(slots=True)
class Layout:
    boxes: list[Box]
    box_of: dict[str, Box]
    routes: dict[Net, dict[Channel, Track]]  # A net between neighbours has no track.
    undrawn_long_hauls: int
    frames: list[Frame] = field(default_factory=list)
    box_height: int = 3
    top: int = 0  # Of the frames.
    height: int = 0

    @property
    def width(self) -> int:
        return self.frames[-1].right + 1 if self.frames else 0


# By site, and whether at its left: each column has the lanes of one net.
Gutters = defaultdict[tuple[int, bool], list[list[Lane]]]


def lay_out(
    sites: Sequence[Site],
    links: Sequence[Link],
    caption: Callable[[Group], str],
    room: tuple[int, int],
    chosen: Mapping[Group, bool],
    focus: int = 0,
    anchors: Mapping[Group, str] | None = None,
) -> Layout:
    """Boxes lose their borders where the room is too low for them. `focus` is the site whose long hauls come first.

    An opened tier is never wider than the room: it is shown around its switch in `anchors`.
    """
    share = max(_NARROWEST_SITE, (room[0] + _GAP) // max(len(sites), 1) - _GAP)

    def width_of(group: Group) -> int:
        return cell_len(caption(group)) + 2 + _GAP

    def tier_of(whole: Group, aside: int) -> list[Group]:
        groups = shown(whole, share - 3 - aside, width_of, chosen)
        return windowed(groups, room[0] - 3 - aside, width_of, (anchors or {}).get(whole))

    def boxes(aside: int) -> list[Box]:
        order = count()
        return [
            Box(group, site, tier, width_of(group) - _GAP, next(order))
            for site, one in enumerate(sites)
            for tier, whole in enumerate(one.tiers)
            for group in tier_of(whole, aside)
        ]

    # How many lanes a site needs is known only once its boxes are, so a map that came out too wide is tried again.
    for aside in (0, 3 * _LANE):
        layout, gutters = _wired(boxes(aside), links, focus)
        _place_across(layout, sites, gutters, share)
        if not any(gutters.values()) or all(frame.right - frame.left < share for frame in layout.frames):
            break
    channels, tiers = _pin(layout), max((len(site.tiers) for site in sites), default=0)
    _place_down(layout, channels, tiers, box_height=3)
    if layout.height > room[1]:
        _place_down(layout, channels, tiers, box_height=1)
    return layout


def _wired(boxes: list[Box], links: Sequence[Link], focus: int) -> tuple[Layout, Gutters]:
    box_of = {name: box for box in boxes for name in box.group.devices}
    nets = bundle(links, box_of)
    long_hauls = sorted((net for net in nets if net.is_long_haul), key=lambda net: _distance(net, focus))
    undrawn = set(long_hauls[MOST_LONG_HAULS:])
    gutters: Gutters = defaultdict(list)
    layout = Layout(boxes, box_of, {net: _route(net, gutters) for net in nets if net not in undrawn}, len(undrawn))
    _widen_for_pins(layout)
    return layout, gutters


def _distance(net: Net, focus: int) -> list[int]:
    return sorted(abs(site - focus) for site in net.sites)


def _route(net: Net, gutters: Gutters) -> dict[Channel, Track]:
    tracks: defaultdict[Channel, Track] = defaultdict(Track)

    def descend(boxes: list[Box], channel: Channel, *, on_left: bool) -> None:
        site, lanes = boxes[0].site, []
        for tier in range(max(channel[1], 0), boxes[-1].tier + 1):
            tracks[channel].below.update({box: 0 for box in boxes if box.tier == tier})
            if beyond := frozenset(box for box in boxes if box.tier > tier):
                lanes.append(lane := Lane(beyond))
                tracks[channel].below[lane] = tracks[site, tier + 1].above[lane] = 0
            channel = site, tier + 1
        gutters[site, on_left].extend([lanes] if lanes else ())

    if net.is_long_haul:
        descend(net.near, SKY, on_left=False)
        descend(net.far, SKY, on_left=True)
    elif not net.is_short:
        boxes = sorted(net.boxes, key=lambda box: box.order)
        site, top = boxes[0].site, boxes[0].tier
        tracks[site, top + 1].above.update({box: 0 for box in boxes if box.tier == top})
        if lower := [box for box in boxes if box.tier > top]:
            descend(lower, (site, top + 1), on_left=site == 0)
    return dict(tracks)


def _widen_for_pins(layout: Layout) -> None:
    tracks = [track for route in layout.routes.values() for track in route.values()]
    for side in ([track.above for track in tracks], [track.below for track in tracks]):
        for box, pins in Counter(end for ends in side for end in ends if isinstance(end, Box)).items():
            box.width = max(box.width, 2 * pins + 2)


def _place_across(layout: Layout, sites: Sequence[Site], gutters: Gutters, share: int) -> None:
    rows: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
    for box in layout.boxes:
        rows[box.site, box.tier].append(box)
    left = 0
    for number, site in enumerate(sites):
        tiers = [rows[number, tier] for tier in range(len(site.tiers))]
        before, after = gutters[number, True], gutters[number, False]
        start, beside = left + 2 + _LANE * len(before), 4 + _LANE * (len(before) + len(after))
        inner = max(share - beside, *(sum(box.width + _GAP for box in row) - _GAP for row in tiers))
        for row in tiers:
            _spread(row, start, inner)
        right = left + inner + beside - 1
        for columns, edge, step in ((before, left, _LANE), (after, right, -_LANE)):
            for column, lanes in enumerate(columns, 1):
                for lane in lanes:
                    lane.x = edge + step * column
        layout.frames.append(Frame(site, left, right))
        left = right + 1 + _GAP


def _spread(row: list[Box], start: int, width: int) -> None:
    spare = width - sum(box.width for box in row)
    gap = max(_GAP, min(_WIDEST_GAP, spare // (len(row) + 1)))
    x = start + (spare - gap * (len(row) - 1)) // 2
    for box in row:
        box.x, x = x, x + box.width + gap


def _pin(layout: Layout) -> dict[int, list[Track]]:
    """No two nets share a column of a channel, where they would seem to be one."""
    channels: defaultdict[int, list[Track]] = defaultdict(list)
    for route in layout.routes.values():
        for (_, tier), track in route.items():
            channels[tier].append(track)
    for tracks in channels.values():
        ends = [(end, side, track) for track in tracks for side in (track.above, track.below) for end in side]
        owners: dict[int, Track] = {}
        for end, side, track in sorted(ends, key=lambda one: isinstance(one[0], Box)):
            side[end] = end.x if isinstance(end, Lane) else _free_column(end, track, owners)
            owners[side[end]] = track
    return channels


def _free_column(box: Box, track: Track, owners: Mapping[int, Track]) -> int:
    def cost(x: int) -> tuple[bool, int]:
        crowded = any(owners.get(beside, track) is not track for beside in (x - 1, x + 1))
        return owners.get(x, track) is not track, abs(x - box.centre) + 3 * crowded - 4 * (owners.get(x) is track)

    return min(range(box.x + 1, box.x + box.width - 1), key=cost)


def _place_down(layout: Layout, channels: Mapping[int, list[Track]], tiers: int, box_height: int) -> None:
    layout.box_height = box_height
    layout.top = _stack(channels.get(SKY[1], []), 0, upwards=True)
    y, tops = layout.top + 1, []
    for tier in range(tiers + 1):
        y += _stack(channels.get(tier, []), y) or (0 < tier < tiers)
        tops.append(y)
        y += layout.box_height
    for box in layout.boxes:
        box.y = tops[box.tier]
    layout.height = tops[-1] + 1


def _sinking(track: Track) -> tuple[int, int]:
    """A track lies near the boxes that it serves, and a short one inside a long one, for fewer crossings."""
    rises, falls = (any(isinstance(end, Box) for end in side) for side in (track.above, track.below))
    return falls - rises, track.span[1] - track.span[0]


def _stack(tracks: list[Track], top: int, *, upwards: bool = False) -> int:
    """Tracks that do not overlap share a line. Returns how many lines they take."""
    lines: list[list[Track]] = []
    for track in sorted(tracks, key=_sinking):
        first, last = track.span
        free = (line for line in lines if all(one.span[1] < first or last < one.span[0] for one in line))
        if (line := next(free, None)) is None:
            lines.append(line := [])
        line.append(track)
    for number, line in enumerate(reversed(lines) if upwards else lines):
        for track in line:
            track.y = top + number
    return len(lines)
