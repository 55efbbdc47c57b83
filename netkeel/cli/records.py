"""`site`, `port`, `link` and `module`. One function serves both `add` and `edit`, which take the same options."""

from typing import Annotated

import typer

from netkeel.cli.editing import given, record_group, show_records, write_record
from netkeel.cli.options import Device, Json, Reason, Retired, Selectors
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.records import RecordKind

SITE, PORT, LINK, MODULE = RecordKind.SITE, RecordKind.PORT, RecordKind.LINK, RecordKind.MODULE
Site = Annotated[str, typer.Argument(metavar="SITE")]
Speed = Annotated[str | None, typer.Option(help="In Gb/s, or with a unit: 400G, 1.6T.")]
Description = Annotated[str | None, typer.Option(help="Free text.")]

site = record_group(SITE, "Sites.", "name, and any of description, owner")
port = record_group(PORT, "Ports: those in each config, and your notes.", "device, name, and any of speed_gbps, note")
link = record_group(
    LINK,
    "Declared cables. `topology` shows all links.",
    "a_device, a_interface, b_device, b_interface, and any of speed_gbps, length_m",
)
module = record_group(
    MODULE, "Hardware modules and their serials.", "device, slot, and any of model, serial, description"
)


@site.command("edit", help="Change a site. An empty value clears a field.")
@site.command("add", help="Add a site, or bring back a retired one.")
def write_site(
    context: typer.Context,
    name: Site,
    description: Description = None,
    owner: Annotated[str | None, typer.Option(help="The person or team that answers for it.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    write_record(context.info_name, SITE, given(name=name, description=description, owner=owner), reason, as_json)


@site.command("retire")
def retire_site(name: Site, reason: Reason = None, as_json: Json = False) -> None:
    """Retire a site that has no devices in service."""
    write_record("retire", SITE, given(name=name), reason, as_json)


@site.command("list")
def list_sites(retired: Retired = False, as_json: Json = False) -> None:
    """List the sites."""
    from netkeel.usecases.list_inventory import list_sites

    with unlocked_store() as workspace:
        sites = list_sites(workspace, retired=retired)
    show_records(sites, "name devices owner description", as_json, if_none="There are no sites yet.")


@port.command("edit", help="Change what you recorded of a port. The device itself is not touched.")
@port.command("add", help="Record a port that no config shows, or bring back a retired one.")
def write_port(
    context: typer.Context,
    device: Device,
    name: str,
    speed: Speed = None,
    note: Description = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    write_record(context.info_name, PORT, given(device=device, name=name, speed_gbps=speed, note=note), reason, as_json)


@port.command("retire")
def retire_port(device: Device, name: str, reason: Reason = None, as_json: Json = False) -> None:
    """Take a port off the list. While a config has it, it is still checked."""
    write_record("retire", PORT, given(device=device, name=name), reason, as_json)


@port.command("list")
def list_ports(selectors: Selectors = None, retired: Retired = False, as_json: Json = False) -> None:
    """List the ports of devices."""
    from netkeel.usecases.list_inventory import list_ports

    with unlocked_store() as workspace:
        ports = list_ports(workspace, selectors or (), retired=retired)
    fields = "device name enabled mtu lag addresses speed_gbps description note"
    show_records(ports, fields, as_json, if_none="No ports are known yet: a backup or an import finds them.")


@link.command("edit", help="Change a cable's speed or length. An empty value clears it.")
@link.command("add", help="Declare a cable, or bring back a retired one.")
def write_link(
    context: typer.Context,
    a_device: str,
    a_interface: str,
    b_device: str,
    b_interface: str,
    speed: Speed = None,
    length: Annotated[str | None, typer.Option(help="In metres, or with a unit: 83km.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    ends = given(a_device=a_device, a_interface=a_interface, b_device=b_device, b_interface=b_interface)
    write_record(context.info_name, LINK, ends | given(speed_gbps=speed, length_m=length), reason, as_json)


@link.command("retire")
def retire_link(
    a_device: str, a_interface: str, b_device: str, b_interface: str, reason: Reason = None, as_json: Json = False
) -> None:
    """Retire a declared cable."""
    ends = given(a_device=a_device, a_interface=a_interface, b_device=b_device, b_interface=b_interface)
    write_record("retire", LINK, ends, reason, as_json)


@link.command("list")
def list_links(selectors: Selectors = None, retired: Retired = False, as_json: Json = False) -> None:
    """List the declared cables."""
    from netkeel.usecases.list_inventory import list_links

    with unlocked_store() as workspace:
        links = list_links(workspace, selectors or (), retired=retired)
    fields = "a_device a_interface b_device b_interface speed_gbps length_m"
    show_records(links, fields, as_json, if_none="No cables are declared. `netkeel topology` shows those it can infer.")


@module.command("edit", help="Change a module. A backup overwrites those that the device reports.")
@module.command("add", help="Record a module that the device does not report, or bring back a retired one.")
def write_module(
    context: typer.Context,
    device: Device,
    slot: str,
    model: Annotated[str | None, typer.Option(help="Its part number.")] = None,
    serial: Annotated[str | None, typer.Option(help="Its serial number.")] = None,
    description: Description = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    typed = given(device=device, slot=slot, model=model, serial=serial, description=description)
    write_record(context.info_name, MODULE, typed, reason, as_json)


@module.command("retire")
def retire_module(device: Device, slot: str, reason: Reason = None, as_json: Json = False) -> None:
    """Retire a module."""
    write_record("retire", MODULE, given(device=device, slot=slot), reason, as_json)


@module.command("list")
def list_modules(selectors: Selectors = None, retired: Retired = False, as_json: Json = False) -> None:
    """List the modules of devices."""
    from netkeel.usecases.list_inventory import list_modules

    with unlocked_store() as workspace:
        modules = list_modules(workspace, selectors or (), retired=retired)
    fields = "device slot model serial description"
    show_records(modules, fields, as_json, if_none="No modules are known yet: a backup finds them.")


COMMANDS: Commands = {Panel.INVENTORY: (site, port, link, module)}
