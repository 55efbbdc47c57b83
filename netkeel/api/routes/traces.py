"""RoCE from one place to another."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from compliance_rules.lossless import PairVerdict
from fabric_model.roce import Entry, Exit
from netkeel.api.context import Caller, Line
from netkeel.api.replies import Reply
from netkeel.api.routes.inventory import whole_survey
from netkeel.reports.findings import gaps
from netkeel.reports.json import Document
from netkeel.reports.trace import trace_document
from netkeel.usecases.lossless.follow import follow, read_counters
from netkeel.usecases.survey_store import caution_about
from netmodel.qos import PortCounters
from netmodel.source import Unread
from netmodel.verdict import Result, Status

router = APIRouter(tags=["results"])

Place = Annotated[Line, Query(description="A switch, `SWITCH:PORT`, or a host whose NICs were read.")]


@dataclass(frozen=True, slots=True)
class Hop:
    """Hops with the same number are equal-cost alternatives."""

    hop: int
    device: str
    status: Status
    first_broken: bool
    declared: bool
    entries: list[Entry]
    exits: list[Exit]
    counters: list[PortCounters]
    findings: list[Result]


@dataclass(frozen=True, slots=True)
class Trace:
    source: str
    target: str
    verdict: PairVerdict
    hops: list[Hop]
    reasons: list[str]
    assumptions: list[str]
    cautions: list[str]


@router.get("/traces", response_model=Trace)
def get_trace(caller: Caller, source: Place, target: Place) -> Reply:
    """Every equal-cost path, with the first broken hop marked, as `fabric trace` gives it."""

    def traced() -> Document:
        survey = whole_survey(caller)
        followed = follow(survey, source, target)
        devices = {port.device for one in followed.hops for port in one.hop.ports}
        counters = read_counters(caller.workspace, survey.fabric, devices)
        uncounted = sorted(name for name, counted in counters.items() if isinstance(counted.ports, Unread))
        cautions = [*gaps(survey), *caution_about(uncounted, "No counters were read")]
        return trace_document(followed, counters) | {"cautions": cautions}

    return Reply(caller.once(("trace", source, target), traced))
