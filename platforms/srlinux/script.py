"""Carries out SR Linux's CLI syntax, braced or flat, on a tree of words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from platforms.braced.reader import Statement
from platforms.braced.words import Word, new_root
from platforms.limits import MAX_DEPTH, MAX_EXPANDED, MAX_RANGE, over_limit
from platforms.ranges import combinations
from platforms.srlinux.schema import LEAVES, LEAVES_IN, LISTS, ORDERED_VALUES, ROOTS, is_leaf

SESSION = frozenset(
    ("enter", "commit", "discard", "save", "quit", "diff", "info", "show", "tools", "environment", "baseline")
)
_SET = ["set", "/"]
_MAY_BE_LEAF = LEAVES | LEAVES_IN.keys()
_SIBLINGS_PER_STATEMENT = 16  # Removing a word from among this many costs as much as reading a statement.
_RANGE = re.compile(r"\{([\w./,-]+)\}")
_NUMBERS = re.compile(r"(\d{1,9})\.\.(\d{1,9})")
# Names from the top level that also stand inside another one.
_NESTED_ROOTS = {
    ("network-instance", "interface"),
    ("system", "network-instance"),
    ("interface", "acl"),
    ("interface", "qos"),
    ("acl", "interface"),
    ("qos", "interface"),
}

Steps = list[list[str]]  # A path: each step is a name with its key or value.


def run(statements: Sequence[Statement]) -> Word:
    """The root of the config that the statements leave behind."""
    script = Script()
    for statement in _not_discarded(statements):
        script.apply(statement)
    return script.root


def put(parent: Word, words: Sequence[str], statement: Statement) -> Word:
    """A `[ ... ]` list or an empty value replaces what was there."""
    if statement.members is None and (len(words) < 2 or words[-1]):
        return parent.add(words, statement)
    if statement.members is None:
        words = words[:-1]  # JSON writes a leaf that has no value like one whose value is empty.
    elif words and not ORDERED_VALUES.fullmatch(words[-1]):
        statement = replace(statement, members=sorted(statement.members, key=lambda member: member.text))
    if words and (earlier := parent.find(*words)):
        earlier.keep(())
    return parent.add(words, statement)


def _not_discarded(statements: Sequence[Statement]) -> list[Statement]:
    kept: list[Statement] = []
    committed = 0
    for statement in statements:
        verb = statement.words[0] if statement.block is None and statement.words else ""
        if verb not in SESSION or statement.opens:
            kept.append(statement)
        elif verb == "discard":
            del kept[committed:]
        elif verb == "commit" and "validate" not in statement.words:
            committed = len(kept)
    return kept


class Script:
    takes_short_cuts = True  # Statements in blocks need not pass through `put`.

    def __init__(self, root: Word | None = None) -> None:
        self.root = root or new_root()
        self._context: Steps = []  # Where a line that names no full path applies.
        # Each block's path, and its word unless the path holds a range or a value.
        self._blocks: dict[Statement, tuple[list[str], Word | None]] = {}
        self._work = 0

    def apply(self, statement: Statement) -> None:
        words, deleting = statement.words, False
        if words[:2] == _SET and not (statement.block or statement.opens) and _is_simple(path := words[2:]):
            self.put(path, statement)  # As the device prints each line, so it skips the rest.
            return
        base, parent = self._blocks.get(statement.block, ([], None)) if statement.block else ([], self.root)
        if words and words[0] in ("set", "delete") and (statement.block is None or words[0] == "delete"):
            words, deleting = words[1:], words[0] == "delete"
        if statement.block is None:
            if words[:1] == ["exit"]:
                del self._context[0 if "all" in words else -1 :]
                return
            words = self._from_root(words, statement)
        word = None
        if parent and not deleting and self.takes_short_cuts and _is_simple(words):
            word = put(parent, words, statement)
        else:
            self._apply_from_root([*base, *words], statement, deleting)
        if statement.opens:
            self._blocks[statement] = ([*base, *words], word)

    def _from_root(self, words: list[str], statement: Statement) -> list[str]:
        """A bare path also moves the context there, as it does at the prompt."""
        is_bare = words is statement.words
        if words and words[0].startswith("/"):
            words = words[1:] if words[0] == "/" else [words[0][1:], *words[1:]]
        elif self._context and words and not self._leaves_context(words, statement):
            words = [*(word for step in self._context for word in step), *words]
        if is_bare and statement.opens:
            self._context = []
        elif is_bare and statement.members is None:
            steps = list(paths(words))[-1]
            if _is_place(steps, statement.words):
                self._context = steps
            if len(self._context) > MAX_DEPTH:
                raise over_limit(f"Line {statement.line} is nested too deeply", MAX_DEPTH)
        return words

    def _leaves_context(self, words: list[str], statement: Statement) -> bool:
        is_port = words[0] == "interface" and "." not in words[-1] and self._context[0][0] == "network-instance"
        return words[0] in ROOTS and (
            statement.opens or is_port or (self._context[0][0], words[0]) not in _NESTED_ROOTS
        )

    def _apply_from_root(self, words: list[str], statement: Statement, deleting: bool) -> None:
        *earlier, last = paths(words)
        for steps in (*earlier, last):
            own = statement if steps is last else replace(statement, members=None)
            for path in self._expand(steps, statement):
                if deleting:
                    self.delete(path, own)
                else:
                    self.put(path, own)

    def put(self, path: list[str], statement: Statement) -> None:
        put(self.root, path, statement)

    def delete(self, path: list[str], statement: Statement) -> None:
        holder = self.root
        for name in path[:-1]:
            if (child := holder.named.get(name)) is None:
                return
            if holder.text in LISTS:
                child.implied = False  # A list entry outlives its last setting.
            holder = child
        self._charge(len(holder.children) // _SIBLINGS_PER_STATEMENT, statement)
        if statement.members is None:
            self.root.remove(*path)
        for member in statement.members or ():
            self.root.remove(*path, member.text)

    def _expand(self, steps: Steps, statement: Statement) -> list[list[str]]:
        """The paths that ranges such as `{1..4}` and wildcards in the keys stand for."""
        found: list[list[str]] = [[]]
        for step in steps:
            if len(step) == 1 or step[0] not in LISTS or not ("{" in step[1] or _is_wildcard(step)):
                for path in found:
                    path += step
                continue
            grown = []
            for path in found:
                name, key = step
                keys = self._matching([*path, name], key, statement) if _is_wildcard(step) else _members(key)
                self._charge(len(keys), statement)
                grown += [[*path, name, member] for member in keys]
            found = grown
        self._charge(len(found) - 1, statement)
        return found

    def _matching(self, path: list[str], pattern: str, statement: Statement) -> list[str]:
        entries = self.root.find(*path)
        keys = list(entries.named) if entries else []
        self._charge(len(keys), statement)
        return [key for key in keys if fnmatchcase(key, pattern)]

    def _charge(self, work: int, statement: Statement) -> None:
        self._work += work
        if self._work > MAX_EXPANDED:
            raise over_limit(f"The ranges up to line {statement.line} expand to too many statements", MAX_EXPANDED)


def _is_simple(words: list[str]) -> bool:
    """Whether the words are one path with no range, as each line that the device prints is."""
    joined = "".join(words)
    if "{" in joined or "*" in joined:
        return False
    return len(words) < 3 or (words[0] not in LEAVES and _MAY_BE_LEAF.isdisjoint(words[1:-2]))


def _is_wildcard(step: list[str]) -> bool:
    return step[0] in ("interface", "subinterface", "network-instance", "neighbor", "group") and "*" in step[1]


def _is_place(steps: Steps, own_words: list[str]) -> bool:
    """Whether a path ends at a container or a list entry. Two unknown words are taken for a leaf with its value."""
    if not steps or steps[0][0] not in ROOTS:
        return False
    if len(steps[-1]) > 1:
        return not is_leaf(steps[-1][0], steps[-2][0] if len(steps) > 1 else "")
    return steps[-1][0] != "primary" and (len(own_words) != 2 or own_words[0].lstrip("/") in ("", *ROOTS, "protocols"))


def paths(words: list[str]) -> Iterator[Steps]:
    """One line can set several leaves: after each, it goes on from the same place."""
    steps: Steps = []
    index, finished = 0, False
    while index < len(words):
        name = words[index]
        finished = index + 1 < len(words) and is_leaf(name, steps[-1][0] if steps else "")
        step = words[index : index + (2 if finished or name in LISTS else 1)]
        index += len(step)
        if finished:
            yield [*steps, step]
        else:
            steps.append(step)
    if not finished:
        yield steps


def _members(key: str) -> list[str]:
    pieces = _RANGE.split(key)
    return combinations((_choices(piece) if number % 2 else [piece] for number, piece in enumerate(pieces)), "A range")


def _choices(listing: str) -> list[str]:
    found: list[str] = []
    for part in listing.split(","):
        ends = _NUMBERS.fullmatch(part)
        numbers = range(min(map(int, ends.groups())), max(map(int, ends.groups())) + 1) if ends else range(0)
        if len(found) + len(numbers) > MAX_RANGE:
            raise over_limit("A range has too many members", MAX_RANGE)
        found += map(str, numbers) if ends else [part]
    return found
