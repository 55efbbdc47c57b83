"""Terminal building blocks. Text from devices and users never acts as markup or as an escape code."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from netmodel.wording import count as count
from netmodel.wording import some as some

# Control characters other than tab and newline, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

UNWRAPPED_WIDTH = 1000  # Lines that go to a file or a pipe stay whole, for grep.
STYLES = {
    **dict.fromkeys(("new", "added", "updated", "restored", "ok", "pass", "proven", "mended"), "green"),
    **dict.fromkeys(("failed", "rejected", "fail", "missed", "violated", "broken"), "bold red"),
    **dict.fromkeys(("unknown", "stale", "unsaved", "retired", "lossy-by-design", "warning"), "yellow"),
    **dict.fromkeys(("unchanged", "skipped", "not-applicable"), "dim"),
}


def printable(text: str) -> str:
    def visible(match: re.Match[str]) -> str:
        code = ord(match[0])
        return f"^{chr(code ^ 0x40)}" if code < 0x80 else f"\\u{code:04x}"

    return _UNSAFE.sub(visible, text)


def plain(value: object, style: str = "") -> Text:
    return value if isinstance(value, Text) else Text(printable(_spell(value)), style)


def marked(word: str) -> Text:
    """An outcome or a status, in its colour."""
    return plain(word, STYLES.get(word, ""))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Leaves out columns that are empty throughout, so that narrow terminals go further."""
    cells = [[plain(value) for value in row] for row in rows]
    used = [index for index in range(len(headings)) if any(row[index] for row in cells)]
    result = Table(box=None, pad_edge=False, header_style="bold")
    for index in used:
        longest_word = max(len(word) for row in cells for word in [*row[index].plain.split(), ""])
        result.add_column(headings[index].upper(), overflow="fold", min_width=min(longest_word, 12))
    for row in cells:
        result.add_row(*(row[index] for index in used))
    return result


def field_list(values: Mapping[str, object]) -> Table:
    result = table(
        ("field", "value"), [(plain(name.replace("_", " "), "bold"), value) for name, value in values.items()]
    )
    result.show_header = False
    return result


def indented(text: Text, depth: int = 1) -> Padding:
    return Padding(text, (0, 0, 0, 2 * depth), expand=False)


def as_text(parts: Iterable[RenderableType], width: int = UNWRAPPED_WIDTH) -> str:
    """Plain text for a file or a pipe: no colour, and no padding at the ends of lines."""
    buffer = io.StringIO()
    console = Console(file=buffer, width=width, color_system=None, markup=False, emoji=False, highlight=False)
    for part in parts:
        console.print(part)
    return "\n".join(line.rstrip(" ") for line in buffer.getvalue().split("\n"))


def size(number: float) -> str:
    """In powers of ten."""
    unit, factor = next(
        pair for pair in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3), ("B", 0)) if number >= 0.9995 * pair[1]
    )
    return f"{number / (factor or 1):.3g} {unit}"


def _spell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case datetime():
            return value.astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")
        case float():
            return f"{value:.10g}"
        case tuple() | list():
            return ", ".join(map(_spell, value))
    return str(value)
