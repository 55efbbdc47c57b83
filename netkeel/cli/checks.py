"""`check` and `inspect`, which like `topology` work on plain files as well as on the store."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import Feeds, Json, Platform
from netkeel.cli.output import finish, notify, present, write_file
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.reporting import Delivery, Everything, Form, Output
from netkeel.cli.scope import Scope, gaps, is_files, opened, surveyed
from netkeel.cli.times import At, Zone
from netkeel.cli.topology import topology
from netkeel.reports.formats import Format
from netmodel.errors import BadInput
from netmodel.source import Unread
from netmodel.verdict import Pack, Severity

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport


def check(
    scope: Scope = None,
    pack: Annotated[list[Pack] | None, typer.Option(case_sensitive=False, help="Only this pack of rules.")] = None,
    platform: Platform = None,
    everything: Everything = False,
    output: Output = None,
    form: Form = None,
    as_json: Json = False,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Report only what differs from this folder: the network as it is."),
    ] = None,
    single_failures: Annotated[
        bool, typer.Option("--single-failures", help="Also look for deadlock with any one link down.")
    ] = False,
    framework: Annotated[
        str | None, typer.Option(help="Report by this framework's controls. On the store, keeps a run.")
    ] = None,
    keep: Annotated[
        bool | None, typer.Option("--keep/--no-keep", help="Keep the run in the store.", show_default=False)
    ] = None,
    policy: Annotated[Path | None, typer.Option(metavar="FILE", help="In place of the folder's or store's.")] = None,
    feeds: Feeds = None,
    rules: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Rules of your own.")] = None,
    fail_on: Annotated[
        Severity | None,
        typer.Option(case_sensitive=False, metavar="SEVERITY", help="Exit with 1 only for this severity or worse."),
    ] = None,
    fail_on_unknown: Annotated[bool, typer.Option("--fail-on-unknown", help="Count unknowns as failures.")] = False,
    at: At = None,
    _tz: Zone = None,
) -> None:
    """Run the rules, and show what fails or cannot be told, with evidence."""
    from dataclasses import replace

    from compliance_rules.frameworks import find_framework
    from netkeel.usecases.audits.grounds import Basis
    from netkeel.usecases.check import check
    from netkeel.usecases.scaling.cores import few_collections

    delivery, scope = Delivery.asked(form, output, as_json, everything), scope or []
    folder = Path(scope[0]) if is_files(scope) else None
    held_to = None if framework is None else find_framework(framework)
    basis = Basis(held_to, folder, policy, feeds or (), rules or (), at)
    if against and (keep or fail_on or fail_on_unknown or delivery.form not in (Format.TEXT, Format.JSON)):
        hint = "Use --format text or json, with neither --keep nor --fail-on."
        raise BadInput(
            "A comparison has no HTML form or export, is not kept, and fails on whatever is worse.", hint=hint
        )
    with few_collections(), opened(scope, platform, at) as (survey, workspace):
        report = check(survey, pack, single_failures=single_failures, workspace=workspace, basis=basis)
        if against:
            with surveyed([str(against.absolute())], platform) as other:
                same = replace(basis, folder=against, at=None)
                before = check(other, pack, single_failures=single_failures, workspace=workspace, basis=same)
            _compare(before, report, delivery)
        if keep or (keep is None and framework and not (folder or at)):
            from netkeel.usecases.audits.runs import keep_run

            report = keep_run(workspace, report)
        delivery.deliver(report, workspace)
    finish(findings=report.has_findings(fail_on or Severity.LOW, unknowns=fail_on_unknown))


def inspect(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Whole configs or fragments.")],
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Show the facts that netkeel reads from config files. Needs no store."""
    from netkeel.reports.facts import facts_report
    from netkeel.reports.json import facts_document
    from netkeel.usecases.inspect_files import inspect_files

    inspected = inspect_files(files, platform)
    present(as_json, [*map(facts_document, inspected)], (part for file in inspected for part in facts_report(file)))
    notify(*(f"{file.file}: {file.caution}" for file in inspected if file.caution))
    finish(findings=any(isinstance(file.facts, Unread) for file in inspected))


def _compare(before: "CheckReport", after: "CheckReport", delivery: Delivery) -> None:
    from netkeel.reports.comparison import comparison_document, comparison_report
    from netkeel.reports.json import to_json
    from netkeel.reports.text import as_text
    from netkeel.usecases.compare_checks import compare_checks

    output, form, as_json = delivery.output, delivery.form, delivery.as_json
    comparison = compare_checks(before, after)
    document, parts = comparison_document(comparison), list(comparison_report(comparison))
    if output:
        write_file(output, to_json(document) if form is Format.JSON else as_text(parts))
    present(as_json or (form is Format.JSON and not output), document, parts)
    notify(*gaps(after))
    finish(findings=comparison.is_worse)


COMMANDS: Commands = {Panel.READ: (topology, check, inspect)}
