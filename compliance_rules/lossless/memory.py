"""Whether the headroom that ports need exists: in their shared pool, and in the chip at all."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from compliance_rules.lossless.judging import Case, per_port, per_port_unfolded
from compliance_rules.rules import rule
from compliance_rules.verdicts import Verdict
from fabric_model.roce import Proof
from fabric_model.roce.buffers import headroom_bytes, may_be_enough, need_of
from fabric_model.roce.ports import SHORT_M, Faces, Port
from fabric_model.roce.walk import Visit
from netmodel.qos import Headroom, Pool, Unit
from netmodel.remedy import Mend
from netmodel.verdict import Severity

_DEEPER = (
    "No setting can help. End the link on a switch with deep buffers, give this chip fewer or slower long ports, "
    "or run the link lossy by design, with ECN and NICs that resend selectively."
)


def _is_long(port: Port) -> bool:
    return (port.length_m or 0) > SHORT_M and not port.lossy


def _needed(port: Port) -> int | None:
    need = need_of(port, port.length_m or 0)
    return need.needed_bytes if need else None


def speed_words(port: Port) -> str:
    """A sentence to follow a figure that rests on an assumed speed."""
    return f" The port states no speed, and is taken to run at {port.assumed_gbps:g}G." if port.assumed_gbps else ""


def too_little_if_fast(port: Port, size: int) -> str:
    return f"the port states no speed, and {size:,} bytes would be too few at {port.assumed_gbps:g}G"


@dataclass(slots=True)
class _Demand:
    """What some ports need together."""

    ports: int = 0
    bytes: int = 0
    is_partial: bool = False  # Some have no known speed.

    def add(self, port: Port) -> "_Demand":
        needed = _needed(port)
        self.ports, self.bytes = self.ports + 1, self.bytes + (needed or 0)
        self.is_partial = self.is_partial or needed is None
        return self


@lru_cache(maxsize=1)
def _demands(proof: Proof, device: str) -> dict[Hashable, _Demand]:
    """Of a device's long ports: all of them under its name, and those of each bundle."""
    demands: defaultdict[Hashable, _Demand] = defaultdict(_Demand)
    for visit in proof.visits_by_device[device]:
        if _is_long(visit.port):
            demands[device].add(visit.port)
            demands[_bundle(proof, visit)].add(visit.port)
    return dict(demands)


def overfills_chip(proof: Proof, port: Port) -> bool:
    if not _is_long(port) or port.chip is None or port.chip.memory_bytes is None:
        return False
    device = port.end.device
    demand = _Demand().add(port) if port.chip.may_be_several else _demands(proof, device)[device]
    return demand.bytes > port.chip.memory_bytes


@rule("headroom-fits-buffer", severity=Severity.HIGH, fix=_DEEPER)
@per_port_unfolded
def headroom_fits_buffer(case: Case) -> Iterator[Verdict]:
    """The chip has the memory that its long links need.

    A config can promise any headroom. A chip with less memory than the fibre holds will drop whatever it says.
    """
    port, chip = case.port, case.port.chip
    if not _is_long(port):
        return
    demand = _demands(case.proof, port.end.device)[port.end.device]
    if chip is None or chip.memory_bytes is None:
        yield case.unknown("the buffer of this model is not known; give the device's model, or add its chip")
        return
    caveat = "" if chip.verified else " (an unverified figure)"
    who = f"The switch's {demand.ports} long ports need" if demand.ports > 1 else "The link needs"
    memory = f"{chip.name} has {chip.memory_bytes / 1e6:,g} MB in all{caveat}"
    facts = f"{who} {demand.bytes / 1e6:,.1f} MB of headroom, and {memory}"
    if overfills_chip(case.proof, port):
        yield case.failed(f"{facts}.", port.link_said)
    elif demand.is_partial:
        yield case.unknown("the speed of a long link on this switch is not given")
    elif demand.bytes > chip.memory_bytes:
        yield case.unknown(f"this model may have several chips, and which ports share one is not known. {facts}")
    else:
        yield case.passed(f"{facts}.", port.link_said)


def _pool(visit: Visit) -> Pool | None:
    headroom = visit.lossless.buffer.headroom if visit.lossless else None
    return headroom.pool if isinstance(headroom, Headroom) else None


def _bundle(proof: Proof, visit: Visit) -> Hashable:
    """Long ports of one pool that lead to the same other site, or within a site to the same switch, pause together."""
    port, pool = visit.port, _pool(visit)
    if port.peer is None or pool is None:
        return port.end
    site, far = proof.network.site_of(port.peer.end.device), port.peer.end.device
    return port.end.device, pool.name, (site,) if site != proof.network.site_of(port.end.device) else far


@rule("headroom-pool-sufficient", severity=Severity.HIGH, fix="Enlarge the shared headroom pool.")
@per_port
def headroom_pool_sufficient(case: Case) -> Iterator[Verdict]:
    """The shared headroom pool covers each port, and each bundle of long links.

    A pool below the sum of all ports is normal, as they seldom pause at once. The links to one other site do.
    """
    port, pool = case.port, _pool(case.visit)
    if pool is None:
        return
    size, source = headroom_bytes(port, pool.size.value), pool.size.source
    demands = _demands(case.proof, port.end.device)
    demand = demands[_bundle(case.proof, case.visit)] if _is_long(port) else _Demand().add(port)
    needed = demand.bytes
    who = f"the {demand.ports} links of this bundle need" if demand.ports > 1 else "the port needs"
    is_estimate = pool.size.value.unit is Unit.PERCENT and port.chip is not None and not port.chip.verified
    figure = " (by an unverified figure for the chip)" if is_estimate else ""
    if size is None:
        yield case.unknown(f"the pool is given in {pool.size.value.unit}, and the model's buffer is not known", source)
    elif size < needed and may_be_enough(port, size):
        yield case.unknown(too_little_if_fast(port, size), source)
    elif size < needed or size == 0:
        message = (
            f"The shared headroom pool holds {size:,} bytes{figure}, but {who} {f'{needed:,}' if needed else 'some'}."
        )
        if overfills_chip(case.proof, port):
            yield case.failed(message, source, port.link_said, fix=_DEEPER)
        else:
            remedy = case.remedy(Mend.GROW_POOL, value=needed or None, length_m=port.length_m)
            yield case.failed(message, source, port.link_said, remedy=remedy)
    elif demand.is_partial or (port.length_m is None and port.faces is not Faces.HOST):
        yield case.unknown("the speed or length of the link is not given", source)
    else:
        message = f"The shared headroom pool of {size:,} bytes{figure} is {size / needed:,.1f} times what {who}."
        yield case.passed(message + speed_words(port), source, port.link_said)
