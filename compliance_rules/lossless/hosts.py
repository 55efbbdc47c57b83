"""What the NICs do, and what they can take."""

from collections.abc import Iterator
from dataclasses import replace

from compliance_rules.lossless.judging import Case, about_roce, each_port, pause_sources, per_port
from compliance_rules.rules import rule
from compliance_rules.verdicts import Verdict, cannot_tell, cite, unknown
from fabric_model.roce import Proof
from fabric_model.roce.declarations import declared
from fabric_model.roce.ingress import Basis
from fabric_model.roce.ports import Faces
from fabric_model.wording import listing
from netmodel.qos import Trust
from netmodel.remedy import Mend
from netmodel.roce import Nic
from netmodel.source import Source
from netmodel.verdict import Severity

_NO_SPRAYING = Source("no line balances this port packet by packet")


@rule("host-qos-matches", severity=Severity.HIGH, fix="Change the NIC's setting to agree with its leaf.")
@about_roce
def host_qos_matches(proof: Proof) -> Iterator[Verdict]:
    """Each NIC that was read marks, pauses and reacts as its leaf expects.

    The first and last hop are the NIC's. A wrong marking there makes every switch treat RoCE as ordinary traffic.
    """
    with_nic = {end for end, visit in proof.visits.items() if visit.port.nic}
    if with_nic:
        yield from (verdict for verdict in each_port(_judge_host)(proof) if verdict.subject in with_nic)
    placed = {id(proof.visits[end].port.nic) for end in with_nic}
    for nic in proof.fabric.roce.nics:
        if id(nic) not in placed:
            yield unknown(nic.port or nic.host, cannot_tell(f"{_name(nic)} has no live host port of its own"))


def _name(nic: Nic) -> str:
    return f"{nic.host} {nic.interface}" if nic.interface else nic.host


def _judge_host(case: Case) -> Iterator[Verdict]:
    nic, arrival = case.port.nic, case.visit.lossless
    if nic is None:
        return
    yield from case.gaps()
    own = pause_sources(arrival) if arrival else ()
    for message, source in _faults(case, nic):
        yield case.failed(f"{_name(nic)} {message}.", *own, also=cite(nic.host, [source]))
    if nic.trust is None or nic.pfc_priorities is None:
        yield case.unknown(f"the trust and PFC settings of {_name(nic)} were not read")
    elif arrival:
        unseen = [what for what, setting in (("ToS", nic.tos), ("DCQCN", nic.dcqcn)) if setting is None]
        caveat = f" Not read, and taken to be right: {listing(unseen)}." if unseen else ""
        verdict = case.passed(
            f"{_name(nic)} pauses RoCE as priority {arrival.priority}, as its leaf does.{caveat}", *own
        )
        theirs = cite(nic.host, [nic.trust.source, nic.pfc_priorities.source])
        yield replace(verdict, evidence=(*verdict.evidence, *theirs))


def _faults(case: Case, nic: Nic) -> Iterator[tuple[str, Source]]:
    settings, port = case.proof.settings, case.port
    if nic.tos and nic.tos.value >> 2 != settings.dscp:
        yield (
            f"sends ToS {nic.tos.value}, which is DSCP {nic.tos.value >> 2}, but RoCE is {settings.dscp}",
            nic.tos.source,
        )
    by_tag = port.tagged and all(arrival.basis is Basis.COS for arrival in case.visit.read)
    if nic.trust and nic.trust.value is not Trust.DSCP and not by_tag:
        yield "takes its priority from the VLAN tag, but its leaf port goes by DSCP", nic.trust.source
    yield from _pause_faults(case, nic)
    if nic.dcqcn and not nic.dcqcn.value:
        yield "has DCQCN off, so ECN marks slow nothing down", nic.dcqcn.source
    if nic.cnp_dscp and nic.cnp_dscp.value != settings.cnp_dscp:
        yield (
            f"sends CNPs with DSCP {nic.cnp_dscp.value}, but the fabric expects {settings.cnp_dscp}",
            nic.cnp_dscp.source,
        )
    if (cable := nic.cable_length_m) and cable.value < (port.length_m or 0):
        yield f"has headroom for {cable.value:g} m, but its cable is {port.length_m:g} m", cable.source


def _pause_faults(case: Case, nic: Nic) -> Iterator[tuple[str, Source]]:
    arrival, paused, dscp = case.visit.lossless, nic.pfc_priorities, case.proof.settings.dscp
    if arrival is None:
        return
    leaf = f"but its leaf pauses RoCE as priority {arrival.priority}"
    if (mapped := nic.priority_by_dscp.get(dscp)) and mapped.value != arrival.priority:
        yield f"maps DSCP {dscp} to priority {mapped.value}, {leaf}", mapped.source
    if paused and arrival.priority not in paused.value:
        enabled = f"priority {listing(sorted(paused.value))}" if paused.value else "no priority"
        yield f"has PFC on {enabled}, {leaf}", paused.source


@rule(
    "reordering-safe",
    severity=Severity.MEDIUM,
    fix="Balance by flow or flowlet, or state that the NICs accept packets out of order.",
)
@per_port
def reordering_safe(case: Case) -> Iterator[Verdict]:
    """Packets are sprayed only toward NICs that accept them out of order.

    An ordinary RoCE NIC takes a packet that overtook another as a loss, and has everything after it sent again.
    """
    sprays = case.qos.sprays
    if case.port.faces is Faces.HOST:
        return
    if sprays is None:
        yield case.passed("The packets of a flow stay on one path.", _NO_SPRAYING)
    elif case.proof.settings.nics_accept_reordering:
        said = declared(True, "the NICs accept packets out of order").source
        yield case.passed("Packets are sprayed, and the NICs accept that.", sprays, said)
    else:
        message = "The packets of one flow are sprayed over several paths, and the NICs are not known to accept that."
        yield case.failed(message, sprays, remedy=case.remedy(Mend.STOP_SPRAYING))
