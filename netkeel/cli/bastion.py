"""`bastion` and `ssh`."""

from datetime import timedelta
from typing import Annotated

import typer

from netkeel.cli.options import DEFAULT_LIMITS, Device, Timeout, duration
from netkeel.cli.output import ExitCode, show_error
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import DeviceFailed

_MEGABYTE = 1_000_000


def _time(meaning: str) -> object:
    return typer.Option(parser=duration, metavar="TIME", help=meaning)


Idle = Annotated[timedelta, _time("End a session after this long without a key.")]
Largest = Annotated[int, typer.Option(min=1, max=1000, metavar="MB", help="End a session whose recording is this big.")]


def bastion(
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Where SSH clients connect.")] = "127.0.0.1:2222",
    idle: Idle = "15m",  # type: ignore[assignment]
    login_timeout: Annotated[timedelta, _time("The time allowed for logging in.")] = "30s",  # type: ignore[assignment]
    attempts: Annotated[int, typer.Option(min=1, help="Failed logins that lock an address out.")] = 10,
    lockout: Annotated[timedelta, _time("How long a lock-out lasts.")] = "5m",  # type: ignore[assignment]
    connections: Annotated[int, typer.Option(min=1, max=1000, help="The most at once.")] = 100,
    largest_recording: Largest = 64,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
) -> None:
    """Let users reach devices with `ssh NAME+DEVICE@HOST`, and record what they do."""
    from netkeel.usecases.sessions import silence_libraries

    silence_libraries()
    from netkeel.bastion.server import run_bastion
    from netkeel.bastion.settings import Settings
    from netkeel.logs import log_to_stderr
    from netkeel.service.binding import bind
    from netkeel.usecases.sessions.seat import Terms

    terms = Terms(idle.total_seconds(), largest_recording * _MEGABYTE, timeout)
    settings = Settings(terms, connections, attempts, lockout.total_seconds(), login_timeout.total_seconds())
    with unlocked_store() as workspace, bind(listen) as listener:
        log_to_stderr()
        run_bastion(workspace, listener, settings)


def ssh(
    device: Device,
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[COMMAND]...", help="Quote one that has options. None means a shell.")
    ] = None,
    tty: Annotated[bool, typer.Option("--tty", "-t", help="Give the command a terminal, and your keys.")] = False,
    idle: Idle = "15m",  # type: ignore[assignment]
    largest_recording: Largest = 64,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
) -> None:
    """Open a recorded shell on a device, or run one command, and then back it up. Ctrl-] hangs up."""
    from netkeel.usecases.sessions import silence_libraries

    silence_libraries()
    from netkeel.bastion.local import attend_here
    from netkeel.usecases.sessions.seat import Terms

    terms = Terms(idle.total_seconds(), largest_recording * _MEGABYTE, timeout)
    line = " ".join(command) if command else None
    with unlocked_store() as workspace:
        try:
            status = attend_here(workspace, device, line, terms, wants_terminal=tty or line is None)
        except DeviceFailed as failure:
            show_error(failure)
            status = ExitCode.FINDINGS
    raise typer.Exit(status)


COMMANDS: Commands = {Panel.RUN: (bastion,), Panel.CHANGE: (ssh,)}
