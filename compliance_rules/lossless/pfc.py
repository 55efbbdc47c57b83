"""Whether each hop pauses RoCE instead of dropping it."""

from collections.abc import Iterator
from dataclasses import replace

from compliance_rules.lossless.judging import Case, judge_visits, lines, pause_sources, per_port, per_switch
from compliance_rules.rules import rule
from compliance_rules.verdicts import Verdict, cannot_tell, unknown
from fabric_model.roce import Proof
from fabric_model.roce.ingress import Arrival, Fault
from fabric_model.roce.ports import Faces
from fabric_model.roce.roles import has_pfc
from fabric_model.wording import listing
from netmodel.qos import PfcMode, PortQos
from netmodel.remedy import Mend
from netmodel.source import Setting, Unread
from netmodel.verdict import Severity


@rule("pfc-enabled", severity=Severity.HIGH, fix="Turn PFC on for RoCE's priority.")
@per_switch
def pfc_enabled(proof: Proof, device: str) -> Iterator[Verdict]:
    """Every port on a RoCE path runs PFC.

    Without it a congested port drops, and each drop makes the sender repeat all that it sent since.
    """
    yield from judge_visits(_pfc_enabled, proof, proof.visits_by_device.get(device, ()))
    if proof.is_stranded(device):
        reason = "no path between hosts is known to cross it, so its ports are not examined"
        yield unknown(device, cannot_tell(reason))


def _pfc_enabled(case: Case) -> Iterator[Verdict]:
    pfc, port = case.qos.pfc, case.port
    if port.lossy and has_pfc(case.qos):
        message = "The link is declared lossy, but this end still runs PFC."
        fix = "Turn PFC off at this end too, or turn it on at both and withdraw the declaration."
        yield case.failed(message + case.far_words(), pfc.source, port.link_said, also=case.far_lines(), fix=fix)
    elif port.lossy:
        yield case.not_applicable(
            "The link is lossy by design: PFC is off, and ECN does the work.", pfc.source, port.link_said
        )
    elif pfc.value is PfcMode.OFF or any(Fault.NO_PFC in arrival.faults for arrival in case.visit.read):
        message = "PFC is off." if pfc.value is PfcMode.OFF else "PFC is enabled for no priority."
        if priorities := case.qos.pfc_priorities:
            message = f"PFC is enabled for priority {listing(priorities)}, but not for RoCE's class."
        remedy = case.remedy(Mend.ENABLE_PFC)
        yield case.failed(message + case.far_words(), pfc.source, remedy=remedy, also=case.far_lines())
    else:
        yield from case.gaps()
        for arrival in case.visit.read:
            if arrival.priority is not None:
                yield case.passed(f"PFC pauses RoCE as priority {arrival.priority}.", *pause_sources(arrival))


@rule("class-no-drop", severity=Severity.HIGH, fix="Make RoCE's class, and its ingress buffer, lossless.")
@per_port
def class_no_drop(case: Case) -> Iterator[Verdict]:
    """RoCE waits in a buffer that does not drop.

    PFC on the port is not enough: a lossy buffer discards when it is full, instead of sending a pause.
    """
    yield from case.gaps()
    for arrival in case.visit.read:
        name, no_drop = arrival.roce_class, arrival.buffer.no_drop
        if Fault.DROPS in arrival.faults:
            message = f"PFC is on, but RoCE's class {name.value} is not no-drop.{case.far_words()}"
            remedy = case.remedy(Mend.MAKE_NO_DROP)
            yield case.failed(message, no_drop.source, name.source, remedy=remedy, also=case.far_lines())
        elif no_drop.value:
            yield case.passed(f"RoCE's class {name.value} is no-drop.", no_drop.source)


@rule("pfc-priorities-match", severity=Severity.HIGH, fix="Pause RoCE under one wire priority at both ends.")
@per_port
def pfc_priorities_match(case: Case) -> Iterator[Verdict]:
    """Both ends of a cable pause RoCE under the same priority.

    Classes and queues may differ between switches, but a pause names a priority. Under another one, it stops the wrong
    traffic while RoCE keeps coming.
    """
    yield from case.gaps()
    port = case.port
    for arrival in case.visit.read:
        if not arrival.is_lossless:
            continue
        if port.faces is Faces.UNSEEN:
            yield case.unknown("the device at the other end is not known", *pause_sources(arrival))
        elif port.peer is not None:
            yield from _against_switch(case, arrival)
        elif port.nic is None or port.nic.pfc_priorities is None:
            yield _against_assumed_nic(case, arrival)


def _against_switch(case: Case, arrival: Arrival) -> Iterator[Verdict]:
    far, peer, usual = case.far, case.port.peer, case.proof.usual_priority
    assert peer is not None
    if far is None:
        yield case.unknown(f"the priority that {peer.end} pauses is not known", *pause_sources(arrival))
    elif far.is_lossless and far.priority == arrival.priority:
        verdict = case.passed(f"RoCE is priority {arrival.priority} here and on {peer.end}.", *pause_sources(arrival))
        yield replace(verdict, evidence=(*verdict.evidence, *case.far_lines()))
    elif far.is_lossless and arrival.priority != usual:
        message = f"RoCE is paused as priority {arrival.priority} here, but as {far.priority} on {peer.end}."
        remedy = replace(case.remedy(Mend.SET_PRIORITY), priority=usual)
        yield case.failed(message, *pause_sources(arrival), remedy=remedy, also=case.far_lines())


def _against_assumed_nic(case: Case, arrival: Arrival) -> Verdict:
    assumed, sources = case.proof.settings.priority, pause_sources(arrival)
    if arrival.priority == assumed:
        return case.passed(f"RoCE is priority {assumed} here, as it is taken to be on the NIC.", *sources)
    difference = f"RoCE is paused as priority {arrival.priority} here, but NICs are taken to use {assumed}"
    if case.proof.usual_priority != assumed:
        return case.unknown(f"{difference}. No switch uses that, so state the NICs' real priority", *sources)
    return case.failed(f"{difference}, as other ports do.", *sources, remedy=case.remedy(Mend.SET_PRIORITY))


@rule("pfc-both-ways", severity=Severity.HIGH, fix="Make the port send pauses for RoCE, and obey them on RoCE's queue.")
@per_port
def pfc_both_ways(case: Case) -> Iterator[Verdict]:
    """The port both sends pauses and obeys them.

    A port that keeps sending after a pause overflows its neighbour's headroom. One that sends none overflows its own.
    """
    yield from case.gaps()
    for arrival in case.visit.read:
        if Fault.MUTE in arrival.faults and arrival.queue:
            message = f"The port obeys pauses, but sends none for RoCE's class {arrival.roce_class.value}."
            sources = arrival.queue.paused_by.source, case.qos.pfc.source
            remedy = case.remedy(Mend.PAUSE_BOTH_WAYS)
            yield case.failed(message + case.far_words(), *sources, remedy=remedy, also=case.far_lines())
    if lossless := case.visit.lossless:
        yield from _obeys(case, lossless)


def _obeys(case: Case, arrival: Arrival) -> Iterator[Verdict]:
    far = case.far
    asked = far.priority if far and far.is_lossless else arrival.priority
    if case.port.faces is Faces.HOST and (case.port.nic is None or case.port.nic.pfc_priorities is None):
        asked = case.proof.usual_priority
    for departure in case.visit.departures:
        queue = departure.queue
        if isinstance(queue, Unread):
            yield case.unknown(queue.reason)
            continue
        stops, sources = queue.paused_by.value, (queue.paused_by.source, *pause_sources(arrival))
        if asked == arrival.priority and asked in stops:
            yield case.passed(
                f"The port sends pauses for priority {asked}, and they stop its queue {queue.number}.", *sources
            )
        elif stops.isdisjoint((asked, arrival.priority)):  # With either, the fault is that the two ends differ.
            obeyed = f"only priority {listing(sorted(stops))} stops" if stops else "no pause stops"
            message = (
                f"The port sends pauses for priority {arrival.priority}, but {obeyed} RoCE's queue {queue.number}."
            )
            remedy = case.remedy(Mend.PAUSE_BOTH_WAYS, roce_class=departure.roce_class)
            yield case.failed(message + case.far_words(), *sources, remedy=remedy, also=case.far_lines())


@rule("pfc-static", severity=Severity.MEDIUM, fix="Set PFC to on, instead of leaving it to DCBX.")
@per_port
def pfc_static(case: Case) -> Iterator[Verdict]:
    """PFC does not depend on negotiation.

    Negotiated PFC stays off if the peer does not speak DCBX, and goes off when a peer restarts or changes its offer.
    """
    pfc, peer = case.qos.pfc, case.port.peer
    if pfc.value is PfcMode.ON:
        yield case.passed("PFC is on whatever the peer says.", pfc.source)
    elif has_pfc(case.qos):
        remedy = case.remedy(Mend.ENABLE_PFC)
        theirs = peer.qos if peer and isinstance(peer.qos, PortQos) else None
        dcbx = theirs.dcbx if theirs and theirs.pfc.value is not PfcMode.NEGOTIATED else None
        if peer and isinstance(dcbx, Setting) and not dcbx.value:
            message = f"PFC waits for DCBX, which {peer.end} does not run, so it stays off."
            also = lines(peer, dcbx.source)
            yield case.failed(message, pfc.source, remedy=remedy, also=also, severity=Severity.HIGH)
        else:
            yield case.failed("PFC is on only while DCBX agrees with the peer.", pfc.source, remedy=remedy)


@rule("global-pause-disabled", severity=Severity.HIGH, fix="Turn link-level flow control off in both directions.")
@per_port
def global_pause_disabled(case: Case) -> Iterator[Verdict]:
    """Link-level pause is off.

    An 802.3x pause stops every class, CNPs and routing included, and on many platforms it displaces PFC.
    """
    pause = case.qos.global_pause
    if not pause.value:
        yield case.passed("802.3x pause is off.", pause.source)
    elif pause.is_default:
        yield case.unknown("802.3x pause is left at a default that may be on", pause.source)
    else:
        yield case.failed("802.3x pause is on.", pause.source, remedy=case.remedy(Mend.DISABLE_GLOBAL_PAUSE))


@rule("pfc-watchdog-enabled", severity=Severity.MEDIUM, fix="Turn the PFC watchdog on for the port.")
@per_port
def pfc_watchdog_enabled(case: Case) -> Iterator[Verdict]:
    """A watchdog ends a pause that does not end by itself.

    One stuck NIC can otherwise pause its port for ever, and the stall spreads back through the whole fabric.
    """
    watchdog = case.qos.watchdog
    if not case.qos.pfc_priorities or case.port.lossy:
        return
    if watchdog is None:
        yield case.not_applicable("netkeel knows of no PFC watchdog on this platform.")
    elif isinstance(watchdog, Unread):
        yield case.unknown(watchdog.reason)
    elif watchdog.value:
        yield case.passed("The PFC watchdog is on.", watchdog.source)
    elif not any(arrival.faults for arrival in case.visit.read):
        remedy = case.remedy(Mend.ENABLE_WATCHDOG)
        yield case.failed("The port runs PFC without a watchdog.", watchdog.source, case.qos.pfc.source, remedy=remedy)
