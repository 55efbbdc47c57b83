"""This machine's own terminal, as the seat of a session."""

import asyncio
import os
import signal
import sys
import termios
import threading
import tty
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress

from netkeel.reports.text import printable
from netkeel.usecases.sessions.attend import attend
from netkeel.usecases.sessions.seat import Stop, Terms, terminal_of
from netkeel.usecases.workspace import Workspace
from netmodel.recordings import Terminal

_MOST_TYPED_AHEAD = 64
_HANG_UP = b"\x1d"  # Ctrl-], as in telnet: Ctrl-C goes to the device.


def attend_here(workspace: Workspace, device: str, command: str | None, terms: Terms, *, wants_terminal: bool) -> int:
    async def run() -> int:
        loop, stop = asyncio.get_running_loop(), Stop()
        loop.set_exception_handler(lambda _loop, _context: None)  # The session reports its own failure.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(number, stop, "it was interrupted")
        with ExitStack() as undo:
            seat = _LocalSeat(stop, undo, has_terminal=wants_terminal and sys.stdin.isatty())
            loop.add_signal_handler(signal.SIGWINCH, seat.resize)
            return await attend(workspace, seat, device, command, terms, stop)

    return asyncio.run(run())


class _LocalSeat:
    def __init__(self, stop: Stop, undo: ExitStack, *, has_terminal: bool) -> None:
        self.via = "command line"
        self.terminal = _measure() if has_terminal else None
        self._stop = stop
        self._undo = undo
        self._input: asyncio.Queue[bytes | Terminal] = asyncio.Queue(_MOST_TYPED_AHEAD)
        self._is_reading = self._is_mid_line = False

    async def read(self) -> bytes | Terminal:
        if not self._is_reading:
            self._begin_reading()
        news = await self._input.get()
        if self.terminal and news == _HANG_UP:
            self._stop("the user hung up")
            return self.terminal
        return news

    async def write(self, output: bytes, errors: bytes = b"") -> None:
        self._is_mid_line = not output.endswith(b"\n") if output else self._is_mid_line
        try:
            await asyncio.to_thread(_write, output, errors)
        except OSError:
            self._stop("its output was closed")

    def tell(self, message: str) -> None:
        newline = "\r\n" if self.terminal else "\n"
        fresh_line, self._is_mid_line = newline if self.terminal and self._is_mid_line else "", False
        with suppress(OSError):
            _write(b"", f"{fresh_line}netkeel: {printable(message)}{newline}".encode())

    def resize(self) -> None:
        if self.terminal:
            self.terminal = _measure()
            with suppress(asyncio.QueueFull):
                self._input.put_nowait(self.terminal)

    def _begin_reading(self) -> None:
        """Not before the device answers, so that Ctrl-C still ends a connection that hangs."""
        self._is_reading, descriptor, loop = True, sys.stdin.fileno(), asyncio.get_running_loop()
        if self.terminal:
            self._undo.callback(_restore, descriptor, termios.tcgetattr(descriptor))
            tty.setraw(descriptor, termios.TCSANOW)

        def read() -> None:  # In a thread, since the event loop cannot wait on a plain file.
            with suppress(OSError, RuntimeError, CancelledError):
                while True:
                    keys = os.read(descriptor, 4096)
                    asyncio.run_coroutine_threadsafe(self._input.put(keys), loop).result()
                    if not keys:
                        return

        threading.Thread(target=read, name="netkeel-keys", daemon=True).start()


def _measure() -> Terminal:
    return terminal_of(os.environ.get("TERM", ""), *os.get_terminal_size(sys.stdin.fileno()))


def _restore(descriptor: int, modes: list[int | list[bytes | int]]) -> None:
    with suppress(termios.error):  # The terminal may have been closed.
        termios.tcsetattr(descriptor, termios.TCSADRAIN, modes)


def _write(output: bytes, errors: bytes) -> None:
    for stream, data in ((sys.stdout, output), (sys.stderr, errors)):
        if data:
            stream.buffer.write(data)
            stream.buffer.flush()
