"""Scores a text by the lines that give its platform away."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress, count, repeat

from platforms.indented.reader import Dialect
from platforms.platform import CERTAIN

# Syntaxes with no indented family member among them.
_OTHER_SYNTAX = (
    r"nv set |net add |set (?:/|system|interfaces) |auto \S+$|iface \S|- set:"
    r"|(?:system|interfaces|(?:sys|ltm|net) .*) \{|# (?:This file describes the network interfaces|ports\.conf)"
)


@dataclass(frozen=True, slots=True)
class Signs:
    """Patterns are matched at the start of each line outside banners."""

    dialect: Dialect
    weights: Mapping[str, int]  # Each counts once.
    foreign: str  # Lines that this platform never has. One outweighs everything but a `CERTAIN` sign.

    def score(self, text: str) -> int:
        if not any(_has(sign, text) for sign in self.weights):
            return 0
        plain = self._without_text(text)
        if _has(_OTHER_SYNTAX, plain):
            return 0
        if any(weight == CERTAIN and _has(sign, plain) for sign, weight in self.weights.items()):
            return CERTAIN
        if _has(self.foreign, plain):
            return 0
        return min(sum(weight for sign, weight in self.weights.items() if _has(sign, plain)), CERTAIN - 1)

    def _without_text(self, text: str) -> str:
        lines, index = text.split("\n"), 0
        plain: list[str] = []
        opens_text = map(str.startswith, map(str.lstrip, lines), repeat(self.dialect.text_openers))
        for opening in compress(count(), opens_text):
            if opening < index:
                continue
            plain += map(str.rstrip, lines[index : opening + 1])
            last = self.dialect.text_end(lines, opening)
            # Text that never closes is likelier to be another vendor's banner, and must not hide that vendor's lines.
            if last == len(lines):
                return "\n".join(plain + lines[opening + 1 :])
            index = last + 1
        return "\n".join([*plain, *map(str.rstrip, lines[index:])])


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"\n(?:{pattern})", "\n" + text, re.MULTILINE) is not None
