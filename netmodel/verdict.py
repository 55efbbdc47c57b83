"""What a rule concludes, and from what."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from netmodel.remedy import Remedy


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not-applicable"
    EXCEPTED = "excepted"


WORST_FIRST = (Status.FAIL, Status.UNKNOWN, Status.EXCEPTED, Status.PASS, Status.NOT_APPLICABLE)


class Severity(StrEnum):
    """Worst first."""

    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Pack(StrEnum):
    HARDENING = "hardening"
    LOSSLESS = "lossless"
    CABLING = "cabling"
    LIFECYCLE = "lifecycle"
    OPERATIONS = "operations"
    CUSTOM = "custom"  # The operator's own rules.


@dataclass(frozen=True, slots=True)
class Evidence:
    """A redacted config line with its number, or with no number a default or an observation."""

    device: str
    text: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Impact:
    """The RoCE endpoints whose traffic can meet a fault."""

    endpoints: int
    sites: tuple[str, ...]
    examples: tuple[str, ...]  # The first few, as `device port`.


@dataclass(frozen=True, slots=True)
class Result:
    rule: str
    status: Status
    severity: Severity
    device: str
    interface: str | None
    message: str
    evidence: tuple[Evidence, ...]
    fix: str
    declared: bool = False  # It rests on the operator's word, not on a config alone.
    hurts: Impact | None = None
    remedy: Remedy | None = None
    exception: str | None = None  # The id of the one that makes it excepted.
    first_seen: datetime | None = None  # Of a failure, where runs are kept.


def worst_first(result: Result) -> tuple[int, int]:
    """A key to sort by: status, then severity."""
    return WORST_FIRST.index(result.status), list(Severity).index(result.severity)


def devices_concerned(result: Result) -> set[str]:
    return {result.device, *(evidence.device for evidence in result.evidence)}
