"""The largest input that is read. Each limit is far above what real networks hold."""

import re

from netmodel.errors import Rejected

MAX_CHARACTERS = 64_000_000
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 65_536
MAX_DEPTH = 64
MAX_DIGITS = 4_000  # Python refuses to read a number that is much longer.
MAX_RANGE = 16_384  # Members of one VLAN, port or line range.
MAX_EXPANDED = 1_000_000  # Members and repeated statements of all the ranges in one config.


def over_limit(what: str, limit: int) -> Rejected:
    return Rejected(f"{what} (the limit is {limit:,}).", hint="Check that this is a device's config.")


def check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise over_limit("The text has too many characters", MAX_CHARACTERS)
    if text.count("\n") > MAX_LINES:
        raise over_limit("The text has too many lines", MAX_LINES)


def check_numbers(text: str) -> None:
    # A number that long would put eight digits in a row into a sample of the text, which is far quicker to search.
    if re.search(r"\d{8}", text[:: MAX_DIGITS // 8]) and (found := re.search(rf"(?<!\d)\d{{{MAX_DIGITS + 1}}}", text)):
        line = text.count("\n", 0, found.start()) + 1
        raise over_limit(f"A number on line {line} has too many digits", MAX_DIGITS)


def split_lines(text: str) -> list[str]:
    """Splits at line feeds only: `str.splitlines` would also split at control characters in banners."""
    check_size(text)
    lines = text.split("\n")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        number = next(n for n, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH)
        raise over_limit(f"Line {number} has too many characters", MAX_LINE_LENGTH)
    return lines
