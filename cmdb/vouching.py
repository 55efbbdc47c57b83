"""Holds the records that grant rights to the audit log. A seal alone lets one be deleted, or an older one put back."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress

from sqlmodel import col, select

from cmdb.snapshot import Snapshot
from cmdb.tables import AuditRow
from cmdb.tables.documents import DocumentRow
from netmodel.errors import Damaged

# None of these holds anything that could be guessed from its hash.
VOUCHED_KINDS = ("user", "token", "setting")


def mark_of(text: str) -> str:
    """Ends the audit entry that stores this text."""
    return f"[{hashlib.sha256(text.encode()).hexdigest()[:16]}]"


def unvouched_records(store: Snapshot) -> Iterator[tuple[str, str]]:
    """Each record that is not as the log last left it, and how."""
    actions = [f"{kind}.{verb}" for kind in VOUCHED_KINDS for verb in ("add", "edit", "remove")]
    entries = select(AuditRow).where(col(AuditRow.action).in_(actions)).order_by(col(AuditRow.number))
    last = {(entry.action.partition(".")[0], entry.subject): entry for entry in store.session.exec(entries)}
    expected = {key: entry.detail for key, entry in last.items() if not entry.action.endswith(".remove")}
    for row in store.session.exec(select(DocumentRow).where(col(DocumentRow.kind).in_(VOUCHED_KINDS))):
        detail = expected.pop((row.kind, row.name), "")
        with suppress(Damaged):  # Reported with the other sealed records.
            if not detail.endswith(mark_of(store.key.unseal(("document", row.kind, row.name), row.sealed).decode())):
                yield f"{row.kind} {row.name}", "an earlier record was put back outside netkeel; remove or edit it"
    for kind, name in expected:
        yield f"{kind} {name}", "it was deleted outside netkeel; enter it again"
