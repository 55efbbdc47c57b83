"""What `verify` found."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from netkeel.reports.history import runs_of
from netkeel.reports.text import count, plain

if TYPE_CHECKING:
    from netkeel.usecases.verify_store import Verification


def verification_report(result: "Verification") -> Iterator[Text]:
    yield from (plain(f"{damage.subject}: {damage.fault}", "red") for damage in result.damage)
    for device, numbers in result.still_good.items():
        yield plain(f"Still good for {device}: {f'versions {runs_of(numbers)}' if numbers else 'no version'}.")
    checked = (
        count(result.versions, "version"),
        count(result.credentials, "credential"),
        count(result.audit_entries, "audit entry", "audit entries"),
    )
    verdict = f"{len(result.damage)} damaged, and the rest are good" if result.damage else "all are good"
    yield plain(f"Checked {', '.join(checked)}: {verdict}.", "bold")
    if not result.head:
        yield plain("A cut tail of the audit log shows only with --head, given what `audit --head` printed.", "dim")
