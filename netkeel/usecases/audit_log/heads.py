"""The head of the log: kept somewhere else, it shows that no entry up to it has been cut off since."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cmdb.audit import check_entries, entries_after
from cmdb.snapshot import Snapshot
from collectors.files import decode_text
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.audit_log import Head, entry_line
from netmodel.errors import BadInput, Damaged
from netmodel.history import AuditEntry
from netmodel.people import Right

_HEAD = re.compile(r"(?<![0-9])([1-9][0-9]{0,17}):([0-9a-f]{64})(?![0-9a-f])", re.IGNORECASE)
_TAIL_BYTES = 1 << 16  # An export ends with its head, however long it is.


@needs(Right.ADMINISTER)
def current_head(workspace: Workspace) -> Head:
    with workspace.read() as store:
        _require_sound(store)
        return head_at(store, None)


@needs(Right.ADMINISTER)
def export_audit_log(workspace: Workspace, path: Path) -> Head:
    """As JSON lines, each with the head at that entry. An earlier export is evidence, so it is never overwritten."""
    if path.exists():
        raise BadInput(f"{path} exists.", state="Nothing was written.", hint="Name a new file.")
    with workspace.read() as store:
        _require_sound(store)
    with workspace.write() as store:
        store.audit("audit.export", "audit log", f"into {str(path.absolute())!r}")
    head = Head()
    with workspace.read() as store, open(path, "x", encoding="ascii", opener=_privately) as file:
        for entry, head in with_heads(store, Head()):
            file.write(entry_line(entry, head) + "\n")
    return head


def with_heads(store: Snapshot, start: Head) -> Iterator[tuple[AuditEntry, Head]]:
    head = start
    for entry in entries_after(store, start.number):
        head = head.after(entry)
        yield entry, head


def head_at(store: Snapshot, number: int | None) -> Head:
    """At that entry, or at the last one if the log ends sooner."""
    head = Head()
    for entry in entries_after(store, 0):
        if number is not None and entry.number > number:
            break
        head = head.after(entry)
    return head


def read_head(given: str) -> Head:
    """A head itself, or the last one in a file: an export, or what `audit --head` printed."""
    text = given
    if not _HEAD.fullmatch(given.strip()) and os.path.isfile(given):  # noqa: PTH113 - Path's raises on a long name.
        text = _ends_of(Path(given))
    if found := _HEAD.findall(text):
        return Head(int(found[-1][0]), found[-1][1].lower())
    hint = "Give what `netkeel audit --head` printed, or a file that `netkeel audit --output` wrote."
    raise BadInput(f"{given[:200]} is neither a head nor a file that holds one.", hint=hint)


def _ends_of(path: Path) -> str:
    with path.open("rb") as file:
        mark, size = file.read(4), file.seek(0, os.SEEK_END)
        # The first bytes say the encoding, and the rest must stay in step with them.
        file.seek(max(4, (size - _TAIL_BYTES) // 4 * 4))
        return decode_text(path, mark + file.read())


def _require_sound(store: Snapshot) -> None:
    if faulty := next((number for number, fault in check_entries(store) if fault), None):
        message = f"The audit log is damaged at entry {faulty}, and a head would vouch for that."
        raise Damaged(message, hint="Run `netkeel verify`. `netkeel audit --json` still prints the entries.")


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
