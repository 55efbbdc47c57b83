"""`fabric`: trace RoCE, size headroom, mend findings, and declare what configs cannot show."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import Json, Platform, Reason
from netkeel.cli.output import finish, notify, present, write_file
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.scope import Scope, gaps, opened, surveyed
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput

if TYPE_CHECKING:
    from netmodel.roce import Chip

fabric = typer.Typer(name="fabric", help="Prove and mend lossless RoCE; plan capacity, failures and traffic.")

OwnChips = Annotated[Path | None, typer.Option("--chips", metavar="FILE", help="A fabric.yaml with chips of your own.")]


Places = Annotated[
    list[str],
    typer.Argument(metavar="[FOLDER] A B", help="Each is a switch, SWITCH:PORT, or a host whose NICs were read."),
]


def two_places(words: list[str]) -> tuple[list[str], str, str]:
    """The scope, A and B. The folder may also come last."""
    if len(words) == 2:
        return [], words[0], words[1]
    if len(words) == 3:
        for folder, source, target in (words, (words[2], *words[:2])):
            if Path(folder).exists():
                return [folder], source, target
    raise BadInput("Give two places, after a folder if there is one.", hint="Write a port as SWITCH:PORT.")


@fabric.command()
def trace(places: Places, platform: Platform = None, as_json: Json = False) -> None:
    """Follow RoCE from A to B over every equal-cost path, and mark the first broken hop."""
    from netkeel.reports.trace import trace_document, trace_report
    from netkeel.usecases.lossless.follow import follow, read_counters

    scope, source, target = two_places(places)
    with opened(scope, platform) as (survey, workspace):
        followed = follow(survey, source, target)
        devices = {port.device for one in followed.hops for port in one.hop.ports}
        counters = read_counters(workspace, survey.fabric, devices) if workspace else {}
    present(as_json, trace_document(followed, counters), trace_report(followed, counters))
    notify(*gaps(survey))
    finish(findings=not followed.hops or any(found.status == "fail" for one in followed.hops for found in one.findings))


@fabric.command()
def headroom(
    speed: Annotated[float, typer.Option(metavar="GBPS", max=100_000, help="The port's speed.")],
    length: Annotated[float | None, typer.Option(metavar="METRES", help="The fibre's length.")] = None,
    rtt: Annotated[float | None, typer.Option(metavar="MICROSECONDS", help="A measured round trip.")] = None,
    mtu: Annotated[int, typer.Option(min=576, max=65535, help="The IP MTU; for NVIDIA's formula, the port's.")] = 9216,
    chip: Annotated[str | None, typer.Option(help="A chip or a model, for its vendor's figure.")] = None,
    small_packets: Annotated[float, typer.Option(metavar="PERCENT", help="Their share, for NVIDIA's formula.")] = 100,
    own_chips: OwnChips = None,
    as_json: Json = False,
) -> None:
    """Work out how much buffer a lossless link needs at each end."""
    from netkeel.reports.headroom import sizing_report
    from netkeel.usecases.lossless.size_headroom import size_headroom

    sizing = size_headroom(speed, length, rtt, mtu, chip, small_packets, _chips_in(own_chips))
    present(as_json, sizing, [sizing_report(sizing)])


@fabric.command()
def chips(own_chips: OwnChips = None, as_json: Json = False) -> None:
    """List the chips that netkeel knows, their models and memory, and where each figure is from."""
    from fabric_model.roce import CHIPS
    from netkeel.reports.headroom import chips_report

    known = [*_chips_in(own_chips), *CHIPS]
    present(as_json, known, [chips_report(known)])


@fabric.command()
def fix(
    scope: Scope = None,
    rule: Annotated[list[str] | None, typer.Option(help="Only the findings of this rule.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="Also write each device's commands here.")
    ] = None,
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Show the commands that mend lossless findings, once they are proven to. Sends nothing."""
    from netkeel.reports.mending import mending_document, mending_report
    from netkeel.usecases.lossless.mend import mend_findings

    with surveyed(scope or [], platform) as survey:
        mending = mend_findings(survey, rule or ())
    if output:
        output.mkdir(parents=True, exist_ok=True)
        for one in mending.fixes:
            write_file(output / f"{one.device.replace('/', '_')}.fix", one.shown)
    present(as_json, mending_document(mending), mending_report(mending))
    notify(*gaps(survey))
    finish(findings=mending.fixes or mending.unmended)


@fabric.command()
def declare(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="A fabric.yaml, and mlnx_qos output named by host.")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Print a fabric.yaml with every key.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Tell the store what configs cannot show: markings, long links, unseen settings and hosts' NICs."""
    from netkeel.reports.text import marked, table
    from netkeel.usecases.lossless.declare import EXAMPLE, declare
    from netkeel.usecases.survey_store import survey_store

    if example:
        sys.stdout.write(EXAMPLE.read_text(encoding="utf-8"))
        return
    if not files:
        raise BadInput("No file is named.", hint="`netkeel fabric declare --example` prints one to start from.")
    with unlocked_store() as workspace:
        survey = survey_store(workspace)
        effects = declare(workspace, files, reason, fabric=survey.fabric)
    rows = [{"name": name, "outcome": effect} for name, effect in effects.items()]
    present(as_json, rows, [table(("declared", "outcome"), ((name, marked(one)) for name, one in effects.items()))])


@fabric.command()
def declared(
    name: Annotated[str | None, typer.Argument(help="Print this one: fabric.yaml, or a host.")] = None,
    as_json: Json = False,
) -> None:
    """List what is declared in the store."""
    from netkeel.reports.text import printable, table
    from netkeel.usecases.lossless.declare import list_declared

    with unlocked_store() as workspace:
        kept = list_declared(workspace, name)
    if name and not as_json:
        sys.stdout.write(printable(kept[0].text.replace("\r\n", "\n")))
    else:
        listing = table(("declared", "since"), ((one.name, one.time) for one in kept))
        present(as_json, kept, [listing if kept else "Nothing is declared."])


@fabric.command()
def withdraw(
    name: Annotated[str, typer.Argument(help="fabric.yaml, or a host.")], reason: Reason = None, as_json: Json = False
) -> None:
    """Remove a declaration from the store."""
    from netkeel.reports.text import plain
    from netkeel.usecases.lossless.declare import withdraw

    with unlocked_store() as workspace:
        withdraw(workspace, name, reason)
    present(as_json, {"name": name, "outcome": "removed"}, [plain(f"Withdrew {name}.")])


def _chips_in(path: Path | None) -> "tuple[Chip, ...]":
    if path is None:
        return ()
    from netkeel.usecases.lossless.declare import chips_in

    return chips_in(path)


COMMANDS: Commands = {Panel.READ: (fabric,)}
