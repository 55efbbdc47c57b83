"""Takes syslog messages over UDP and TCP on one port. Nothing is ever sent back, and no message is kept."""

import selectors
import socket
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from collectors.syslog_frames import LONGEST_MESSAGE, Frames

MOST_A_SECOND = 2000  # From one address.
_MOST_READ_A_SECOND = 20_000  # In all. Beyond that the kernel drops them, and backups keep their share of the CPU.
_MOST_CONNECTIONS, _MOST_FROM_ONE = 500, 100
_BATCH = 200
_WAIT_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class _Stream:
    address: str
    frames: Frames


class SyslogListener:
    def __init__(
        self, tcp: socket.socket, knows: Callable[[str], bool], hear: Callable[[str, str], None], counts: Counter[str]
    ) -> None:
        """It takes over `tcp`, which listens. `hear` gets the sender's address and the message."""
        self._tcp, self._knows, self._hear, self._counts = tcp, knows, hear, counts
        self._udp = socket.socket(tcp.family, socket.SOCK_DGRAM)
        self._selector = selectors.DefaultSelector()
        self._connections: Counter[str] = Counter()
        self._second, self._read, self._lately = 0, 0, Counter[str]()
        for one in (tcp, self._udp):
            one.setblocking(False)
            self._selector.register(one, selectors.EVENT_READ)
        try:
            self._udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
            self._udp.bind(tcp.getsockname())
        except OSError:
            self.close()
            raise

    def poll(self) -> None:
        """Returns within a second."""
        now = time.monotonic()
        if int(now) != self._second:
            self._second, self._read, self._lately = int(now), 0, Counter()
        elif self._read > _MOST_READ_A_SECOND:
            time.sleep(1 - now % 1)
        for key, _ in self._selector.select(_WAIT_SECONDS):
            if key.fileobj is self._udp:
                self._read_datagrams()
            elif key.fileobj is self._tcp:
                self._accept()
            elif isinstance(key.fileobj, socket.socket):
                self._read_stream(key.fileobj, key.data)

    def close(self) -> None:
        for key in list(self._selector.get_map().values()):
            if isinstance(key.fileobj, socket.socket):
                key.fileobj.close()
        self._selector.close()

    def _read_datagrams(self) -> None:
        with suppress(BlockingIOError):
            for _ in range(_BATCH):
                data, sender = self._udp.recvfrom(LONGEST_MESSAGE + 1)
                self._take(_address_of(sender), data if len(data) <= LONGEST_MESSAGE else None)

    def _accept(self) -> None:
        try:
            connection, sender = self._tcp.accept()
        except (BlockingIOError, ConnectionError):
            return
        address = _address_of(sender)
        self._read += 1
        is_full = self._connections.total() >= _MOST_CONNECTIONS or self._connections[address] >= _MOST_FROM_ONE
        if is_full or not self._knows(address):
            self._counts["syslog_too_many" if is_full else "syslog_unknown_sender"] += 1
            connection.close()
            return
        connection.setblocking(False)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # A switch that restarts says no goodbye.
        self._connections[address] += 1
        self._selector.register(connection, selectors.EVENT_READ, _Stream(address, Frames()))

    def _read_stream(self, connection: socket.socket, stream: _Stream) -> None:
        try:
            data = connection.recv(4 * LONGEST_MESSAGE)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self._read += 1
        for message in stream.frames.feed(data or b"\n"):
            self._take(stream.address, message)
        if not data:
            self._selector.unregister(connection)
            self._connections -= Counter([stream.address])
            connection.close()

    def _take(self, address: str, message: bytes | None) -> None:
        self._read += 1
        if not self._knows(address):
            self._counts["syslog_unknown_sender"] += 1
        elif message is None:
            self._counts["syslog_too_long"] += 1
        elif self._lately[address] >= MOST_A_SECOND:
            self._counts["syslog_too_many"] += 1
        else:
            self._lately[address] += 1
            self._hear(address, message.decode(errors="replace").strip())


def _address_of(sender: tuple[str, ...]) -> str:
    """A socket on `::` gives IPv4 senders in their mapped form."""
    return sender[0].removeprefix("::ffff:") if "." in sender[0] else sender[0].partition("%")[0]
