"""Folds each tier of a site into a tree of groups of alike switches."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil

from fabric_model import Fabric
from netkeel.reports.html.arrangement import Cluster, Peers, arrange, peers_of
from netkeel.reports.text import printable

Likeness = Callable[[str], Hashable]

_MOST_PARTS = 8
_LONGEST_LABEL = 22


@dataclass(eq=False, slots=True)
class Group:
    """One switch, or several with the parts that they open into."""

    devices: tuple[str, ...]
    label: str
    parts: tuple["Group", ...] = ()
    parent: "Group | None" = field(default=None, repr=False)
    is_rest: bool = False  # It stands for one end of a tier that is too long to be shown whole.

    def ancestors(self) -> Iterator["Group"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def switches(self) -> Iterator["Group"]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.switches()


@dataclass(frozen=True, slots=True)
class Site:
    title: str
    tiers: tuple[Group, ...]


def fold(fabric: Fabric) -> list[Site]:
    peers = peers_of(fabric)
    return [_site(cluster, peers) for cluster in arrange(fabric, peers)]


def shown(tier: Group, room: int, width_of: Callable[[Group], int], chosen: Mapping[Group, bool]) -> list[Group]:
    """Opens a tier a level at a time while it fits. `chosen` has the groups that the user opened or closed."""

    def opened(groups: Sequence[Group], is_open: Callable[[Group], bool]) -> list[Group]:
        return [part for one in groups for part in (one.parts if one.parts and is_open(one) else (one,))]

    def as_chosen(groups: list[Group]) -> list[Group]:
        wider = opened(groups, lambda group: chosen.get(group, False))
        return groups if wider == groups else as_chosen(wider)

    groups = as_chosen([tier])
    while (wider := as_chosen(opened(groups, lambda group: chosen.get(group, True)))) != groups:
        if sum(map(width_of, wider)) > room:
            break
        groups = wider
    return groups


def windowed(groups: list[Group], room: int, width_of: Callable[[Group], int], anchor: str | None) -> list[Group]:
    """As many as fit around the one that has the anchor, and one box for the rest at either end."""

    def rest(hidden: list[Group]) -> list[Group]:
        names = tuple(name for group in hidden for name in group.devices)
        return [Group(names, "more", tuple(hidden), is_rest=True)] if hidden[1:] else hidden

    def row(first: int, last: int) -> list[Group]:
        return [*rest(groups[:first]), *groups[first : last + 1], *rest(groups[last + 1 :])]

    if sum(map(width_of, groups)) <= room:
        return groups
    first = last = next((at for at, group in enumerate(groups) if anchor in group.devices), 0)
    while True:
        before = first, last
        if last + 1 < len(groups) and sum(map(width_of, row(first, last + 1))) <= room:
            last += 1
        if first and sum(map(width_of, row(first - 1, last))) <= room:
            first -= 1
        if (first, last) == before:
            return row(first, last)


def _site(cluster: Cluster, peers: Peers) -> Site:
    level = {name: number for number, row in enumerate(cluster.rows) for name in row}
    # What all the names begin with, such as the site, tells nothing apart.
    shared = _shared_start([re.sub(r"[_.]", "-", name) for name in level]) if len(level) > 1 else ""
    short = {name: printable(name[shared.rfind("-") + 1 :] or name) for name in level}
    likenesses: tuple[Likeness, ...] = (
        lambda name: re.sub(r"\d+[a-z]?\Z|[-_.\d]+", "", name.lower()),
        lambda name: frozenset(peer for peer in peers[name] if level.get(peer, level[name]) < level[name]),
        lambda name: frozenset(peer for peer in peers[name] if level.get(peer, level[name]) > level[name]),
    )
    title = re.sub(
        r"\ASite |\ANamed (“.*”), no site recorded\Z", lambda m: f"{m[1]} by name" if m[1] else "", cluster.title
    )
    return Site(printable(title), tuple(_group(row, short, likenesses) for row in cluster.rows))


def _group(names: Sequence[str], short: Mapping[str, str], likenesses: Sequence[Likeness]) -> Group:
    if len(names) == 1:
        return Group(tuple(names), _clipped(short[names[0]]))
    kinds = _kinds(names, likenesses)
    step = ceil(len(kinds) / _MOST_PARTS)
    if step > 1:  # Full groups and fewer of them, in place of many pairs.
        step = max(step, min(_MOST_PARTS, ceil(len(kinds) / 2)))
    runs = ([name for kind in kinds[at : at + step] for name in kind] for at in range(0, len(kinds), step))
    parts = tuple(_group(run, short, likenesses) for run in runs)
    group = Group(tuple(names), _span([short[name] for name in names]), parts)
    for part in parts:
        part.parent = group
    return group


def _kinds(names: Sequence[str], likenesses: Sequence[Likeness]) -> list[list[str]]:
    """By the first likeness that sorts them into real groups; failing that, one by one."""
    for likeness in likenesses if len(names) > 4 else ():
        kinds: defaultdict[Hashable, list[str]] = defaultdict(list)
        for name in names:
            kinds[likeness(name)].append(name)
        if 1 < len(kinds) <= len(names) / 2:
            return list(kinds.values())
    return [[name] for name in names]


def _span(names: Sequence[str]) -> str:
    """`leaf1…8`, or where the names differ in more than a short ending, what they share."""
    start = _shared_start(names).rstrip("0123456789")
    if start and all(len(name) - len(start) <= 4 for name in names):
        return _clipped(f"{names[0]}…{names[-1].removeprefix(start)}")
    stems = {re.sub(r"\d+[A-Za-z]?\Z|\d+", "*", name.removeprefix(start)).replace(".", "-") for name in names}
    return _clipped(start + (stems.pop() if len(stems) == 1 else "*" if start else "switches"))


def _shared_start(names: Sequence[str]) -> str:
    first, last = min(names), max(names)
    return first[: next((at for at, letter in enumerate(first) if letter != last[at]), len(first))]


def _clipped(label: str) -> str:
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
