"""One SSH session channel, as the seat of a session on a device."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress

import asyncssh

from netkeel.bastion.picker import pick, plain_list
from netkeel.reports.text import printable
from netkeel.service.chores import log
from netkeel.usecases.sessions.admission import reachable_devices
from netkeel.usecases.sessions.attend import FAILED, attend
from netkeel.usecases.sessions.seat import Stop, Stopped, Terms, terminal_of
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, DeviceFailed, NetkeelError
from netmodel.people import Right
from netmodel.recordings import Terminal

_REFUSED = 2
_MOST_TYPED_AHEAD = 64  # Packets.


class Channel(asyncssh.SSHServerSession[bytes]):
    """The environment that a client sends is never looked at."""

    def __init__(self, via: str, device: str, terms: Terms, refuse: Callable[[str], bool]) -> None:
        self.via = via
        self.terminal: Terminal | None = None
        self.stop = Stop()
        self._device = device
        self._terms = terms
        self._refuse = refuse
        self._input: asyncio.Queue[bytes | None] = asyncio.Queue()  # None stands for a resize.
        self._is_resized = False
        self._is_mid_line = False
        self._started = asyncio.Event()
        self._writable = asyncio.Event()
        self._writable.set()

    async def serve(self, workspace: Workspace) -> None:
        try:
            status = await self._serve(workspace)
        except Stopped as stopped:
            self.tell(f"Ended: {stopped}.")
            status = FAILED
        except NetkeelError as error:
            for line in filter(None, (error.message, error.state, error.hint)):
                self.tell(line)
            status = FAILED if isinstance(error, DeviceFailed) else _REFUSED
        except Exception as error:
            log.error("A session of %s failed unexpectedly (%s)", workspace.actor, type(error).__name__)
            self.tell("The session failed unexpectedly.")
            status = FAILED
        self._channel.exit(status)

    async def read(self) -> bytes | Terminal:
        news = await self._input.get()
        if self._input.empty():
            self._channel.resume_reading()
        if news is None:
            self._is_resized = False
            assert self.terminal
            return self.terminal
        return news

    async def write(self, output: bytes, errors: bytes = b"") -> None:
        self._send(output, errors)
        await self._writable.wait()

    def tell(self, message: str) -> None:
        newline = "\r\n" if self.terminal else "\n"
        fresh_line = newline if self.terminal and self._is_mid_line else ""
        self._send(b"", f"{fresh_line}netkeel: {printable(message)}{newline}".encode())

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop("the client hung up")

    def pty_requested(self, term_type: str, term_size: tuple[int, ...], term_modes: Mapping[int, int]) -> bool:
        if self._started.is_set():
            return False
        self.terminal = terminal_of(term_type, *term_size[:2])
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self.terminal:
            self.terminal = terminal_of(self.terminal.kind, width, height)
            if not self._is_resized:  # Flow control does not hold these back, so at most one waits.
                self._is_resized = True
                self._input.put_nowait(None)

    def shell_requested(self) -> bool:
        return self._start(None)

    def exec_requested(self, command: str) -> bool:
        return self._start(command)

    def subsystem_requested(self, subsystem: str) -> bool:
        return self._refuse("a subsystem, such as sftp")

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._input.put_nowait(data)
        if self._input.qsize() > _MOST_TYPED_AHEAD:
            self._channel.pause_reading()

    def eof_received(self) -> bool:
        self._input.put_nowait(b"")
        return True

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    def _start(self, command: str | None) -> bool:
        if self._started.is_set():
            return False
        self._command = command
        self._started.set()
        return True

    async def _serve(self, workspace: Workspace) -> int:
        try:
            await self.stop.unless_called(self._asked_for_something())
        except TimeoutError:
            raise Stopped("nothing was asked for") from None
        if self._device:
            return await attend(workspace, self, self._device, self._command, self._terms, self.stop)
        if self._command is not None:
            raise BadInput("A command needs a device.", hint=f"Log in as {workspace.actor}+DEVICE.")
        devices = await asyncio.to_thread(reachable_devices, workspace)
        if not (devices and self.terminal and workspace.grant.allows(Right.OPERATE)):
            self._send(plain_list(devices, "\r\n" if self.terminal else "\n").encode(), b"")
            self.tell(f"To reach one, log in as {workspace.actor}+DEVICE." if devices else "No device is within reach.")
            return 0
        device = await self.stop.unless_called(pick(self, devices, self._terms.idle))
        return await attend(workspace, self, device, None, self._terms, self.stop) if device else 0

    async def _asked_for_something(self) -> None:
        async with asyncio.timeout(self._terms.idle):
            await self._started.wait()

    def _send(self, output: bytes, errors: bytes) -> None:
        if output or errors:
            self._is_mid_line = not (errors or output).endswith(b"\n")
        with suppress(BrokenPipeError):  # She has gone, which `connection_lost` deals with.
            self._channel.write(output)
            # A terminal has one stream, and two would reach it out of order.
            (self._channel.write if self.terminal else self._channel.write_stderr)(errors)
