"""Lines that come and go, as when two tools or two people undo each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from netkeel.usecases.insights.results import Insight, Kind
from netkeel.usecases.insights.wording import command, first_few, whom
from netkeel.usecases.investigate.changes import Change
from netkeel.usecases.investigate.patterns import without_own_name
from netmodel.change import Mark
from netmodel.verdict import Evidence, Severity

_FLIPS = 3  # Two are a change and its rollback.
_REWRITES = 5  # For a value that never comes back, such as a time stamp or a secret that is salted anew.
_NUMBER = re.compile(r"[0-9]+")


def flapping(changes: Sequence[Change]) -> Iterator[Insight]:
    flips: dict[str, Counter[str]] = defaultdict(Counter)
    rewrites: dict[str, Counter[str]] = defaultdict(Counter)
    for change in changes:
        added, removed = _lines(change, Mark.ADDED), _lines(change, Mark.REMOVED)
        flipped, rewritten = added.keys() ^ removed.keys(), set(added.values()) & set(removed.values())
        for member in change.devices:
            flips[member.device].update(flipped)
            rewrites[member.device].update(rewritten)
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for device in flips:
        told = [f"came or went {times} times: {line}" for line, times in flips[device].items() if times >= _FLIPS] or [
            f"was rewritten {times} times: {line}" for line, times in rewrites[device].items() if times >= _REWRITES
        ]
        if told:
            alike[tuple(sorted(told))].append(device)
    for lines, devices in alike.items():
        title, step = f"The config of {whom(devices)} flaps", command("changes", devices[0])
        evidence = first_few(Evidence(devices[0], line) for line in lines)
        yield Insight(Kind.FLAPPING, Severity.MEDIUM, title, tuple(devices), evidence, step, len(devices))


def _lines(change: Change, mark: Mark) -> dict[str, str]:
    """Each line with that mark, after its parents, and the same without the numbers in the line itself."""
    found = {}
    parents: list[tuple[int, str]] = []
    for line in change.lines:
        depth = len(line.text) - len(line.text.lstrip())
        text = without_own_name(change.devices[0].device, line.text.strip())
        while parents and parents[-1][0] >= depth:
            parents.pop()
        if line.mark is mark:
            path = "".join(f"{parent} > " for _, parent in parents)
            found[path + text] = path + _NUMBER.sub("N", text)
        parents.append((depth, text))
    return found
