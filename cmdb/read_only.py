"""Ways to read the database that write nothing, not even the two files that SQLite keeps beside it."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DatabaseError, OperationalError

from cmdb import migrations
from netmodel.errors import StoreUnavailable

_NO_ROOM_FOR_THE_LOG = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


@contextmanager
def connect_to_read(engine: Engine, path: Path) -> Iterator[Connection]:
    """Where the log cannot be opened and holds nothing, the database file alone is the whole store."""
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(engine.connect())
        except OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF not in _NO_ROOM_FOR_THE_LOG or _has_log(path):
                raise
            connection = stack.enter_context(_without_locks(path))
        yield connection


def refuse_newer_without_checkpoint(path: Path) -> None:
    """On closing, a connection that may write moves whatever a killed program left in the log into the database."""
    if _has_log(path):
        with suppress(DatabaseError), _connect(path, "mode=ro") as connection:  # The next one explains any trouble.
            migrations.is_current(connection)


@contextmanager
def _without_locks(path: Path) -> Iterator[Connection]:
    """What is read-only here may be written by another user, or through another mount."""
    before = path.stat().st_mtime_ns
    with _connect(path, "immutable=1") as connection:
        yield connection
    if path.stat().st_mtime_ns != before:
        raise StoreUnavailable(f"The store {path} was changed while it was being read.", hint="Try again.")


def _connect(path: Path, options: str) -> Connection:
    def creator() -> sqlite3.Connection:
        return sqlite3.connect(f"{path.absolute().as_uri()}?{options}", uri=True, isolation_level=None)

    return create_engine("sqlite://", creator=creator, poolclass=NullPool, hide_parameters=True).connect()


def _has_log(path: Path) -> bool:
    for suffix in ("-wal", "-journal"):
        with suppress(FileNotFoundError):
            if path.with_name(path.name + suffix).stat().st_size:
                return True
    return False
