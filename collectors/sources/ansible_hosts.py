"""Reads the hosts and groups in Ansible's inventory files: INI, YAML, and the JSON of `ansible-inventory --list`."""

import ast
import re
import shlex
import string
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from collectors.documents import Items, Map, Value, as_map
from netmodel.errors import BadInput

MAX_HOSTS = 100_000
MAX_LINE_LENGTH = 10_000
GROUP_KEYS = {"hosts", "vars", "children"}
SECTION = re.compile(r"\[([^:\]\s\"'{]+)(?::(\w+))?\]\s*(?:#.*)?")

_RANGE = re.compile(r"\[([^\[\]]*)\]")
_WITH_PORT = re.compile(r"\[([0-9a-fA-F.]*:[0-9a-fA-F.]*:[0-9a-fA-F:.]*)\]:(\d+)|((?>(?:[^:\[]|\[[^\[\]]*+\])+)):(\d+)")

Variables = dict[str, Value]


@dataclass(slots=True)
class Member:
    """A host or a group."""

    place: str = ""
    variables: Variables = field(default_factory=dict)
    parents: set[str] = field(default_factory=set)


class Inventory:
    def __init__(self) -> None:
        self.hosts: dict[str, Member] = {}
        self.groups: defaultdict[str, Member] = defaultdict(Member)
        self._mentions = 0

    def read_ini(self, path: Path, text: str) -> None:
        group, section = "ungrouped", "hosts"
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            place = f"{path}, line {number}"
            if len(line) > MAX_LINE_LENGTH:
                raise _refusal(place, f"it is longer than the limit of {MAX_LINE_LENGTH:,} characters")
            if not line or line[0] in "#;":
                continue
            if heading := SECTION.fullmatch(line):
                group, section = heading[1], heading[2] or "hosts"
                if section not in GROUP_KEYS:
                    raise _refusal(place, "a section is [group], [group:vars] or [group:children]")
            elif section == "vars":
                self.groups[group].variables |= _assignments(place, [line])
            elif section == "children":
                self.groups[line.split("#")[0].strip()].parents.add(group)
            else:
                pattern, *words = _words(place, line)
                self._add_hosts(place, pattern, group, _assignments(place, words))

    def read_document(self, path: Path, document: Map) -> None:
        for name, body in document.items():
            if name != "_meta":
                self._read_group(path, document.lines[name], name, body)
        listed = as_map(as_map(document.get("_meta")).get("hostvars"))
        for name, variables in listed.items():
            self._add_hosts(f"{path}, line {listed.lines[name]}", name, "all", as_map(variables))

    def _read_group(self, path: Path, line: int, name: str, body: Value) -> None:
        # A dynamic inventory may give a group as only the list of its hosts.
        parts: Variables = {"hosts": body} if isinstance(body, Items) else as_map(body)
        if not isinstance(body, Map | Items | None) or set(parts) - GROUP_KEYS:
            raise _refusal(f"{path}, line {line}", "a group can hold only hosts, vars and children")
        self.groups[name].variables |= as_map(parts.get("vars"))
        for host_line, pattern, variables in _members(path, line, parts.get("hosts")):
            if not isinstance(variables, Map | None):
                raise _refusal(f"{path}, line {host_line}", "a host's variables are not a mapping")
            self._add_hosts(f"{path}, line {host_line}", pattern, name, as_map(variables))
        for child_line, child, child_body in _members(path, line, parts.get("children")):
            self.groups[child].parents.add(name)
            try:
                self._read_group(path, child_line, child, child_body)
            except RecursionError:
                raise _refusal(f"{path}, line {line}", "its aliases nest groups too deeply") from None

    def _add_hosts(self, place: str, pattern: str, group: str, variables: Variables) -> None:
        if with_port := _WITH_PORT.fullmatch(pattern):
            pattern = with_port[1] or with_port[3]
            variables = {"ansible_port": with_port[2] or with_port[4], **variables}
        names = _expand(place, pattern)
        self._mentions += len(names)
        for name in names:
            host = self.hosts.setdefault(name, Member(place))
            host.variables |= variables
            host.parents.add(group)
        if len(self.hosts) > MAX_HOSTS or self._mentions > 20 * MAX_HOSTS:
            raise _too_many(place)


def _members(path: Path, line: int, listed: Value) -> list[tuple[int, str, Value]]:
    if isinstance(listed, Map):
        return [(listed.lines[name], name, body) for name, body in listed.items()]
    if isinstance(listed, Items) and all(isinstance(name, str) for name in listed):
        return [(number, str(name), None) for number, name in zip(listed.lines, listed, strict=True)]
    if isinstance(listed, str | None):
        return [(line, listed, None)] if listed else []
    raise _refusal(f"{path}, line {line}", "hosts and children are given by name")


def _words(place: str, line: str) -> list[str]:
    try:
        words = shlex.split(line, comments=True)
    except ValueError:
        raise _refusal(place, "a quotation mark is not closed") from None
    if not words or re.search(r"[,=]|:$", words[0]):
        raise _refusal(place, "it does not start with a host's name")
    return words


def _assignments(place: str, words: list[str]) -> Variables:
    if not all("=" in word for word in words):
        raise _refusal(place, "a variable is not written as name=value")
    return {name.strip(): _literal(value.strip()) for name, _, value in (word.partition("=") for word in words)}


def _literal(text: str) -> str | None:
    """Ansible reads values as Python literals, which takes the quotation marks off a string."""
    if text.startswith(("'", '"')):
        try:
            with warnings.catch_warnings(action="ignore"):  # A warning about an escape would quote the value.
                return value if isinstance(value := ast.literal_eval(text), str) else text
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return text
    return None if text == "None" else text


def _expand(place: str, pattern: str) -> list[str]:
    choices, count = [], 1
    for index, piece in enumerate(_RANGE.split(pattern)):
        choices.append(_range(place, piece) if index % 2 else [piece])
        if (count := count * len(choices[-1])) > MAX_HOSTS:
            raise _too_many(place)
    return ["".join(parts) for parts in product(*choices)]


def _range(place: str, bounds: str) -> list[str]:
    """`01:05:2` or `a:c`, with both ends included."""
    found = re.fullmatch(r"(?:([0-9]{0,9}):([0-9]{1,18})|([a-zA-Z]):([a-zA-Z]))(?::([1-9][0-9]{0,8}))?", bounds)
    members: list[str] = []
    if found and found[3]:
        letters = string.ascii_letters
        members = list(letters[letters.index(found[3]) : letters.index(found[4]) + 1 : int(found[5] or 1)])
    elif found:
        numbers = range(int(found[1] or 0), int(found[2]) + 1, int(found[5] or 1))
        if len(numbers) > MAX_HOSTS:
            raise _too_many(place)
        members = [str(number).zfill(len(found[1]) if found[1].startswith("0") else 0) for number in numbers]
    if not members:
        raise _refusal(place, "a range is written from low to high, as [01:20], [1:9:2] or [a:f]")
    return members


def _too_many(place: str) -> BadInput:
    return _refusal(place, f"the inventory goes over the limit of {MAX_HOSTS:,} hosts")


def _refusal(place: str, cause: str) -> BadInput:
    return BadInput(f"{place}: {cause}.", hint="Mend the inventory; `ansible-inventory --list` also checks it.")
