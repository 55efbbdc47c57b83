"""Each interface's settings, with those of the `interface-range`s that it is a member of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from platforms import ranges
from platforms.junos.inheritance import Scope

_NAME = re.compile(
    r"(?:[\w-]+:)?[a-z]{2,4}-\d+/[\d/:]+|[a-z]{2,6}\d{1,5}|irb|vlan|vme|dsc|vtep|gre|ipip|tap|re\d:mgmt-\d"
)
_NUMBER_LIST = re.compile(rf"\[({ranges.NUMBER_LIST})\]")
_PORT = re.compile(r"([a-z]+-)(\d{1,4})/(\d{1,4})/(\d{1,18})(?::(\d{1,2}))?")


def interface_scopes(top: Scope) -> dict[str, Scope]:
    interfaces = top.find("interfaces")
    found = {scope.name: scope for scope in interfaces if _NAME.fullmatch(scope.name)}
    stated = list(found)
    templates: dict[str, list[Scope]] = {}
    for template in interfaces.find("interface-range"):
        for tried, names in _members(template, stated):
            template.count_expansion(tried)
            for name in names:
                templates.setdefault(name, []).append(template)
    return found | {name: interfaces.member(name, given) for name, given in templates.items() if _NAME.fullmatch(name)}


def _members(template: Scope, stated: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """The members that each statement names, after the number of names that it took to find them."""
    for member in template.find("member"):
        pieces = _NUMBER_LIST.split(member.name)
        choices = (ranges.expand(piece) if n % 2 else [piece] for n, piece in enumerate(pieces))
        for name in _combine(member, choices):
            # Which ports a `*` stands for depends on the hardware, so only those that the config names are known.
            yield (len(stated), [port for port in stated if fnmatchcase(port, name)]) if "*" in name else (1, [name])
    for first in template.find("member-range"):
        for last in first.find("to"):
            names = _between(first, last.name, stated)
            yield len(names) + len(stated), names


def _between(first: Scope, last: str, stated: Sequence[str]) -> list[str]:
    low, high = _PORT.fullmatch(first.name), _PORT.fullmatch(last)
    if low is None or high is None:
        return []
    if _stem(low) == _stem(high):
        return _combine(first, [[_stem(low)], range(_place(low)[-1], _place(high)[-1] + 1)])
    # How many ports each card has is not in the config.
    ports = (port for name in stated if (port := _PORT.fullmatch(name)) and port[1] == low[1])
    return [first.name, *(port[0] for port in ports if _place(low) < _place(port) < _place(high)), last]


def _stem(port: re.Match[str]) -> str:
    return port[0].rstrip("0123456789")


def _place(port: re.Match[str]) -> list[int]:
    return [int(number) for number in port.groups()[1:] if number]


def _combine(statement: Scope, choices: Iterable[Sequence[str | int]]) -> list[str]:
    return ranges.combinations(choices, f"The range on line {statement.source.line}")
