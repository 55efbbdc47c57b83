"""A config with line numbers, searched as one types."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from netkeel.reports.text import count, plain, printable
from netkeel.tui.folding import Folded, piece, pieces
from netkeel.tui.marks import unknown
from netkeel.tui.panels import entitle
from netkeel.tui.side_by_side import lines_of


class _Lines(Folded[str]):
    sought = ""
    current: int | None = None

    def height_of(self, row: str, width: int) -> int:
        return len(pieces(row, width - self._gutter))

    def draw(self, index: int, part: int, width: int) -> Text:
        line = self.rows[index]
        is_comment, is_heading = line.lstrip().startswith(("!", "#")), not line.startswith(" ")
        text = Text.assemble((line, "dim" if is_comment else ""))
        if is_heading and not is_comment:
            text.stylize("cyan", 0, len(line.partition(" ")[0]))
        if self.sought:
            text.highlight_words([self.sought], "reverse yellow", case_sensitive=False)
        pointer = "▶" if index == self.current and not part else " "
        number = f"{'' if part else index + 1:>{self._gutter - 3}}  "
        return Text.assemble((pointer, "blue"), (number, "dim"), piece(text, width - self._gutter, part))

    @property
    def _gutter(self) -> int:
        return len(str(len(self.rows))) + 3


class ConfigView(Vertical):
    DEFAULT_CSS = "ConfigView > Input.-textual-compact { padding: 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", tooltip="Search the config", priority=True),
        Binding("n", "step(1)", "Next", tooltip="Go to the next match"),
        Binding("N", "step(-1)", "Previous", show=False, tooltip="Go to the previous match"),
        Binding("escape", "leave", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._lines = _Lines()
        self._input = Input(placeholder="Search", compact=True)
        self._input.display = False
        self._title = ""
        self._found: list[int] = []
        self._at = 0

    def compose(self) -> ComposeResult:
        yield from (self._input, self._lines)

    def show(self, title: str, text: str) -> None:
        self._title = title
        self._lines.show([printable(line).expandtabs(4) for line in lines_of(text)])
        self._search()

    def fail(self, reason: str) -> None:
        self._found = []
        self._lines.show((), unknown(reason))
        entitle(self._lines, "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "step" or (self.screen.focused is self._input) == (action == "leave")

    def action_search(self) -> None:
        self._input.display = True
        self.screen.set_focus(self._input)

    def action_leave(self) -> None:
        self._input.value = ""
        self.on_input_submitted()

    def action_step(self, by: int) -> None:
        self._lines.current, where = None, count(len(self._lines.rows), "line")
        if self._found:
            self._at = (self._at + by) % len(self._found)
            self._lines.current, where = self._found[self._at], f"match {self._at + 1:,} of {len(self._found):,}"
            self._lines.reveal(self._found[self._at])
        elif self._lines.sought:
            where = "no match"
        entitle(self._lines, plain(self._title), where)
        self._lines.refresh()

    def on_input_changed(self) -> None:
        self._search()

    def on_input_submitted(self) -> None:
        self.screen.set_focus(self._lines)
        self._input.display = bool(self._input.value)

    def _search(self) -> None:
        sought = self._lines.sought = self._input.value.lower()
        self._found = [index for index, line in enumerate(self._lines.rows) if sought and sought in line.lower()]
        self._at = 0
        self.action_step(0)
