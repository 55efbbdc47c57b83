"""The root command. Each module here lists its own in `COMMANDS`, and the catalogue says where to find them."""

from enum import StrEnum
from typing import Annotated

import typer

from netkeel.cli.groups import Root

app = typer.Typer(cls=Root, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_EPILOG = """`netkeel COMMAND --help` has its options and examples.

Exits with 1 for findings, differences or failures, 2 for bad input, else 0."""


class LogLevel(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    DEBUG = "debug"


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"netkeel {version('netkeel')}")
        raise typer.Exit


@app.callback(epilog=_EPILOG)
def netkeel(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log each step: `--log debug`.")] = False,
    log: Annotated[
        LogLevel | None,
        typer.Option(
            envvar="NETKEEL_LOG", metavar="LEVEL", case_sensitive=False, help="What to log on standard error."
        ),
    ] = None,
) -> None:
    """Back up a network over SSH, keep its history, map it and check it.

    New here? Run `netkeel demo`, or `netkeel check FOLDER` on saved configs.
    """
    if level := LogLevel.DEBUG if verbose else log:
        from netkeel.logs import log_to_stderr

        log_to_stderr(level)
