"""Secrets that are easy to find, and the search for them in bytes of any common encoding."""

import io
import re
import zipfile
import zlib
from base64 import b64encode
from contextlib import suppress

STEM = "zqmarker7x"
_ZLIB_HEADER = re.compile(rb"\x78[\x01\x5e\x9c\xda]|\x1f\x8b\x08")


def marker(name):
    """They share a stem, so that one search finds them all and what follows it says which."""
    return f"{STEM}{name}"


def spellings(secret):
    raw = secret.encode()
    yield from (raw, raw.upper(), secret.encode("utf-16-le"), raw.hex().encode(), raw.hex().upper().encode())
    yield "".join(f"%{byte:02X}" for byte in raw).encode()
    # In base64 it looks different at each of three offsets, and its ends depend on their neighbours.
    for skipped in range(3):
        whole = raw[skipped:]
        encoded = b64encode(whole[: len(whole) // 3 * 3])
        yield from (encoded, encoded.translate(bytes.maketrans(b"+/", b"-_")))


class Search:
    def __init__(self):
        self._needles = set(spellings(STEM))

    def also(self, secret):
        """For one that we cannot choose, such as a new token."""
        self._needles |= set(spellings(secret))

    def within(self, content):
        """The first secret with what surrounds it, or None."""
        for layer in _layers(content.encode(errors="replace") if isinstance(content, str) else content):
            for needle in self._needles:
                if (place := layer.find(needle)) >= 0:
                    return layer[max(0, place - 60) : place + 60]
        return None


def _layers(content):
    yield content
    if content.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from _layers(archive.read(name))
    for header in _ZLIB_HEADER.finditer(content):  # As in git's objects, or a column that is compressed and not sealed.
        with suppress(zlib.error):
            yield zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(memoryview(content)[header.start() :])
