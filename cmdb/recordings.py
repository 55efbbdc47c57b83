"""Recorded sessions. The sealed heading counts the sealed parts, so that a missing one shows, even the last."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from pydantic import TypeAdapter
from sqlmodel import col, delete, select

from cmdb.devices import device_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow
from cmdb.tables.recordings import RecordingPartRow, RecordingRow
from netmodel.errors import Damaged, NotFound
from netmodel.recordings import Recording
from vault.data_key import Label

_HEADING = TypeAdapter(Recording)
_WITH_DEVICE = select(RecordingRow, DeviceRow.name).join(DeviceRow)


def heading_label(row: RecordingRow) -> Label:
    return "recording", row.id, row.device_id, row.user


def part_label(row: RecordingPartRow) -> Label:
    return "part of a recording", row.recording_id, row.number


def name_in_service(store: Snapshot, device_id: int) -> str | None:
    """None once it is retired, or hidden from this view."""
    query = select(DeviceRow.name).where(DeviceRow.id == device_id, col(DeviceRow.retired_at).is_(None))
    return store.session.exec(query).first()


def add_recording(store: Transaction, device_id: int, draft: Recording) -> Recording:
    """Gives it its id."""
    row = RecordingRow(device_id=device_id, user=draft.user, updated=store.time)
    store.session.add(row)
    store.session.flush()
    return update_recording(store, replace(draft, id=row.id), "")


def update_recording(store: Transaction, recording: Recording, events: str) -> Recording:
    """Appends the events, if there are any."""
    row, device = _row(store, recording.id)
    recording = replace(recording, device=device, updated=store.time)
    if content := events.encode():
        recording = replace(recording, parts=recording.parts + 1, size=recording.size + len(content))
        part = RecordingPartRow(recording_id=row.id, number=recording.parts, sealed=b"")
        part.sealed = store.key.seal(part_label(part), zlib.compress(content))
        store.session.add(part)
    row.updated, row.sealed = store.time, store.key.seal(heading_label(row), _HEADING.dump_json(recording))
    return recording


def read_recording(store: Snapshot, number: int) -> Recording:
    return _opened(store, *_row(store, number))


def find_recordings(
    store: Snapshot, *, device: str | None = None, user: str | None = None, since: datetime | None = None
) -> Iterator[Recording | int]:
    """Newest first. One whose heading is damaged is given by its id alone."""
    query = _WITH_DEVICE.order_by(col(RecordingRow.id).desc())
    if device:
        query = query.where(RecordingRow.device_id == device_row(store, device).id)
    if user:
        query = query.where(col(RecordingRow.user).collate("NOCASE") == user)
    if since:
        query = query.where(RecordingRow.updated >= since)
    for row, name in store.session.exec(query.execution_options(yield_per=200)):
        try:
            yield _opened(store, row, name)
        except Damaged:
            yield row.id


def read_parts(store: Snapshot, recording: Recording) -> Iterator[str]:
    for number in range(1, recording.parts + 1):
        part = store.session.get(RecordingPartRow, (recording.id, number))
        if part is None or not store.key.opens(part_label(part), part.sealed):
            message = f"Part {number} of {recording.parts} of recording {recording.id} is missing or damaged."
            raise Damaged(message, hint="Restore the store from a copy.")
        yield zlib.decompress(store.key.unseal(part_label(part), part.sealed)).decode()


def remove_recordings(store: Transaction, last_written_before: datetime) -> list[int]:
    rows = store.session.exec(_WITH_DEVICE.where(RecordingRow.updated < last_written_before)).all()
    for row, device in rows:
        store.session.exec(delete(RecordingPartRow).filter_by(recording_id=row.id))
        store.session.delete(row)
        store.audit("recording.remove", device, f"recording {row.id} of {row.user}")
    return [row.id for row, _ in rows]


def _row(store: Snapshot, number: int) -> tuple[RecordingRow, str]:
    if found := store.session.exec(_WITH_DEVICE.where(RecordingRow.id == number)).first():
        return found
    raise NotFound(f"There is no recording {number}.", hint="`netkeel recording list` shows them.")


def _opened(store: Snapshot, row: RecordingRow, device: str) -> Recording:
    return replace(_HEADING.validate_json(store.key.unseal(heading_label(row), row.sealed)), device=device)
