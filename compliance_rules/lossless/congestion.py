"""Whether senders are told to slow down before anything has to be paused or dropped."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from compliance_rules.lossless.judging import Case, lines, per_port
from compliance_rules.rules import rule
from compliance_rules.verdicts import Verdict
from fabric_model.roce import Proof
from fabric_model.roce.buffers import headroom_bytes
from fabric_model.roce.ports import Port
from fabric_model.roce.walk import Departure
from netmodel.qos import Amount, Marking, Queue, Unit
from netmodel.remedy import Mend
from netmodel.source import Setting, Source, Unread
from netmodel.verdict import Severity

_NO_ECN = Source("no line turns ECN on for this queue")
_NO_DROPPING = Source("no line puts WRED without ECN, or a policer, on RoCE's class at this port")


class _Level(NamedTuple):
    bytes: int
    port: Port
    source: Source


def _queues(case: Case) -> Iterator[tuple[Departure, Queue]]:
    return ((one, one.queue) for one in case.visit.departures if isinstance(one.queue, Queue))


def _unread_queues(case: Case) -> Iterator[Verdict]:
    return (case.unknown(one.queue.reason) for one in case.visit.departures if isinstance(one.queue, Unread))


@rule("ecn-enabled", severity=Severity.MEDIUM, fix="Turn ECN marking on for RoCE's queue.")
@per_port
def ecn_enabled(case: Case) -> Iterator[Verdict]:
    """RoCE's queue marks congestion.

    Without marks no sender slows down. Only PFC acts, and it stops every flow that shares the link. On a link that is
    lossy by design, nothing acts.
    """
    yield from _unread_queues(case)
    severity = Severity.HIGH if case.port.lossy else None
    for departure, queue in _queues(case):
        if isinstance(queue.ecn, Unread):
            yield case.unknown(queue.ecn.reason)
        elif queue.ecn:
            yield case.passed(f"RoCE's queue {queue.number} marks with ECN.", queue.ecn.source)
        elif not queue.early_drop:
            link = ", on a link that has no PFC" if case.port.lossy else ""
            message = f"RoCE's queue {queue.number} does not mark with ECN{link}."
            remedy = case.remedy(Mend.ENABLE_ECN, roce_class=departure.roce_class)
            yield case.failed(message, _NO_ECN, remedy=remedy, severity=severity)
        copies = departure.tunnel.copies_ecn if departure.tunnel else None
        if isinstance(copies, Unread):
            yield case.unknown(f"RoCE enters a tunnel here, and {copies.reason}")
        elif copies and not copies.value:
            fix = "Make the tunnel carry ECN marks between its inner and outer headers, both ways."
            yield case.failed(
                "RoCE enters a tunnel that does not carry ECN.", copies.source, fix=fix, severity=severity
            )


@rule(
    "no-early-drop", severity=Severity.HIGH, fix="Make the queue mark instead of drop, and take RoCE out of policers."
)
@per_port
def no_early_drop(case: Case) -> Iterator[Verdict]:
    """Nothing drops RoCE on purpose.

    WRED without ECN and policers discard packets long before a pause would be sent.
    """
    yield from _unread_queues(case)
    yield from case.gaps()
    for arrival in case.visit.read:
        if arrival.buffer.policer and not arrival.is_misclassified:
            message = f"A policer acts on RoCE's class {arrival.roce_class.value} as it arrives."
            yield case.failed(message, arrival.buffer.policer, remedy=case.remedy(Mend.ENABLE_ECN))
    for departure, queue in _queues(case):
        if queue.early_drop:
            remedy = case.remedy(Mend.ENABLE_ECN, roce_class=departure.roce_class)
            yield case.failed(f"RoCE's queue {queue.number} drops before it is full.", queue.early_drop, remedy=remedy)
        elif isinstance(queue.ecn, Unread):
            yield case.unknown(queue.ecn.reason)
        else:
            yield case.passed(f"Nothing drops early in RoCE's queue {queue.number}.", _NO_DROPPING)


def _shown(amount: Amount) -> str:
    return f"{amount.value:,.0f} {amount.unit}"


def _in_bytes(port: Port, queue: Queue, amount: Amount) -> float | None:
    return port.in_bytes(amount, headroom_bytes(port, queue.limit) if queue.limit else None)


def _exceeds(port: Port, queue: Queue, amount: Amount, other: Amount) -> bool | None:
    if amount.unit is other.unit:
        return amount.value > other.value
    ours, theirs = _in_bytes(port, queue, amount), _in_bytes(port, queue, other)
    return None if ours is None or theirs is None else ours > theirs


def _bounds(port: Port, queue: Queue, minimum: Amount, maximum: Amount | None) -> dict[str, bool | None]:
    """Whether the minimum is above each of the things that it must not be above. None if they cannot be compared."""
    bounds = {f"the maximum of {_shown(maximum)}": _exceeds(port, queue, minimum, maximum)} if maximum else {}
    if minimum.unit is Unit.PERCENT:
        bounds["the queue's limit"] = minimum.value > 100
    elif queue.limit and (limit := headroom_bytes(port, queue.limit)) is not None:
        bounds[f"the queue's limit of {limit:,} bytes"] = _exceeds(port, queue, minimum, Amount(limit))
    elif queue.limit and queue.limit.unit is minimum.unit:
        bounds[f"the queue's limit of {_shown(queue.limit)}"] = minimum.value > queue.limit.value
    return bounds


@rule("ecn-thresholds-valid", severity=Severity.HIGH, fix="Put the minimum under the maximum and the queue's limit.")
@per_port
def ecn_thresholds_valid(case: Case) -> Iterator[Verdict]:
    """The queue can reach its ECN thresholds, in order.

    A minimum above the maximum is refused by the chip, and one beyond the queue's limit never marks.
    """
    for departure, queue in _queues(case):
        ecn = queue.ecn
        if not isinstance(ecn, Marking) or ecn.minimum is None:
            continue
        bounds = _bounds(case.port, queue, ecn.minimum, ecn.maximum)
        start = f"Queue {queue.number} starts to mark at {_shown(ecn.minimum)}"
        if broken := next((bound for bound, is_above in bounds.items() if is_above), None):
            remedy = case.remedy(Mend.SET_ECN_THRESHOLDS, roce_class=departure.roce_class, value=_ceiling(case, queue))
            yield case.failed(f"{start}, which is above {broken}.", ecn.source, remedy=remedy)
        elif None in bounds.values():
            yield case.unknown(
                "the ECN thresholds and the queue's limit are in units that cannot be compared", ecn.source
            )
        elif bounds:
            yield case.passed(f"{start}, which is within {' and '.join(bounds)}.", ecn.source)


def _ceiling(case: Case, queue: Queue) -> int | None:
    level = _pause_level(case)
    limit = headroom_bytes(case.port, queue.limit) if queue.limit else None
    return min(filter(None, (level.bytes if level else None, limit)), default=None)


@lru_cache(maxsize=1)
def _lowest_levels(proof: Proof, device: str) -> list[_Level]:
    """The two ports that pause soonest: one of them is not the port that asks."""
    levels = [
        _Level(size, visit.port, level.source)
        for visit in proof.visits_by_device[device]
        if visit.lossless and (level := visit.lossless.buffer.pause_level)
        if (size := headroom_bytes(visit.port, level.value)) is not None
    ]
    return sorted(levels, key=lambda level: level.bytes)[:2]


def _pause_level(case: Case) -> _Level | None:
    device = case.port.end.device
    is_alone = len(case.proof.visits_by_device[device]) == 1
    return next((one for one in _lowest_levels(case.proof, device) if is_alone or one.port is not case.port), None)


@rule("ecn-before-pfc", severity=Severity.MEDIUM, fix="Lower the ECN minimum to well under the pause level.")
@per_port
def ecn_before_pfc(case: Case) -> Iterator[Verdict]:
    """Marking starts before a port that feeds the queue pauses.

    Otherwise the pause always comes first, the queue never grows enough to mark, and senders never slow down.
    """
    level = _pause_level(case)
    for departure, queue in _queues(case):
        ecn = queue.ecn
        if level is None or not isinstance(ecn, Marking):
            continue
        if ecn.minimum and any(_bounds(case.port, queue, ecn.minimum, ecn.maximum).values()):
            continue
        minimum = _in_bytes(case.port, queue, ecn.minimum) if ecn.minimum else None
        pausing = f"{level.port.end.interface} pauses at {level.bytes:,}"
        if minimum is None:
            yield case.unknown(f"the config does not give the ECN minimum in bytes, and {pausing}", ecn.source)
        elif minimum < level.bytes:
            message = f"Queue {queue.number} marks from {minimum:,.0f} bytes, and {pausing}."
            yield case.passed(message, ecn.source, level.source)
        else:
            message = f"Queue {queue.number} marks only from {minimum:,.0f} bytes, but {pausing}."
            remedy = case.remedy(Mend.SET_ECN_THRESHOLDS, roce_class=departure.roce_class, value=_ceiling(case, queue))
            yield case.failed(message, ecn.source, remedy=remedy, also=lines(level.port, level.source))


@rule("cnp-prioritised", severity=Severity.MEDIUM, fix="Move CNPs to a separate, strict-priority queue.")
@per_port
def cnp_prioritised(case: Case) -> Iterator[Verdict]:
    """Congestion notifications overtake the data.

    A CNP that waits behind RoCE, or is paused with it, reaches the sender too late to prevent a pause.
    """
    for arrival in case.visit.read:
        if isinstance(arrival.cnp_class, Unread):
            yield case.unknown(arrival.cnp_class.reason)
        elif arrival.demotes_cnp and not arrival.faults:
            yield _judge_cnp(case, arrival.queue, arrival.cnp_queue, arrival.cnp_class.source)
    yield from (_judge_cnp(case, one.queue, one.cnp_queue) for one in case.visit.departures if one.cnp_queue)


def _judge_cnp(case: Case, roce: Queue | Unread | None, cnp: Queue | Unread, source: Source | None = None) -> Verdict:
    if isinstance(cnp, Unread):
        return case.unknown(cnp.reason)
    strict = cnp.strict
    if isinstance(roce, Queue) and roce.number == cnp.number:
        message = f"CNPs share queue {cnp.number} with RoCE."
    elif isinstance(strict, Unread):
        return case.unknown(strict.reason)
    elif strict.value:
        return case.passed("CNPs use a separate, strict-priority queue.", strict.source)
    else:
        message = f"CNPs wait in queue {cnp.number}, which does not have strict priority."
    shown = strict.source if isinstance(strict, Setting) else None
    return case.failed(message, source, shown, remedy=case.remedy(Mend.PRIORITISE_CNP))
