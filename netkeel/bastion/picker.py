"""Lets her choose a device by typing part of its name, site, platform or role, or its number."""

import asyncio
import re
from collections.abc import Sequence

from netkeel.reports.text import printable
from netkeel.usecases.sessions.seat import USUAL_TERMINAL, Seat, Stopped
from netmodel.asset import Asset
from netmodel.recordings import Terminal

_KEY = re.compile(r"\x1b[\[O][0-9;]{0,8}[A-Za-z~]|.", re.DOTALL)
_MOVES = {"\x1b[A": -1, "\x1bOA": -1, "\x10": -1, "\x1b[B": 1, "\x1bOB": 1, "\x0e": 1, "\t": 1}
_QUITS = ("\x03", "\x04", "\x1b")
_LONGEST_FILTER = 60
_MOST_KEYS_AT_ONCE = 256
_OWN_SCREEN, _BACK = b"\x1b[?1049h", b"\x1b[?1049l"


def plain_list(devices: Sequence[Asset], newline: str) -> str:
    return "".join(row + newline for row in _rows(devices))


async def pick(seat: Seat, devices: Sequence[Asset], idle: float) -> str | None:
    """None if she quits."""
    picker = await asyncio.to_thread(Picker, devices)
    await seat.write(_OWN_SCREEN)
    try:
        while not picker.is_over:
            await seat.write(picker.drawn(seat.terminal or USUAL_TERMINAL).encode())
            try:
                news = await asyncio.wait_for(seat.read(), idle)
            except TimeoutError:
                raise Stopped(f"it was idle for {idle:g} s") from None
            if isinstance(news, bytes):
                await asyncio.to_thread(picker.press, news.decode(errors="ignore") if news else _QUITS[0])
    finally:
        await asyncio.wait([asyncio.ensure_future(seat.write(_BACK))], timeout=1)
    return picker.chosen


class Picker:
    def __init__(self, devices: Sequence[Asset]) -> None:
        self.is_over = False
        self.chosen: str | None = None
        self._names = [device.name for device in devices]
        self._rows = _rows(devices)
        self._searched = [row.lower() for row in self._rows]
        self._typed, self._at, self._matches = "", 0, list(range(len(devices)))

    def press(self, keys: str) -> None:
        for key in _KEY.findall(keys)[:_MOST_KEYS_AT_ONCE]:
            if key in _QUITS or (key in "\r\n" and self._matches):
                self.is_over, self.chosen = True, None if key in _QUITS else self._names[self._matches[self._at]]
                return
            if key in _MOVES:
                self._at = (self._at + _MOVES[key]) % (len(self._matches) or 1)
            elif key in ("\b", "\x7f", "\x15"):
                self._filter_by("" if key == "\x15" else self._typed[:-1])
            elif key.isprintable() and len(self._typed) < _LONGEST_FILTER:
                self._filter_by(self._typed + key)

    def drawn(self, terminal: Terminal) -> str:
        room, width = max(terminal.rows - 3, 1), terminal.columns - 1
        first = self._at // room * room
        digits = len(str(len(self._names)))
        lines = [f"{len(self._matches):,} of {len(self._names):,}. Arrows move, Enter connects, Ctrl-C quits."[:width]]
        for place, index in enumerate(self._matches[first : first + room], first):
            row = f"{'>' if place == self._at else ' '} {index + 1:>{digits}}  {self._rows[index]}"[:width]
            lines.append(f"\x1b[7m{row}\x1b[m" if place == self._at else row)
        question = f"Device or number: {self._typed}"[-width:]
        return "\x1b[H\x1b[J\r\n" + "\r\n".join(lines) + f"\x1b[H{question}"

    def _filter_by(self, typed: str) -> None:
        """An exact name comes first, and then the device with that number."""
        self._typed, self._at = typed, 0
        wanted = typed.strip().lower()
        matches = self._holding(wanted.split())
        exact = [index for index in matches if self._names[index].lower() == wanted]
        is_number = wanted.isdecimal() and 1 <= int(wanted) <= len(self._names)
        self._matches = list(dict.fromkeys([*exact, *([int(wanted) - 1] if is_number else []), *matches]))

    def _holding(self, words: Sequence[str]) -> list[int]:
        return [index for index, row in enumerate(self._searched) if all(word in row for word in words)]


def _rows(devices: Sequence[Asset]) -> list[str]:
    cells = [[printable(cell or "") for cell in (one.name, one.site, one.platform, one.role)] for one in devices]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
