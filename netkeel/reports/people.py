"""Users, tokens and requests for approval, for a terminal."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.table import Table

from netkeel.reports.history import diff_line
from netkeel.reports.text import field_list, plain, some, table

if TYPE_CHECKING:
    from netkeel.usecases.people.approvals import Request
    from netkeel.usecases.people.tokens import TokenSummary
    from netkeel.usecases.people.users import UserSummary


def users_table(users: Iterable["UserSummary"]) -> Table:
    rows = [(user.name, user.role, user.sites or "all", user.reveal, "\n".join(user.keys) or "none") for user in users]
    return table(("user", "role", "sites", "reveals", "keys"), rows)


def tokens_table(tokens: Iterable["TokenSummary"]) -> Table:
    rows = [
        (t.name, t.user, t.role, t.sites or "all", t.reveal, plain("expired", "yellow") if t.expired else t.expires)
        for t in tokens
    ]
    return table(("token", "user", "role", "sites", "reveals", "expires"), rows)


def requests_table(requests: Iterable["Request"]) -> Table:
    rows = [
        (one.id, one.label, some([change.device for change in one.changes]), one.requester, _state(one), one.expires)
        for one in requests
    ]
    return table(("id", "change", "devices", "asked by", "state", "until"), rows)


def request_report(request: "Request") -> Iterator[RenderableType]:
    facts = {"change": request.label, "asked by": request.requester, "reason": request.reason or "none given"}
    yield field_list({**facts, "state": _state(request), "until": request.expires})
    for change in request.changes:
        yield plain(f"\n{change.device}", "bold")
        yield from map(diff_line, change.diff)
        yield from (plain(f"Caution: {caution}", "yellow") for caution in change.cautions)
    yield from (plain(f"Overrides the checks: {objection}.", "bold red") for objection in request.objections)


def _state(request: "Request") -> str:
    return f"approved by {request.approver}" if request.approver else "waiting"
