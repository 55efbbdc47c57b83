"""Devices whose backups have been failing, and what has been done about them since."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import aliased
from sqlmodel import col, func, select

from cmdb.snapshot import Snapshot
from cmdb.tables import AttemptRow, AuditRow, DeviceRow, StateRow
from netmodel.access import Cause
from netmodel.history import Outcome

# The device was never asked, so these say nothing of it.
NEVER_ASKED = (Cause.SITE_DOWN, Cause.BROKER_DOWN, Cause.SECRET_UNAVAILABLE, Cause.INCOMPLETE_INVENTORY)

_MENDING = {
    "credential": ("credential.add", "credential.replace", "credential.refetch", "credential.bind"),
    "device": ("device.edit", "device.restore", "hostkey.accept"),
    "unbound": ("credential-binding.edit", "credential-binding.remove"),
    "site": ("worker.enrol", "worker.revoke"),
}
_MENDS = {action: part for part, actions in _MENDING.items() for action in actions}


@dataclass(frozen=True, slots=True)
class Streak:
    """Failures with no success between them."""

    first: datetime
    last: datetime
    cause: Cause  # The last one's.
    hint: str


def failing_streaks(store: Snapshot) -> dict[str, Streak]:
    """By device name."""
    earlier = aliased(AttemptRow)
    first = select(func.min(earlier.time)).where(
        earlier.device_id == DeviceRow.id,
        earlier.outcome == Outcome.FAILED,
        func.coalesce(earlier.cause, "").not_in(NEVER_ASKED),
        earlier.time > func.coalesce(StateRow.last_success, ""),
    )
    query = select(DeviceRow.name, AttemptRow, first.scalar_subquery()).select_from(DeviceRow).join(StateRow)
    query = query.join(AttemptRow, col(AttemptRow.id) == StateRow.last_backup_id)
    return {
        name: Streak(since or row.time, row.time, Cause(row.cause or Cause.UNEXPECTED), row.hint or "")
        for name, row, since in store.session.exec(query.where(AttemptRow.outcome == Outcome.FAILED))
    }


def mended_since(store: Snapshot, time: datetime) -> dict[tuple[str, str], datetime]:
    """When each was last changed, by its kind and its name in lower case. It reads only the log's tail."""
    mended: dict[tuple[str, str], datetime] = {}
    newest_first = select(AuditRow.time, AuditRow.action, AuditRow.subject).order_by(col(AuditRow.number).desc())
    with store.session.exec(newest_first.execution_options(yield_per=1000)) as entries:
        for at, action, subject in entries:
            if at < time:
                break
            if action in _MENDS:
                mended.setdefault((_MENDS[action], subject.lower()), at)
    return mended
