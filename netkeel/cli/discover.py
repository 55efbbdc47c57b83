"""`discover`."""

from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import DEFAULT_LIMITS, Concurrency, Json, LoginRate, Reason, Timeout, output_option
from netkeel.cli.output import finish, notify, present, write_file
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits


def discover(
    seed: Annotated[str, typer.Argument(metavar="SEED", help="The inventory device to start from.")],
    ranges: Annotated[list[str], typer.Option("--range", metavar="CIDR", help="Addresses that may be contacted.")],
    max_devices: Annotated[int, typer.Option(min=1, help="Contact at most this many neighbours.")] = 500,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The neighbours' SSH port, if not 22.")] = None,
    add: Annotated[bool, typer.Option("--add", help="Add the new devices to the inventory.")] = False,
    output: Annotated[Path | None, output_option("Write the new devices as CSV.")] = None,
    concurrency: Concurrency = DEFAULT_LIMITS.concurrency,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Walk LLDP from a device, with its credential, and propose the switches that are found."""
    from netkeel.reports.discovery import discovery_report, inventory_csv
    from netkeel.usecases.discover import FIELDS, Search, add_discovered, discover

    search = Search(seed, ranges, max_devices, port, Limits(concurrency, timeout, login_rate))
    with unlocked_store() as workspace:
        found = discover(workspace, search, reason)
        present(as_json, found.sightings, discovery_report(found.sightings))
        if output:
            write_file(output, inventory_csv(FIELDS, found.proposals))
        if add:
            add_discovered(workspace, found, reason)
    if found.proposals:
        notify("The new devices were added." if add else "No device was added. Use --add, or --output and an import.")
    finish(findings=found.incomplete)


COMMANDS: Commands = {Panel.INVENTORY: (discover,)}
