"""The topology as shapes, ready for the SVG template."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from fabric_model import Fabric
from netkeel.reports.html.arrangement import arrange, peers_of
from netkeel.reports.html.layout import BOX_GAP, BOX_HEIGHT, Box, Frame, lay_out
from netkeel.reports.html.standing import Standing, worst
from netkeel.usecases.results import CheckReport
from netmodel.link import Link
from netmodel.verdict import WORST_FIRST, Status
from netmodel.wording import cut_short

Point = tuple[float, float]

_MOST_NAMED = 8  # In a tooltip.
_MOST_ROUTED = 400  # With more bundles than this, steering each round the boxes costs much and helps little.
_OVERHANG = 16  # Links between the lowest rows of two sites hang below their frames.
_BOWS = (0, 30, -30, 60, -60, 100, -100, 150, -150, 210, -210)
_MARK_POSITIONS = (0.5, 0.35, 0.65, 0.22, 0.78)


@dataclass(frozen=True, slots=True)
class Tile:
    box: Box
    status: Status
    counts: Counter[Status]  # Of rules for one device, and of devices for a group.
    names: list[str]


@dataclass(frozen=True, slots=True)
class Bundle:
    """All the links between two boxes."""

    path: str
    mark: Point
    status: Status
    size: int
    affected: int  # How many of them have that status.
    names: list[str]


@dataclass(frozen=True, slots=True)
class Picture:
    width: float
    height: float
    frames: list[Frame]
    tiles: list[Tile]
    bundles: list[Bundle]
    grouped: bool


def draw(report: CheckReport, standing: Standing) -> Picture:
    nodes = report.fabric.nodes
    # A report on some devices also has their links to others, which only the table can show.
    fabric = Fabric(nodes, tuple(link for link in report.fabric.links if all(end.device in nodes for end in link.ends)))
    judged = [(link, worst(standing.of_link(link).values())) for link in fabric.links]
    notable = {end.device for link, status in judged if status is Status.FAIL for end in link.ends}
    peers = peers_of(fabric)
    frames = lay_out(arrange(fabric, peers), peers, notable)
    boxes = [box for frame in frames for box in frame.boxes]
    return Picture(
        width=max((frame.x + frame.width for frame in frames), default=0),
        height=max((frame.y + frame.height + _OVERHANG for frame in frames), default=0),
        frames=frames,
        tiles=[_tile(box, report, standing) for box in boxes],
        bundles=sorted(_bundles(judged, boxes), key=lambda bundle: -WORST_FIRST.index(bundle.status)),
        grouped=len(boxes) < len(fabric.nodes),
    )


def _tile(box: Box, report: CheckReport, standing: Standing) -> Tile:
    rows = [[standing.of_cell(name, rule.id) for rule in report.rules] for name in box.devices]
    counts = Counter(rows[0] if len(rows) == 1 else map(worst, rows))
    return Tile(box, worst(counts), counts, cut_short(box.devices, _MOST_NAMED))


def _bundles(judged: list[tuple[Link, Status]], boxes: list[Box]) -> Iterator[Bundle]:
    box_of = {name: box for box in boxes for name in box.devices}
    between: defaultdict[tuple[Box, Box], list[tuple[Link, Status]]] = defaultdict(list)
    for link, status in judged:
        upper, lower = sorted((box_of[end.device] for end in link.ends), key=lambda box: (box.y, box.x))
        between[upper, lower].append((link, status))
    obstacles = boxes if len(between) <= _MOST_ROUTED else []
    marks: list[Point] = []
    for (upper, lower), members in between.items():
        members.sort(key=lambda member: WORST_FIRST.index(member[1]))
        status = members[0][1]
        curve = route(upper, lower, obstacles)
        mark = free_spot(curve, marks if obstacles else [], obstacles)
        if len(members) > 1 or status in (Status.FAIL, Status.UNKNOWN):
            marks.append(mark)
        path = "M{} C{} {} {}".format(*(f"{x:.0f},{y:.0f}" for x, y in curve))
        affected = sum(found is status for _, found in members)
        names = cut_short([str(link) for link, _ in members], _MOST_NAMED)
        yield Bundle(path, mark, status, len(members), affected, names)


def route(upper: Box, lower: Box, obstacles: list[Box]) -> list[Point]:
    """A cubic curve: straight where that is clear, or else the gentlest bow that passes behind the fewest boxes."""
    half = BOX_HEIGHT / 2
    left, right = upper.x + upper.width / 2, lower.x - lower.width / 2
    if upper.y == lower.y and 0 < right - left < 2 * BOX_GAP:
        return [(left + (right - left) * third / 3, upper.y) for third in range(4)]
    if upper.y == lower.y:
        # Longer links within a row, and within a box, hang under it, where there is room for their marks.
        inset = upper.width / 4
        (x1, x2), y = (upper.x + inset, lower.x - inset), upper.y + half
        sag = min(24 + abs(x2 - x1) / 14, 60)
        return [(x1, y), (x1, y + sag), (x2, y + sag), (x2, y)]
    (x1, y1), (x2, y2) = (upper.x, upper.y + half), (lower.x, lower.y - half)
    curves = (
        [(x1, y1), ((2 * x1 + x2) / 3 + bow, (2 * y1 + y2) / 3), ((x1 + 2 * x2) / 3 + bow, (y1 + 2 * y2) / 3), (x2, y2)]
        for bow in _BOWS
    )
    in_the_way = [box for box in obstacles if upper.y < box.y < lower.y]
    edge = max((box.x + box.width / 2 for box in obstacles), default=0)
    return min(curves, key=lambda curve: _collisions(curve, in_the_way, edge))


def _collisions(curve: list[Point], boxes: list[Box], right_edge: float) -> int:
    points = [_along(curve, step / 24) for step in range(1, 24)] if boxes else []
    off_the_page = sum(not 0 <= x <= right_edge for x, _ in points)
    return off_the_page + sum(_covers(box, point) for box, point in product(boxes, points))


def _covers(box: Box, point: Point) -> bool:
    return abs(point[0] - box.x) < box.width / 2 + 5 and abs(point[1] - box.y) < BOX_HEIGHT / 2 + 5


def free_spot(curve: list[Point], marks: list[Point], boxes: list[Box]) -> Point:
    def crowding(spot: Point) -> int:
        near = sum(abs(spot[0] - x) < 44 and abs(spot[1] - y) < 17 for x, y in marks)
        return near + sum(_covers(box, spot) for box in boxes)

    return min((_along(curve, position) for position in _MARK_POSITIONS), key=crowding)


def _along(curve: list[Point], t: float) -> Point:
    weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
    x, y = (sum(weight * point[axis] for weight, point in zip(weights, curve, strict=True)) for axis in (0, 1))
    return x, y
