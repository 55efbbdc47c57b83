"""Questions to the audit log, and the head that pins its contents."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from netmodel.history import AuditEntry


@dataclass(frozen=True, slots=True)
class AuditQuery:
    subject: str | None = None
    actor: str | None = None
    action: str | None = None  # `push` also finds `push.begin`, and `refused` `login.refused`.
    text: str | None = None  # Anywhere in an entry, in either case.
    since: datetime | None = None
    before: datetime | None = None


@dataclass(frozen=True, slots=True)
class Head:
    """Stands for every entry up to one. It needs no key, so it outlives a new data key and anyone can work it out."""

    number: int = 0
    digest: str = ""

    def after(self, entry: AuditEntry) -> "Head":
        line = json.dumps([self.digest, *entry_fields(entry).values()], separators=(",", ":"))
        return Head(entry.number, hashlib.sha256(line.encode()).hexdigest())

    def __str__(self) -> str:
        return f"{self.number}:{self.digest}"


def entry_fields(entry: AuditEntry) -> dict[str, int | str | None]:
    """The head depends on these, their order and their spelling."""
    return {
        "number": entry.number,
        "time": entry.time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        "actor": entry.actor,
        "action": entry.action,
        "subject": entry.subject,
        "detail": entry.detail,
        "reason": entry.reason,
    }


def entry_line(entry: AuditEntry, head: Head) -> str:
    """As an export and syslog both give it."""
    return json.dumps({**entry_fields(entry), "head": str(head)})
