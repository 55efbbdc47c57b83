"""What the other modules of this package read and write through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import CursorResult, Executable
from sqlmodel import Session

from vault.data_key import DataKey


@dataclass
class Snapshot:
    """One consistent view of the database."""

    session: Session
    key: DataKey
    # The session forgets a row once nothing refers to it, and would then query for it again.
    held: dict[tuple[str, str | int], Any] = field(default_factory=dict, kw_only=True, repr=False)

    def run(self, statement: Executable, **values: object) -> CursorResult[Any]:
        """For hot paths: plain rows, at a fraction of the ORM's cost if the statement is built once.

        It hides no site, so go by a device that `device_row` gave. Nor does it refresh rows that the session holds.
        """
        self.session.flush()
        return self.session.connection().execute(statement, values)


@dataclass
class Transaction(Snapshot):
    """A view that can be changed. `Database.write` refuses to commit changes that were not audited."""

    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    audited: list[tuple[str, str, str]] = field(default_factory=list)
    covered_by: str | None = None  # The entries that account for a write which makes none of its own.

    def audit(self, action: str, subject: str, detail: str = "") -> None:
        self.audited.append((action, subject, detail))

    def run_each(self, statement: Executable, rows: Sequence[Mapping[str, object]]) -> None:
        """Like `run`, once for each."""
        if rows:
            self.session.flush()
            self.session.connection().execute(statement, rows)
