"""Sealed results of past work, in a file of their own that can be deleted at any time.

Each entry is sealed together with a digest of all that it was worked out from. One that is stale, damaged, moved or
from another key therefore does not open, and a cache that cannot be read or written is an empty one.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import zstandard

from netmodel.errors import Damaged
from vault.data_key import DataKey

FILE_NAME = "cache.sqlite"
_BUSY_SECONDS = 2
_KEPT_SECONDS = 30 * 24 * 3600  # What was kept for a device that is gone, goes too.
_WRITTEN_AT_ONCE = 1000
_SCHEMA = "CREATE TABLE IF NOT EXISTS entry (slot BLOB PRIMARY KEY, written REAL NOT NULL, sealed BLOB NOT NULL)"


class Cache:
    """A slot holds one entry, so that the file does not grow with each change."""

    def __init__(self, connection: sqlite3.Connection | None, path: Path, key: DataKey, edition: bytes) -> None:
        self._connection, self._path, self._key, self._edition = connection, path, key, edition.hex()
        self._compressor, self._decompressor = zstandard.ZstdCompressor(1), zstandard.ZstdDecompressor()
        self._unwritten: list[tuple[bytes, float, bytes]] = []

    def get(self, slot: str, basis: bytes) -> bytes | None:
        with self._if_usable() as connection:
            query = "SELECT sealed FROM entry WHERE slot = ?"
            for (sealed,) in connection.execute(query, [self._hidden(slot)]).fetchall() if connection else ():
                with suppress(Damaged):
                    return self._decompressor.decompress(self._key.unseal(self._label(slot, basis), sealed))
        return None

    def put(self, slot: str, basis: bytes, content: bytes) -> None:
        sealed = self._key.seal(self._label(slot, basis), self._compressor.compress(content))
        self._unwritten.append((self._hidden(slot), time.time(), sealed))
        if len(self._unwritten) >= _WRITTEN_AT_ONCE:
            self.write()

    def write(self) -> None:
        rows, self._unwritten = self._unwritten, []
        with self._if_usable() as connection:
            if connection and rows:
                with connection:
                    connection.executemany("REPLACE INTO entry VALUES (?, ?, ?)", rows)
                    connection.execute("DELETE FROM entry WHERE written < ?", [time.time() - _KEPT_SECONDS])

    def _label(self, slot: str, basis: bytes) -> tuple[str, ...]:
        return "cache entry", self._edition, slot, basis.hex()

    def _hidden(self, slot: str) -> bytes:
        return self._key.digest(("cache slot", slot))

    @contextmanager
    def _if_usable(self) -> Iterator[sqlite3.Connection | None]:
        try:
            yield self._connection
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_READONLY:
                self._connection = None  # Not to wait on a lock, or fill a disk, once for each device.
            _drop_if_broken(self._path, error)


@contextmanager
def open_cache(home: Path, key: DataKey, edition: bytes) -> Iterator[Cache]:
    """Entries that were made under another `edition` do not open."""
    path = home / FILE_NAME
    try:
        if not path.exists():
            path.touch(mode=0o600)
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS)
    except (OSError, sqlite3.Error):
        yield Cache(None, path, key, edition)
        return
    with closing(connection):
        cache = Cache(connection if _is_ready(connection, path) else None, path, key, edition)
        yield cache
        cache.write()


def drop_cache(home: Path) -> None:
    for name in (FILE_NAME, f"{FILE_NAME}-journal"):
        with suppress(OSError):
            (home / name).unlink()


def _is_ready(connection: sqlite3.Connection, path: Path) -> bool:
    try:
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute(_SCHEMA)
        connection.execute("CREATE INDEX IF NOT EXISTS entry_age ON entry (written)")
    except sqlite3.Error as error:
        _drop_if_broken(path, error)
        return False
    return True


def _drop_if_broken(path: Path, error: sqlite3.Error) -> None:
    """On a full disk too: the room is better spent on backups."""
    broken = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_FULL)
    if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in broken:
        drop_cache(path.parent)
