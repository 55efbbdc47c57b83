"""Everything whose failure can be tried."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from fabric_model import natural_key
from fabric_model.capacity.failure import Failures, Kind
from fabric_model.capacity.risks import Risk
from netkeel.usecases.planning.estate import Estate
from netkeel.usecases.planning.outage import Failed
from netkeel.usecases.planning.risks import Risks
from netkeel.usecases.rights import needs
from netkeel.usecases.survey import Survey
from netkeel.usecases.workspace import Workspace
from netmodel.link import Endpoint
from netmodel.people import Right


@dataclass(frozen=True, slots=True)
class Candidate:
    failed: Failed
    far_end: Endpoint | None = None  # Of a link.
    risk: Risk | None = None  # Where it is among the ranked ones.


@needs(Right.READ)
def plan_the_fabric(workspace: Workspace, survey: Survey) -> Estate:
    """Not for people limited to sites: figures for a part of the fabric would be wrong for that part too."""
    return Estate.of(survey, workspace)


def candidates(estate: Estate, risks: Risks | None = None) -> list[Candidate]:
    """The ranked risks come first, in their order."""
    every = {(one.failed.kind, one.failed.name): one for one in _unranked(estate)}
    ranked = [
        replace(every.pop((risk.kind, name)), risk=risk)
        for risk in (risks.risks if risks else ())
        for name in (risk.name, *risk.alike)
        if (risk.kind, name) in every
    ]
    return [*ranked, *every.values()]


def _unranked(estate: Estate) -> Iterator[Candidate]:
    fabric, plant = estate.fabric, estate.plant
    named = {
        Kind.SITE: {node.asset.site for node in fabric.nodes.values() if node.asset.site},
        Kind.DUCT: set(Failures(estate.graph, plant).ducts),
        Kind.CIRCUIT: set(plant.circuits),
        Kind.DEVICE: {*fabric.nodes, *fabric.roce.clusters},
    }
    for kind, names in named.items():
        yield from (Candidate(Failed(kind, name)) for name in sorted(names, key=natural_key))
    for link in (wire.link for wire in estate.graph.wires):
        yield Candidate(Failed(Kind.LINK, f"{link.a.device}:{link.a.interface}"), link.b)
