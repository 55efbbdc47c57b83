"""Checks everything that the store holds against its key, and reads the audit log."""

from dataclasses import dataclass

from cmdb.audit import check_entries, latest_entries
from cmdb.credential_index import credential_files
from cmdb.sealed import SEALED
from cmdb.versions import check_versions
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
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


@needs(Right.ADMINISTER)
def verify_store(workspace: Workspace) -> Verification:
    with workspace.read() as store:
        versions, entries, files = list(check_versions(store)), list(check_entries(store)), credential_files(store)
        damage = [Damage(name, fault) for name, fault in versions if fault]
        damage += [Damage(f"audit entry {number}", fault) for number, fault in entries if fault]
        for sealed in SEALED.values():
            damage += [Damage(name, f"it fails its integrity check; {sealed.remedy}") for name in sealed.damaged(store)]
    for name, file_id in files.items():
        try:
            workspace.credentials.read(name, file_id)
        except Damaged:
            damage.append(Damage(f"credential {name}", "it is missing from the vault, or damaged"))
    return Verification(len(versions), len(entries), len(files), tuple(damage))


@needs(Right.ADMINISTER)
def read_audit_log(workspace: Workspace, limit: int, subject: str | None = None) -> list[AuditEntry]:
    with workspace.read() as store:
        return latest_entries(store, limit, subject)
