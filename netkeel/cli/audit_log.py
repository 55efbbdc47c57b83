"""`verify`, `audit` and `syslog`."""

from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json, Reason
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.times import Before, Since, Zone
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput

syslog = typer.Typer(name="syslog", help="Send the audit log to a syslog server.")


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
    last: Annotated[int, typer.Option(min=1, max=10**9, help="How many entries.")] = 50,
    as_json: Json = False,
    actor: Annotated[str | None, typer.Option(help="Only what this person or token did.")] = None,
    action: Annotated[str | None, typer.Option(help="Such as login, reveal, push or refused.")] = None,
    text: Annotated[str | None, typer.Option(help="Only entries that hold this, in either case.")] = None,
    since: Since = None,
    before: Before = None,
    zone: Zone = None,
    head: Annotated[bool, typer.Option("--head", help="Print the log's head, to keep for `verify --head`.")] = False,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the whole log as JSON lines.")] = None,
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


@syslog.command("set")
def set_(
    url: Annotated[str, typer.Argument(metavar="URL", help="tls://HOST:6514, tcp://HOST:514 or udp://HOST:514.")],
    ca_file: Annotated[Path | None, typer.Option(help="Trust this CA for TLS, in place of the system's.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Name the server. `serve` then sends it each entry, from the first on."""
    from netkeel.reports.text import plain
    from netkeel.usecases.audit_log.forward import set_syslog

    with unlocked_store() as workspace:
        set_syslog(workspace, url, ca_file, reason)
    present(as_json, {"url": url}, [plain(f"`netkeel serve` and `netkeel syslog send` now send the log to {url}.")])


@syslog.command()
def send(as_json: Json = False) -> None:
    """Send the entries that wait, as cron can where no service runs."""
    from netkeel.reports.text import count
    from netkeel.usecases.audit_log.forward import forward_audit_log, syslog_state

    with unlocked_store() as workspace:
        if not syslog_state(workspace):
            raise BadInput("No syslog server is set.", hint="Run `netkeel syslog set URL`.")
        sent = forward_audit_log(workspace)
    present(as_json, {"sent": sent}, [f"Sent {count(sent, 'entry', 'entries')}."])


@syslog.command()
def show(as_json: Json = False) -> None:
    """Show the server, and how many entries wait."""
    from netkeel.reports.text import field_list
    from netkeel.usecases.audit_log.forward import syslog_state

    with unlocked_store() as workspace:
        state = syslog_state(workspace)
    facts = {"server": state.url, "sent": state.sent, "waiting": state.waiting} if state else None
    present(as_json, state, [field_list(facts) if facts else "No syslog server is set."])


@syslog.command()
def remove(reason: Reason = None, as_json: Json = False) -> None:
    """Stop sending. The server is sent that entry last."""
    from netkeel.usecases.audit_log.forward import remove_syslog

    with unlocked_store() as workspace:
        remove_syslog(workspace, reason)
    present(as_json, {"url": None}, ["The audit log is no longer sent to syslog."])


COMMANDS: Commands = {Panel.SECURE: (audit, verify, syslog)}
