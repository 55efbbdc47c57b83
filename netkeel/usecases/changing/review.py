"""What a set of configs would do to the fabric, all together, and what in that stops a push."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from compliance_rules.lossless import PairVerdict
from fabric_model.roce import Proof, prove
from netkeel.usecases.check import check
from netkeel.usecases.compare_checks import TurnedPair, compare_checks
from netkeel.usecases.results import CheckReport
from netkeel.usecases.survey import Survey
from netkeel.usecases.what_if import Turned, with_configs
from netkeel.usecases.workspace import Workspace
from netmodel.capture import Config
from netmodel.device import Device
from netmodel.people import Grant
from netmodel.verdict import Pack, Result, Severity, Status

# The other packs also rest on LLDP, feeds or the store, which a proposed config does not bring up to date.
_ON_CONFIG_ALONE = (Pack.HARDENING, Pack.CUSTOM)
_GRAVE = (Severity.CRITICAL, Severity.HIGH)
_FIRST_REASONS = 10  # A pair's list is cut short, so a late reason may only have come into view.
_BEST_FIRST = (PairVerdict.PROVEN, PairVerdict.LOSSY_BY_DESIGN, PairVerdict.UNKNOWN, PairVerdict.VIOLATED)


@dataclass(frozen=True, slots=True)
class Review:
    turned: Turned = field(default=Turned((), (), ()))
    pairs: tuple[TurnedPair, ...] = ()
    losses: tuple[str, ...] = ()  # The objections that no turned verdict shows.
    objections: tuple[str, ...] = ()  # They quote no config, so that the audit log can hold them.


def review(workspace: Workspace, survey: Survey, configs: Mapping[str, Config]) -> Review:
    """`survey` is of every site, whoever asks: a change in one can break a path to another."""
    proposed = with_configs(survey, configs)
    before, after = (check(one, workspace=workspace.unrestricted()) for one in (survey, proposed))
    comparison, packs = compare_checks(before, after), {rule.id: rule.pack for rule in after.rules}

    def blocks(result: Result) -> bool:
        pack = packs[result.rule]
        return pack is Pack.LOSSLESS or (pack in _ON_CONFIG_ALONE and result.severity in _GRAVE)

    change = comparison.turned
    blocking = filter(blocks, (*change.broken, *change.clouded))
    worse = (
        f"RoCE {pair.a} <-> {pair.b} would be {pair.after or 'gone'}" for pair in comparison.pairs if _is_worse(pair)
    )
    now, then = prove(survey.fabric), prove(proposed.fabric)
    losses = (*_deeper_doubts(before, after), *_lost_links(now, then), *_lost_routing(now, then))
    objections = (*worse, *losses, *map(_objection, blocking))
    return Review(_within_sites(change, workspace.grant, survey), comparison.pairs, losses, objections)


def _within_sites(turned: Turned, grant: Grant, survey: Survey) -> Turned:
    """The objections still name other sites' devices, but their config is not quoted."""
    if not grant.sites:
        return turned
    own = {name for name, node in survey.fabric.nodes.items() if grant.covers(node.asset.site)}

    def narrowed(results: Iterable[Result]) -> tuple[Result, ...]:
        mine = (result for result in results if result.device in own)
        return tuple(replace(one, evidence=tuple(e for e in one.evidence if e.device in own)) for one in mine)

    return replace(
        turned, broken=narrowed(turned.broken), mended=narrowed(turned.mended), clouded=narrowed(turned.clouded)
    )


def _is_worse(pair: TurnedPair) -> bool:
    """RoCE that disappears, as when PFC is taken off every port, makes no rule fail."""
    return pair.after is None or _BEST_FIRST.index(pair.after) > _BEST_FIRST.index(pair.before or PairVerdict.UNKNOWN)


def _deeper_doubts(before: CheckReport, after: CheckReport) -> Iterator[str]:
    """A pair that is unknown already would otherwise let anything through, even the loss of its last link."""
    earlier = {(pair.a, pair.b): pair for pair in before.pairs or () if pair.verdict is PairVerdict.UNKNOWN}
    for pair in after.pairs or ():
        was = earlier.get((pair.a, pair.b))
        if was and pair.verdict is PairVerdict.UNKNOWN and set(pair.reasons[:_FIRST_REASONS]) - set(was.reasons):
            yield f"RoCE {pair.a} <-> {pair.b} would be unknown for a new reason"


def _lost_links(now: Proof, then: Proof) -> Iterator[str]:
    """No rule judges a port that is shut, and a pair keeps its verdict while it has another path, or a worse fault."""
    for end, visit in now.visits.items():
        peer = visit.port.peer
        if peer and str(end) < str(peer.end) and end not in then.network.ports:
            yield f"the RoCE link from {end} to {peer.end} would be lost"


def _lost_routing(now: Proof, then: Proof) -> Iterator[str]:
    """The paths are worked out from cables, so they would stay proven."""

    def has_bgp(proof: Proof, device: str) -> bool:
        facts = proof.fabric.nodes[device].facts
        return isinstance(facts, Device) and bool(facts.bgp_neighbors)

    for device in now.visits_by_device:
        if has_bgp(now, device) and not has_bgp(then, device):
            yield f"{device} carries RoCE, and would lose all its BGP neighbours"


def _objection(result: Result) -> str:
    verb = "fail" if result.status is Status.FAIL else "be unknown"
    return f"{result.rule} would {verb} on {result.device} {result.interface or ''}".rstrip()
