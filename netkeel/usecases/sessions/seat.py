"""What a front end supplies for a session."""

import asyncio
import re
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from netmodel.access import Limits
from netmodel.recordings import Terminal

T = TypeVar("T")

USUAL_TERMINAL = Terminal("vt100", 80, 24)
_LARGEST_SIDE = 2000


class Seat(Protocol):
    """Her end of a session."""

    via: str
    terminal: Terminal | None

    async def read(self) -> bytes | Terminal:
        """Keys, or the terminal after a resize. Empty at the end of her input."""

    async def write(self, output: bytes, errors: bytes = b"") -> None:
        """Returns when she can take more."""

    def tell(self, message: str) -> None:
        """A line from netkeel itself. It never waits."""


@dataclass(frozen=True, slots=True)
class Terms:
    """Times are in seconds."""

    idle: float = 900.0
    largest_recording: int = 64_000_000
    timeout: float = Limits().timeout  # For reaching the device, and for each backup.
    check_every: float = 2.0  # That she still has her rights.
    record_every: float = 2.0


class Stopped(Exception):
    """The session was ended from outside."""


class Stop:
    """Ends a session. The first reason counts."""

    def __init__(self) -> None:
        self._why: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def __call__(self, why: str) -> None:
        if not self._why.done():
            self._why.set_result(why)

    async def unless_called(self, work: Coroutine[Any, Any, T]) -> T:
        """Raises `Stopped`, once the work has been cancelled."""
        task = asyncio.create_task(work)
        if not self._why.done():
            await asyncio.wait((task, self._why), return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            return task.result()
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        raise Stopped(self._why.result())


def terminal_of(kind: str, columns: int, rows: int) -> Terminal:
    """The client chooses these, and they reach the device and the recording."""
    return Terminal(
        kind if re.fullmatch(r"\w[\w.+-]{0,39}", kind, re.ASCII) else USUAL_TERMINAL.kind,
        min(columns, _LARGEST_SIDE) or USUAL_TERMINAL.columns,
        min(rows, _LARGEST_SIDE) or USUAL_TERMINAL.rows,
    )
