"""What a query found, and the part of it that a model is shown."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

_MOST_ROWS, _MOST_CHARACTERS, _LONGEST_CELL, _MOST_GAPS = 25, 4000, 400, 5

Row = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Found:
    """All its text is redacted."""

    summary: str  # netkeel's own count, in words.
    rows: tuple[Row, ...]  # The first few hundred.
    total: int
    has_findings: bool  # Something failed, differs or changed.
    gaps: tuple[str, ...] = ()  # What could not be seen.
    is_listing: bool = False  # The rows judge nothing, so they are neither findings nor grounds for an all-clear.


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str  # As JSON, so that no config line can pose as the end of the data.
    values: tuple[str, ...]  # All that it says.
    rows: int
    is_cut: bool


def excerpt_of(found: Found) -> Excerpt:
    rows: list[Row] = []
    room = _MOST_CHARACTERS
    for row in found.rows[:_MOST_ROWS]:
        short = {name: _shortened(value) for name, value in row.items()}
        room -= len(json.dumps(short, ensure_ascii=False))
        if room < 0:
            break
        rows.append(short)
    gaps = [_shortened(gap) for gap in found.gaps[:_MOST_GAPS]]
    summary = found.summary + (f" Only the first {len(rows)} rows follow." if len(rows) < found.total else "")
    text = json.dumps({"summary": summary, "rows": rows, "unknown": gaps}, ensure_ascii=False)
    values = (summary, *gaps, *(value for row in rows for value in row.values()))
    is_cut = len(rows) < found.total or tuple(rows) != found.rows
    # Servers read `<|im_end|>` and its like as the end of a turn, wherever it stands.
    return Excerpt(text.replace("<|", "< |"), values, len(rows), is_cut)


def _shortened(value: str) -> str:
    """At a space, so that half a number does not pass for a whole one."""
    return value if len(value) <= _LONGEST_CELL else f"{value[:_LONGEST_CELL].rpartition(' ')[0]} ..."
