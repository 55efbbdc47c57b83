"""Reads two versions of a config without the insides of the blocks that are the same in both: most of them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from platforms.indented.reader import Dialect, read_lines
from platforms.limits import check_size, split_lines
from platforms.tree import Kind, Node, collector_paused

_BLOCK_START = re.compile(r"\n(?=\S)")


@collector_paused()
def read_pair(dialect: Dialect, before: str, after: str) -> tuple[Sequence[Node], Sequence[Node]]:
    """Comparing these gives what comparing the whole trees would."""
    if _differ_only_in_heads(dialect, before, after):
        return (), ()
    old_blocks, new_blocks = _BLOCK_START.split(before), _BLOCK_START.split(after)
    opens_text = re.compile("|".join(map(re.escape, dialect.text_openers)) or "(?!)")
    same = {
        block
        for block in _alone(old_blocks) & _alone(new_blocks)
        if "\n " in block and block[0] not in dialect.comments and not opens_text.search(block)
    }
    old, new = _read_without(dialect, before, old_blocks, same), _read_without(dialect, after, new_blocks, same)
    if old is None or new is None:
        return dialect.read_tree(before), dialect.read_tree(after)
    return old, new


def _differ_only_in_heads(dialect: Dialect, before: str, after: str) -> bool:
    """Two readings of a config that has not changed differ in the times that the device prints above it."""
    check_size(before)
    old_end, new_end = _head_length(dialect, before), _head_length(dialect, after)
    if before[old_end:] != after[new_end:]:
        return False
    heads = (before[:old_end], after[:new_end])
    if any("<removed>" in head for head in heads):  # Such a comment stands for a statement, which others can nest in.
        return False
    old, new = ([node.text for node in dialect.read_tree(head) if node.kind is not Kind.NOISE] for head in heads)
    return old == new


def _head_length(dialect: Dialect, text: str) -> int:
    """Of the blank lines, unindented comments and noise above the first statement."""
    length = 0
    while (end := text.find("\n", length)) >= 0:
        line = text[length:end]
        if line and line[0] not in dialect.comments and not (dialect.noise and dialect.noise.match(line.rstrip())):
            break
        length = end + 1
    return length


def _alone(blocks: Sequence[str]) -> set[str]:
    """The blocks that are opened only once. Opening one again continues it."""
    headings = [block.partition("\n")[0] for block in blocks]
    counts = Counter(headings)
    return {block for block, heading in zip(blocks, headings, strict=True) if counts[heading] == 1}


def _read_without(dialect: Dialect, text: str, blocks: Sequence[str], same: set[str]) -> list[Node] | None:
    """None unless each of those blocks proves to be a whole statement of its own, and not, say, banner text."""
    check_size(text)
    lines: list[str] = []
    offsets: list[int] = []
    numbers: list[int] = []
    emptied, number, offset = set(), 1, 0
    for block in blocks:
        rows = block.count("\n") + 1
        if block in same:
            emptied.add(number)
            lines.append(block.partition("\n")[0])
            offsets.append(offset)
            numbers.append(number)
        else:
            own = split_lines(block)
            lines += own
            offsets += accumulate([len(line) + 1 for line in own[:-1]], initial=offset)
            numbers += range(number, number + rows)
        number, offset = number + rows, offset + len(block) + 1
    tree = read_lines(dialect, lines, offsets)
    _renumber(tree, numbers)
    counts = Counter(node.text for node in tree)
    whole = sum(
        node.line in emptied and node.kind is Kind.STATEMENT and counts[node.text] == 1 and not node.children
        for node in tree
    )
    return tree if whole == len(emptied) else None


def _renumber(nodes: Sequence[Node], numbers: Sequence[int]) -> None:
    for node in nodes:
        node.line = numbers[node.line - 1]
        if node.children:
            _renumber(node.children, numbers)
