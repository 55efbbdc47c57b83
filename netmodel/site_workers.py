"""How the workers of the sites, and their broker, stand."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

DEFAULT_PATIENCE = 20.0  # Seconds of silence that make a site down.
PATIENCE_RANGE = (4, 600)


class WorkerState(StrEnum):
    UP = "up"
    DOWN = "down"
    UNKNOWN = "unknown"  # The broker could not be asked.
    UNUSED = "unused"  # There is no broker.


@dataclass(frozen=True, slots=True)
class SiteWorker:
    site: str
    state: WorkerState
    reason: str | None  # Why it is not up.
    devices: int
    fingerprint: str
    enrolled: datetime
    last_seen: datetime | None = None
    release: str | None = None


@dataclass(frozen=True, slots=True)
class BrokerState:
    address: str  # Without its login.
    patience: float
    trouble: str | None
