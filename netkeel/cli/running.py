"""`tui` and `serve`."""

import sys
from typing import Annotated

import typer

from netkeel.cli.options import (
    DEFAULT_LIMITS,
    Concurrency,
    LoginRate,
    Timeout,
)
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits
from netmodel.errors import BadInput


def tui() -> None:
    """Open the operator's console: devices, history, diffs and findings."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("The console needs a terminal.", hint="In a script, use `netkeel status` or `netkeel check`.")
    from netkeel.tui.app import Console

    with unlocked_store() as workspace:
        Console(workspace).run()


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
