"""Gathers what the rules need besides configs: policy, exceptions, feeds and the store's records."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from compliance_rules import Rule
from compliance_rules.frameworks import Framework
from fabric_model import Fabric
from netkeel.usecases.audits.policy import InForce, policy_beside, policy_in_file, policy_in_store, tied, waiver_faults
from netkeel.usecases.lifecycle.knowledge import Knowledge
from netkeel.usecases.survey import Survey
from netmodel.advisory import Feed
from netmodel.audit import NO_STORE, Upkeep, Waiver
from netmodel.source import Unread
from netmodel.verdict import Pack

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace

_NO_FEEDS = Unread("there are no feeds without a store; name their files with --feeds")
_PAST = Unread("this is known only for today, and the check is of the past")


@dataclass(frozen=True, slots=True)
class Basis:
    """What a check is held to, where that is not simply what the store holds."""

    framework: Framework | None = None
    folder: Path | None = None  # What was surveyed, if it was not the store.
    policy: Path | None = None
    feeds: Sequence[Path] = ()
    rules: Sequence[Path] = ()
    at: datetime | None = None  # The time that the survey is of, if it is in the past.


@dataclass(frozen=True, slots=True)
class Grounds:
    fabric: Fabric
    in_force: InForce
    waivers: tuple[Waiver, ...]
    feeds: tuple[Feed, ...]
    left_out: Mapping[str, str]  # The store's other devices, and why.
    cautions: tuple[str, ...]


def gather(
    survey: Survey,
    workspace: "Workspace | None",
    basis: Basis,
    rules: Sequence[Rule],
    known: Collection[str],
    now: datetime,
) -> Grounds:
    """Reads only what these rules use. `known` holds the ids of all rules, whether or not they are run."""
    packs = set() if basis.at else {rule.pack for rule in rules}
    path = basis.policy or (policy_beside(basis.folder) if basis.folder else None)
    in_force = policy_in_file(path) if path else InForce()
    knowledge = Knowledge.in_files(basis.feeds) if basis.feeds and Pack.LIFECYCLE in packs else None
    granted: list[Waiver] = []
    upkeep: Mapping[str, Upkeep] = {}
    left_out = {}
    if workspace:
        from cmdb.devices import list_assets
        from netkeel.usecases.audits.upkeep import upkeep_in
        from netkeel.usecases.audits.waivers import waivers_in

        with workspace.read() as store:
            in_force = in_force if path else policy_in_store(store)
            knowledge = knowledge or (Knowledge.in_store(store) if Pack.LIFECYCLE in packs else None)
            granted = waivers_in(store)
            upkeep = upkeep_in(store, survey) if Pack.OPERATIONS in packs else {}
            left_out = {
                asset.name: "retired" if asset.retired else "not selected"
                for asset in list_assets(store)
                if not (asset.name in survey.fabric.nodes and survey.covers([asset.name]))
            }
    in_force = in_force.under(basis.framework) if basis.framework else in_force
    filed, cautions = _usable(tied(in_force.waivers, [node.asset for node in survey.fabric.nodes.values()]), known)
    waivers = () if basis.at else (*granted, *filed)
    if workspace and workspace.grant.sites:  # Selectors may name devices of other sites, and so may the cautions.
        waivers = tuple(replace(one, selectors=one.devices) for one in waivers if one.devices)
        cautions = [f"Exceptions of the policy that were not applied here: {len(cautions)}."] if cautions else []
    no_feeds, no_upkeep = (_PAST, _PAST) if basis.at else (_NO_FEEDS, NO_STORE)
    nodes = {
        name: replace(
            node,
            exposure=knowledge.exposure(node.asset) if knowledge and survey.covers([name]) else no_feeds,
            upkeep=upkeep.get(name, no_upkeep),
        )
        for name, node in survey.fabric.nodes.items()
    }
    fabric = replace(
        survey.fabric,
        nodes=nodes,
        policy=in_force.policy,
        deadlines=in_force.deadlines,
        waivers=waivers if (workspace or path) and not basis.at else no_upkeep,
        now=now,
    )
    cautions += ["The rules and the policy are today's, and no exception is applied."] if basis.at else []
    return Grounds(fabric, in_force, waivers, knowledge.feeds if knowledge else (), left_out, tuple(cautions))


def _usable(waivers: Sequence[Waiver], known: Collection[str]) -> tuple[list[Waiver], list[str]]:
    usable, cautions = [], []
    for waiver in waivers:
        nobody = None if waiver.devices else f"no device fits {' '.join(waiver.selectors)}"
        if fault := next(waiver_faults(waiver, known), nobody):
            cautions.append(f"The policy's exception {waiver.id} was not applied: {fault}.")
        else:
            usable.append(waiver)
    return usable, cautions
