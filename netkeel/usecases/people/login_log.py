"""Audits logins, at a rate that a busy program or a stranger cannot fill the store with."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from netkeel.usecases.workspace import Workspace
from netmodel.errors import StoreUnavailable

PERIOD_SECONDS = 3600
MOST_REFUSALS = 100  # In one period.


@dataclass(slots=True)
class _Period:
    began: float
    logins: set[tuple[str, str]] = field(default_factory=set)
    refusals: int = 0


_periods: dict[Path, _Period] = {}
_lock = threading.Lock()


def note_login(signed_in: Workspace, detail: str, *, repeats: str | None = None) -> None:
    """Logins with the same `repeats` and detail are one entry a period. One that cannot be written is not allowed."""
    period = _period(signed_in)
    if repeats and (repeats, detail) in period.logins:
        return
    with signed_in.write() as store:
        store.audit("login", signed_in.actor, detail)
    if repeats:
        period.logins.add((repeats, detail))


def note_refused_login(workspace: Workspace, subject: str, detail: str) -> None:
    period = _period(workspace)
    with _lock:
        period.refusals += 1
        number = period.refusals
    if number <= MOST_REFUSALS:
        _note(workspace, subject, detail)
    elif number == MOST_REFUSALS + 1:
        _note(workspace, "unknown", f"Over {MOST_REFUSALS} in an hour. The rest of this hour's are only counted.")


def _period(workspace: Workspace) -> _Period:
    now = time.monotonic()
    with _lock:
        last = _periods.setdefault(workspace.home, _Period(now))
        if now - last.began < PERIOD_SECONDS:
            return last
        period = _periods[workspace.home] = _Period(now)
    if last.refusals > MOST_REFUSALS:
        _note(workspace, "unknown", f"{last.refusals - MOST_REFUSALS} more were only counted.")
    return period


def _note(workspace: Workspace, subject: str, detail: str) -> None:
    with suppress(StoreUnavailable), replace(workspace, actor="netkeel").write() as store:
        store.audit("login.refused", subject, detail)
