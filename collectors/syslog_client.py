"""Sends RFC 5424 messages over UDP, TCP or TLS. The standard library's handler has no TLS, and hides its failures."""

import socket
import ssl
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import urlsplit

from netmodel.errors import BadInput, Undelivered

_PORTS = {"udp": 514, "tcp": 514, "tls": 6514}
_TIMEOUT_SECONDS = 10
_LARGEST_DATAGRAM = 60_000
_LOG_AUDIT, _WARNING, _NOTICE = 13, 4, 5


@dataclass(frozen=True, slots=True)
class Receiver:
    url: str
    authorities: str | None = None  # PEM. Without it, the system's are trusted.


@dataclass(frozen=True, slots=True)
class Message:
    time: datetime
    kind: str
    text: str  # One line of ASCII.
    is_warning: bool = False


def check_receiver(receiver: Receiver) -> None:
    scheme, _, _ = _address(receiver.url)
    if receiver.authorities is not None and scheme != "tls":
        raise BadInput("A CA file is only for tls://.", hint="Leave it out, or use tls://.")
    try:
        _trust(receiver)
    except (ssl.SSLError, TypeError, ValueError):
        raise BadInput("The CA file holds no certificate.", hint="Give a file in PEM format.") from None


def send(receiver: Receiver, messages: Iterable[Message]) -> None:
    scheme, host, port = _address(receiver.url)
    lines = [_line(message) for message in messages]
    try:
        if scheme == "udp":
            return _send_datagrams(host, port, lines)
        with socket.create_connection((host, port), _TIMEOUT_SECONDS) as plain:
            stream = _trust(receiver).wrap_socket(plain, server_hostname=host) if scheme == "tls" else plain
            with stream:
                stream.sendall(b"".join(b"%d %s" % (len(line), line) for line in lines))
                _await_close(stream)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "verify_message", None) or getattr(error, "strerror", None) or type(error).__name__
        hint = "Check the address and the server. What was not sent is sent next time."
        raise Undelivered(f"Syslog at {receiver.url} cannot be reached: {why}.", hint=hint) from None
    return None


def _await_close(stream: socket.socket) -> None:
    """Syslog has no acknowledgement. A server that closes after we do has read it all; one that resets has not."""
    try:
        if isinstance(stream, ssl.SSLSocket):
            stream.unwrap()
        else:
            stream.shutdown(socket.SHUT_WR)
            stream.recv(1)
    except (TimeoutError, ssl.SSLEOFError):
        return


def _send_datagrams(host: str, port: int, lines: Iterable[bytes]) -> None:
    family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)[0]
    with socket.socket(family, kind) as sender:
        sender.connect(address)
        for line in lines:
            sender.send(line[:_LARGEST_DATAGRAM])


def _trust(receiver: Receiver) -> ssl.SSLContext:
    if receiver.authorities == "":
        raise ValueError("an empty file would mean the system's authorities")
    return ssl.create_default_context(cadata=receiver.authorities)


def _address(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname and not (parts.username or parts.path.strip("/") or parts.query):
            return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    raise BadInput("That is not a syslog address.", hint="Write tls://HOST:6514, tcp://HOST:514 or udp://HOST:514.")


def _line(message: Message) -> bytes:
    priority = 8 * _LOG_AUDIT + (_WARNING if message.is_warning else _NOTICE)
    time = message.time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    header = f"<{priority}>1 {time} {_word(socket.gethostname(), 255)} netkeel - {_word(message.kind, 32)} -"
    return f"{header} {message.text}".encode("ascii")


def _word(text: str, longest: int) -> str:
    return "".join(letter for letter in text if "!" <= letter <= "~")[:longest] or "-"
