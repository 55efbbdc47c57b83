"""`fabric simulate` and `fabric collective`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.fabric import Places, fabric, two_places
from netkeel.cli.options import Json, Platform
from netkeel.cli.output import finish, notify, present, say, write_file
from netkeel.cli.scope import gaps, opened, surveyed
from netmodel.errors import BadInput
from netmodel.verdict import Status


@fabric.command()
def simulate(
    places: Places,
    senders: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="8, or with --fail enough to fill the path.")
    ] = None,
    drain: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="What receivers take; 0 stalls.")
    ] = 100,
    fail: Annotated[
        str | None, typer.Option(metavar="SWITCH:PORT", help="Fail this link, in place of an incast.")
    ] = None,
    reroute: Annotated[
        float, typer.Option(min=0, max=1e6, metavar="MICROSECONDS", help="Until routing avoids it.")
    ] = 100,
    duration: Annotated[
        float | None,
        typer.Option(min=0.05, max=1e4, metavar="MILLISECONDS", help="How long to run; ten round trips by default."),
    ] = None,
    dcqcn: Annotated[bool, typer.Option(help="Whether senders slow down for ECN marks.")] = True,
    increase: Annotated[float, typer.Option(min=0, max=1e6, metavar="MBPS", help="DCQCN's additive step.")] = 40,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the plots to this HTML file.")
    ] = None,
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Run an incast or a link failure from A to B, and plot buffers, pauses, marks, throughput and drops."""
    from netkeel.reports.simulation import simulation_document, simulation_report
    from netkeel.usecases.simulation.traffic import Traffic, run_traffic

    scope, source, target = two_places(places)
    traffic = Traffic(senders, drain, duration and duration * 1000, dcqcn, increase / 1000, fail, reroute)
    with surveyed(scope, platform) as survey:
        simulated = run_traffic(survey, source, target, traffic)
    if output:
        from netkeel.reports.html.simulation import render_simulation

        write_file(output, render_simulation(simulated))
        say(f"Wrote {output}.", stderr=True)
    present(as_json, simulation_document(simulated), simulation_report(simulated))
    notify(*gaps(survey))
    finish(findings=simulated.status is Status.FAIL)


@fabric.command()
def collective(
    folder: Annotated[Path | None, typer.Argument(exists=True, help="In place of the store.")] = None,
    size: Annotated[str, typer.Option(help="What each GPU reduces, such as 256MB or 10GB.")] = "1GB",
    workload: Annotated[str | None, typer.Option(help="Use this workload's servers.")] = None,
    gpus: Annotated[list[str] | None, typer.Option(metavar="SITE=N", help="Use so many there.")] = None,
    overhead: Annotated[
        float, typer.Option(min=0, max=1e6, metavar="MICROSECONDS", help="The cost of each transfer.")
    ] = 3,
    as_json: Json = False,
) -> None:
    """Estimate ring, tree and hierarchical AllReduce, and name the link that governs each."""
    from netkeel.reports.collective import collective_report
    from netkeel.usecases.plant import load_plant
    from netkeel.usecases.simulation.collective import estimate_collective

    size_bytes, wanted = _bytes(size), dict(map(_site_and_count, gpus or ()))
    if len(wanted) < len(gpus or ()):
        raise BadInput("--gpus names a site twice.", hint="Give each site once, with its whole number.")
    with opened([str(folder)] if folder else []) as (survey, workspace):
        plant = load_plant(survey, workspace)
    found = estimate_collective(survey, plant, size_bytes, workload, wanted, overhead)
    present(as_json, found, collective_report(found))
    notify(*gaps(survey), *plant.strays)


def _bytes(text: str) -> float:
    found = re.fullmatch(r"(\d{1,15}(?:\.\d{1,9})?) ?(?:([kmgt])(i?))?b?", text.strip().lower())
    if not found or not float(found[1]):
        raise BadInput(f"{text!r} is not a size.", hint="Write it in bytes, or as 64kB, 256MiB or 10GB.")
    return float(found[1]) * float(1024 if found[3] else 1000) ** " kmgt".index(found[2] or " ")


def _site_and_count(text: str) -> tuple[str, int]:
    if not (found := re.fullmatch(r"(.+)=([1-9]\d{0,8})", text.strip())):
        raise BadInput(f"{text!r} is not a site and a number of GPUs.", hint="Write it as --gpus ams=576.")
    return found[1].lower(), int(found[2])
