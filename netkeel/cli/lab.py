"""`lab`."""

import shlex
import signal
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json
from netkeel.cli.output import present, say
from netkeel.cli.panels import Commands, Panel
from netmodel.errors import BadInput

Inventory = Annotated[Path, typer.Option(metavar="FILE", help="Where to write devices.csv, once the lab is ready.")]

lab = typer.Typer(name="lab", help="Switches to try netkeel on.")


@lab.command()
def up(
    inventory: Inventory,
    links: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to write the cable plan.")] = None,
    fault: Annotated[list[str] | None, typer.Option(help="Plant this fault.")] = None,
    all_platforms: Annotated[
        bool, typer.Option("--all-platforms", help="Serve one switch of each platform instead.")
    ] = False,
) -> None:
    """Serve a simulated two-site RoCE fabric over SSH on loopback, until stopped."""
    from lab.fabric import all_platforms_fabric, two_site_fabric
    from lab.faults import with_faults
    from lab.server import running_lab
    from lab.switch import PASSWORD, USERNAME

    if all_platforms and fault:
        raise BadInput(
            "Faults can be planted only in the two-site fabric.", hint="Leave out --fault or --all-platforms."
        )
    fabric = all_platforms_fabric() if all_platforms else with_faults(two_site_fabric(), fault or ())
    _end_cleanly_on_signals()
    with running_lab(fabric.switches) as switches:
        steps = [f"netkeel device import {shlex.quote(str(inventory))}"]
        # Named after the inventory, so that a `fabric.yaml` of the user's is never overwritten.
        declarations = inventory.parent / f"{inventory.stem}.lab.yaml"
        if links:
            fabric.write_links(links)
            steps.append(f"netkeel link import {shlex.quote(str(links))}")
        fabric.write_declarations(declarations)
        fabric.write_devices(switches, inventory)
        say(f"{len(switches)} switches are up, login {USERNAME} / {PASSWORD}. Ctrl-C stops them.", "bold", stderr=True)
        _suggest(
            f"echo {PASSWORD} | netkeel credential add default --username {USERNAME} --password-stdin",
            *steps,
            "netkeel backup",
            f"netkeel fabric declare {shlex.quote(str(declarations))}",
            "netkeel check --pack lossless",
        )
        if not links:
            say("To prove RoCE, add --links FILE: only the cable plan has the links' lengths.", stderr=True)
        _wait()


@lab.command()
def frr(inventory: Inventory) -> None:
    """Run real FRR routers in network namespaces, until stopped. Needs root and FRR."""
    from lab.frr import running_routers

    _end_cleanly_on_signals()
    with running_routers() as ring:
        ring.write_devices(inventory)
        say(f"{len(ring.routers)} FRR routers are up. Ctrl-C stops them.", "bold", stderr=True)
        _suggest(
            f"netkeel credential add default --username {ring.username} --ssh-key {ring.key_file}",
            f"netkeel device import {shlex.quote(str(inventory))}",
            f"{shlex.join(ring.client_prefix)} netkeel backup",
        )
        _wait()


@lab.command()
def faults(as_json: Json = False) -> None:
    """List the faults that can be planted, and what each breaks."""
    from lab.faults import FAULTS
    from netkeel.reports.text import table

    fields = ("name", "device", "interface", "breaks", "description")
    rows = [[getattr(fault, field) for field in fields] for fault in FAULTS]
    present(as_json, [dict(zip(fields, row, strict=True)) for row in rows], [table(fields, rows)])


def _suggest(*commands: str) -> None:
    say("\n  ".join(["In another terminal, after `netkeel init`:", *commands]), stderr=True)


def _end_cleanly_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))


def _wait() -> None:
    while True:
        # A signal may be handed to the lab's thread, so this one must wake now and then to act on it.
        time.sleep(0.2)


COMMANDS: Commands = {Panel.START: (lab,)}
