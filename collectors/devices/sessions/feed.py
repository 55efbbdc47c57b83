"""The two directions of a person's session, neither of which may run far ahead of its reader."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import asyncssh

from collectors.devices.sessions.inbox import Inbox
from netmodel.recordings import Terminal

_MOST_UNREAD = 2**20
_KILLED_BY_SIGNAL = 128


class Feed(Inbox):
    def __init__(self) -> None:
        super().__init__()
        self.diverted_to: Inbox | None = None  # While we log in. She sees none of that.
        self.write: Callable[[bytes], None] = self._write_to_channel
        self.status: int | None = None  # For a command that has no channel to report it.
        self._channel: asyncssh.SSHClientChannel[bytes] | None = None
        self._writable = asyncio.Event()
        self._writable.set()

    async def open_on(
        self, connection: asyncssh.SSHClientConnection, command: str | None, terminal: Terminal | None
    ) -> bool:
        """False if the device refuses such a session."""
        kind, size = (terminal.kind, (terminal.columns, terminal.rows)) if terminal else (None, ())
        try:
            await connection.create_session(lambda: self, command, term_type=kind, term_size=size, encoding=None)
        except asyncssh.ChannelOpenError:
            if connection.is_closed() or self.received:
                raise  # The command may have started, and must not be sent again.
            if self._channel:
                await self._channel.wait_closed()
            self._channel, self.closed, self.broken = None, False, False
            return False
        return True

    def connection_made(self, chan: asyncssh.SSHClientChannel[bytes]) -> None:
        self._channel = chan
        super().connection_made(chan)

    def data_received(self, data: bytes, datatype: asyncssh.DataType = None) -> None:
        if self.diverted_to:
            self.diverted_to.data_received(data, datatype)
            return
        super().data_received(data, datatype)
        if self._channel and len(self.data) + len(self.errors) > _MOST_UNREAD:
            self._channel.pause_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        if self.diverted_to:
            self.diverted_to.connection_lost(exc)
        super().connection_lost(exc)
        self._writable.set()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    def take_both(self) -> tuple[bytes, bytes]:
        both = self.take(), bytes(self.errors)
        self.errors.clear()
        if self._channel:
            self._channel.resume_reading()
        return both

    async def send(self, data: bytes) -> None:
        self.write(data)
        await self._writable.wait()

    def resize(self, terminal: Terminal) -> None:
        if self._channel and not self.closed:
            self._channel.change_terminal_size(terminal.columns, terminal.rows)

    def exit_status(self) -> int | None:
        code = self._channel.get_returncode() if self._channel else self.status
        return _KILLED_BY_SIGNAL - code if code and code < 0 else code

    def _write_to_channel(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # The reader reports a closed channel.
            if self._channel:
                self._channel.write(data)
