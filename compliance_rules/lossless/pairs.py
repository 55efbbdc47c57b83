"""One verdict for each pair of sites, from the results on the paths between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import reduce
from operator import or_

from compliance_rules.lossless.judging import may_be_cut
from compliance_rules.lossless.scope import FAILURES, Scope, leaves_doubt, of_pack, ports_of
from compliance_rules.verdicts import MAY_BE_CUT, is_quiet
from fabric_model import Fabric, natural_key
from fabric_model.roce import NO_SITE, Proof, prove
from fabric_model.roce.edge import Guess
from fabric_model.roce.network import FASTEST_GBPS
from fabric_model.roce.routes import Flow
from fabric_model.wording import listing
from netmodel.verdict import Result, Severity

_MOST_REASONS = 20
EXAMINING_RULE = "pfc-enabled"  # A port counts as examined if this rule has spoken of it.


class PairVerdict(StrEnum):
    PROVEN = "proven"
    VIOLATED = "violated"
    UNKNOWN = "unknown"
    LOSSY_BY_DESIGN = "lossy-by-design"


@dataclass(frozen=True, slots=True)
class SitePair:
    a: str
    b: str
    verdict: PairVerdict
    declared: bool  # Something on its paths rests on the operator's word.
    warnings: tuple[Result, ...]  # Failures on its paths that put RoCE at risk without breaking it.
    reasons: tuple[str, ...]  # Why it is not proven: the first few, worst first.
    assumptions: tuple[str, ...]
    gaps: tuple[str, ...] = ()  # The doubts that no result shows, such as a path that may be missing.


@dataclass(slots=True)
class _Notes:
    violations: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    lossy: list[str] = field(default_factory=list)
    warnings: list[Result] = field(default_factory=list)
    declared: bool = False


def site_pairs(fabric: Fabric, results: Iterable[Result]) -> tuple[SitePair, ...]:
    """Needs the lossless pack's results that are not `is_quiet`, and all of `EXAMINING_RULE`. Empty with no RoCE."""
    proof = prove(fabric)
    if not proof.found:
        return ()
    notes = _notes(proof, of_pack(results))
    ends, unseen = defaultdict(list), _unseen_sites(proof)
    for switch in proof.ends:
        ends[proof.network.site_of(switch)].append(switch)
    sites = sorted({*ends, *(unseen.keys() - {NO_SITE})} or {NO_SITE}, key=natural_key)
    routes = proof.flow.routes
    masks = {site: routes.mask(ends[site]) for site in sites}
    assumed = {site: tuple(_assumptions(proof, site, ends[site])) for site in sites}
    pairs = []
    for index, a in enumerate(sites):
        flow = routes.spread(ends[a])
        met = [(bound, one) for scope, one in notes.items() if (bound := _destinations(flow, scope))]
        for b in sites[index:]:
            doubts = [doubt for site in dict.fromkeys((a, b, NO_SITE)) for doubt in unseen.get(site, ())]
            if not ends[a] or not ends[b]:
                doubts.append(f"No host port is known at {b if ends[a] else a}.")
            elif cut_off := [switch for switch in ends[a] if masks[b] & ~routes.reaches[switch]]:
                doubts.append(f"No path is known from {listing(cut_off)} to all the hosts at {b}.")
            found = [one for bound, one in met if bound & masks[b]]
            assumptions = tuple(dict.fromkeys((*proof.assumptions, *assumed[a], *assumed[b])))
            pairs.append(_pair(a, b, [_Notes(gaps=doubts), *found], assumptions))
    return tuple(pairs)


def _destinations(flow: Flow, scope: Scope) -> int:
    """Those that the flow's sources reach by way of the scope. The way back takes the same links."""
    steps = (flow.over(here, there) | flow.over(there, here) for here, there in scope.steps)
    bound = reduce(or_, steps, 0)
    if scope.switch is not None:
        through = flow.through(scope.switch)
        is_source = scope.switch in flow.sources
        bound |= through & flow.routes.bit.get(scope.switch, 0) if scope.at_edge and not is_source else through
    return bound


def _pair(a: str, b: str, found: Sequence[_Notes], assumptions: tuple[str, ...]) -> SitePair:
    by_verdict = {
        PairVerdict.VIOLATED: [reason for notes in found for reason in notes.violations],
        PairVerdict.UNKNOWN: [reason for notes in found for reason in (*notes.doubts, *notes.gaps)],
        PairVerdict.LOSSY_BY_DESIGN: [reason for notes in found for reason in notes.lossy],
    }
    verdict = next((verdict for verdict, reasons in by_verdict.items() if reasons), PairVerdict.PROVEN)
    reasons = _first_few(reason for reasons in by_verdict.values() for reason in reasons)
    gaps = _first_few(gap for notes in found for gap in notes.gaps)
    warnings = tuple(dict.fromkeys(warning for notes in found for warning in notes.warnings))
    return SitePair(a, b, verdict, any(notes.declared for notes in found), warnings, reasons, assumptions, gaps)


def _first_few(reasons: Iterable[str]) -> tuple[str, ...]:
    listed = list(dict.fromkeys(reasons))
    if len(listed) > _MOST_REASONS:
        listed[_MOST_REASONS:] = [f"And {len(listed) - _MOST_REASONS} more."]
    return tuple(listed)


def _notes(proof: Proof, results: Sequence[Result]) -> dict[Scope, _Notes]:
    notes: defaultdict[Scope, _Notes] = defaultdict(_Notes)
    for result in results:
        if is_quiet(result):
            continue
        if result.interface is None and result.device in proof.unread:
            continue  # Said once, below, and not for every rule.
        for scope in Scope.of_result(proof, result):
            _note(notes[scope], result)
    examined = {end for result in results if result.rule == EXAMINING_RULE for end in ports_of(proof, result)}
    for end, visit in proof.visits.items():
        port = visit.port
        if port.lossy:
            reason = f"{end} is on a link that is lossy by design, so the NICs must resend what it drops."
            notes[Scope.of_port(proof, port)].lossy.append(reason)
        is_folded = any(arrival.faults or arrival.qos.undefined for arrival in visit.read)
        if end not in examined and end.device not in proof.unread and not is_folded:
            notes[Scope.of_port(proof, port)].doubts.append(f"PFC was not judged on {end}.")
    for scope, doubt in _doubts(proof):
        notes[scope].gaps.append(doubt)
    return notes


def _note(notes: _Notes, result: Result) -> None:
    notes.declared = notes.declared or result.declared
    reason = f"{' '.join(filter(None, (result.device, result.interface)))}: {result.rule}: {result.message}"
    if leaves_doubt(result):
        notes.doubts.append(reason)
    if result.status in FAILURES and result.severity in (Severity.CRITICAL, Severity.HIGH):
        notes.violations.append(reason)
    elif result.status in FAILURES:
        notes.warnings.append(result)


def _doubts(proof: Proof) -> Iterator[tuple[Scope, str]]:
    network = proof.network
    for name, switch in network.switch_of.items():
        if name in proof.unread:
            yield Scope(switch), f"{name} was not read: {proof.unread[name].rstrip('.')}."
        elif may_be_cut(proof.fabric, name):
            yield Scope(switch), f"{name}: {MAY_BE_CUT}."
        elif proof.leaves.get(switch) == []:
            yield Scope(switch, at_edge=True), f"{name} is a leaf, but none of its ports is declared to have hosts."
    yield from _hidden_paths(proof)
    doubted = (link for link in proof.fabric.links if link.a in network.doubts or link.b in network.doubts)
    managing = {end for link in doubted if not network.may_carry(link) for end in link.ends}
    for end, doubt in network.doubts.items():
        visit = proof.visits.get(end)
        if visit:
            yield Scope.of_port(proof, visit.port), doubt
        elif end.device in network.switch_of and end not in managing and network.carries_data(end):
            yield Scope(network.switch_of[end.device]), doubt  # It may be the start of a path that is not known.


def _hidden_paths(proof: Proof) -> Iterator[tuple[Scope, str]]:
    network = proof.network
    loose = dict.fromkeys(
        proof.loose_ends, "runs PFC toward a device that is not known. Add that device, or declare the port hostless"
    ) | dict.fromkeys(
        network.guesses[Guess.ROUTING_HOST],
        "has a BGP neighbour that may be a switch. Add that switch, or declare that the port has a host",
    )
    ends = [end for end in loose if end not in network.doubts]
    if len({network.switch_of[end.device] for end in ends}) > 1:  # A path through what is not known has two ends.
        yield from ((Scope(network.switch_of[end.device]), f"{end} {loose[end]}.") for end in ends)


def _unseen_sites(proof: Proof) -> dict[str, list[str]]:
    """A device that is unread or stranded may have hosts and cables that are not known."""
    unseen = defaultdict(list)
    for name, reason in proof.unread.items():
        if name not in proof.visits_by_device and name not in proof.ends:
            unseen[proof.network.site_of(name)].append(f"{name} was not read: {reason.rstrip('.')}.")
    for name in proof.stranded:
        unseen[proof.network.site_of(name)].append(f"No path between hosts is known to cross {name}.")
    return unseen


def _assumptions(proof: Proof, site: str, switches: Sequence[str]) -> Iterator[str]:
    hosts = [port for switch in switches for port in proof.leaves.get(switch, ())]
    settings, place = proof.settings, "" if site == NO_SITE else f" at {site}"
    if unread := sum(port.nic is None for port in hosts):
        yield (
            f"{unread} of {len(hosts)} NICs{place} were not read. They are taken to send DSCP {settings.dscp}, "
            f"to pause priority {settings.priority} with enough headroom, and to react to ECN."
        )
    if any(port.assumed_gbps for port in hosts):
        yield (
            "Host ports that state no speed are no faster than the fastest port of their switch, "
            f"or than {FASTEST_GBPS}G where no speed is known."
        )
    if any(port.length_m is None for port in hosts):
        yield "Host cables with no recorded length are under 100 m, and within the length that their port is set for."
