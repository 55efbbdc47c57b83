"""How messages count things, and keep a list of thousands to one line."""

from collections.abc import Sequence


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int = 6, separator: str = ", ") -> str:
    """`a, b and 3 more`."""
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def cut_short(items: Sequence[str], most: int) -> list[str]:
    """`and 3 more` is an item of its own."""
    return [*items[:most], f"and {len(items) - most} more"] if items[most:] else list(items)
