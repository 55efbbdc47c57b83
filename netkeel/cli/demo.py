"""`demo`."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.console import Light, in_terminal, open_demo
from netkeel.cli.output import finish, say, show, write_file
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.progress import backup_progress
from netmodel.verdict import Pack

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport
    from netkeel.usecases.run_demo import Demo
    from netkeel.usecases.workspace import Workspace

_TRACED = ("ams-leaf1:Ethernet4/1", "fra-leaf1")


def demo(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Where to write the HTML report, if not in a temporary folder."),
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print each step instead of opening the console, as with no terminal.")
    ] = False,
    light: Light = False,
) -> None:
    """See the whole job on a simulated fabric. Your own store is not touched."""
    if in_terminal() and not summary:
        open_demo(output, light=light)
        return
    from netkeel.reports.html import render_check
    from netkeel.usecases.run_demo import running_demo

    with running_demo() as running:
        is_proven = _prove(running)
        report, all_found = _break(running)
        _trace(running.workspace)
        is_mended = _mend(running)
        output = output or Path(tempfile.mkdtemp(prefix="netkeel-report-"), "report.html")
        write_file(output, render_check(report))
        say(f"\nThe report on the broken fabric, and what the proof assumes: {output.absolute().as_uri()}", "bold")
        say("Next, try your own saved configs: netkeel check FOLDER")
    finish(findings=not (is_proven and all_found and is_mended))


def _prove(running: "Demo") -> bool:
    from netkeel.reports.demo import hardening_line, verdicts_line
    from netkeel.reports.topology import topology_summary

    platforms = {switch.spec.platform for switch in running.lab.values()}
    _heading(
        f"Back up {len(running.lab)} simulated switches of {len(platforms)} platforms, in two sites 83 km apart",
        "backup",
    )
    _back_up(running.workspace)
    _heading("Map them, and prove RoCE from their configs", "topology, check")
    report = _check(running.workspace, Pack.LOSSLESS, Pack.HARDENING)
    show(topology_summary(report.fabric), verdicts_line(report), hardening_line(report))
    return _is_proven(report)


def _break(running: "Demo") -> tuple["CheckReport", bool]:
    """The report on the broken fabric, and whether it shows every fault."""
    from netkeel.reports.demo import verdicts_line
    from netkeel.reports.text import marked, table
    from netkeel.usecases.report_status import report_status
    from netkeel.usecases.run_demo import found_by

    planted = running.plant_faults()
    _heading(f"Plant {len(planted)} faults, and back up again", "backup")
    _back_up(running.workspace)
    _heading("Planted, and found", "check, status")
    status, report = report_status(running.workspace), _check(running.workspace)
    found = [(fault, found_by(fault, status, report)) for fault in planted]
    rows = [(f.name, f"{f.device} {f.interface or ''}", by or marked("missed")) for f, by in found]
    show(table(("fault", "where", "found by"), rows), verdicts_line(report))
    return report, all(by for _, by in found)


def _trace(workspace: "Workspace") -> None:
    from netkeel.reports.demo import first_break_report
    from netkeel.usecases.lossless.follow import follow, read_counters
    from netkeel.usecases.survey_store import survey_store

    _heading("Follow RoCE across the long haul", f"fabric trace {' '.join(_TRACED)}")
    survey = survey_store(workspace)
    followed = follow(survey, *_TRACED)
    show(
        *first_break_report(
            followed, read_counters(workspace, survey.fabric, {one.hop.device for one in followed.hops})
        )
    )


def _mend(running: "Demo") -> bool:
    from netkeel.reports.demo import verdicts_line
    from netkeel.reports.text import table

    running.mend_by_hand()
    _heading("Put the cables and the password back, send the lossless fixes, and prove again", "push --fixes")
    proposal = running.propose_fixes()
    rollout = running.send(proposal)
    steps = [rollout.push.steps[name] for name in proposal.plans]
    show(table(("device", "outcome", "last line sent"), [(s.device, s.standing, _last_line(s.snippet)) for s in steps]))
    report = _check(running.workspace, Pack.LOSSLESS)
    show(verdicts_line(report))
    return rollout.succeeded and _is_proven(report)


def _last_line(snippet: str | None) -> str:
    return (snippet or "").strip("[]\n").rpartition("\n")[2].strip()


def _check(workspace: "Workspace", *packs: Pack) -> "CheckReport":
    from netkeel.usecases.check import check
    from netkeel.usecases.survey_store import survey_store

    return check(survey_store(workspace), packs or None, workspace=workspace)


def _is_proven(report: "CheckReport") -> bool:
    return {pair.verdict for pair in report.pairs or ()} == {"proven"}


def _heading(title: str, commands: str = "") -> None:
    say(f"\n== {title}{f' (netkeel {commands})' if commands else ''}", "bold cyan")


def _back_up(workspace: "Workspace") -> None:
    from netkeel.reports.backups import outcome_summary
    from netkeel.usecases.back_up import back_up

    with backup_progress() as on_progress:
        backups = back_up(workspace, on_progress=on_progress)
    say(outcome_summary((backup.outcome for backup in backups), "device"), "bold")


COMMANDS: Commands = {Panel.START: (demo,)}
