"""`ztp` and `replace`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import (
    DEFAULT_LIMITS,
    Concurrency,
    Device,
    Json,
    LoginRate,
    Reason,
    Selectors,
    Timeout,
    duration,
    one_line,
)
from netkeel.cli.output import finish, notify, present, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits
from netmodel.verdict import Status

if TYPE_CHECKING:
    from netmodel.ztp import Enrolment

ztp = typer.Typer(name="ztp", help="Give blank devices their config: zero-touch provisioning.")

Serial = Annotated[str | None, typer.Option(help="The chassis serial number, as on its label.")]
Mac = Annotated[str | None, typer.Option(help="The MAC address of the port that asks for a lease.")]
Model = Annotated[str | None, typer.Option(callback=one_line, help="The model to expect. By default the inventory's.")]
Version = Annotated[
    str | None, typer.Option(callback=one_line, help="The software version to expect. By default the inventory's.")
]
OpenFor = Annotated[str, typer.Option(metavar="TIME", help="How long the config is served.")]


class DhcpServer(StrEnum):
    DNSMASQ = "dnsmasq"
    KEA = "kea"


@ztp.command()
def register(
    device: Device,
    serial: Serial = None,
    mac: Mac = None,
    template: Annotated[Path | None, typer.Option(help="A Jinja template, in place of the role's golden one.")] = None,
    config: Annotated[Path | None, typer.Option(help="A finished config, in place of a template.")] = None,
    version: Version = None,
    model: Model = None,
    open_for: OpenFor = "24h",
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Enrol hardware as a device of the inventory. Its config is rendered and vetted now."""
    from netkeel.usecases.ztp.enrol import Hardware, register_device

    hardware = Hardware(serial, mac, model, version)
    with unlocked_store() as workspace:
        enrolled = register_device(
            workspace, device, hardware, duration(open_for), template=template, config=config, reason=reason
        )
    _show_opened(enrolled.enrolment, enrolled.cautions, as_json)


def replace(
    device: Device,
    serial: Serial = None,
    mac: Mac = None,
    from_version: Annotated[
        int | None, typer.Option(metavar="N", help="Serve this stored version, not the last good one.")
    ] = None,
    without_secrets: Annotated[
        bool, typer.Option("--without-secrets", help="Leave out the secrets that Cumulus Linux masks in a backup.")
    ] = False,
    version: Version = None,
    model: Model = None,
    open_for: OpenFor = "24h",
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Enrol new hardware to get a device's last good config from `ztp serve`."""
    from netkeel.usecases.ztp.enrol import Hardware, replace_device

    hardware = Hardware(serial, mac, model, version)
    with unlocked_store() as workspace:
        enrolled = replace_device(
            workspace,
            device,
            hardware,
            duration(open_for),
            number=from_version,
            without_secrets=without_secrets,
            reason=reason,
        )
    _show_opened(enrolled.enrolment, enrolled.cautions, as_json)


@ztp.command("list")
def list_enrolments(
    selectors: Selectors = None,
    checks: Annotated[bool, typer.Option("--checks", help="Show each check as it was last made.")] = False,
    as_json: Json = False,
) -> None:
    """List the enrolments."""
    from netkeel.reports.ztp import checks_text, enrolment_document, enrolment_table
    from netkeel.usecases.ztp.enrol import read_enrolments

    with unlocked_store() as workspace:
        found = read_enrolments(workspace, selectors or ())
    parts = checks_text(found) if checks and found else [enrolment_table(found)]
    present(as_json, [enrolment_document(one) for one in found], parts)


@ztp.command()
def close(device: Device, reason: Reason = None, as_json: Json = False) -> None:
    """Stop serving a device's config."""
    from netkeel.reports.text import plain
    from netkeel.reports.ztp import enrolment_document
    from netkeel.usecases.ztp.enrol import close_enrolment

    with unlocked_store() as workspace:
        closed = close_enrolment(workspace, device, reason)
    present(as_json, enrolment_document(closed), [plain(f"The enrolment of {closed.device} is closed.")])


@ztp.command()
def reopen(device: Device, open_for: OpenFor = "24h", reason: Reason = None, as_json: Json = False) -> None:
    """Serve the same config to the same hardware again, at any address."""
    from netkeel.usecases.ztp.enrol import reopen_enrolment

    with unlocked_store() as workspace:
        _show_opened(reopen_enrolment(workspace, device, duration(open_for), reason), (), as_json)


@ztp.command()
def dhcp(
    server: Annotated[DhcpServer, typer.Argument(help="Whose settings to print.")],
    url: Annotated[str, typer.Option(help="Where devices reach `ztp serve`: http://192.0.2.1:8421.")],
    selectors: Selectors = None,
    interface: Annotated[str | None, typer.Option(help="With --subnet and --pool: a whole server's settings.")] = None,
    subnet: Annotated[str | None, typer.Option(metavar="NETWORK", help="Such as 192.0.2.0/24.")] = None,
    pool: Annotated[str | None, typer.Option(metavar="FIRST-LAST", help="The addresses to lease.")] = None,
    router: Annotated[str | None, typer.Option(metavar="ADDRESS", help="The subnet's gateway.")] = None,
    dns: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A name server. NX-OS wants one.")] = None,
    as_json: Json = False,
) -> None:
    """Print DHCP settings that lead the hardware of open enrolments to its bootstrap."""
    from netkeel.reports.dhcp import dnsmasq_settings, kea_settings, read_scope
    from netkeel.usecases.ztp.offers import plan_offers

    scope = read_scope(interface, subnet, pool, router, dns)
    with unlocked_store() as workspace:
        plan = plan_offers(workspace, url, selectors or ())
    settings = (dnsmasq_settings if server is DhcpServer.DNSMASQ else kea_settings)(plan.offers, scope)
    notify(*plan.left_out or (() if plan.offers else ("No enrolment is open, so no device is told anything.",)))
    if as_json:
        show_json({"server": server, "settings": settings, "left_out": plan.left_out})
    else:
        sys.stdout.write(settings)
    finish(findings=plan.left_out)


@ztp.command()
def serve(
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Where devices are answered.")] = "127.0.0.1:8421",
    cert: Annotated[
        Path | None, typer.Option("--tls-cert", "--cert", help="A PEM certificate, to serve HTTPS.")
    ] = None,
    key: Annotated[Path | None, typer.Option("--tls-key", "--key", help="The certificate's private key.")] = None,
    url: Annotated[str | None, typer.Option(help="How devices reach this server, if by a name or through NAT.")] = None,
    allow: Annotated[list[str] | None, typer.Option(metavar="NETWORK", help="Answer only these networks.")] = None,
    verify_after: Annotated[str, typer.Option(metavar="TIME", help="From a fetch to the first check.")] = "1m",
    settle: Annotated[str, typer.Option(metavar="TIME", help="How long a failing check is made again.")] = "20m",
    concurrency: Concurrency = DEFAULT_LIMITS.concurrency,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
) -> None:
    """Serve bootstraps and configs until stopped, and check each device once it is up."""
    from netkeel.service.ztp_server import Settings, run_ztp

    limits = Limits(concurrency, timeout, login_rate)
    settings = Settings(listen, duration(verify_after), duration(settle), limits, url, cert, key, allow or ())
    with unlocked_store() as workspace:
        run_ztp(workspace, settings)


@ztp.command()
def verify(
    selectors: Selectors = None,
    concurrency: Concurrency = DEFAULT_LIMITS.concurrency,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Back up and check the devices that have fetched their config, and close their enrolments."""
    from netkeel.reports.ztp import checks_text, enrolment_document
    from netkeel.usecases.ztp.verify import verify_devices

    with unlocked_store() as workspace:
        found = verify_devices(workspace, selectors or (), Limits(concurrency, timeout, login_rate), reason)
    present(as_json, [enrolment_document(one) for one in found], checks_text(found))
    finish(findings=any(not one.checks or any(check.status is Status.FAIL for check in one.checks) for one in found))


def _show_opened(enrolment: "Enrolment", cautions: tuple[str, ...], as_json: bool) -> None:
    from netkeel.reports.ztp import enrolment_document, opened_text

    present(as_json, enrolment_document(enrolment) | {"cautions": cautions}, opened_text(enrolment))
    notify(*cautions)


COMMANDS: Commands = {Panel.CHANGE: (ztp, replace)}
