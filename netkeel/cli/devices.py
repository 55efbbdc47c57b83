"""`device`."""

from typing import Annotated

import typer

from netkeel.cli.editing import given, record_group, show_changes, show_records, write_record
from netkeel.cli.options import Device, Json, Reason, RequiredSelectors, Retired, Selectors
from netkeel.cli.output import notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput
from netmodel.records import RecordKind

_ACCESS = "How it is reached"

device = record_group(
    RecordKind.DEVICE,
    "Devices.",
    "name, and any of site, platform, role, model, version, serial, owner, tags, address, port, credential, "
    "transport, jump_host, jump_credential, legacy_ssh, config_command",
)


@device.command("edit", help="Change the selected devices. An empty value clears a field.")
@device.command("add", help="Add a device, or bring back a retired one.")
def write_device(
    context: typer.Context,
    names: Annotated[
        list[str], typer.Argument(metavar="NAME | SELECTOR...", help="One name to add; any selectors to edit.")
    ],
    site: Annotated[str | None, typer.Option(help="Its site, which is added if it is new.")] = None,
    platform: Annotated[str | None, typer.Option(help="Such as eos, ios or frr.")] = None,
    role: Annotated[str | None, typer.Option(help="Such as leaf, spine or border.")] = None,
    model: Annotated[str | None, typer.Option(help="Used until the device reports its own.")] = None,
    version: Annotated[str | None, typer.Option(help="Used until the device reports its own.")] = None,
    serial: Annotated[str | None, typer.Option(help="Used until the device reports its own.")] = None,
    owner: Annotated[str | None, typer.Option(help="The person or team that answers for it.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Add a tag.")] = None,
    untag: Annotated[list[str] | None, typer.Option(help="Remove a tag.")] = None,
    address: Annotated[str | None, typer.Option(help="IP address or host name.", rich_help_panel=_ACCESS)] = None,
    port: Annotated[str | None, typer.Option(help="If not the transport's usual one.", rich_help_panel=_ACCESS)] = None,
    credential: Annotated[str | None, typer.Option(help="If not `default`.", rich_help_panel=_ACCESS)] = None,
    transport: Annotated[
        str | None, typer.Option(help="auto, exec, netmiko, telnet or napalm.", rich_help_panel=_ACCESS)
    ] = None,
    jump_host: Annotated[str | None, typer.Option(help="HOST or HOST:PORT.", rich_help_panel=_ACCESS)] = None,
    jump_credential: Annotated[
        str | None, typer.Option(help="If not the device's own.", rich_help_panel=_ACCESS)
    ] = None,
    legacy_ssh: Annotated[
        bool | None, typer.Option(help="Allow SHA-1 and CBC algorithms.", rich_help_panel=_ACCESS)
    ] = None,
    config_command: Annotated[
        str | None, typer.Option(help="The command that prints its config, sent as typed.", rich_help_panel=_ACCESS)
    ] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    from netkeel.usecases.edit_inventory import edit_devices

    typed = given(site=site, platform=platform, role=role, model=model, version=version, serial=serial, owner=owner)
    typed |= given(address=address, port=port, credential=credential, transport=transport, legacy_ssh=legacy_ssh)
    typed |= given(jump_host=jump_host, jump_credential=jump_credential, config_command=config_command)
    if context.info_name == "edit":
        with unlocked_store() as workspace:
            changes = edit_devices(workspace, names, typed, add_tags=tag or (), remove_tags=untag or (), reason=reason)
        show_changes(changes, as_json)
    elif names[1:] or untag:
        raise BadInput(
            "`device add` takes one name, and no --untag.", hint="`netkeel device import` adds many at once."
        )
    else:
        typed |= given(name=names[0], tags=" ".join(tag) if tag else None)
        write_record("add", RecordKind.DEVICE, typed, reason, as_json)
    if transport and transport.lower() == "telnet":
        notify("Telnet sends the login and the config in clear text.")


@device.command("retire")
def retire_devices(selectors: RequiredSelectors, reason: Reason = None, as_json: Json = False) -> None:
    """Stop backing up and checking devices. Their history is kept."""
    from netkeel.usecases.edit_inventory import retire_devices

    with unlocked_store() as workspace:
        show_changes(retire_devices(workspace, selectors, reason), as_json)


@device.command("list")
def list_devices(selectors: Selectors = None, retired: Retired = False, as_json: Json = False) -> None:
    """List devices."""
    from netkeel.usecases.list_inventory import list_devices

    with unlocked_store() as workspace:
        assets = list_devices(workspace, selectors or (), retired=retired)
    if_none = "There are no devices yet. Run `netkeel device import FILE` or `netkeel device add`."
    show_records(assets, "name site platform role model version owner tags", as_json, if_none=if_none)


@device.command("show")
def show_device(name: Device, as_json: Json = False) -> None:
    """Show one device, with its last backup, hardware, optics and neighbours."""
    from netkeel.reports.inventory import device_report
    from netkeel.usecases.list_inventory import describe_device

    with unlocked_store() as workspace:
        detail = describe_device(workspace, name)
    present(as_json, detail, device_report(detail))


COMMANDS: Commands = {Panel.INVENTORY: (device,)}
