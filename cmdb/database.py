"""Opens the database, and runs reads and audited writes."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError

from cmdb import migrations
from cmdb.audit import append_entries
from cmdb.read_only import connect_to_read, refuse_newer_without_checkpoint
from cmdb.site_limit import session_within
from cmdb.snapshot import Snapshot, Transaction
from netmodel.errors import Damaged, Locked, NetkeelError, StoreUnavailable
from vault.data_key import DataKey

BUSY_SECONDS = 30
# The kind of the one document whose name is the mark of the key that the database is sealed with.
KEY_MARK = "store-key"


def _cannot_follow(_mark: str | None) -> DataKey:
    raise Locked("The store's key was rotated after this program opened it.", hint="Start the program again.")


log = logging.getLogger("netkeel")


class Database:
    """Safe to share between threads, and to open from several processes."""

    def __init__(self, path: Path, key: DataKey, find_key: Callable[[str | None], DataKey] = _cannot_follow) -> None:
        """`find_key` is given the database's mark whenever that is not the mark of the key in hand."""
        self._path = path
        self._key = key
        self._find_key = find_key
        self._following = threading.Lock()
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None, "check_same_thread": False},
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @property
    def key(self) -> DataKey:
        """As of the latest transaction. It cannot change during a write."""
        return self._key

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self, *, sites: Sequence[str] = ()) -> Iterator[Snapshot]:
        with self._reading() as connection, session_within(connection, sites) as session:
            yield Snapshot(session, self._key_of(connection))

    @contextmanager
    def write(
        self, actor: str, reason: str | None = None, *, dry_run: bool = False, sites: Sequence[str] = ()
    ) -> Iterator[Transaction]:
        """Commits the changes together with their audit entries, or neither."""
        with self._begin("BEGIN IMMEDIATE") as connection, session_within(connection, sites) as session:
            changes_before = _total_changes(connection)
            transaction = Transaction(session, self._key_of(connection))
            yield transaction
            session.flush()
            if transaction.audited:
                append_entries(transaction, actor, transaction.audited, reason)
            elif not transaction.covered_by and _total_changes(connection) != changes_before:
                raise AssertionError("a write to the store has no audit entry")
            if not dry_run:
                connection.commit()
                for action, subject, _ in transaction.audited:
                    log.debug("stored: %s %s", action, subject)

    @contextmanager
    def scratch_copy(self) -> Iterator["Database"]:
        """For a dry run of many transactions, which must not hold up other writers."""
        with TemporaryDirectory(prefix="netkeel-") as folder:
            path = Path(folder, self._path.name)
            with self._begin("VACUUM INTO ?", str(path)):
                pass
            with closing(Database(path, self._key, self._find_key)) as copy:
                yield copy

    def copy_to(self, path: Path, meanwhile: Callable[[Snapshot], None]) -> None:
        """`meanwhile` sees the state that is copied, and writers wait for it, but not for the copying."""
        with self._begin("BEGIN") as source:
            with self._begin("BEGIN IMMEDIATE"), session_within(source, ()) as session:
                meanwhile(Snapshot(session, self._key_of(source)))
            try:
                with closing(sqlite3.connect(path, isolation_level=None)) as copy:
                    cast(sqlite3.Connection, source.connection.driver_connection).backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")
                    copy.execute("VACUUM")  # Free pages hold rows that were deleted.
            except sqlite3.Error as error:
                hint = "Check the free space beside the backup, and run `netkeel verify`."
                raise StoreUnavailable(f"The database could not be copied: {error}.", hint=hint) from None

    def _key_of(self, connection: Connection) -> DataKey:
        """Must be the transaction's first read, so that what it sees is never older than the key in hand."""
        known = self._key
        mark = connection.exec_driver_sql("SELECT name FROM document WHERE kind = ?", (KEY_MARK,)).scalar()
        if mark == known.mark:
            return known
        key = self._find_key(mark)
        with self._following:
            if self._key is known:
                self._key = key
        return key

    @contextmanager
    def _begin(self, statement: str, *parameters: str) -> Iterator[Connection]:
        with _explained(self._path), self._engine.connect() as connection:
            connection.exec_driver_sql(statement, parameters)
            yield connection

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        """It also works on read-only media, and on a full disk."""
        with _explained(self._path), connect_to_read(self._engine, self._path) as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    def _migrate(self) -> None:
        """Writes nothing until the schema is known not to be a newer one."""
        refuse_newer_without_checkpoint(self._path)
        with self._reading() as connection:
            is_current = migrations.is_current(connection)
        # The mode stays in the file. Where it cannot be set, reads work all the same, and writes say what is wrong.
        with suppress(StoreUnavailable), self._begin("PRAGMA journal_mode = WAL"):
            pass
        if is_current:
            return
        try:
            with self._begin("BEGIN IMMEDIATE") as connection:
                migrations.upgrade(connection)
                connection.commit()
        except StoreUnavailable as error:
            error.state = "It must be upgraded to this release's schema before it is used, and was left as it was."
            raise


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _total_changes(connection: Connection) -> int:
    return int(connection.exec_driver_sql("SELECT total_changes()").scalar_one())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise
    except DatabaseError as error:
        raise _explain(path, error) from None


def _explain(path: Path, error: DatabaseError) -> NetkeelError:
    code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    message, state = f"The store {path} cannot be used: {error.orig}.", "The step in hand was not written."
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return StoreUnavailable(message, state=state, hint="Another program is writing to it. Try again.")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
        return Damaged(message, state=state, hint="Restore the store's folder from a copy.")
    if not os.access(path.parent, os.W_OK):
        message = f"The store {path} is read-only, and this needs to write to it."
        return StoreUnavailable(message, state=state, hint="Copy its whole folder to where you may write.")
    return StoreUnavailable(message, state=state, hint="Check the disk's free space and the folder's permissions.")
