"""Runs the rules on a large fabric: device by device where a rule allows, on all cores, and only where needed."""

import marshal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from compliance_rules import Rule
from compliance_rules.engine import all_rules, judge_device, run_rule
from compliance_rules.rules import ByDevice, Reach
from fabric_model import Fabric, natural_key
from fabric_model.roce import prove
from fabric_model.roce.surroundings import surroundings
from netkeel.usecases.scaling import is_many
from netkeel.usecases.scaling.cores import on_all_cores
from netkeel.usecases.scaling.facts import opened
from netkeel.usecases.scaling.lots import Lot, Results, Run, open_lot, pack_lot
from netkeel.usecases.scaling.memo import Memo, Shelf
from netkeel.usecases.scaling.packing import digest_of
from netmodel.link import Endpoint
from netmodel.source import OUR_FAULT
from netmodel.verdict import Result

_Lots = list[Lot | None]  # One for each rule. None if the rule could not be asked about the device alone.


def judge_all(rules: Sequence[Rule], fabric: Fabric, memo: Memo) -> Results:
    """Equal to what `run_rule` gives for each rule in turn."""
    if not is_many(len(fabric.nodes)):
        return Results(_whole(rule, fabric) for rule in rules)
    names = sorted(fabric.nodes, key=natural_key)
    digests = {name: memo.digest(node) for name, node in fabric.nodes.items()}
    runs: dict[int, Run] = {}
    with memo.shelf() as shelf:
        for reach in Reach:
            if group := [rule for rule in rules if _reach_of(rule) is reach]:
                bases = _BASES[reach](fabric, digests) if any(digests.values()) else {}
                lots = _lots(group, partial(_judge, group, reach, fabric), names, bases, shelf)
                for place, rule in enumerate(group):
                    runs[id(rule)] = _run(rule, fabric, names, [lots[name][place] for name in names])
    return Results(runs.get(id(rule)) or _whole(rule, fabric) for rule in rules)


def _reach_of(rule: Rule) -> Reach | None:
    """Only netkeel's own rules are covered by the digest of its code."""
    is_ours = any(rule is one for one in all_rules())
    return rule.check.reach if is_ours and isinstance(rule.check, ByDevice) else None


def _by_config(fabric: Fabric, digests: Mapping[str, bytes | None]) -> dict[str, bytes]:
    policy = digest_of(fabric.policy)
    return {name: policy + digest for name, digest in digests.items() if digest}


def _by_neighbours(fabric: Fabric, digests: Mapping[str, bytes | None]) -> dict[str, bytes]:
    try:
        return surroundings(prove(fabric), digests, digest_of)
    except Exception:  # The rules will meet the same fault, and report it.
        return {}


_BASES = {Reach.CONFIG: _by_config, Reach.NEIGHBOURS: _by_neighbours}


def _judge(rules: Sequence[Rule], reach: Reach, fabric: Fabric, name: str) -> _Lots:
    if reach is Reach.CONFIG:  # They are shown nothing that the cache does not know of.
        node = fabric.nodes[name]
        fabric = Fabric({name: replace(node, facts=opened(node.facts))}, policy=fabric.policy)
    found = (judge_device(rule, fabric, name) for rule in rules)
    return [None if verdicts is None else pack_lot(name, verdicts) for verdicts in found]


def _lots(
    rules: Sequence[Rule], judge: Callable[[str], _Lots], names: Sequence[str], bases: Mapping[str, bytes], shelf: Shelf
) -> dict[str, _Lots]:
    kind = digest_of([rule.id for rule in rules]).hex()
    found: dict[str, _Lots] = {}
    shared: dict[tuple[object, ...], Lot] = {}
    for name, basis in bases.items():
        if kept := shelf.get(f"{kind} {name}", basis):
            found[name] = [shared.get(lot) or shared.setdefault(new := Lot(*lot), new) for lot in marshal.loads(kept)]
    for name, lots in on_all_cores(judge, [name for name in names if name not in found]):
        found[name] = [lot and shared.setdefault(lot, lot) for lot in lots]
        if name in bases and all(lot and OUR_FAULT.encode() not in lot.packed for lot in lots):
            shelf.put(f"{kind} {name}", bases[name], marshal.dumps([tuple(lot) for lot in lots if lot]))
    return found


def _run(rule: Rule, fabric: Fabric, names: Sequence[str], lots: _Lots) -> Run:
    run = Run(rule, [], [])
    for name, lot in zip(names, lots, strict=True):
        if lot is None:
            return _whole(rule, fabric)
        if lot.size:
            run.devices.append(name)
            run.parts.append(lot if lot.is_quiet else [_hurting(fabric, one) for one in open_lot(rule, name, lot)])
    return run


def _whole(rule: Rule, fabric: Fabric) -> Run:
    return Run(rule, [""], [run_rule(rule, fabric)])


def _hurting(fabric: Fabric, result: Result) -> Result:
    """Whom a fault hurts depends on the whole fabric, so that is never taken from the cache."""
    if result.hurts is None:
        return result
    subject = result.device if result.interface is None else Endpoint(result.device, result.interface)
    return replace(result, hurts=prove(fabric).hurts(subject))
