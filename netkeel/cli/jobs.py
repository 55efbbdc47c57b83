"""`job`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import Json, Reason, Selectors
from netkeel.cli.output import finish, notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netkeel.reports.formats import Format
from netmodel.audit import ScheduledReport
from netmodel.errors import BadInput
from netmodel.jobs import UNFINISHED, Job, JobKind, JobState

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace

job = typer.Typer(name="job", help="What `serve` has run, is running, and is to run.")

Number = Annotated[int, typer.Argument(metavar="ID", help="From `netkeel job list`.")]
Framework = Annotated[str | None, typer.Option(help="For a check: only the rules that this framework cites.")]
Report = Annotated[
    str | None, typer.Option(metavar="FRAMEWORK", help="Keep a run and write its report: alone, or after a backup.")
]
Folder = Annotated[Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="For the reports.")]
Forms = Annotated[list[Format] | None, typer.Option("--format", help="HTML unless given.")]

_POLL_SECONDS = 0.3


@job.command("run")
def run_job(
    kind: Annotated[JobKind, typer.Argument(help="What to run.")],
    selectors: Selectors = None,
    framework: Framework = None,
    report: Report = None,
    output: Folder = None,
    forms: Forms = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Until it ends, or the service does. Exits with 1 unless done.")
    ] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Queue a job for `netkeel serve`."""
    from netkeel.usecases.jobs import get_job, submit_job
    from netkeel.usecases.jobs.presence import is_served

    wanted = report_wanted(report, output, forms)
    with unlocked_store() as workspace:
        found = submit_job(workspace, kind, selectors or (), framework=framework, report=wanted, reason=reason)
        while wait and found.state in UNFINISHED and is_served(workspace.home):
            time.sleep(_POLL_SECONDS)
            found = get_job(workspace, found.id)
        if found.state in UNFINISHED:
            warn_unless_served(workspace)
    _show(found, as_json)
    finish(findings=wait and found.state is not JobState.DONE)


@job.command("list")
def list_jobs(
    state: Annotated[JobState | None, typer.Option(help="Only jobs in this state.")] = None,
    kind: Annotated[JobKind | None, typer.Option(help="Only jobs of this kind.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest.")] = 20,
    offset: Annotated[int, typer.Option(min=0, help="How many newer ones to skip.")] = 0,
    as_json: Json = False,
) -> None:
    """List jobs, newest first."""
    from netkeel.reports.jobs import job_list
    from netkeel.usecases.jobs import list_jobs

    with unlocked_store() as workspace:
        page = list_jobs(workspace, limit, offset, state=state, kind=kind)
    present(as_json, page, job_list(page))


@job.command("show")
def show_job(number: Number, as_json: Json = False) -> None:
    """Show one job. Exits with 1 if it failed."""
    from netkeel.usecases.jobs import get_job

    with unlocked_store() as workspace:
        found = get_job(workspace, number)
    _show(found, as_json)
    finish(findings=found.state is JobState.FAILED)


@job.command("cancel")
def cancel_job(number: Number, reason: Reason = None, as_json: Json = False) -> None:
    """Cancel a job. A backup keeps what it has stored, and a check that has begun runs to its end."""
    from netkeel.usecases.jobs import cancel_job

    with unlocked_store() as workspace:
        _show(cancel_job(workspace, number, reason), as_json)


def report_wanted(framework: str | None, folder: Path | None, forms: list[Format] | None) -> ScheduledReport | None:
    if framework and folder:
        return ScheduledReport(framework, str(folder), tuple(dict.fromkeys(forms or [Format.HTML])))
    if framework or folder or forms:
        raise BadInput("A scheduled report needs a framework and a folder.", hint="Give both --report and --output.")
    return None


def warn_unless_served(workspace: "Workspace") -> None:
    from netkeel.usecases.jobs.presence import is_served

    if not is_served(workspace.home):
        notify("`netkeel serve` is not running on this store, so nothing runs until it does.")


def _show(found: Job, as_json: bool) -> None:
    from netkeel.reports.jobs import job_details

    present(as_json, found, [job_details(found)])


COMMANDS: Commands = {Panel.RUN: (job,)}
