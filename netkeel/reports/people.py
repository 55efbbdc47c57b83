"""Users and tokens as tables."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.table import Table

from netkeel.reports.text import plain, table

if TYPE_CHECKING:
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
