"""Operators' files, such as fabric declarations, kept sealed under a kind and a name."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlmodel import col, select

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables.documents import DocumentRow
from cmdb.vouching import VOUCHED_KINDS, mark_of
from netmodel.records import Effect


@dataclass(frozen=True, slots=True)
class Document:
    kind: str
    name: str
    time: datetime
    text: str = field(repr=False)


def put_document(store: Transaction, kind: str, name: str, text: str, detail: str = "") -> Effect:
    row = store.session.get(DocumentRow, (kind, name))
    if row and _is_sound(store, row) and _open(store, row).text == text:
        return Effect.UNCHANGED
    sealed = store.key.seal(("document", kind, name), text.encode())
    store.session.merge(DocumentRow(kind=kind, name=name, time=store.time, sealed=sealed))
    if kind in VOUCHED_KINDS:
        detail = f"{detail} {mark_of(text)}".lstrip()
    store.audit(f"{kind}.{'edit' if row else 'add'}", name, detail)
    return Effect.UPDATED if row else Effect.ADDED


def list_documents(store: Snapshot, kind: str) -> list[Document]:
    rows = store.session.exec(select(DocumentRow).filter_by(kind=kind).order_by(col(DocumentRow.name)))
    return [_open(store, row) for row in rows]


def document_text(store: Snapshot, kind: str, name: str) -> str | None:
    row = store.session.get(DocumentRow, (kind, name))
    return _open(store, row).text if row else None


def remove_document(store: Transaction, kind: str, name: str) -> bool:
    """Whether there was one."""
    if row := store.session.get(DocumentRow, (kind, name)):
        store.session.delete(row)
        store.audit(f"{kind}.remove", name)
    return row is not None


def damaged_documents(store: Snapshot) -> list[str]:
    return [f"{row.kind} {row.name}" for row in store.session.exec(select(DocumentRow)) if not _is_sound(store, row)]


def _open(store: Snapshot, row: DocumentRow) -> Document:
    text = store.key.unseal(("document", row.kind, row.name), row.sealed).decode()
    return Document(row.kind, row.name, row.time, text)


def _is_sound(store: Snapshot, row: DocumentRow) -> bool:
    return store.key.opens(("document", row.kind, row.name), row.sealed)
