"""Opens the console: on the user's store, or on the demo's."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.output import ExitCode, say, write_file
from netkeel.cli.progress import backup_progress
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput, NotSignedIn

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace

Light = Annotated[bool, typer.Option("--light", envvar="NETKEEL_LIGHT", help="Use the console's light theme.")]


def in_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def open_console(page: str, *, light: bool) -> None:
    if not in_terminal():
        raise BadInput("The console needs a terminal.", hint="In a script, use `netkeel status` or `netkeel check`.")
    from netkeel.tui.page import all_pages
    from netkeel.tui.welcome import Welcome
    from netkeel.usecases.workspace import StoreLocation

    if page not in (names := [name for name, one in all_pages().items() if one.SECTION]):
        raise BadInput(f"The console has no page called {page}.", hint=f"Its pages are: {', '.join(names)}.")
    location = StoreLocation.from_environment()
    if location.database.exists() or location.keyring.exists():
        with unlocked_store() as workspace:
            _run(workspace, page, light)
    elif Welcome(location.home, light=light).run():
        open_demo(None, light=light)


def open_demo(report: Path | None, *, light: bool) -> None:
    """The lab runs for as long as the console is open."""
    from netkeel.usecases.back_up import back_up
    from netkeel.usecases.run_demo import running_demo

    with running_demo() as running:
        say(f"Backing up {len(running.lab)} simulated switches in two sites, and approving their configs...")
        with backup_progress() as on_progress:
            back_up(running.workspace, on_progress=on_progress)
        running.approve_configs()
        say(f"Planting {len(running.plant_faults())} faults for you to find, and backing up again...")
        with backup_progress() as on_progress:
            back_up(running.workspace, on_progress=on_progress)
        if report:
            _write_report(running.workspace, report)
        _run(running.workspace, "overview", light)
    say("The lab has stopped. `netkeel demo --summary` shows the job step by step.")
    say("Next, try your own saved configs: netkeel check FOLDER")


def _write_report(workspace: "Workspace", path: Path) -> None:
    from netkeel.reports.html import render_check
    from netkeel.usecases.check import check
    from netkeel.usecases.survey_store import survey_store

    write_file(path, render_check(check(survey_store(workspace), workspace=workspace)))
    say(f"The report on the broken fabric: {path.absolute().as_uri()}", "bold")


def _run(workspace: "Workspace", page: str, light: bool) -> None:
    from netkeel.tui.app import Console

    console = Console(workspace, page=page, light=light)
    console.run()
    if console.signed_out:
        raise NotSignedIn(console.signed_out)
    if console.return_code:
        raise typer.Exit(ExitCode.BUG)
