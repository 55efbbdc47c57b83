"""Ports among which a hash chooses must treat traffic alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from compliance_rules.lossless.judging import remedy_for, settled, with_hurts
from compliance_rules.rules import ByDevice, Check, Reach, rule
from compliance_rules.verdicts import Verdict, cannot_tell, cite, failed, if_unread, passed, unknown, worst
from fabric_model import Fabric, Node
from fabric_model.roce import Proof, prove
from fabric_model.roce.ingress import Arrival, Fault
from fabric_model.roce.roles import qos_of
from fabric_model.roce.walk import Visit
from fabric_model.wording import listing
from netmodel.link import Endpoint
from netmodel.qos import Marking, PortQos, Queue
from netmodel.remedy import Mend
from netmodel.source import Setting, Source, Unread
from netmodel.verdict import Severity

_MTU = "the IP MTU"
_MENDS = {
    Fault.UNTRUSTED: Mend.TRUST_DSCP,
    Fault.MISMAPPED: Mend.CLASSIFY,
    Fault.NO_PFC: Mend.ENABLE_PFC,
    Fault.DROPS: Mend.MAKE_NO_DROP,
    Fault.MUTE: Mend.PAUSE_BOTH_WAYS,
    Fault.NO_PROFILE: None,
}


class _Value(NamedTuple):
    words: str  # Two ports agree if these do.
    source: Source | None
    rank: int = 0  # Of two values that are equally common, the higher is the likelier to be meant.
    mend: Mend | None = None  # What gives the port the better value.


class _Difference(NamedTuple):
    subject: str
    ours: _Value
    there: Endpoint
    theirs: _Value


_Traits = dict[str, _Value | Unread]


def _by_device(check: Callable[[Fabric, str], Iterator[Verdict]]) -> Check:
    return ByDevice(check, Reach.NEIGHBOURS, check)


@rule("lag-members-consistent", severity=Severity.HIGH, fix="Give the odd port the settings that the others have.")
@_by_device
def lag_members_consistent(fabric: Fabric, device: str) -> Iterator[Verdict]:
    """The members of a LAG, and the equal-cost ports of a RoCE path, have the same QoS and MTU.

    Otherwise only the flows that hash to the odd port suffer, and the fault comes and goes with every new connection.
    """
    proof = prove(fabric)
    verdicts: defaultdict[Endpoint | str, list[Verdict]] = defaultdict(list)
    for verdict in (*_judge_lags(proof, device), *_judge_equal_costs(proof, device)):
        verdicts[verdict.subject].append(settled(proof, verdict))
    for subject, found in verdicts.items():
        yield with_hurts(proof, worst(found)) if subject in proof.visits else worst(found)
    if device not in proof.spoken_for:
        yield from if_unread(fabric.nodes[device])


def _judge_lags(proof: Proof, device: str) -> Iterator[Verdict]:
    node, lags = proof.fabric.nodes[device], defaultdict(list)
    for port in node.interfaces.values():
        if port.lag and not node.is_shut(port.name):
            lags[port.lag.value].append(Endpoint(device, port.name))
    for lag, ends in lags.items():
        visits = [proof.visits[end] for end in ends if end in proof.visits]
        if len(visits) > 1:
            traits = {visit.port.end: _roce_traits(visit, exact=True) for visit in visits}
            yield from _compare(proof, traits, f"members of {lag}")
        elif len(ends) > 1:
            yield from _compare(proof, {end: _plain_traits(node, end) for end in ends}, f"members of {lag}")


def _judge_equal_costs(proof: Proof, device: str) -> Iterator[Verdict]:
    for ports in proof.equal_cost_ports(device):
        if len({(port.end.device, port.lag or port.end.interface) for port in ports}) > 1:
            traits = {port.end: _roce_traits(proof.visits[port.end], exact=False) for port in ports}
            # In a cluster, a group spans devices.
            yield from (one for one in _compare(proof, traits, "equal-cost ports") if one.device == device)


def _mtu(mtu: Setting[int] | Unread) -> _Value | Unread:
    return mtu if isinstance(mtu, Unread) else _Value(str(mtu.value), mtu.source, mtu.value, Mend.SET_IP_MTU)


def _plain_traits(node: Node, end: Endpoint) -> _Traits:
    traits: _Traits = {_MTU: _mtu(node.interfaces[end.interface].ip_mtu)}
    device = qos_of(node)
    qos = device if isinstance(device, Unread) else device.ports.get(end.interface, Unread("its QoS was not read"))
    if isinstance(qos, Unread):
        return {**traits, "QoS": qos}
    marks = (queue.ecn.source for queue in qos.queues.values() if isinstance(queue.ecn, Marking))
    priorities, marking = qos.pfc_priorities, qos.ecn_queues
    return traits | {
        **_watchdog(qos),
        "trust": _Value(qos.classifier.trust.value, qos.classifier.trust.source),
        "PFC": _Value(
            f"on for priority {listing(priorities)}" if priorities else "off", qos.pfc.source, len(priorities)
        ),
        "ECN": _Value(f"on for queue {listing(marking)}" if marking else "off", next(marks, None), len(marking)),
    }


def _roce_traits(visit: Visit, *, exact: bool) -> _Traits:
    """Ports toward different switches may use other priorities and thresholds. A LAG's must be `exact`ly alike."""
    port = visit.port
    traits: _Traits = {_MTU: _mtu(min(port.mtus, key=lambda mtu: mtu.value if isinstance(mtu, Setting) else 0))}
    for arrival in list(visit.arrivals.values())[:1]:
        traits["RoCE"] = arrival if isinstance(arrival, Unread) else _treatment(arrival, exact=exact)
    for departure in list(visit.departures)[:1]:
        if isinstance(departure.queue, Unread):
            traits["its queue"] = departure.queue
        elif isinstance(port.qos, PortQos):
            traits |= _queue_traits(departure.queue, departure.cnp_queue, exact=exact)
    return traits | _watchdog(port.qos) if exact else traits


def _watchdog(qos: PortQos | Unread) -> _Traits:
    if isinstance(qos, Unread) or not qos.pfc_priorities or not isinstance(qos.watchdog, Setting):
        return {}
    is_on = qos.watchdog.value
    return {"the watchdog": _Value("on" if is_on else "off", qos.watchdog.source, is_on, Mend.ENABLE_WATCHDOG)}


def _treatment(arrival: Arrival, *, exact: bool) -> _Value:
    source = arrival.roce_class.source if arrival.is_misclassified else arrival.qos.pfc.source
    if not arrival.is_lossless:
        mend = next((mend for fault, mend in _MENDS.items() if fault in arrival.faults), None)
        return _Value("lossy", source, 0, Mend.ATTACH if arrival.qos.undefined else mend)
    if exact:
        return _Value(f"lossless as priority {arrival.priority}", source, 1, Mend.SET_PRIORITY)
    return _Value("lossless", source, 1)


def _queue_traits(queue: Queue, cnp: Queue | Unread | None, *, exact: bool) -> _Traits:
    ecn, obeys = queue.ecn, bool(queue.paused_by.value)
    traits: _Traits = {
        "a received pause": _Value(
            "obeyed" if obeys else "ignored", queue.paused_by.source, obeys, Mend.PAUSE_BOTH_WAYS
        ),
        "early drop": _Value(
            "on" if queue.early_drop else "off", queue.early_drop, not queue.early_drop, Mend.ENABLE_ECN
        ),
    }
    if isinstance(ecn, Marking):
        bounds = (f"{one.value:,.0f} {one.unit}" for one in (ecn.minimum, ecn.maximum) if one and exact)
        traits["ECN"] = _Value(f"on at {span}" if (span := " to ".join(bounds)) else "on", ecn.source, 1)
    else:
        traits["ECN"] = ecn or _Value("off", Source("no line turns ECN on for RoCE's queue"), 0, Mend.ENABLE_ECN)
    if isinstance(cnp, Queue) and isinstance(cnp.strict, Setting):
        words = "strict" if cnp.strict.value else "not strict"
        traits["the CNP queue"] = _Value(words, cnp.strict.source, cnp.strict.value, Mend.PRIORITISE_CNP)
    return traits


def _compare(proof: Proof, traits: dict[Endpoint, _Traits], group: str) -> Iterator[Verdict]:
    subjects = dict.fromkeys(subject for own in traits.values() for subject in own)
    norms = {subject: _norm(traits, subject) for subject in subjects}
    differences = {end: list(_differences(own, norms)) for end, own in traits.items()}
    gaps = {end: value for end, own in traits.items() for value in own.values() if isinstance(value, Unread)}
    all_alike = not gaps and not any(differences.values())
    for end, own in traits.items():
        if differences[end]:
            yield _odd_one(proof, end, differences[end], group)
        elif end in gaps:
            yield unknown(end, cannot_tell(gaps[end].reason))
        elif all_alike:
            sources = (value.source for value in own.values() if isinstance(value, _Value) and value.source)
            yield passed(end, f"It has the same QoS and MTU as the other {group}.", cite(end.device, sources))


def _norm(traits: dict[Endpoint, _Traits], subject: str) -> tuple[Endpoint, _Value] | None:
    """The commonest value, and a port that has it."""
    values = [(end, value) for end, own in traits.items() if isinstance(value := own.get(subject), _Value)]
    counts = Counter(value.words for _, value in values)
    return max(values, key=lambda found: (counts[found[1].words], found[1].rank), default=None)


def _differences(own: _Traits, norms: dict[str, tuple[Endpoint, _Value] | None]) -> Iterator[_Difference]:
    for subject, value in own.items():
        if isinstance(value, _Value) and (norm := norms[subject]) and value.words != norm[1].words:
            yield _Difference(subject, value, *norm)


def _odd_one(proof: Proof, end: Endpoint, odd: Sequence[_Difference], group: str) -> Verdict:
    told = (f"{one.subject} is {one.ours.words} here but {one.theirs.words} on {one.there.interface}" for one in odd)
    evidence = cite(end.device, filter(None, (one.ours.source for one in odd)))
    evidence += tuple(line for one in odd for line in cite(one.there.device, filter(None, [one.theirs.source])))
    verdict = failed(end, f"The {group} differ: {'; '.join(told)}.", dict.fromkeys(evidence))
    subject, ours, _, theirs = odd[0]
    if end in proof.visits and ours.mend and (subject == _MTU or ours.rank <= theirs.rank):
        remedy = remedy_for(proof, proof.visits[end], ours.mend)
        return replace(verdict, remedy=replace(remedy, value=theirs.rank if subject == _MTU else None))
    return verdict
