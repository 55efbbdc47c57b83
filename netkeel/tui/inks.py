"""Shows a canvas in the theme's colours."""

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from netkeel.tui.drawing.canvas import Canvas

PEN_COLOURS = ("blue", "yellow", "green", "magenta", "cyan", "red")

_STYLES = {
    "title": "bold",
    "long-haul": "cyan",
    "label": "bold cyan",
    "lit": "bold blue",
    "selected": "bold reverse blue",
    "clear": "green",
    "failing": "bold red",
    "miscabled": "bold yellow",
    "unknown": "bold magenta",
    **{f"pen-{number}": colour for number, colour in enumerate(PEN_COLOURS)},
}
_FADES = {"frame": 0.25, "wire": 0.5, "box": 0.55, "axis": 0.65}


def inked_line(widget: Widget, canvas: Canvas, y: int, start: int, width: int) -> Strip:
    """An ink may be several names, with spaces between."""
    _, _, background, foreground = widget.colors

    def style_of(name: str) -> Style:
        if name == "chip":
            return Style(bgcolor=background.blend(foreground, 0.13).rich_color)
        if name in _FADES:
            return Style(color=background.blend(foreground, _FADES[name]).rich_color)
        return Style.parse(_STYLES.get(name, "none"))

    runs = canvas.runs(y, start, start + width)
    segments = [Segment(text, Style.chain(widget.rich_style, *map(style_of, ink.split()))) for text, ink in runs]
    return Strip(segments).adjust_cell_length(width, widget.rich_style)
