"""For rules that judge each config on its own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from compliance_rules.fixes import Offender, fix_for
from compliance_rules.rules import ByDevice, Check, Reach
from compliance_rules.verdicts import MAY_BE_CUT, Verdict, cannot_tell, cite, crash_reason, unknown
from fabric_model import Fabric
from netmodel.asset import Asset
from netmodel.capture import Completeness
from netmodel.device import Device
from netmodel.hardening import Fact, Hardening, Inapplicable, Policy
from netmodel.link import Endpoint
from netmodel.source import Source, Unread
from netmodel.verdict import Status

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    message: str
    sources: tuple[Source, ...]
    needs_whole_config: bool  # Lines that were cut off could overturn it.
    offenders: tuple[Offender, ...] = ()

    def blaming(self, offenders: Iterable[Offender]) -> "Finding":
        return replace(self, offenders=tuple(offenders))


@dataclass(frozen=True, slots=True)
class Case:
    """One device before a rule."""

    asset: Asset
    device: Device
    policy: Policy


def shown(message: str, sources: Iterable[Source]) -> Finding:
    """A pass that these lines prove, whatever else the config holds. A default proves it only in a whole config."""
    return _resting_on(Status.PASS, message, tuple(sources))


def clean(message: str, sources: Iterable[Source]) -> Finding:
    """A pass because nothing in the whole config offends."""
    return Finding(Status.PASS, message, tuple(sources), needs_whole_config=True)


def violated(message: str, sources: Iterable[Source]) -> Finding:
    return _resting_on(Status.FAIL, message, tuple(sources))


def lacking(message: str, sources: Iterable[Source]) -> Finding:
    """A failure because these lines need something that the whole config does not have."""
    return Finding(Status.FAIL, message, tuple(sources), needs_whole_config=True)


def undecided(reason: str, sources: Iterable[Source]) -> Finding:
    return Finding(Status.UNKNOWN, cannot_tell(reason), tuple(sources), needs_whole_config=False)


def nothing_to_judge(message: str) -> Finding:
    """Not applicable, because the whole config has none of what the rule is about."""
    return Finding(Status.NOT_APPLICABLE, message, (), needs_whole_config=True)


def out_of_scope(message: str) -> Finding:
    """Not applicable, whatever the config holds."""
    return Finding(Status.NOT_APPLICABLE, message, (), needs_whole_config=False)


def _resting_on(status: Status, message: str, sources: tuple[Source, ...]) -> Finding:
    return Finding(status, message, sources, needs_whole_config=all(source.line is None for source in sources))


def per_device(judge: Callable[[Device], Finding | Unread]) -> Check:
    """Gives one verdict for each device that was read. The engine speaks for those that were not."""
    return _for_each_device(judge, lambda case: judge(case.device))


def judging(select: Callable[[Hardening], Fact[T]]) -> Callable[[Callable[[T, Case], Finding]], Check]:
    """As `per_device`, for a rule about one field of `Hardening`. The rule is asked only where the field was read."""

    def declare(judge: Callable[[T, Case], Finding]) -> Check:
        def judge_case(case: Case) -> Finding | Unread:
            facts = case.device.hardening
            fact = facts if isinstance(facts, Unread) else select(facts)
            if isinstance(fact, Inapplicable):
                return out_of_scope(f"Does not apply: {fact.reason}.")
            return fact if isinstance(fact, Unread) else judge(fact, case)

        return _for_each_device(judge, judge_case)

    return declare


def _for_each_device(declared: Callable[..., object], judge: Callable[[Case], Finding | Unread]) -> Check:
    rule_id = declared.__name__.replace("_", "-")  # A rule's function is named for its id, which keys its fix.

    def of_device(fabric: Fabric, name: str) -> Iterator[Verdict]:
        node = fabric.nodes[name]
        if isinstance(node.facts, Device):
            yield _verdict(rule_id, judge, Case(node.asset, node.facts, fabric.policy))

    return ByDevice(declared, Reach.CONFIG, of_device)


def _verdict(rule_id: str, judge: Callable[[Case], Finding | Unread], case: Case) -> Verdict:
    name, facts = case.asset.name, case.device.hardening
    try:
        finding = judge(case)
    except Exception as error:  # One odd config must not cost the verdicts of the others.
        return unknown(name, crash_reason(error))
    if isinstance(finding, Unread):
        return unknown(name, cannot_tell(finding.reason))
    verdict = as_verdict(name, finding, is_whole=not may_be_cut(case.device))
    if verdict.status is Status.FAIL and isinstance(facts, Hardening):
        return replace(verdict, fix=fix_for(rule_id, facts.fixes, finding.offenders, case.policy))
    return verdict


def as_verdict(subject: str | Endpoint, finding: Finding, *, is_whole: bool) -> Verdict:
    evidence = cite(subject.device if isinstance(subject, Endpoint) else subject, finding.sources)
    if finding.needs_whole_config and not is_whole:
        return unknown(subject, f"{cannot_tell(MAY_BE_CUT)} In the part that is there: {finding.message}", evidence)
    return Verdict(finding.status, subject, finding.message, evidence)


def may_be_cut(device: Device) -> bool:
    looks_cut = isinstance(device.hardening, Hardening) and device.hardening.looks_cut
    return looks_cut or device.completeness is Completeness.UNVERIFIED
