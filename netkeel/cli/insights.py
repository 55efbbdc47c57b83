"""`insights`."""

from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.scope import Scope, means_files, surveyed
from netkeel.cli.times import Since, Zone
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput

_SHOWN = 10


def insights(
    scope: Scope = None,
    since: Since = None,
    hours: Annotated[
        str | None, typer.Option(help="When changes are usual. Else NETKEEL_HOURS, or 'mon-fri 07:00-19:00'.")
    ] = None,
    site_zones: Annotated[
        str | None, typer.Option(help="As ams=Europe/Amsterdam,nrt=Asia/Tokyo. Else NETKEEL_SITE_ZONES, or yours.")
    ] = None,
    ticket: Annotated[
        str | None, typer.Option(metavar="REGEX", help="A ticket, as a --reason names it. Else NETKEEL_TICKET.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help=f"Show more than the first {_SHOWN}.")] = False,
    as_json: Json = False,
    zone: Zone = None,
) -> None:
    """Rank what deserves attention today, with evidence. It needs no model."""
    from netkeel.reports.insights import insights_report
    from netkeel.usecases.insights.find import find_insights, insights_in_files
    from netkeel.usecases.insights.habits import Habits

    scope, habits = scope or [], Habits.read(hours, site_zones, ticket)
    if means_files(scope):
        if since:
            raise BadInput("Files have no past: --since is for the store.", hint="Leave out --since, or the folder.")
        with surveyed(scope) as survey:
            found = insights_in_files(survey, Path(scope[0]))
    else:
        with unlocked_store() as workspace:
            found = find_insights(workspace, scope, since, habits)
    present(as_json, found, insights_report(found, None if everything else _SHOWN))
    finish(findings=found.insights)


COMMANDS: Commands = {Panel.INVESTIGATE: (insights,)}
