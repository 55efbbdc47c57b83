"""Whom devices have named as changing their configs, kept until a backup has read the change."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import col, delete, select

from cmdb.devices import device_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import AttemptRow, DeviceRow, StateRow
from cmdb.tables.service import MentionRow

MOST_USERS = 10  # For one device, since anyone can send a message.
_USERS = select(MentionRow.user).where(MentionRow.device_id == bindparam("owner")).order_by(col(MentionRow.user))


def add_mentions(store: Transaction, device_id: int, users: Collection[str]) -> None:
    rows = {row.user: row for row in store.session.exec(select(MentionRow).filter_by(device_id=device_id))}
    news = []
    for user in sorted(users):
        is_new = rows[user].is_answered if user in rows else len(rows) < MOST_USERS
        if is_new:
            rows[user] = store.session.merge(MentionRow(device_id=device_id, user=user))
            news.append(user)
    if news:
        named = ", ".join(filter(None, news))
        device = store.session.get_one(DeviceRow, device_id).name
        store.audit("syslog.change", device, f"the message names {named}" if named else "")


def unanswered(store: Snapshot) -> set[int]:
    return set(store.session.exec(select(MentionRow.device_id).filter_by(is_answered=False)))


def mark_answered(store: Transaction, device_ids: Collection[int]) -> None:
    rows = store.session.exec(select(MentionRow).filter_by(is_answered=False))
    due = [row for row in rows if row.device_id in device_ids]
    for row in due:
        row.is_answered = True
    if due:
        store.audit("syslog.answer", "syslog", f"{len(due)} messages")


def take_mentions(store: Transaction, device: str) -> list[str]:
    """Part of storing a backup, which is audited. One that the backup may have begun before is left for the next."""
    device_id = device_row(store, device).id
    if users := store.run(_USERS, owner=device_id).scalars().all():
        store.session.exec(delete(MentionRow).filter_by(device_id=device_id, is_answered=True))
    return [user for user in users if user]


def possible_senders(store: Snapshot) -> list[tuple[int, str, str, str]]:
    """The id, name, address and platform of each device that could be backed up."""
    query = select(DeviceRow.id, DeviceRow.name, DeviceRow.address, DeviceRow.platform)
    rows = store.session.exec(query.where(col(DeviceRow.retired_at).is_(None)))
    return [(key, name, address, platform) for key, name, address, platform in rows if address and platform]


def name_and_last_attempt(store: Snapshot, device_id: int) -> tuple[str, datetime | None]:
    """Its name, and when a backup of it last ended."""
    device, state = store.session.get_one(DeviceRow, device_id), store.session.get(StateRow, device_id)
    attempt = store.session.get(AttemptRow, state.last_backup_id) if state and state.last_backup_id else None
    return device.name, attempt.time if attempt else None
