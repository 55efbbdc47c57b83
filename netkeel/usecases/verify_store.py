"""Checks everything that the store holds against its key, and reads the audit log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cmdb.audit import check_entries, latest_entries
from cmdb.credential_index import credential_files
from cmdb.sealed import SEALED
from cmdb.snapshot import Snapshot
from cmdb.versions import check_versions
from cmdb.vouching import unvouched_records
from netkeel.usecases.audit_log.heads import head_at
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.audit_log import Head
from netmodel.errors import Damaged
from netmodel.history import AuditEntry
from netmodel.people import Right


@dataclass(frozen=True, slots=True)
class Damage:
    subject: str
    fault: str


@dataclass(frozen=True, slots=True)
class Verification:
    versions: int
    audit_entries: int
    credentials: int
    damage: tuple[Damage, ...]
    still_good: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # The versions of each device with damage.
    head: str | None = None  # The exported head that the log was held to.


@needs(Right.ADMINISTER)
def verify_store(workspace: Workspace, head: Head | None = None) -> Verification:
    with workspace.read() as store:
        versions, entries, files = list(check_versions(store)), list(check_entries(store)), credential_files(store)
        damage = [Damage(name, fault) for name, fault in versions if fault]
        damage += [Damage(f"audit entry {number}", fault) for number, fault in entries if fault]
        if head and (fault := _fault_against(store, head)):
            damage.append(Damage("audit log", fault))
        damage += [Damage(*found) for found in unvouched_records(store)]
        for sealed in SEALED.values():
            damage += [Damage(name, f"it fails its integrity check; {sealed.remedy}") for name in sealed.damaged(store)]
    for name, file_id in files.items():
        try:
            workspace.credentials.read(name, file_id)
        except Damaged:
            damage.append(Damage(f"credential {name}", "it is missing from the vault, or damaged"))
    counts = len(versions), len(entries), len(files)
    return Verification(*counts, tuple(damage), _still_good(versions), str(head) if head else None)


def _fault_against(store: Snapshot, head: Head) -> str | None:
    found = head_at(store, head.number)
    if found.number < head.number:
        return f"entries {found.number + 1} to {head.number} were cut off, or this is an older copy of the store"
    return None if found == head else f"entries up to {head.number} are not those that the head was taken of"


def _still_good(versions: Sequence[tuple[str, str | None]]) -> dict[str, tuple[int, ...]]:
    good: dict[str, list[int]] = {name.rpartition("@")[0]: [] for name, fault in versions if fault}
    for name, fault in versions:
        device, _, number = name.rpartition("@")
        if not fault and device in good:
            good[device].append(int(number))
    return {device: tuple(numbers) for device, numbers in good.items()}


@needs(Right.ADMINISTER)
def read_audit_log(workspace: Workspace, limit: int, subject: str | None = None) -> list[AuditEntry]:
    with workspace.read() as store:
        return latest_entries(store, limit, subject)
