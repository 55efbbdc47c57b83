"""`tui` and `serve`."""

from pathlib import Path
from typing import Annotated

import typer

from netkeel.api.settings import USUAL_RATE, HttpSettings
from netkeel.cli.console import Light, open_console
from netkeel.cli.options import (
    DEFAULT_LIMITS,
    Concurrency,
    LoginRate,
    Timeout,
)
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.schedules import add_schedule as add_schedule
from netkeel.cli.schedules import list_schedules as list_schedules
from netkeel.cli.schedules import remove_schedule as remove_schedule
from netkeel.cli.schedules import schedule as schedule
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits
from netmodel.errors import BadInput


def tui(
    page: Annotated[str, typer.Argument(help="Where to start, such as drift.")] = "overview", light: Light = False
) -> None:
    """Open the operator's console. In it, ? shows the keys and q quits."""
    open_console(page, light=light)


def serve(
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Where the API answers.")] = "127.0.0.1:8420",
    concurrency: Concurrency = DEFAULT_LIMITS.concurrency,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A PEM certificate, to serve HTTPS.")] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's private key.")] = None,
    rate_limit: Annotated[int, typer.Option(min=1, max=10**6, help="API requests a minute, per token.")] = USUAL_RATE,
    syslog: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Back up devices that tell of a change here.")
    ] = None,
    syslog_relay: Annotated[
        list[str] | None, typer.Option(metavar="NETWORK", help="Believe its messages' host names.")
    ] = None,
) -> None:
    """Run schedules, jobs, notices and the HTTP API until stopped."""
    from netkeel.service.server import run_service
    from netkeel.service.syslog import Syslog

    if syslog_relay and not syslog:
        raise BadInput("--syslog-relay does nothing without --syslog.", hint="Add --syslog HOST:PORT.")
    ear = Syslog(syslog, syslog_relay or ()) if syslog else None
    with unlocked_store() as workspace:
        run_service(
            workspace,
            listen,
            Limits(concurrency, timeout, login_rate),
            http=HttpSettings(tls_cert, tls_key, rate_limit),
            syslog=ear,
        )


COMMANDS: Commands = {Panel.START: (tui,), Panel.RUN: (serve,)}
