"""`tui` and `serve`."""

from typing import Annotated

import typer

from netkeel.cli.console import Light, open_console
from netkeel.cli.options import (
    DEFAULT_LIMITS,
    Concurrency,
    LoginRate,
    Timeout,
)
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits


def tui(light: Light = False) -> None:
    """Open the operator's console. In it, ? shows the keys and q quits."""
    open_console(light=light)


def serve(
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Where /healthz answers.")] = "127.0.0.1:8420",
    concurrency: Concurrency = DEFAULT_LIMITS.concurrency,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
) -> None:
    """Run schedules, jobs and notices until stopped."""
    from netkeel.service.server import run_service

    with unlocked_store() as workspace:
        run_service(workspace, listen, Limits(concurrency, timeout, login_rate))


COMMANDS: Commands = {Panel.RUN: (tui, serve)}
