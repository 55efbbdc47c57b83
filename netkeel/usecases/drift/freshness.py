"""Whether the latest stored config can be taken for what a device runs."""

from netkeel.usecases.report_status import is_stale
from netmodel.history import Health, Outcome, is_ahead_of_clock


def doubt_of(health: Health) -> str | None:
    last = health.last_backup
    if last and last.outcome is Outcome.FAILED:
        return f"its last backup failed ({last.cause})"
    if is_imported(health):
        return "its latest config was imported, and no backup has confirmed it"
    if is_ahead_of_clock(health.last_success):
        return "its last backup is dated in the future"
    return "its last backup is over a day old" if is_stale(health) else None


def is_imported(health: Health) -> bool:
    last = health.last_backup
    return last is None or (last.outcome is not Outcome.FAILED and last.version != health.version)
