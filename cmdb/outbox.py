"""Notices that wait to be sent, and those that lately were. Their text is sealed."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import TypeAdapter
from sqlmodel import col, delete, select, update

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables.service import OutboxRow
from netmodel.errors import Damaged
from netmodel.notices import Letter, Notice, Passage

_NOTICE = TypeAdapter(Notice)


def post(store: Transaction, channel: str, notice: Notice) -> None:
    row = OutboxRow(channel=channel, state=Passage.WAITING, created=store.time, due=store.time)
    store.session.add(row)
    store.session.flush()
    row.sealed = store.key.seal(("notice", row.id), _NOTICE.dump_json(notice))
    store.audit("notice.queue", channel, f"notice {row.id}: {notice.kind}")


def latest_letters(store: Snapshot, states: Sequence[Passage], limit: int) -> list[Letter]:
    query = select(OutboxRow).where(col(OutboxRow.state).in_(states)).order_by(col(OutboxRow.id).desc()).limit(limit)
    return [_letter(store, row) for row in store.session.exec(query)]


def next_letter(store: Snapshot, channel: str) -> Letter | None:
    """The oldest that waits, due or not: notices arrive in order."""
    query = select(OutboxRow).filter_by(state=Passage.WAITING, channel=channel).order_by(col(OutboxRow.id))
    row = store.session.exec(query.limit(1)).first()
    return _letter(store, row) if row else None


def note_try(store: Transaction, number: int, state: Passage, error: str | None, due: datetime) -> None:
    if row := store.session.get(OutboxRow, number):  # Its channel may have been removed meanwhile.
        row.state, row.error, row.due, row.tries = state, error, due, row.tries + 1
        store.audit("notice.send", row.channel, f"notice {number}: {state}{f', {error}' if error else ''}")


def make_due(store: Transaction, channel: str | None) -> int:
    """Those that were given up on too. Returns how many."""
    query = select(OutboxRow).where(OutboxRow.state != Passage.SENT)
    rows = store.session.exec(query.filter_by(channel=channel) if channel else query).all()
    for row in rows:
        row.state, row.due, row.tries = Passage.WAITING, store.time, 0
    if rows:
        store.audit("notice.retry", channel or "outbox", f"{len(rows)} made due")
    return len(rows)


def drop_letters(store: Transaction, channel: str) -> None:
    if removed := store.session.exec(delete(OutboxRow).filter_by(channel=channel)).rowcount:
        store.audit("notice.drop", channel, f"{removed} removed")


def prune_letters(store: Transaction, before: datetime) -> None:
    """Behind a dead receiver they queue faster than their tries run out, so one whose turn never came is ended."""
    old = delete(OutboxRow).where(col(OutboxRow.state) != Passage.WAITING, col(OutboxRow.due) < before)
    if removed := store.session.exec(old).rowcount:
        store.audit("notice.prune", "outbox", f"{removed} removed")
    stuck = update(OutboxRow).where(col(OutboxRow.state) == Passage.WAITING, col(OutboxRow.due) < before)
    stuck = stuck.values(state=Passage.GIVEN_UP, due=store.time, error="it waited too long for its turn")
    if given_up := store.session.exec(stuck).rowcount:
        store.audit("notice.prune", "outbox", f"{given_up} given up on")


def _letter(store: Snapshot, row: OutboxRow) -> Letter:
    try:
        notice = _NOTICE.validate_json(store.key.unseal(("notice", row.id), row.sealed))
    except Damaged:
        notice = None
    return Letter(row.id, row.channel, Passage(row.state), row.tries, row.due, row.error, notice)
