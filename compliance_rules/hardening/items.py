"""Turns what is wrong with each of a device's items into one finding."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from compliance_rules.fixes import Offender
from compliance_rules.per_device import Finding, clean, undecided
from netmodel.hardening import Filter, Flag, Item
from netmodel.source import Source, Unread
from netmodel.verdict import Status
from netmodel.wording import cut_short

ItemT = TypeVar("ItemT", bound=Item)
Fault = str | Unread | None  # What is wrong, in words that follow the item's name. None if nothing is.

_MOST_NAMED = 8


def judge_each(
    items: Sequence[ItemT],
    fault_of: Callable[[ItemT], Fault],
    passes: str,
    *,
    if_none: Finding | None = None,
    details: Callable[[ItemT], Iterable[Source]] = lambda item: (),
) -> Finding:
    """One fault fails the device, and else one gap leaves it unknown. `details` gives an item's further evidence."""
    if not items:
        return if_none or clean(passes, [Source("the config has nothing that could offend")])

    def evidence(chosen: Iterable[ItemT]) -> tuple[Source, ...]:
        return tuple(source for item in chosen for source in (*item.sources, *details(item)))

    judged = [(item, fault_of(item)) for item in items]
    if faults := [(item, fault) for item, fault in judged if isinstance(fault, str)]:
        message = listed((f"{item.name} {fault}" for item, fault in faults), "; ")
        rests_on_absence = all(any(source.line is None for source in evidence([item])) for item, _ in faults)
        offenders = tuple(_offender(item) for item, _ in faults)
        return Finding(Status.FAIL, f"{message}.", evidence(item for item, _ in faults), rests_on_absence, offenders)
    if gaps := [(item, fault) for item, fault in judged if isinstance(fault, Unread)]:
        return undecided(listed((gap.reason for _, gap in gaps), "; "), evidence(item for item, _ in gaps))
    return clean(passes, evidence(items))


def all_off(flags: Sequence[Flag], fault: str, passes: str) -> Finding:
    return judge_each(flags, lambda flag: when(flag.on, fault), passes)


def all_on(flags: Sequence[Flag], fault: str, passes: str, *, if_none: Finding | None = None) -> Finding:
    return judge_each(flags, lambda flag: unless(flag.on, fault), passes, if_none=if_none)


def when(condition: bool | Unread, fault: str) -> Fault:
    return condition if isinstance(condition, Unread) else fault if condition else None


def unless(condition: bool | Unread, fault: str) -> Fault:
    return condition if isinstance(condition, Unread) else None if condition else fault


def together(*faults: Fault) -> Fault:
    """All that is wrong with one item, or else its first gap."""
    known = " and ".join(dict.fromkeys(fault for fault in faults if isinstance(fault, str)))
    return known or next((fault for fault in faults if fault), None)


def listed(words: Iterable[str], separator: str = ", ") -> str:
    return separator.join(cut_short(list(dict.fromkeys(words)), _MOST_NAMED))


def _offender(item: Item) -> Offender:
    return Offender(item.name, item.sources, item.path, item.family if isinstance(item, Filter) else "")
