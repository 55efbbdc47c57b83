"""What `insights` gives to the front ends. All its text is redacted, and this module opens nothing."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from netmodel.verdict import Evidence, Severity


class Kind(StrEnum):
    """Of equal severity, the earlier ranks higher: it is news, or it hides other things."""

    ONE_CHANGE = "one-change"
    SILENT = "silent-device"
    COUNTERS = "rising-counters"
    FLAPPING = "flapping"
    ODD_HOURS = "unusual-hours"
    PEERS = "differs-from-peers"
    ONE_FIX = "one-fix"
    NO_TICKET = "no-ticket"


@dataclass(frozen=True, slots=True)
class Insight:
    kind: Kind
    severity: Severity
    title: str
    devices: tuple[str, ...]
    evidence: tuple[Evidence, ...]  # The first few.
    command: str  # The next step, quoted for a shell. It changes nothing.
    weight: int = 1  # How many findings, ports or changes it stands for.


@dataclass(frozen=True, slots=True)
class BlindSpot:
    subject: str
    reason: str


@dataclass(frozen=True, slots=True)
class Insights:
    scope: str
    time: datetime
    since: datetime | None  # None for files, which have no past.
    devices: int
    insights: tuple[Insight, ...]  # Most pressing first.
    not_seen: tuple[BlindSpot, ...]
    other_failures: int  # Failing checks that no insight stands for.
