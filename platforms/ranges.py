"""Lists of numbers such as `1,10-12`."""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from platforms.limits import MAX_RANGE, over_limit

NUMBER_LIST = r"\d{1,18}(?>(?: ?[,-] ?\d{1,18})*)"


def _intervals(text: str) -> list[tuple[int, int]]:
    bounds = ([int(number) for number in part.split("-")] for part in text.split(","))
    return [(min(numbers), max(numbers)) for numbers in bounds]


def expand(text: str) -> list[int]:
    """The members of a text that matches `NUMBER_LIST`."""
    intervals = _intervals(text)
    if sum(last - first + 1 for first, last in intervals) > MAX_RANGE:
        raise over_limit(f"The range {text[:40]} has too many members", MAX_RANGE)
    return [number for first, last in intervals for number in range(first, last + 1)]


def combinations(choices: Iterable[Sequence[str | int]], what: str) -> list[str]:
    """Every name made of one of each. It stops at the first choice that makes too many, before the rest are made."""
    taken, count = [], 1
    for choice in choices:
        if (count := count * (len(choice) or 1)) > MAX_RANGE:
            raise over_limit(f"{what} has too many members", MAX_RANGE)
        taken.append(choice)
    return ["".join(map(str, parts)) for parts in product(*taken)]


def as_number(text: str) -> int | None:
    """A BGP AS number, plain or as `1.10`."""
    number = re.fullmatch(r"(?:([0-9]{1,5})\.)?([0-9]{1,10})", text)
    return int(number[1] or 0) * 65536 + int(number[2]) if number else None


def canonical(match: re.Match[str]) -> str:
    """One spelling for all lists that have the same members, without expanding them."""
    return _joined(_intervals(match[0]))


def compact(numbers: Iterable[int]) -> str:
    return _joined((number, number) for number in numbers)


def _joined(intervals: Iterable[tuple[int, int]]) -> str:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(intervals):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in merged)
