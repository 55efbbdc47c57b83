"""Follows RoCE from one place to another, with the verdict of each hop."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import platforms
from cmdb.attempts import read_health
from cmdb.observations import read_output, unread_outputs
from compliance_rules import run_rules
from compliance_rules.lossless import PairVerdict, hop_results
from compliance_rules.lossless.scope import leaves_doubt
from fabric_model import Fabric, resolve_port
from fabric_model.roce import NO_SITE, Hop, prove, trace
from netkeel.usecases.check import NO_ROCE, judge_pairs
from netkeel.usecases.rights import needs
from netkeel.usecases.survey import Survey
from netkeel.usecases.workspace import Workspace
from netmodel.errors import NotFound
from netmodel.link import Endpoint
from netmodel.people import Right
from netmodel.qos import PortCounters
from netmodel.source import Unread
from netmodel.verdict import Pack, Result, Severity, Status


@dataclass(frozen=True, slots=True)
class JudgedHop:
    number: int  # Hops with the same number are equal-cost alternatives.
    hop: Hop
    status: Status  # It fails only for what loses packets, not for a warning.
    declared: bool
    findings: tuple[Result, ...]  # Its failures and unknowns, worst first.


@dataclass(frozen=True, slots=True)
class Followed:
    source: str
    target: str
    verdict: PairVerdict
    hops: tuple[JudgedHop, ...]
    reasons: tuple[str, ...]  # Beyond those on its hops.
    assumptions: tuple[str, ...]

    @property
    def first_broken(self) -> JudgedHop | None:
        return next((hop for hop in self.hops if hop.status is Status.FAIL), None)


@dataclass(frozen=True, slots=True)
class Counted:
    time: datetime | None
    ports: Mapping[str, PortCounters] | Unread


def follow(survey: Survey, source: str, target: str) -> Followed:
    """A place is a host whose NICs were read, a switch, or `switch:port`."""
    fabric = survey.fabric
    path = trace(fabric, place_named(fabric, source), place_named(fabric, target))
    results = run_rules(fabric, [Pack.LOSSLESS])
    hops = tuple(
        _judged(number, hop, found, is_proving=prove(fabric).found)
        for number, (step, judged) in enumerate(zip(path.steps, hop_results(fabric, path, results), strict=True), 1)
        for hop, found in zip(step, judged, strict=True)
    )
    sites = {_site(fabric, hop.hop.device) for hop in (*hops[:1], *hops[-1:])}
    pair = next((pair for pair in judge_pairs(survey, results) if {pair.a, pair.b} == sites), None)
    reasons = [] if hops else [f"No path is known from {source} to {target}."]
    reasons += [] if prove(fabric).found else [NO_ROCE]
    # An unread switch or a doubtful cable between these sites may hide another path.
    reasons += pair.gaps if pair else ()
    reasons += survey.doubts
    return Followed(source, target, _verdict(hops, reasons), hops, tuple(reasons), pair.assumptions if pair else ())


@needs(Right.READ, per_site=True)
def read_counters(workspace: Workspace, fabric: Fabric, devices: set[str]) -> dict[str, Counted]:
    """As of each device's last backup. An output that failed then is not replaced by an older one."""
    counted = {}
    with workspace.read() as store:
        healths = read_health(store)
        for name in devices & fabric.nodes.keys():
            node, health = fabric.nodes[name], healths.get(name)
            platform = platforms.get(node.asset.platform) if node.asset.platform else None
            if not (platform and platform.parsers.counters and health and health.last_success):
                counted[name] = Counted(None, Unread("it has no backup with counters"))
                continue
            unread = unread_outputs(store, name)
            texts = {kind: read_output(store, name, kind) for kind in platform.parsers.counters if kind not in unread}
            found = platforms.read_outputs(platform, {kind: text for kind, text in texts.items() if text}).counters
            why = next(
                (unread[kind] for kind in platform.parsers.counters if kind in unread), "they were not collected"
            )
            ports = {resolve_port(one.interface, node.interfaces) or one.interface: one for one in found or ()}
            counted[name] = Counted(health.last_success, Unread(why) if found is None else ports)
    return counted


def place_named(fabric: Fabric, written: str) -> Endpoint | str:
    known = [*fabric.nodes, *fabric.roce.clusters, *(nic.host for nic in fabric.roce.nics)]
    names = {name.lower(): name for name in reversed(known)}
    if written.lower() in names:
        return names[written.lower()]
    device, _, port = written.replace(" ", ":", 1).partition(":")
    if device.lower() not in names or not port:
        hint = "Name a switch, SWITCH:PORT, or a host whose NIC report was read. `netkeel topology` lists the switches."
        raise NotFound(f"There is no switch or host named {device}.", hint=hint)
    nic = next((nic for nic in fabric.roce.nics if (nic.host, nic.interface) == (names[device.lower()], port)), None)
    return nic.port if nic and nic.port else Endpoint(names[device.lower()], port)


def _site(fabric: Fabric, name: str) -> str:
    return fabric.nodes[fabric.roce.clusters.get(name, (name,))[0]].asset.site or NO_SITE


def _judged(number: int, hop: Hop, results: tuple[Result, ...], *, is_proving: bool) -> JudgedHop:
    findings = tuple(result for result in results if result.status in (Status.FAIL, Status.UNKNOWN))
    examined = {Endpoint(one.device, one.interface) for one in results if one.interface}
    is_whole = is_proving and examined.issuperset(hop.ports)
    is_broken = any(
        one.status is Status.FAIL and one.severity in (Severity.CRITICAL, Severity.HIGH) for one in findings
    )
    is_open = not is_whole or any(map(leaves_doubt, findings))
    status = Status.FAIL if is_broken else Status.UNKNOWN if is_open else Status.PASS
    return JudgedHop(number, hop, status, any(one.declared for one in results), findings)


def _verdict(hops: tuple[JudgedHop, ...], reasons: list[str]) -> PairVerdict:
    if any(hop.status is Status.FAIL for hop in hops):
        return PairVerdict.VIOLATED
    if reasons or any(hop.status is Status.UNKNOWN for hop in hops):
        return PairVerdict.UNKNOWN
    is_lossy = any(entry.lossy for hop in hops for entry in hop.hop.entries)
    return PairVerdict.LOSSY_BY_DESIGN if is_lossy else PairVerdict.PROVEN
