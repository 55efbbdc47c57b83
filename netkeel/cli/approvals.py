"""`approval`: the second person's side of a push."""

from typing import Annotated

import typer

from netkeel.cli import rollback
from netkeel.cli.options import Json, Reason
from netkeel.cli.output import console, notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store

approval = typer.Typer(name="approval", help="Have a second person approve each push and rollback.")

Id = Annotated[str, typer.Argument(metavar="ID", help="From `netkeel approval list`.")]


@approval.command()
def require(
    off: Annotated[bool, typer.Option("--off", help="Stop requiring it.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Send no push or rollback until a second person has approved it."""
    from netkeel.usecases.people.approvals import require_approvals

    with unlocked_store() as workspace:
        require_approvals(workspace, not off, reason)
    present(as_json, {"required": not off}, [f"Changes {'no longer' if off else 'now'} need a second person."])


@approval.command("list")
def list_(as_json: Json = False) -> None:
    """List the changes that wait for approval, or are approved and not yet sent."""
    from netkeel.reports.people import requests_table
    from netkeel.usecases.people.approvals import approvals_required, list_requests

    with unlocked_store() as workspace:
        requests, required = list_requests(workspace), approvals_required(workspace)
    none = "No change waits." if required else "Approval is not required. `netkeel approval require` turns it on."
    present(as_json, requests, [requests_table(requests) if requests else none])


@approval.command()
def show(request_id: Id, as_json: Json = False) -> None:
    """Show what would change on each device."""
    from netkeel.reports.people import request_report
    from netkeel.usecases.people.approvals import get_request

    with unlocked_store() as workspace:
        request = get_request(workspace, request_id)
    present(as_json, request, request_report(request))


@approval.command()
def grant(request_id: Id, reason: Reason = None, as_json: Json = False) -> None:
    """Approve a change, signed in by NETKEEL_TOKEN. A terminal first shows it, and asks."""
    from netkeel.reports.people import request_report
    from netkeel.reports.text import plain
    from netkeel.usecases.people.approvals import approve, get_request

    with unlocked_store() as workspace:
        if rollback.has_terminal():
            console(stderr=True).print(*request_report(get_request(workspace, request_id)), sep="\n")
            if not typer.confirm("Approve it?", err=True):
                return notify("It was not approved.")
        request = approve(workspace, request_id, reason)
    return present(as_json, request, [plain(f"Approved {request.id}. {request.requester} can now send it, once.")])


@approval.command()
def reject(request_id: Id, reason: Reason = None, as_json: Json = False) -> None:
    """Drop a request, or take an approval back."""
    from netkeel.reports.text import plain
    from netkeel.usecases.people import approvals

    with unlocked_store() as workspace:
        approvals.reject(workspace, request_id, reason)
    present(as_json, {"id": request_id.lower()}, [plain(f"Dropped {request_id}.")])


COMMANDS: Commands = {Panel.CHANGE: (approval,)}
