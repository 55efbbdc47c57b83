"""Line plots in braille dots, with axes. Each line carries a letter, so that colour is not needed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor, log10

from netkeel.tui.drawing.canvas import Canvas, Point

PENS = 6
_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # By a dot's column and row within its cell.
_TICK_EVERY = 14


def draw_plot(
    lines: Sequence[Sequence[float]], spell: Callable[[float], str], end_ms: float, width: int, height: int
) -> Canvas:
    """The values of a line are evenly spread in time. The inks are `axis`, and `pen-N` for each line."""
    canvas, rows = Canvas(), max(height - 2, 1)
    top = _round_up(max((value for line in lines for value in line), default=0))
    labels = {rows: spell(0), 0: spell(top)} | ({rows // 2: spell(top / 2)} if rows >= 4 else {})
    margin = max(9, *map(len, labels.values()))
    columns = max(width - margin - 1, 2)
    for y in range(rows):
        canvas.write(0, y, labels.get(y, "").rjust(margin) + ("┤" if y in labels else "│"), "axis")
    canvas.write(0, rows, labels[rows].rjust(margin) + "└" + "─" * columns, "axis")
    _mark_times(canvas, margin, rows, columns, end_ms)
    cells: defaultdict[Point, int] = defaultdict(int)
    numbers: dict[Point, int] = {}
    for number, line in enumerate(lines):
        own: dict[Point, None] = {}
        for x, y in _dots(line, top, columns * 2, rows * 4):
            cell = margin + 1 + x // 2, y // 4
            cells[cell] |= _BITS[x % 2][y % 4]
            own[cell] = None
            canvas.write(*cell, chr(0x2800 + cells[cell]), pen(number))
        wish = margin + columns * (number + 1) // (len(lines) + 1)
        if len(lines) > 1 and (free := [cell for cell in own if cell not in numbers]):
            numbers[min(free, key=lambda cell: (cell[1], abs(cell[0] - wish)))] = number
    for cell, number in numbers.items():
        canvas.write(*cell, tag(number), pen(number))
    return canvas


def pen(number: int) -> str:
    return f"pen-{number % PENS}"


def tag(number: int) -> str:
    return chr(ord("A") + number % 26)


def _round_up(peak: float) -> float:
    if peak <= 0:
        return 1
    unit = 10.0 ** floor(log10(peak))
    return unit * next(step for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10) if unit * step >= peak * (1 - 1e-9))


def _mark_times(canvas: Canvas, margin: int, y: int, columns: int, end_ms: float) -> None:
    least = end_ms * min(_TICK_EVERY / columns, 0.4)
    unit = 10.0 ** floor(log10(least))
    step = unit * next(times for times in (1, 2, 5, 10) if unit * times >= least)
    for tick in range(floor(end_ms / step + 1e-9) + 1):
        x, label = margin + round(columns * tick * step / end_ms), f"{tick * step:.3g} ms" if tick else "0"
        canvas.write(x, y, "┬" if tick else "┼", "axis")
        canvas.write(min(x - len(label) // 2, margin + columns + 1 - len(label)), y + 1, label, "axis")


def _dots(line: Sequence[float], top: float, across: int, down: int) -> Iterator[Point]:
    """Each column spans all the values that fall in it, so that no spike is lost."""
    before = None
    for x in range(across if line else 0):
        first = x * len(line) // across
        values = line[first : max(first + 1, (x + 1) * len(line) // across)]
        heights = [min(down - 1, max(0, ceil(value / top * (down - 1) - 1e-6))) for value in values]
        reach = heights if before is None else [before, *heights]
        yield from ((x, down - 1 - height) for height in range(min(reach), max(reach) + 1))
        before = heights[-1]
