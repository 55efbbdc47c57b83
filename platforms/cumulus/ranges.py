"""NVUE's ranges, such as `swp1-4,51,bond1s0-3`."""

import re
from functools import lru_cache

from platforms.limits import MAX_RANGE, over_limit

# The keywords whose values may be ranges. Elsewhere a comma or a hyphen is a part of the name.
TAKES_RANGE = frozenset(
    ("interface", "member", "neighbor", "vlan", "vni", "switch-priority", "traffic-class", "dscp", "pcp")
)

_SPAN = re.compile(r"(?<![0-9])([0-9]{1,9})-([0-9]{1,18})(?![0-9])")
_UP_TO_LAST_NUMBER = re.compile(r"([A-Za-z].*?)[0-9]{1,9}(?:-[0-9]{1,9})?")
_LETTERS = re.compile(r"[A-Za-z_]*")


@lru_cache(maxsize=256)
def members(text: str) -> tuple[str, ...]:
    """A number takes its prefix from the name before it."""
    names: dict[str, None] = {}
    before, count = "", 0
    for part in text.split(","):
        before = _prefix(before, part) + part
        expanded = _expand(before, MAX_RANGE - count)
        count += len(expanded)
        names.update(dict.fromkeys(expanded))
    return tuple(names)


def _prefix(before: str, part: str) -> str:
    if re.fullmatch(r"[0-9]+(?:-[0-9]+)?", part):
        stem = _UP_TO_LAST_NUMBER.fullmatch(before[:64])
        return stem[1] if stem else ""
    letters = _LETTERS.match(before[:64])
    return letters[0] if letters and re.fullmatch(r"[0-9][0-9-]*s[0-9-]+", part) else ""


def _expand(name: str, room: int) -> list[str]:
    start, *pieces = _SPAN.split(name, maxsplit=3)
    names = [start]
    for first, last, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        numbers = range(int(first), int(last) + 1)
        if not numbers:
            return [name]
        if len(names) * len(numbers) > room:
            raise over_limit(f"The range {name[:40]} has too many members", MAX_RANGE)
        names = [f"{stem}{number:0{len(first)}}{after}" for stem in names for number in numbers]
    return names
