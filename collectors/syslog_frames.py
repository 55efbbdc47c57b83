"""Cuts a TCP stream into syslog messages (RFC 6587), and finds the host that a message says it is from."""

import re
from collections.abc import Iterator

LONGEST_MESSAGE = 4096  # Bytes.

_COUNT = re.compile(rb"([1-9][0-9]{0,8}) (?=<)")
_END = re.compile(rb"[\n\0]")
_PRIORITY = re.compile(r"<[0-9]{1,3}>")
# RFC 5424, then RFC 3164 with either its own time or the ISO one that rsyslog can send.
_STANDARD = re.compile(r"(?:1 \S+|[A-Z][a-z]{2} +[0-9]{1,2} [0-9:.]{8,15}|[0-9]{4}-[0-9-]{5}T\S+) (\S+)")
_MOST_HEADER_WORDS = 10


class Frames:
    """Messages may be counted or end with a line, in any mix. One that is too long comes out as None."""

    def __init__(self) -> None:
        self._buffer = b""
        self._to_skip = 0
        self._skips_line = False

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        buffer, at = self._buffer + data[self._to_skip :], 0
        self._to_skip = max(0, self._to_skip - len(data))
        while at < len(buffer):
            if not self._skips_line and (count := _COUNT.match(buffer, at)):
                end = count.end() + int(count[1])
                is_long = int(count[1]) > LONGEST_MESSAGE
                if end > len(buffer) and not is_long:
                    break
                yield None if is_long else buffer[count.end() : end]
                at, self._to_skip = end, max(0, end - len(buffer))
            elif found := _END.search(buffer, at):
                if not self._skips_line and found.start() > at:
                    yield buffer[at : found.start()] if found.start() - at <= LONGEST_MESSAGE else None
                at, self._skips_line = found.end(), False
            elif self._skips_line or len(buffer) - at > LONGEST_MESSAGE:
                if not self._skips_line:
                    yield None
                at, self._skips_line = len(buffer), True
            else:
                break
        self._buffer = buffer[at:]


def hosts_named(message: str) -> list[str]:
    """The words that may be its host, in lower case. Cisco's headers follow no RFC, so there each word is one."""
    text = message[found.end() :] if (found := _PRIORITY.match(message)) else message
    if standard := _STANDARD.match(text):
        words = [standard[1]]
    else:
        words = text.partition("%")[0].split()[:_MOST_HEADER_WORDS] if "%" in text else []
    return [word.strip(":").lower() for word in words if not word.strip(":").isdigit()]
