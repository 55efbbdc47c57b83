"""`changes`, `incident`, `blame`, `search`, `run` and `prune`."""

from datetime import datetime, timedelta
from typing import Annotated

import typer

from netkeel.cli.options import (
    DEFAULT_LIMITS,
    Concurrency,
    Json,
    LoginRate,
    Reason,
    Regex,
    RequiredSelectors,
    Selectors,
    Timeout,
    duration,
)
from netkeel.cli.output import finish, notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.times import Before, Since, Zone, parse_age, time_option
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits

Full = Annotated[bool, typer.Option("--all", "--full", help="Leave out no device and no line.")]
IgnoreCase = Annotated[bool, typer.Option("--ignore-case", "-i", help="Match either case.")]


def changes(
    selectors: Selectors = None,
    since: Since = None,
    before: Before = None,
    full: Full = False,
    zone: Zone = None,
    as_json: Json = False,
) -> None:
    """Show what changed, oldest first; by default over seven days."""
    from netkeel.reports.investigation import changes_report
    from netkeel.usecases.investigate.changes import list_changes

    with unlocked_store() as workspace:
        listed = list_changes(workspace, selectors or (), since, before)
    present(as_json, listed, changes_report(listed, full=full))
    notify(*listed.cautions)
    finish(findings=listed.changes)


def incident(
    at: Annotated[datetime, time_option("--at", "When the trouble began.")],
    between: Annotated[tuple[str, str], typer.Option(metavar="A B", help="Each a device, DEVICE:PORT or a site.")],
    window: Annotated[timedelta, typer.Option(parser=duration, metavar="TIME", help="How far to look back.")] = "24h",  # type: ignore[assignment]
    proofs: Annotated[int, typer.Option(min=3, help="The most times that the whole fabric is checked.")] = 12,
    full: Full = False,
    zone: Zone = None,
    as_json: Json = False,
) -> None:
    """Rank the changes that came before trouble between two places."""
    from netkeel.reports.investigation import incident_report
    from netkeel.usecases.investigate.incident import rank_changes

    with unlocked_store() as workspace:
        ranked = rank_changes(workspace, at, between, window, proofs)
    present(as_json, ranked, incident_report(ranked, full=full))
    notify(*ranked.cautions)
    finish(findings=ranked.suspects)


def blame(
    reference: Annotated[str, typer.Argument(metavar="DEVICE[@N]", help="The latest version, or version N.")],
    pattern: Annotated[str | None, typer.Argument(metavar="[PATTERN]", help="Only these lines and blocks.")] = None,
    regex: Regex = False,
    ignore_case: IgnoreCase = False,
    zone: Zone = None,
    as_json: Json = False,
) -> None:
    """Show since when each line of a config has been there."""
    from netkeel.reports.investigation import blame_report
    from netkeel.usecases.investigate.blame import blame

    with unlocked_store() as workspace:
        blamed = blame(workspace, reference, pattern, regex=regex, ignore_case=ignore_case)
    present(as_json, blamed, blame_report(blamed))


def search(
    pattern: Annotated[str, typer.Argument(metavar="PATTERN", help="Text in a line. Secrets are not searched.")],
    selectors: Selectors = None,
    within: Annotated[str | None, typer.Option(metavar="PARENT", help="Only inside blocks that match this.")] = None,
    absent: Annotated[bool, typer.Option("--absent", help="List the devices or blocks that lack it.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Look through every version.")] = False,
    regex: Regex = False,
    ignore_case: IgnoreCase = False,
    zone: Zone = None,
    as_json: Json = False,
) -> None:
    """Find a line, or its absence, in the stored configs."""
    from netkeel.reports.investigation import search_report
    from netkeel.usecases.investigate.search import Query, search

    query = Query(pattern, within, regex, ignore_case, absent, history)
    with unlocked_store() as workspace:
        found = search(workspace, query, selectors or ())
    present(as_json, found, search_report(found, query))
    finish(findings=found.hits or found.unknown)


def run(
    command: Annotated[str, typer.Argument(metavar="COMMAND", help="In quotes, such as 'show ip bgp summary'.")],
    selectors: RequiredSelectors,
    concurrency: Concurrency = DEFAULT_LIMITS.concurrency,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    full: Full = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Send a read-only command to devices, and group equal answers."""
    from netkeel.reports.investigation import answers_report
    from netkeel.usecases.investigate.run_command import run_command

    with unlocked_store() as workspace:
        answers = run_command(workspace, command, selectors, Limits(concurrency, timeout, login_rate), reason)
    present(as_json, answers, answers_report(answers, full=full))
    finish(findings=answers.failures)


def prune(
    selectors: Selectors = None,
    keep: Annotated[int | None, typer.Option(min=1, metavar="N", help="Keep each device's newest N versions.")] = None,
    older_than: Annotated[
        datetime | None,
        typer.Option(
            "--before",
            "--older-than",
            parser=parse_age,
            metavar="WHEN",
            help="Only versions replaced before then: 1y, 6mo, 90d or a date.",
        ),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do it. This cannot be undone, and needs a selector.")
    ] = False,
    reason: Reason = None,
    zone: Zone = None,
    as_json: Json = False,
) -> None:
    """Remove old versions, but no baseline or latest one. A dry run unless --yes."""
    from netkeel.reports.investigation import pruning_report
    from netkeel.usecases.investigate.prune import prune

    with unlocked_store() as workspace:
        pruning = prune(workspace, selectors or (), keep=keep, older_than=older_than, dry_run=not yes, reason=reason)
    present(as_json, pruning, pruning_report(pruning))
    finish(findings=pruning.has_failures)


COMMANDS: Commands = {Panel.INVESTIGATE: (changes, incident, blame, search, run), Panel.BACK_UP: (prune,)}
