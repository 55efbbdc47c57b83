"""`fabric capacity`, `place`, `fail` and `risks`."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.fabric import fabric
from netkeel.cli.options import Feeds, Json, Platform
from netkeel.cli.output import finish, notify, present
from netkeel.cli.scope import gaps, opened
from netmodel.errors import BadInput

if TYPE_CHECKING:
    from netkeel.usecases.planning.estate import Estate
    from netkeel.usecases.workspace import Workspace

Folder = Annotated[Path | None, typer.Argument(help="A folder of configs, or a .clab.yml. Nothing means the store.")]
Sites = Annotated[
    list[str] | None,
    typer.Option("--between", metavar="SITE", help="Only the pairs among these sites, or of this one."),
]


def _ratio(value: float) -> float:
    if not (math.isfinite(value) and 0.001 <= value <= 1e6):
        raise typer.BadParameter("give a number from 0.001 to 1000000")
    return value


@contextmanager
def _estate(folder: Path | None, platform: str | None) -> Iterator[tuple["Estate", "Workspace | None"]]:
    from netkeel.usecases.planning.estate import Estate

    if folder and not folder.exists():
        raise BadInput(f"{folder} does not exist.", hint="Check the path, or leave it out to use the store.")
    with opened([str(folder)] if folder else [], platform, plan_suffices=True) as (survey, workspace):
        yield Estate.of(survey, workspace), workspace
    notify(*gaps(survey))


@fabric.command()
def capacity(
    folder: Folder = None,
    maintenance: Annotated[list[str] | None, typer.Option(metavar="DEVICE", help="Take this device out first.")] = None,
    sites: Sites = None,
    everything: Annotated[bool, typer.Option("--all", help="Also list each switch and each rack.")] = False,
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Show the flow between sites, what the worst single failure leaves, and the ports, power and space left."""
    from netkeel.reports.planning.capacity import capacity_report
    from netkeel.usecases.planning.capacity import find_capacity

    with _estate(folder, platform) as (estate, _):
        found = find_capacity(estate, maintenance or (), sites or ())
        present(as_json, found, capacity_report(found, everything=everything))


@fabric.command()
def place(
    gpus: Annotated[int, typer.Option(min=1, max=10**8, help="How many to add.")],
    folder: Folder = None,
    server_type: Annotated[str | None, typer.Option(metavar="TYPE", help="By default, the commonest in use.")] = None,
    oversubscription: Annotated[
        float, typer.Option(callback=_ratio, metavar="RATIO", help="The most for a leaf: host ports over uplinks.")
    ] = 1,
    wan_oversubscription: Annotated[
        float, typer.Option(callback=_ratio, metavar="RATIO", help="NICs away from the main site, over the flow to it.")
    ] = 8,
    feeds: Feeds = None,
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Say where more GPUs fit, what limits each site, which switches on the way are at risk, and the cost."""
    from fabric_model.capacity.placing import Fit, Request
    from netkeel.reports.planning.place import placed_document, placed_report
    from netkeel.usecases.planning import place as placing

    with _estate(folder, platform) as (estate, workspace):
        request = Request(gpus, placing.server_type(estate.plant, server_type), oversubscription, wan_oversubscription)
        placed = placing.place(estate, request, workspace, feeds or ())
        present(as_json, placed_document(placed), placed_report(placed))
    finish(findings=placed.placement.fit is not Fit.FITS)


@fabric.command()
def fail(
    folder: Folder = None,
    device: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A switch, cluster or host.")] = None,
    link: Annotated[list[str] | None, typer.Option(metavar="SWITCH:PORT", help="Either end of a link.")] = None,
    circuit: Annotated[list[str] | None, typer.Option(metavar="NAME", help="All its links.")] = None,
    duct: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Every circuit in it.")] = None,
    site: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Every switch and host there.")] = None,
    sites: Sites = None,
    prove: Annotated[bool, typer.Option(help="Whether to prove RoCE lossless before and after.")] = True,
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Show what a failure would do. All that is named fails at once."""
    from fabric_model.capacity.failure import Kind
    from netkeel.reports.planning.fail import aftermath_report
    from netkeel.usecases.planning.fail import fail
    from netkeel.usecases.planning.outage import Failed

    named = {Kind.DEVICE: device, Kind.LINK: link, Kind.CIRCUIT: circuit, Kind.DUCT: duct, Kind.SITE: site}
    asked = [Failed(kind, name) for kind, names in named.items() for name in names or ()]
    with _estate(folder, platform) as (estate, _):
        aftermath = fail(estate, asked, sites or (), proving=prove)
        present(as_json, aftermath, aftermath_report(aftermath))


@fabric.command()
def risks(
    folder: Folder = None,
    sites: Sites = None,
    top: Annotated[int, typer.Option("--limit", "--top", min=1, help="How many rows to show. JSON has them all.")] = 20,
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Rank the single points of failure among the switches, links, circuits and ducts."""
    from netkeel.reports.planning.risks import risks_report
    from netkeel.usecases.planning.risks import find_risks

    with _estate(folder, platform) as (estate, _):
        found = find_risks(estate, sites or ())
        present(as_json, found, risks_report(found, top))
    finish(findings=not found.is_clear)
