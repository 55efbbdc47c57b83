"""Gathers the commands: each module here lists its own in `COMMANDS`."""

import importlib
import pkgutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.panels import Commands, Panel

_FOLDER = str(Path(__file__).parent)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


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


@app.callback(epilog="Exits with 1 for findings, differences or failures, 2 for bad input, and otherwise 0.")
def netkeel(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log each step: `--log debug`.")] = False,
    log: Annotated[
        LogLevel | None, typer.Option(envvar="NETKEEL_LOG", case_sensitive=False, help="What to log on standard error.")
    ] = None,
) -> None:
    """Back up a network over SSH, keep its history, map it and check it.

    New here? Run `netkeel demo`, or `netkeel check FOLDER` on saved configs.
    """
    if level := LogLevel.DEBUG if verbose else log:
        from netkeel.logs import log_to_stderr

        log_to_stderr(level)


def _add_commands() -> None:
    modules = (importlib.import_module(f"netkeel.cli.{module.name}") for module in pkgutil.iter_modules([_FOLDER]))
    tables: list[Commands] = [module.COMMANDS for module in modules if hasattr(module, "COMMANDS")]
    for panel in Panel:
        for entry in (entry for table in tables for entry in table.get(panel, ())):
            if isinstance(entry, typer.Typer):
                app.add_typer(entry, no_args_is_help=True, rich_help_panel=panel)
            else:
                app.command(entry.__name__.rstrip("_"), rich_help_panel=panel)(entry)


_add_commands()
