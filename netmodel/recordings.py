"""A person's session on a device, as it is kept."""

from dataclasses import dataclass
from datetime import datetime, timedelta

# An open session is written this often even when nothing happens, so one that has long been silent was killed.
HEARTBEAT = timedelta(minutes=2)
PRESUMED_DEAD = 2 * HEARTBEAT


@dataclass(frozen=True, slots=True)
class Terminal:
    kind: str
    columns: int
    rows: int


@dataclass(frozen=True, slots=True)
class Recording:
    id: int
    user: str
    device: str
    via: str  # The front end, with the client's address where it has one.
    command: str | None  # Redacted. None for a shell.
    terminal: Terminal | None
    started: datetime
    updated: datetime
    version_before: int | None = None  # The device's latest when she came, or 0. None if she could change nothing.
    version_after: int | None = None
    parts: int = 0
    size: int = 0
    ending: str | None = None
    status: int | None = None

    def may_have_made(self, version: int, since: datetime) -> bool:
        """`since` is a time when the device did not yet have that version's change."""
        if self.version_before is None or version <= self.version_before:
            return False
        if self.version_after is not None:
            return version <= self.version_after
        return self.updated + (timedelta() if self.ending else PRESUMED_DEAD) >= since

    def state(self, now: datetime) -> str:
        return self.ending or ("open" if now - self.updated < PRESUMED_DEAD else "interrupted")
