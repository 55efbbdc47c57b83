"""Sends the audit log to syslog: every entry in order, at least once, each with the head at that entry."""

import fcntl
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from cmdb.audit import latest_entries
from cmdb.documents import document_text, put_document, remove_document
from collectors.certificates import certificates_in
from collectors.files import read_text
from collectors.syslog_client import Message, Receiver, check_receiver, send
from netkeel.usecases.audit_log.heads import with_heads
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.audit_log import Head, entry_line
from netmodel.errors import Damaged, NotFound, Undelivered
from netmodel.history import AuditEntry
from netmodel.people import Right

_SETTING = ("setting", "audit syslog")
_BATCH = 500


@dataclass(frozen=True, slots=True)
class Forwarding:
    url: str
    sent: int  # The last entry that was.
    waiting: int


@needs(Right.ADMINISTER)
def set_syslog(workspace: Workspace, url: str, ca_file: Path | None = None, reason: str | None = None) -> None:
    """A new address is sent the log from its first entry."""
    receiver = Receiver(url, certificates_in(read_text(ca_file)) if ca_file else None)
    check_receiver(receiver)
    with workspace.write(reason) as store:
        put_document(store, *_SETTING, json.dumps(asdict(receiver)), url)


@needs(Right.ADMINISTER)
def remove_syslog(workspace: Workspace, reason: str | None = None) -> None:
    if not (receiver := _receiver(workspace)):
        raise NotFound("The audit log is not sent to syslog.", hint="`netkeel syslog set URL` starts that.")
    with workspace.write(reason) as store:
        remove_document(store, *_SETTING)
    # The server should learn who silenced the log, but one that is gone for good must be removable.
    with suppress(Undelivered, Damaged):
        _send_new(workspace, receiver)


@needs(Right.ADMINISTER)
def syslog_state(workspace: Workspace) -> Forwarding | None:
    if not (receiver := _receiver(workspace)):
        return None
    with _progress_file(workspace).open("a+") as progress:
        sent = _last_sent(progress, receiver).number
    return Forwarding(receiver.url, sent, max(0, _length(workspace) - sent))


@needs(Right.ADMINISTER)
def forward_audit_log(workspace: Workspace) -> int:
    """Returns how many entries were sent. Does nothing unless an address is set."""
    receiver = _receiver(workspace)
    return _send_new(workspace, receiver) if receiver else 0


def _send_new(workspace: Workspace, receiver: Receiver) -> int:
    with _progress_file(workspace).open("a+") as progress:
        fcntl.flock(progress, fcntl.LOCK_EX)
        first = head = _last_sent(progress, receiver)
        if (length := _length(workspace)) < head.number:
            raise Damaged(
                f"The audit log ends at entry {length}, but {head.number} were sent to syslog.",
                hint=f"Compare it with the server's copy. If this store was restored, delete {progress.name}.",
            )
        while True:
            with workspace.read() as store:
                batch = list(islice(with_heads(store, head), _BATCH))
            if not batch:
                return head.number - first.number
            send(receiver, [_message(*one) for one in batch])
            head = batch[-1][1]
            progress.truncate(0)
            progress.write(json.dumps([receiver.url, head.number, head.digest]))
            progress.flush()


def _message(entry: AuditEntry, head: Head) -> Message:
    text = entry_line(entry, head)
    return Message(entry.time, entry.action, text, is_warning=entry.action.endswith(("refused", "reveal")))


def _receiver(workspace: Workspace) -> Receiver | None:
    with workspace.read() as store:
        text = document_text(store, *_SETTING)
    return Receiver(**json.loads(text)) if text else None


def _length(workspace: Workspace) -> int:
    with workspace.read() as store:
        return max((entry.number for entry in latest_entries(store, 1)), default=0)


def _progress_file(workspace: Workspace) -> Path:
    """Not in the database, where each write would be one more entry to send."""
    return workspace.home / "audit-sent.json"


def _last_sent(progress: TextIO, receiver: Receiver) -> Head:
    progress.seek(0)
    with suppress(ValueError, TypeError):  # Without it, all is sent again.
        url, number, digest = json.loads(progress.read())
        if url == receiver.url:
            return Head(int(number), str(digest))
    return Head()
