"""What a rule says about one device or port."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from fabric_model import Fabric, Node
from netmodel.device import Device
from netmodel.link import Endpoint
from netmodel.remedy import Remedy
from netmodel.source import OUR_FAULT, Source, Unread
from netmodel.verdict import WORST_FIRST, Evidence, Impact, Result, Severity, Status

MAY_BE_CUT = "nothing shows that the config is whole, so it may be cut short"
QUIET = (Status.PASS, Status.NOT_APPLICABLE)
_RANK = {status: rank for rank, status in enumerate(WORST_FIRST)}


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    subject: str | Endpoint  # A device or a port.
    message: str
    evidence: tuple[Evidence, ...] = ()
    severity: Severity | None = None  # Severity and fix, where they are not the rule's own.
    fix: str | None = None
    declared: bool = False
    hurts: Impact | None = None
    remedy: Remedy | None = None

    @property
    def device(self) -> str:
        return self.subject.device if isinstance(self.subject, Endpoint) else self.subject


def passed(subject: str | Endpoint, message: str, evidence: Iterable[Evidence]) -> Verdict:
    return Verdict(Status.PASS, subject, message, tuple(evidence))


def failed(subject: str | Endpoint, message: str, evidence: Iterable[Evidence]) -> Verdict:
    return Verdict(Status.FAIL, subject, message, tuple(evidence))


def unknown(subject: str | Endpoint, reason: str, evidence: Iterable[Evidence] = ()) -> Verdict:
    return Verdict(Status.UNKNOWN, subject, reason, tuple(evidence))


def not_applicable(subject: str | Endpoint, reason: str) -> Verdict:
    return Verdict(Status.NOT_APPLICABLE, subject, reason)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The first of those with the worst status."""
    return min(verdicts, key=lambda verdict: _RANK[verdict.status])


def is_quiet(verdict: Verdict | Result) -> bool:
    """Whether it is only counted, unless someone asks to see every result."""
    return verdict.status in QUIET and not verdict.declared


def cite(device: str, sources: Iterable[Source]) -> tuple[Evidence, ...]:
    return _evidence(device, *[(source.text, source.line) for source in sources])


@lru_cache(maxsize=4096)
def _evidence(device: str, *lines: tuple[str, int | None]) -> tuple[Evidence, ...]:
    """The ports of a switch mostly cite the same few lines."""
    return tuple([Evidence(device, *line) for line in dict.fromkeys(lines)])


def cannot_tell(reason: str) -> str:
    return f"Cannot tell: {reason.rstrip('.')}."


def crash_reason(error: Exception) -> str:
    # The error's own text may quote a config, and so a secret.
    return cannot_tell(f"the rule stopped with {type(error).__name__}, {OUR_FAULT}")


def devices_without_links(fabric: Fabric) -> Iterator[Verdict]:
    """A rule about links has examined nothing on these devices, which must not look like a clean result."""
    linked = {end.device for link in fabric.links for end in link.ends}
    for name, node in fabric.nodes.items():
        if name not in linked and isinstance(node.facts, Device):
            yield unknown(name, cannot_tell("no link to another checked device is known"))


def unread_devices(fabric: Fabric, but: Container[str] = ()) -> Iterator[Verdict]:
    return (verdict for name, node in fabric.nodes.items() if name not in but for verdict in if_unread(node))


def if_unread(node: Node) -> list[Verdict]:
    return [unknown(node.name, cannot_tell(node.facts.reason))] if isinstance(node.facts, Unread) else []
