"""`verify` and `audit`."""

from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json, output_option
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.times import Before, Since, Zone
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput


def verify(
    as_json: Json = False,
    head: Annotated[
        str | None, typer.Option(metavar="HEAD|FILE", help="An exported head of the audit log, to find a cut tail.")
    ] = None,
) -> None:
    """Check every version, credential, audit entry and other sealed record against the store's key."""
    from netkeel.reports.verification import verification_report
    from netkeel.usecases.audit_log.heads import read_head
    from netkeel.usecases.verify_store import verify_store

    wanted = None if head is None else read_head(head)
    with unlocked_store() as workspace:
        result = verify_store(workspace, wanted)
    present(as_json, result, verification_report(result))
    finish(findings=result.damage)


def audit(
    subject: Annotated[str | None, typer.Argument(help="Only entries about this device or other record.")] = None,
    last: Annotated[int, typer.Option("--limit", "--last", min=1, max=10**9, help="How many of the latest.")] = 50,
    as_json: Json = False,
    actor: Annotated[str | None, typer.Option(help="Only what this person or token did.")] = None,
    action: Annotated[str | None, typer.Option(help="Such as login, reveal, push or refused.")] = None,
    text: Annotated[str | None, typer.Option(help="Only entries that hold this, in either case.")] = None,
    since: Since = None,
    before: Before = None,
    zone: Zone = None,
    head: Annotated[bool, typer.Option("--head", help="Print the log's head, to keep for `verify --head`.")] = False,
    export: Annotated[Path | None, output_option("Write the whole log as JSON lines.")] = None,
) -> None:
    """Search the audit log, export it, or print its head."""
    from netkeel.reports.history import audit_table
    from netkeel.reports.text import plain
    from netkeel.usecases.audit_log.heads import current_head, export_audit_log
    from netkeel.usecases.audit_log.search import search_audit_log
    from netmodel.audit_log import AuditQuery

    query = AuditQuery(subject, actor, action, text, since, before)
    if (head or export) and query != AuditQuery():
        raise BadInput("A head and an export are of the whole log.", hint="To save a search, use --json.")
    with unlocked_store() as workspace:
        if head or export:
            found = export_audit_log(workspace, export) if export else current_head(workspace)
            return present(as_json, {"head": str(found), "entries": found.number, "file": export}, [plain(found)])
        entries = search_audit_log(workspace, query, last)
    return present(as_json, entries, [audit_table(entries) if entries else "No entry is about that."])


COMMANDS: Commands = {Panel.SECURE: (audit, verify)}
