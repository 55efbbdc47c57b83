"""The manual's links, anchors and commands, as a Markdown parser finds them."""

import re
import shlex
from collections import Counter
from functools import cache
from itertools import takewhile
from pathlib import Path

from markdown_it import MarkdownIt

PROJECT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in PROJECT.glob("docs/*.md"))]
_SHELLS = {"", "sh", "bash", "shell", "console"}


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse((PROJECT / page).read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def links(page):
    return [target for one in _inline(page) if (target := one.attrGet("href") or one.attrGet("src"))]


def anchors(page):
    """As GitHub makes them."""
    tokens, seen, found = _tokens(page), Counter(), set()
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[place + 1].children)
            slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def _lines(block):
    lines = (re.sub(r"(^|\s+)#.*", "", line).strip() for line in block.content.replace("\\\n", " ").splitlines())
    return [line for line in lines if line]


def shell_blocks(page):
    return [_lines(one) for one in _tokens(page) if one.type in ("fence", "code_block") and one.info in _SHELLS]


def _arguments(lines):
    found = (re.search(r"(?:^|[$|] |=\S* |\.venv/bin/|<\()netkeel (.*?)(?:(?<=\w)\)$|$)", line) for line in lines)
    words = (shlex.split(re.sub(r"\$\(.*?\)", "x", match[1])) for match in found if match)
    return [list(takewhile(lambda word: word not in ("<", ">", "|"), one)) for one in words]


def commands(page):
    """The words that follow `netkeel` on each line of a block."""
    return _arguments(line for one in _tokens(page) if one.type == "fence" for line in _lines(one))


def mentions(page):
    """The same in running text, where a command may be named without its arguments."""
    return _arguments(one.content for one in _inline(page) if one.type == "code_inline")
