"""Finds entries of the audit log."""

from cmdb.audit import find_entries
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.audit_log import AuditQuery
from netmodel.history import AuditEntry
from netmodel.people import Right


@needs(Right.ADMINISTER)
def search_audit_log(workspace: Workspace, query: AuditQuery, limit: int) -> list[AuditEntry]:
    """The latest that match, oldest first."""
    with workspace.read() as store:
        return find_entries(store, query, limit)
