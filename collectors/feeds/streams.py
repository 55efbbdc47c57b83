"""Reads the records of a feed one at a time, so that a year of NVD needs little memory."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import IO, Any

import ijson

from collectors.feeds.records import MALFORMED, from_kev, from_nvd, time_of
from netmodel.advisory import Advisory, Delivery, Exploit, FeedKind
from netmodel.errors import BadInput

MAX_RECORD_BYTES = 32 << 20
MAX_FEED_BYTES = 8 << 30  # Unpacked.
HEAD_BYTES = 64 << 10
_PIECE_BYTES = 1 << 20  # The parser goes over an unfinished string again with each piece.
AGAIN = "Download it again, and copy it in binary mode."

IsWanted = Callable[[Advisory], bool]


class Stream:
    """UTF-8 from text in any Unicode encoding, within the limits."""

    def __init__(self, origin: str, file: IO[bytes]) -> None:
        self.origin, self._file = origin, file
        start = file.read(HEAD_BYTES)
        self._decoder = codecs.getincrementaldecoder(json.detect_encoding(start))("replace")
        self.head = self._decoder.decode(start)
        self._waiting = self.head.encode()
        self._total = self._since_record = 0

    def read(self, size: int = HEAD_BYTES) -> bytes:
        if size == 0:
            return b""
        while not self._waiting and (raw := self._file.read(max(size, HEAD_BYTES))):
            self._waiting = self._decoder.decode(raw).encode()
        piece, self._waiting = self._waiting[:size], self._waiting[size:]
        self._total += len(piece)
        self._since_record += len(piece)
        if self._since_record > MAX_RECORD_BYTES or self._total > MAX_FEED_BYTES:
            limits = f"{MAX_RECORD_BYTES >> 20} MiB for a record, or {MAX_FEED_BYTES >> 30} GiB in all"
            raise BadInput(f"{self.origin} is over the limit of {limits}.", hint="Check that it is the right file.")
        return piece

    def text(self) -> str:
        return b"".join(iter(self.read, b"")).decode()

    def records(self, key: str) -> Iterator[Any]:
        count = 0
        try:
            for record in ijson.items(self, f"{key}.item", use_float=True, buf_size=_PIECE_BYTES):
                count, self._since_record = count + 1, 0
                yield record
        except ijson.JSONError:
            message = f"{self.origin} is cut short or is not valid JSON, after {count:,} records."
            raise BadInput(message, hint=AGAIN) from None

    def stated(self, *keys: str) -> str | None:
        """A value from the envelope, which comes before the records."""
        envelope = re.split(r'"(?:vulnerabilities|cve_items)"', self.head, maxsplit=1)[0]
        found = re.search(rf'"(?:{"|".join(keys)})"\s*:\s*"?([\w:.+-]+)', envelope)
        return found[1] if found else None


def read_listing(stream: Stream, is_wanted: IsWanted) -> Delivery:
    """A page or a file of NVD, or CISA's catalogue."""
    advisories: list[Advisory] = []
    exploits: list[Exploit] = []
    latest, count = datetime.min.replace(tzinfo=UTC), 0
    try:
        for record in stream.records("cve_items" if '"cve_items"' in stream.head else "vulnerabilities"):
            count += 1
            if "cveID" in record:
                exploits.append(from_kev(record))
                latest = max(latest, time_of(record.get("dateAdded")) or latest)
            else:
                advisory = from_nvd(record.get("cve", record))
                latest = max(latest, advisory.modified)
                advisories += [advisory] if is_wanted(advisory) else []
        as_of = time_of(stream.stated("timestamp", "dateReleased")) or latest
    except MALFORMED:
        raise BadInput(f"{stream.origin}: record {count:,} is not in NVD's or CISA's format.", hint=AGAIN) from None
    is_kev = bool(exploits) or stream.stated("catalogVersion") is not None
    total = stream.stated("count" if is_kev else "totalResults") or ""
    is_part = total.isdigit() and int(total) > count
    notices = (f"{stream.origin} holds only {count:,} of its {int(total):,} records.",) if is_part else ()
    kind = FeedKind.KEV if is_kev else FeedKind.NVD
    return Delivery(kind, stream.origin, as_of, count, tuple(advisories), tuple(exploits), notices=notices)
