"""Every column of bytes in the schema, for `verify` and for key rotation. A test holds this to the schema.

A new sealed table takes one entry in `SEALED`, such as

    **_table("note", "note {id} on {device}", "write it again", sealed=lambda row: ("note", row.id)),

with a keyword for each sealed column, which gives the label that it was sealed under. Empty values are skipped.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Integer, Row, literal_column, select, update
from sqlmodel import SQLModel

from cmdb import counters, documents, enrolments, journal, observations, ports, pushes, recordings, runs
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables.service import OutboxRow
from vault.data_key import DataKey, Label

# It is given the row's columns. A row that belongs to a device has both `device` (the name) and `device_id`.
Labeller = Callable[[Any], Label]

_ROWS_AT_ONCE = 200
# Takes the place of what no longer opens, since the old key might still make out most of it.
LOST = b"lost"


@dataclass(frozen=True, slots=True)
class Sealed:
    damaged: Callable[[Snapshot], Iterable[str]]  # Names each record that fails its check.
    remedy: str
    labels: Mapping[str, Labeller] = field(default_factory=dict)  # By column.


def _table(table: str, name: str, remedy: str, /, **labels: Labeller) -> dict[str, Sealed]:
    """`name` is filled in from the row's columns."""

    def damaged(store: Snapshot) -> Iterator[str]:
        for row in _rows(store, table):
            if not all(store.key.opens(label, sealed) for _, label, sealed in _values(row, labels)):
                yield name.format_map(row._asdict())

    return {table: Sealed(damaged, remedy, labels)}


# By table. Versions are left to `check_versions`, which also finds those that are missing.
SEALED: Mapping[str, Sealed] = {
    "output": Sealed(
        observations.damaged_outputs,
        "a backup replaces it",
        {"sealed": lambda row: ("output", row.device_id, row.kind)},
    ),
    "document": Sealed(
        documents.damaged_documents, "hand it in again", {"sealed": lambda row: ("document", row.kind, row.name)}
    ),
    "port": Sealed(
        ports.damaged_ports,
        "the device's next version replaces it",
        {"sealed_description": lambda row: ("port description", row.device_id, row.name)},
    ),
    "enrolment": Sealed(
        enrolments.damaged_enrolments,
        "enrol the device again",
        {
            "sealed_checks": lambda row: ("enrolment's checks", row.device_id, row.identity),
            "sealed_config": lambda row: ("enrolled config", row.device_id, row.identity),
        },
    ),
    "journal": Sealed(
        journal.damaged_entries,
        "see to the device by hand, then run `netkeel pending DEVICE --forget`",
        {"sealed": lambda row: ("journal", row.name)},
    ),
    "run": Sealed(
        runs.damaged_runs,
        "its report is lost",
        {"summary": lambda row: ("run", row.id, "summary"), "report": lambda row: ("run", row.id, "report")},
    ),
    "push": Sealed(pushes.damaged_pushes, "it cannot be resumed or undone", {"sealed": lambda row: ("push", row.id)}),
    **_table(
        OutboxRow.__tablename__, "notice {id} to {channel}", "it cannot be sent", sealed=lambda row: ("notice", row.id)
    ),
    **_table("recording", "recording {id} on {device}", "it is lost", sealed=recordings.heading_label),
    **_table("recording_part", "part {number} of recording {recording_id}", "it is lost", sealed=recordings.part_label),
    **_table("counter_reading", "counters of {device}", "later backups replace them", sealed=counters.label_of),
    "push_step": Sealed(
        pushes.damaged_steps,
        "the push cannot be resumed or undone",
        {"sealed": lambda row: ("push step", row.push_id, row.device_id)},
    ),
}


def reseal(store: Transaction, new: DataKey) -> int:
    """Moves every value in `SEALED` from the store's key to a new one, and counts them."""
    resealed, connection = 0, store.session.connection()
    for name, sealed in SEALED.items():
        change = update(SQLModel.metadata.tables[name])
        for row in _rows(store, name):
            values = {
                column: new.seal(label, store.key.unseal(label, old)) if store.key.opens(label, old) else LOST
                for column, label, old in _values(row, sealed.labels)
            }
            if values:
                connection.execute(change.where(literal_column("rowid") == row.rowid).values(values))
            resealed += len(values)
    return resealed


def _values(row: Row[Any], labels: Mapping[str, Labeller]) -> Iterator[tuple[str, Label, bytes]]:
    return ((column, label(row), sealed) for column, label in labels.items() if (sealed := getattr(row, column)))


def _rows(store: Snapshot, name: str) -> Iterator[Row[Any]]:
    """In batches, so that the caller may update them."""
    table, device = SQLModel.metadata.tables[name], SQLModel.metadata.tables["device"]
    rowid = literal_column(f'"{name}".rowid', Integer).label("rowid")
    query = select(table, rowid).order_by(rowid).limit(_ROWS_AT_ONCE)
    if "device_id" in table.c and "device" not in table.c:
        query = query.add_columns(device.c.name.label("device")).outerjoin(device, device.c.id == table.c.device_id)
    elif "device" in table.c and "device_id" not in table.c:
        query = query.add_columns(device.c.id.label("device_id")).outerjoin(device, device.c.name == table.c.device)
    batch = store.session.connection().execute(query).all()
    while batch:
        yield from batch
        batch = store.session.connection().execute(query.where(rowid > batch[-1].rowid)).all()
