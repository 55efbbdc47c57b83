"""`fabric risks`."""

from collections.abc import Iterator

from rich.console import RenderableType

from fabric_model.capacity.risks import Risk
from netkeel.reports.planning.figures import lost, rate, section, unknowns
from netkeel.reports.text import count, some
from netkeel.usecases.planning.risks import Risks


def risks_report(found: Risks, top: int) -> Iterator[RenderableType]:
    shown = found.risks[:top]
    cutting = [risk for risk in shown if risk.single_point is not False]
    if found.is_clear:
        yield "No single switch, link, circuit or known duct cuts anything off.\n"
    elif not cutting:
        yield "Unknown whether there is a single point of failure: cabling or hosts are not all known.\n"
    rows = ((_name(risk), spell_cuts(risk), spell_loss(risk)) for risk in cutting)
    yield from section("Single points of failure", ("failure", "cuts off", "between sites"), rows)
    others = ((_name(risk), spell_loss(risk)) for risk in shown if risk.single_point is False)
    title = "Failures that only take capacity" if found.complete else "Failures that take capacity"
    yield from section(title, ("failure", "between sites"), others)
    if found.risks[top:]:
        yield f"...and {len(found.risks) - top:,} more; see --limit."
    yield from unknowns(found.unknowns)


def _name(risk: Risk) -> str:
    shared = f", shared by {some(risk.circuits, 3)}" if risk.circuits[1:] else ""
    return f"{risk.kind} {risk.name}{shared}" + (f" and {len(risk.alike):,} alike" if risk.alike else "")


def spell_cuts(risk: Risk) -> str:
    parts = [some([f"{a} from {b}" for a, b in risk.parted_sites], 2)]
    parts += [
        count(number, noun, plural)
        for number, noun, plural in (
            (len(risk.workloads_cut), "workload", None),
            (risk.hosts_cut_off, "host", None),
            (risk.other_host_ports, "host port", None),
            (risk.switches_cut_off, "switch", "switches"),
        )
        if number
    ]
    return ", ".join(filter(None, parts)) or "not worked out"


def spell_loss(risk: Risk) -> str:
    if (loss := risk.loss) is None:
        return ""
    share = lost(loss.before_gbps, loss.after_gbps)
    left = f"{rate(loss.after_gbps)} left"
    return f"{' <-> '.join(loss.pair)}: " + (f"{share} lost, {left}" if loss.tried else f"at most {share} lost")
