"""Reads the sheets of an xlsx workbook as the text that its cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

from collectors.zips import unpacks_in_pieces
from netmodel.errors import BadInput

MAX_UNPACKED_BYTES = 128 * 1024 * 1024
MAX_CELLS = 3_000_000

_ZIP, _OLD_OR_ENCRYPTED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EXACT_DIGITS = 15
_FIXED_FORMAT = re.compile(r"(?:#,##)?(?P<whole>0+)(?:\.(?P<decimals>0+))?")
_UNIT_IN_FORMAT = re.compile(r'" ?([A-Za-z/]+)"$')


class Number(str):
    """A cell that was stored as a number, and so has lost any zeros that were typed at its end."""


class Date(str):
    """A cell that was stored as a date or a time."""


class Lost(str):
    """Stands for a cell whose value the file does not hold, and says why."""


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    hidden: bool
    rows: list[tuple[int, list[str]]]  # The rows that are not empty, with their numbers.
    banners: frozenset[int]  # The rows that are one cell merged across columns.


@dataclass(slots=True)
class _Outline:
    height: int = 0
    width: int = 0
    merged: list[str] = field(default_factory=list)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_OR_ENCRYPTED))


def read_workbook(path: Path, content: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_bomb(path, archive)
        with (
            warnings.catch_warnings(action="ignore"),  # They are about styles and extensions, which are not read.
            closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)) as book,
        ):
            sheets, cells = [], 0
            for sheet in book.worksheets:
                outline = _outline(sheet)
                if (cells := cells + outline.height * outline.width) > MAX_CELLS:
                    raise _too_large(path, f"{MAX_CELLS:,} cells")
                sheets.append(_sheet(sheet, outline))
            return sheets
    except BadInput:
        raise
    except Exception:  # A damaged workbook makes openpyxl raise nearly anything.
        raise BadInput(
            f"{path} is not a text file, nor an xlsx workbook that can be read.",
            hint="Save it as xlsx with no password, or as CSV.",
        ) from None


def _refuse_bomb(path: Path, archive: zipfile.ZipFile) -> None:
    """Counts what really comes out, a piece at a time, because an archive can lie about its sizes."""
    size = 0
    for member in archive.infolist():
        if not unpacks_in_pieces(member):
            raise zipfile.BadZipFile
        member.file_size = MAX_UNPACKED_BYTES * 2
        with archive.open(member) as file:
            while piece := file.read(1 << 20):
                if (size := size + len(piece)) > MAX_UNPACKED_BYTES:
                    raise _too_large(path, f"{MAX_UNPACKED_BYTES >> 20} MiB unpacked")


def _too_large(path: Path, limit: str) -> BadInput:
    return BadInput(f"{path} is over the limit of {limit}.", hint="Save only the table, or save it as CSV.")


def _outline(sheet: Any) -> _Outline:
    """What openpyxl's streaming reader leaves out. Its full reader would build every cell of a huge merged range."""
    from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]
    from openpyxl.utils.cell import coordinate_to_tuple

    outline, row = _Outline(), 0
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                outline.merged.append(element.get("ref"))
            elif element.tag.endswith("}row"):
                row, column = int(element.get("r", row + 1)), 0
                for cell in element:
                    column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                    if len(cell):
                        outline.height, outline.width = max(outline.height, row), max(outline.width, column)
                        if cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str":
                            outline.uncalculated.append((row, column))
                element.clear()
    return outline


def _sheet(sheet: Any, outline: _Outline) -> Sheet:
    found = sheet.iter_rows(max_row=outline.height, max_col=outline.width) if outline.height else ()
    grid = [[_shown(cell) for cell in cells] for cells in found]
    for row, column in outline.uncalculated:
        grid[row - 1][column - 1] = Lost("a formula that was never calculated; open the file and save it again")
    across, covered = set(), 0
    for left, top, right, bottom in _ranges(outline):
        if (covered := covered + bottom - top + 1) > MAX_CELLS:
            raise ValueError("merged ranges overlap")
        for row in range(top, bottom + 1):
            grid[row - 1][left - 1] = grid[top - 1][left - 1]
            if right > left:
                across.add(row)
    rows = [(number, cells) for number, cells in enumerate(grid, 1) if any(cells)]
    banners = frozenset(number for number, cells in rows if number in across and sum(map(bool, cells)) == 1)
    return Sheet(sheet.title, sheet.sheet_state != "visible", rows, banners)


def _ranges(outline: _Outline) -> Iterator[tuple[int, int, int, int]]:
    from openpyxl.utils.cell import range_boundaries

    for left, top, right, bottom in map(range_boundaries, outline.merged):
        if left and top and right and bottom and top <= outline.height and left <= outline.width:
            yield left, top, right, min(bottom, outline.height)


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case date() | time() | timedelta():
            return Date(str(value).removesuffix(" 00:00:00"))
        case int() | float():
            return _number(value, cell.number_format or "")
    return str(value).strip().strip("\ufeff\u200b")


def _number(value: float, number_format: str) -> str:
    if abs(value) >= 10**_EXACT_DIGITS:
        return Lost(f"a number of which the spreadsheet kept only {_EXACT_DIGITS} digits; enter it as text")
    unit = f" {found[1]}" if (found := _UNIT_IN_FORMAT.search(number_format)) else ""
    fixed = _FIXED_FORMAT.match(number_format)
    if fixed and (decimals := fixed["decimals"]) and float(text := f"{value:.{len(decimals)}f}") == value:
        return text + unit
    text = f"{value:.{_EXACT_DIGITS}g}".zfill(len(fixed["whole"] or "") if fixed else 0)
    return Number(text + unit) if "." in text else text + unit
