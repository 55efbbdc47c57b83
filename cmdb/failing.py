"""Devices whose backups have been failing, and what has been done about them since."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import aliased
from sqlmodel import col, func, select

from cmdb.snapshot import Snapshot
from cmdb.tables import AttemptRow, AuditRow, DeviceRow, StateRow
from netmodel.access import Cause
from netmodel.history import Outcome

_MENDING = ("credential.add", "credential.replace", "device.edit", "device.restore", "hostkey.accept")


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
        earlier.time > func.coalesce(StateRow.last_success, ""),
    )
    query = select(DeviceRow.name, AttemptRow, first.scalar_subquery()).select_from(DeviceRow).join(StateRow)
    query = query.join(AttemptRow, col(AttemptRow.id) == StateRow.last_backup_id)
    return {
        name: Streak(since or row.time, row.time, Cause(row.cause or Cause.UNEXPECTED), row.hint or "")
        for name, row, since in store.session.exec(query.where(AttemptRow.outcome == Outcome.FAILED))
    }


def mended_since(store: Snapshot, time: datetime) -> dict[tuple[str, str], datetime]:
    """When each was last changed, by `("credential", NAME)` or `("device", NAME)`. It reads only the log's tail."""
    mended: dict[tuple[str, str], datetime] = {}
    newest_first = select(AuditRow.time, AuditRow.action, AuditRow.subject).order_by(col(AuditRow.number).desc())
    with store.session.exec(newest_first.execution_options(yield_per=1000)) as entries:
        for at, action, subject in entries:
            if at < time:
                break
            if action in _MENDING:
                mended.setdefault(("credential" if action.startswith("credential") else "device", subject), at)
    return mended
