"""The audit log: a chain of keyed hashes, so that an edited, removed or reordered entry shows."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, func, insert, literal, or_
from sqlmodel import col, select

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import AuditRow, stamp
from netmodel.audit_log import AuditQuery
from netmodel.history import AuditEntry

_NEWEST_FIRST = select(AuditRow).order_by(col(AuditRow.number).desc())
_LAST = select(AuditRow.number, AuditRow.digest).order_by(col(AuditRow.number).desc()).limit(1)
_COVERED = ("number", "time", "actor", "action", "subject", "detail", "reason")
_APPEND = insert(AuditRow)


def append_entry(store: Transaction, actor: str, action: str, subject: str, detail: str, reason: str | None) -> None:
    append_entries(store, actor, [(action, subject, detail)], reason)


def append_entries(store: Transaction, actor: str, entries: Sequence[tuple[str, str, str]], reason: str | None) -> None:
    """Each is an action, its subject and its detail."""
    last, rows = store.run(_LAST).first(), []
    first, digest = (last.number + 1, last.digest) if last else (1, b"")
    for number, (action, subject, detail) in enumerate(entries, first):
        entry = AuditEntry(number, store.time, actor, action, subject, detail, reason)
        digest = _digest(store, entry, digest)
        rows.append({name: getattr(entry, name) for name in _COVERED} | {"digest": digest})
    store.run_each(_APPEND, rows)


def latest_entries(store: Snapshot, limit: int, subject: str | None = None) -> list[AuditEntry]:
    """Oldest first."""
    return find_entries(store, AuditQuery(subject), limit)


def find_entries(store: Snapshot, query: AuditQuery, limit: int) -> list[AuditEntry]:
    """The latest that match, oldest first."""
    rows = store.session.exec(_NEWEST_FIRST.where(*_conditions(query)).limit(limit)).all()
    return [_entry(row) for row in reversed(rows)]


def entries_after(store: Snapshot, number: int) -> Iterator[AuditEntry]:
    query = select(AuditRow).where(AuditRow.number > number).order_by(col(AuditRow.number))
    return map(_entry, store.session.exec(query.execution_options(yield_per=1000)))


def check_entries(store: Snapshot) -> Iterator[tuple[int, str | None]]:
    """Each entry's number, with what is wrong there."""
    number, digest = 0, b""
    for row in store.session.exec(select(AuditRow).order_by(col(AuditRow.number)).execution_options(yield_per=1000)):
        if row.number != number + 1:
            yield row.number, f"the entries after {number} and before this one are missing"
        else:
            yield row.number, None if row.digest == _digest(store, row, digest) else "it was altered or moved"
        number, digest = row.number, row.digest
    if not number:
        yield 1, "the log is empty"


def _conditions(query: AuditQuery) -> Iterator[ColumnElement[bool]]:
    row = AuditRow
    if query.subject:
        yield col(row.subject) == query.subject
    if query.actor:
        yield func.lower(row.actor) == func.lower(query.actor)
    if action := (query.action or "").lower():
        yield literal(".").concat(row.action).concat(".").contains(f".{action}.", autoescape=True)
    if query.text:
        fields = (row.actor, row.action, row.subject, row.detail, row.reason)
        yield or_(*(col(field).icontains(query.text, autoescape=True) for field in fields))
    if query.since:
        yield col(row.time) >= query.since
    if query.before:
        yield col(row.time) <= query.before


def _entry(row: AuditRow) -> AuditEntry:
    return AuditEntry(row.number, row.time, row.actor, row.action, row.subject, row.detail, row.reason)


def _digest(store: Snapshot, row: AuditRow | AuditEntry, previous: bytes) -> bytes:
    label = ("audit", row.number, stamp(row.time), row.actor, row.action, row.subject, row.detail, row.reason)
    return store.key.digest(label, previous)
