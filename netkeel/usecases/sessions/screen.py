"""Turns terminal output into the lines that a person would see, with edits and rubbing out applied."""

import codecs
import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r"(?P<text>[^\x00-\x08\x0a-\x1f\x7f-\x9f]{1,4096})"
    r"|\x1b\[(?P<numbers>[0-?]{0,64})[ -/]{0,4}(?P<action>[@-~])"
    r"|\x1b[\]P^_X][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)"
    r"|(?P<cut>\x1b(?:\[[ -?]{0,68}|[\]P^_X][^\x07\x1b\n]{0,512}\x1b?|[ -/]{0,4})\Z)"
    r"|\x1b[ -/]{0,4}[0-~]|.",
    re.DOTALL,
)
_LONGEST = 16_384
_NO_WRAPPING = 2 * _LONGEST
_MOST_DRAFTS = 200
_LEAVES_THE_LINE = "BEFHfd"


@dataclass(frozen=True, slots=True)
class Line:
    text: str  # It has no control character but tabs.
    raw: str  # All that was sent to draw and end it.
    drafts: tuple[str, ...] = ()  # What it read each time before the cursor went back. They may hold secrets too.
    is_continued: bool = False  # It is the rest of a line that was too long to hold.


class Screen:
    """Only the line under the cursor is kept. It spans several rows when it is longer than the terminal is wide."""

    def __init__(self, columns: int | None) -> None:
        self.columns = columns or _NO_WRAPPING
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._cut_escape = ""
        self._begin_line(is_continued=False)

    def feed(self, data: bytes) -> list[Line]:
        """The lines that this finishes."""
        lines = []
        text, self._cut_escape = self._cut_escape + self._decoder.decode(data), ""
        for token in _TOKEN.finditer(text):
            if token["cut"]:
                self._cut_escape = token[0]
                break
            self._raw += token[0]
            is_over = self._apply(token)
            if is_over or max(len(self._raw), len(self._text)) > _LONGEST:
                lines.append(self.unfinished())
                self._begin_line(is_continued=not is_over)
        return lines

    def unfinished(self) -> Line:
        return Line(self._text, self._raw, tuple(self._drafts), self._is_continued)

    def _begin_line(self, *, is_continued: bool) -> None:
        self._text, self._raw, self._cursor, self._is_continued = "", "", 0, is_continued
        self._drafts: list[str] = []
        self._just_wrote = False

    def _apply(self, token: re.Match[str]) -> bool:
        """Whether it ends the line."""
        if text := token["text"]:
            self._splice(len(text), text)
            self._cursor += len(text)
            self._just_wrote = True
        elif token[0] == "\n":
            if self._row_start() + self.columns >= len(self._text):
                return True
            self._move(self._cursor + self.columns)
        elif token[0] == "\r":
            self._move(self._row_start())
        elif token[0] == "\b":
            self._move(self._cursor - 1)
        elif action := token["action"]:
            first = token["numbers"].partition(";")[0]
            return self._act(action, int(first[:5]) if first.isdigit() else 0)
        return False

    def _act(self, action: str, number: int) -> bool:
        count = min(number or 1, self.columns, _LONGEST)
        places = {
            "A": self._cursor - count * self.columns,
            "C": self._cursor + count,
            "D": self._cursor - count,
            "G": self._row_start() + count - 1,
        }
        if action in _LEAVES_THE_LINE or (action == "A" and places["A"] < 0) or (action == "J" and number):
            return bool(self._text)
        if action in places:
            self._move(places[action])
        elif action in "JK":
            self._erase(to_row_end=action == "K", how=number)
        elif action in "@PX":
            self._splice(0 if action == "@" else count, "" if action == "P" else " " * count)
        return False

    def _erase(self, *, to_row_end: bool, how: int) -> None:
        row, text = self._row_start(), self._text
        start = row if how else self._cursor
        end = self._cursor + 1 if how == 1 else row + self.columns if to_row_end else len(text)
        self._text = text[:start] + (" " * (end - start) + text[end:] if text[end:] else "")

    def _splice(self, removed: int, text: str) -> None:
        self._text = self._text[: self._cursor].ljust(self._cursor) + text + self._text[self._cursor + removed :]

    def _move(self, place: int) -> None:
        if self._just_wrote and len(self._drafts) < _MOST_DRAFTS:
            self._drafts.append(self._text)
        self._cursor, self._just_wrote = min(max(place, 0), _LONGEST), False

    def _row_start(self) -> int:
        # A character in the last column leaves the cursor there, until another one follows.
        return (self._cursor - self._just_wrote) // self.columns * self.columns
