"""`syslog`."""

from typing import Annotated

import typer

from netkeel.cli.options import CaFile, Json, Reason
from netkeel.cli.output import present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput

syslog = typer.Typer(name="syslog", help="Send the audit log to a syslog server.")


@syslog.command("set")
def set_(
    url: Annotated[str, typer.Argument(metavar="URL", help="tls://HOST:6514, tcp://HOST:514 or udp://HOST:514.")],
    ca_file: CaFile = None,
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


COMMANDS: Commands = {Panel.SECURE: (syslog,)}
