"""One tile of the overview. It says more as it gets more room."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.renderables.digits import Digits
from textual.widget import Widget

from netkeel.reports.text import plain
from netkeel.tui.marks import bar, mark, tally, tone_of, unknown
from netkeel.tui.panels import entitle

_TALL = 36  # On a screen of this many lines there is room for large figures.


@dataclass(frozen=True, slots=True)
class Content:
    counts: Mapping[str, int] = field(default_factory=dict)  # By status, worst first.
    lines: Sequence[Text] = ()
    note: Text | None = None  # Wrapped, below the lines.
    are_statuses: bool = True
    arguments: Mapping[str, str] = field(default_factory=dict)  # For the page that it leads to.

    @classmethod
    def unknown(cls, reason: str) -> "Content":
        return cls(note=unknown(reason))


class Tile(Widget, can_focus=True):
    DEFAULT_CLASSES = "framed"
    DEFAULT_CSS = "Tile { height: 1fr; padding: 0 1; pointer: pointer; } Tile:hover { background: $surface; }"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open", "Open", tooltip="Open the tile's detail")]

    def __init__(self, title: str, open_detail: Callable[..., None], *, id: str) -> None:
        super().__init__(id=id)
        self.is_waiting = True
        self._title, self._open = title, open_detail
        self._content = Content(note=plain("Working it out…", "dim"))
        self._entitle()

    def wait(self) -> None:
        self.is_waiting = True
        self._entitle()

    def show(self, content: Content) -> None:
        self._content, self.is_waiting = content, False
        self._entitle()
        self.refresh()

    def action_open(self) -> None:
        self._open(**self._content.arguments)

    def on_click(self) -> None:
        self.action_open()

    def on_focus(self) -> None:
        self._entitle(has_focus=True)

    def on_blur(self) -> None:
        self._entitle(has_focus=False)

    def render(self) -> RenderableType:
        content, (width, height) = self._content, self.size
        parts, used = self._figures(width, height)
        note = [*content.note.wrap(self.app.console, max(1, width))] if content.note else []
        room = max(0, height - used)
        lines = [*content.lines, *note]
        if len(content.lines) > room > 3:
            lines[room - 1] = plain(f"and {len(content.lines) - room + 1:,} more", "dim")
        elif len(lines) > room > 0:
            lines[room - 1] += Text(" …", "dim")
        return Group(*parts, *(_on_one_line(line, width) for line in lines[:room]))

    def _figures(self, width: int, height: int) -> tuple[list[RenderableType], int]:
        """With the number of lines that they take."""
        counts = {word: number for word, number in self._content.counts.items() if number}
        if not counts:
            return [], 0
        are_statuses = self._content.are_statuses
        labels = {word: mark(word) if are_statuses else plain(word, "cyan") for word in counts}
        needed = sum(max(3 * len(str(number)), labels[word].cell_len) + 2 for word, number in counts.items())
        shares = [bar(counts, width)] if are_statuses else [Text("─" * width, "dim")]
        if self.screen.size.height < _TALL or needed > width + 2:
            ends = (next(iter(counts)), next(reversed(counts)))
            brief = Text("  ").join(tally({word: number}, words=word in ends) for word, number in counts.items())
            forms = [tally(counts), tally(counts, " "), brief, tally(counts, words=False)]
            if not are_statuses:
                forms = [plain("  ".join(f"{number:,} {word}" for word, number in counts.items()), "bold")]
            line = next((form for form in forms if form.cell_len <= width), forms[-1])
            lines: list[RenderableType] = [_on_one_line(line, width), *(shares if height > 4 else ())]
            return lines, len(lines)
        figures = Table.grid(padding=(0, 2))
        styles = {word: f"bold {tone_of(word).style}" if are_statuses else "bold cyan" for word in counts}
        figures.add_row(*(Digits(str(number), styles[word]) for word, number in counts.items()))
        figures.add_row(*labels.values())
        return [figures, *shares], 5

    def _entitle(self, *, has_focus: bool | None = None) -> None:
        pointer = "▸ " if (self.has_focus if has_focus is None else has_focus) else ""
        entitle(self, pointer + self._title, "updating…" if self.is_waiting else "")


def _on_one_line(line: Text, width: int) -> Text:
    line = line.copy()
    line.plain = line.plain.replace("\n", " ").replace("\t", " ")
    line.truncate(width, overflow="ellipsis")
    return line
