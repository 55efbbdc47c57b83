"""Changes that keep most of a text's structure. Random bytes alone seldom get past a parser's first check."""

import json
import re
from random import Random
from typing import Any

_WORD = re.compile(r"[\w.:/+-]+")
_NUMBER = re.compile(r"[0-9]+")
_NUMBERS = ("0", "-1", "8", "64", "1.5", "1e999", "4294967296", "9" * 30, "9" * 5000, "\u00b2", "\u0663", "0x1f", "")
_RANGES = ("7-1", "1-", "1-4000000000", "1,,2", "1-2-3", "0/0", "1:2")
_WORDS = ("", "no", "default", "all", "none", "nan", "inf", "*", "<*>", '"', '""', "[", "[ ]", "{", "{}", ";", "\\")
_VALUES = (None, True, 0, -1, 1.5, 10**30, "", [], [None], [[]], {}, {"": {}}, *_NUMBERS, *_RANGES)


def mutate(text: str, other: str, random: Random) -> str:
    """`other` lends lines and words. A long text gets many changes, since reading it is what takes the time."""
    count = random.randint(1, 1 + min(text.count("\n"), 400) // random.choice((4, 16, 64)))
    if text.lstrip().startswith(("{", "[")) and random.random() < 0.8:
        try:
            return _in_json(json.loads(text), count, random)
        except (ValueError, RecursionError):
            pass
    lines, lent = text.split("\n"), other.split("\n")
    for _ in range(count):
        at = random.randrange(len(lines))
        lines[at] = _in_line(lines[at], random.choice(lent), random)
    return "\n".join(lines)


def _in_line(line: str, lent: str, random: Random) -> str:
    pattern, choices = random.choice(
        [(_NUMBER, _NUMBERS), (_NUMBER, _RANGES), (_WORD, _WORDS), (_WORD, _NUMBERS), (_WORD, _WORD.findall(lent))]
    )
    found = list(pattern.finditer(line))
    if found and choices and random.random() < 0.6:
        start, end = random.choice(found).span()
        return line[:start] + random.choice(choices) + line[end:]
    cut = random.choice(found).end() if found else 0
    ending = line[-1] if line.endswith((";", "{")) else ""
    negated = re.sub(r"^\s*", r"\g<0>no ", line)
    repeated = line[:cut] + line[max(0, cut - 4) : cut] * 300 + line[cut:]
    return random.choice(["", line[:cut] + ending, line[:cut] + ending, f"{line}\n{lent}", negated, repeated])


def _in_json(document: Any, count: int, random: Random) -> str:
    places, waiting = [], [document]
    while waiting:
        if isinstance(holder := waiting.pop(), dict | list):
            for key in holder if isinstance(holder, dict) else range(len(holder)):
                places.append((holder, key, holder[key]))
                waiting.append(holder[key])
    for holder, key, value in random.sample(places, min(count, len(places))):
        if isinstance(holder, dict) and random.random() < 0.3:
            holder[_in_line(key, key, random)] = holder.pop(key)
        elif isinstance(value, str) and random.random() < 0.5:
            holder[key] = _in_line(value, value, random)
        else:
            holder[key] = random.choice(_VALUES)
    return json.dumps(document, indent=1)
