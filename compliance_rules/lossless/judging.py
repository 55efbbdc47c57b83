"""What all the RoCE rules share: where they look, when they say nothing, and how far a verdict can be trusted."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import wraps

from compliance_rules import per_device
from compliance_rules.rules import ByDevice, Check, Reach
from compliance_rules.verdicts import MAY_BE_CUT, Verdict, cannot_tell, cite, unknown, worst
from fabric_model import Fabric
from fabric_model.roce import Proof, prove
from fabric_model.roce.declarations import is_declared
from fabric_model.roce.ingress import Arrival
from fabric_model.roce.ports import Faces, Port
from fabric_model.roce.walk import Visit
from netmodel.device import Device
from netmodel.qos import PortQos
from netmodel.remedy import Mend, Remedy
from netmodel.source import Source, Unread
from netmodel.verdict import Evidence, Severity, Status

PortCheck = Callable[["Case"], Iterable[Verdict]]
SwitchCheck = Callable[[Proof, str], Iterable[Verdict]]


class Case:
    """One port on a RoCE path, whose QoS was read or declared."""

    __slots__ = ("port", "proof", "qos", "visit")

    def __init__(self, proof: Proof, visit: Visit, qos: PortQos) -> None:
        self.proof, self.visit, self.port, self.qos = proof, visit, visit.port, qos

    def passed(self, message: str, *sources: Source | None) -> Verdict:
        return Verdict(Status.PASS, self.port.end, message, lines(self.port, *sources))

    def unknown(self, reason: str, *sources: Source | None) -> Verdict:
        return Verdict(Status.UNKNOWN, self.port.end, cannot_tell(reason), lines(self.port, *sources))

    def not_applicable(self, message: str, *sources: Source | None) -> Verdict:
        return Verdict(Status.NOT_APPLICABLE, self.port.end, message, lines(self.port, *sources))

    def failed(
        self,
        message: str,
        *sources: Source | None,
        remedy: Remedy | None = None,
        also: Iterable[Evidence] = (),
        severity: Severity | None = None,
        fix: str | None = None,
    ) -> Verdict:
        evidence = (*lines(self.port, *sources), *also)
        return Verdict(Status.FAIL, self.port.end, message, evidence, severity, fix, remedy=remedy)

    def remedy(
        self, mend: Mend, *, roce_class: str | None = None, value: int | None = None, length_m: float | None = None
    ) -> Remedy:
        remedy = remedy_for(self.proof, self.visit, mend)
        return replace(remedy, roce_class=roce_class or remedy.roce_class, value=value, length_m=length_m)

    def gaps(self) -> Iterator[Verdict]:
        """An unknown for each way of arriving whose class could not be worked out."""
        return (self.unknown(one.reason) for one in self.visit.arrivals.values() if isinstance(one, Unread))

    @property
    def far(self) -> Arrival | None:
        return far_arrival(self.proof, self.port)

    def far_words(self) -> str:
        """A sentence on the other end of the cable, to follow one on this end."""
        far, peer = self.far, self.port.peer
        if far is None or peer is None:
            return ""
        if far.priority is None:
            return f" {peer.end} does not pause RoCE either."
        return f" {peer.end} pauses RoCE as priority {far.priority}."

    def far_lines(self) -> tuple[Evidence, ...]:
        far, peer = self.far, self.port.peer
        return lines(peer, *pause_sources(far)) if far and peer else ()


def lines(port: Port, *sources: Source | None) -> tuple[Evidence, ...]:
    return cite(port.end.device, filter(None, sources))


def pause_sources(arrival: Arrival) -> tuple[Source | None, ...]:
    return arrival.qos.pfc.source, arrival.buffer.pauses.source if arrival.buffer.pauses else None


def far_arrival(proof: Proof, port: Port) -> Arrival | None:
    visit = proof.visits.get(port.peer.end) if port.peer else None
    return visit.lossless or next(iter(visit.read), None) if visit else None


def remedy_for(proof: Proof, visit: Visit, mend: Mend) -> Remedy:
    """The priority is the one that the other end of the cable pauses, or else the fabric's."""
    port, far = visit.port, far_arrival(proof, visit.port)
    arrival = next((one for one in visit.read if one.faults), None) or next(iter(visit.read), None)
    priority = proof.settings.priority if port.faces is Faces.HOST else proof.usual_priority
    return Remedy(
        mend,
        port.end.device,
        port.end.interface,
        arrival.packet.dscp if arrival else proof.settings.dscp,
        arrival.packet.cnp_dscp if arrival else proof.settings.cnp_dscp,
        far.priority if far and far.is_lossless and far.priority is not None else priority,
        arrival.roce_class.value if arrival else None,
        speed_gbps=port.speed_gbps,
    )


def about_roce(check: Callable[[Proof], Iterable[Verdict]]) -> Check:
    """Silent where RoCE is not found. A switch that could not be read gets one unknown, in place of its ports'."""

    @wraps(check)
    def run(fabric: Fabric) -> Iterator[Verdict]:
        proof = prove(fabric)
        if proof.found:
            yield from _vetted(proof, check(proof), proof.unread)

    return run


def per_switch(check: SwitchCheck) -> Check:
    """As `about_roce`, for a rule that looks no further than one switch's neighbours."""

    def of_device(fabric: Fabric, name: str) -> Iterable[Verdict]:
        proof = prove(fabric)
        return _vetted(proof, check(proof, name), [name] if name in proof.unread else []) if proof.found else ()

    return ByDevice(check, Reach.NEIGHBOURS, of_device)


def _vetted(proof: Proof, verdicts: Iterable[Verdict], unread: Iterable[str]) -> Iterator[Verdict]:
    for verdict in verdicts:
        if verdict.status is Status.FAIL or verdict.device not in proof.unread:
            yield with_hurts(proof, settled(proof, verdict))
    for name in unread:
        yield unknown(name, cannot_tell(proof.unread[name]))


def each_port(check: PortCheck, *, stands_alone: bool = False) -> Callable[[Proof], Iterator[Verdict]]:
    return wraps(check)(lambda proof: judge_visits(check, proof, proof.visits.values(), stands_alone=stands_alone))


def _ports_of_switch(check: PortCheck, *, stands_alone: bool = False) -> SwitchCheck:
    @wraps(check)
    def run(proof: Proof, device: str) -> Iterator[Verdict]:
        return judge_visits(check, proof, proof.visits_by_device.get(device, ()), stands_alone=stands_alone)

    return run


def judge_visits(
    check: PortCheck, proof: Proof, visits: Iterable[Visit], *, stands_alone: bool = False
) -> Iterator[Verdict]:
    """Gives each port its worst verdict. What fails for want of an undefined profile is left to that finding."""
    for visit in visits:
        qos = visit.port.qos
        if isinstance(qos, Unread):
            yield unknown(visit.port.end, cannot_tell(qos.reason))
        elif verdicts := list(check(Case(proof, visit, qos))):
            verdict = worst(verdicts) if verdicts[1:] else verdicts[0]
            if stands_alone or not qos.undefined or verdict.status is not Status.FAIL:
                yield verdict


def per_port(check: PortCheck) -> Check:
    return per_switch(_ports_of_switch(check))


def per_port_unfolded(check: PortCheck) -> Check:
    return per_switch(_ports_of_switch(check, stands_alone=True))


def settled(proof: Proof, verdict: Verdict) -> Verdict:
    """Marks what rests on a declaration, and withdraws what rests on a gap in a config that may be cut."""
    for line in verdict.evidence:
        if line.line is not None:
            continue
        if is_declared(line):
            verdict = verdict if verdict.declared else _as_declared(verdict)
        elif verdict.status in (Status.PASS, Status.FAIL) and may_be_cut(proof.fabric, line.device):
            reason = f"the verdict rests on what the config of {line.device} lacks, and {MAY_BE_CUT}"
            return unknown(verdict.subject, cannot_tell(reason), verdict.evidence)
    return verdict


def with_hurts(proof: Proof, verdict: Verdict) -> Verdict:
    if verdict.status is Status.FAIL and verdict.hurts is None:
        return replace(verdict, hurts=proof.hurts(verdict.subject))
    return verdict


def _as_declared(verdict: Verdict) -> Verdict:
    return replace(verdict, declared=True, message=f"{verdict.message} This rests on what was declared.")


def may_be_cut(fabric: Fabric, device: str) -> bool:
    node = fabric.nodes.get(device)
    return node is not None and isinstance(node.facts, Device) and per_device.may_be_cut(node.facts)
