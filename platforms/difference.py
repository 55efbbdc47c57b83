"""The difference between two configs, as lines to show."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from netmodel.change import DiffLine, Mark
from netmodel.wording import some
from platforms.comparison import Change, compare
from platforms.parts import known_to_both
from platforms.platform import Platform
from platforms.redaction import Redactor
from platforms.tree import Node, collector_paused

_INDENT = "  "
_MEMBERS_NAMED = 4


def same_meaning(platform: Platform, a: str, b: str) -> bool:
    """True exactly when their diff is empty."""
    return a == b or not compare(platform, *_read_both(platform, a, b))


def is_saved(platform: Platform, running: str, startup: str) -> bool:
    """Like `same_meaning`, but also blind to what differs between the two even just after saving."""
    trees = [*_read_both(platform, running, startup)]
    if platform.as_saved:
        trees = [platform.as_saved(tree) for tree in trees]
    return not compare(platform, trees[0], trees[1])


@collector_paused()
def diff(platform: Platform, before: str, after: str, *, reveal: bool = False) -> tuple[DiffLine, ...]:
    """Compares with the secrets in place, and hides them afterwards."""
    old, new = _read_both(platform, before, after)
    changes = compare(platform, known_to_both(old, new), new)
    if not changes:
        return ()
    if platform.local_secrets:
        shown = set(_line_numbers(changes))
        old, new = _only(old, shown), _only(new, shown)
    return tuple(_lines(changes, _Side(platform, before, old), _Side(platform, after, new), reveal, depth=0))


def _read_both(platform: Platform, a: str, b: str) -> tuple[Sequence[Node], Sequence[Node]]:
    return platform.read_pair(a, b) if platform.read_pair else (platform.read_tree(a), platform.read_tree(b))


def _line_numbers(changes: Sequence[Change]) -> Iterator[int]:
    for change in changes:
        yield change.node.line
        yield from _line_numbers(change.inside)


def _only(nodes: Sequence[Node], lines: set[int]) -> list[Node]:
    """The nodes on these lines, and their parents."""
    kept = []
    for node in nodes:
        if children := node.children and _only(node.children, lines):
            kept.append(replace(node, children=children))
        elif node.line in lines:
            kept.append(replace(node, children=()) if node.children else node)
    return kept


class _Side:
    def __init__(self, platform: Platform, text: str, tree: Sequence[Node]) -> None:
        self._text = text
        self._redactor = Redactor(platform, text, tree)

    def exact(self, node: Node) -> str:
        return self._text[node.start : node.end]

    def redacted(self, node: Node) -> str:
        return self._redactor.show(node.start, node.end)


def _with_own_lines(changes: Sequence[Change]) -> Iterator[Change]:
    """An implied node gives way to the changes inside it. A line that came or went is not shown again in parts."""
    for change in changes:
        node = change.node
        if node.implied and change.inside and not change.moved:
            yield from _with_own_lines(change.inside)
        elif change.inside and change.mark is not Mark.CONTEXT and not change.moved:
            rest = [part for part in change.inside if not _is_within(part.node, node)]
            yield Change(change.mark, node, inside=rest)
        else:
            yield change


def _is_within(part: Node, node: Node) -> bool:
    return node.start < part.start < node.end or (node.start == part.start and part.end < node.end)


def _fold_ranges(changes: Iterator[Change]) -> list[tuple[Change, list[str]]]:
    """A line that stands for several nodes is shown once, with the members of its range that changed alike."""
    folded: dict[Hashable, tuple[Change, list[str]]] = {}
    for change in changes:
        _, members = folded.setdefault(_places(change), (change, []))
        if change.node.stands_for:
            members.append(change.node.stands_for)
    return list(folded.values())


def _places(change: Change) -> Hashable:
    return change.mark, change.node.start, change.node.end, tuple(map(_places, change.inside))


def _range_note(members: Sequence[str]) -> str:
    named = some(members, _MEMBERS_NAMED)
    return named and f"for {named}"


def _outline(change: Change, side: _Side) -> Hashable:
    return side.redacted(change.node), frozenset(_outline(part, side) for part in change.inside)


def _lines(changes: Sequence[Change], old: _Side, new: _Side, reveal: bool, depth: int) -> Iterator[DiffLine]:
    folded = _fold_ranges(_with_own_lines(changes))
    changes = [change for change, _ in folded]
    sides = [old if change.mark is Mark.REMOVED else new for change in changes]
    redacted = [side.redacted(change.node) for side, change in zip(sides, changes, strict=True)]
    edits = {(change.mark, text) for change, text in zip(changes, redacted, strict=True) if not change.moved}
    outlines: set[tuple[Mark, Hashable]] = set()
    for (change, members), side, hidden in zip(folded, sides, redacted, strict=True):
        exact = side.exact(change.node)
        replaced = change.mark is not Mark.CONTEXT and {(Mark.REMOVED, hidden), (Mark.ADDED, hidden)} <= edits
        note = "moved" if change.moved else "secret changed" if replaced and hidden != exact else ""
        inside = change.inside
        if inside and note == "secret changed" and not reveal:
            # A block that is named by a secret has only been renamed, if all inside it reads the same.
            outlines = outlines or {(c.mark, _outline(c, s)) for c, s in zip(changes, sides, strict=True)}
            outline = _outline(change, side)
            inside = () if {(Mark.REMOVED, outline), (Mark.ADDED, outline)} <= outlines else inside
        note = note or _range_note(members)
        for offset, text in enumerate((exact if reveal else hidden).split("\n")):
            yield DiffLine(change.mark, _INDENT * depth + text, change.node.line + offset, note)
        if inside:
            yield from _lines(inside, old, new, reveal, depth + 1)
