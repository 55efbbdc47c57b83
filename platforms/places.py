"""Finds lines by a pattern without running any Python for each, which is several times as fast as a loop."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress, count


def places(pattern: re.Pattern[str], lines: Iterable[str]) -> Iterator[int]:
    """The indexes of the lines that start with a match."""
    return compress(count(), map(pattern.match, lines))
