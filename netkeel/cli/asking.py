"""`ask` and `explain`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.models import AllowRemote, Name, Seconds, Url
from netkeel.cli.options import Json
from netkeel.cli.output import finish, notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.scope import means_files, surveyed
from netkeel.cli.times import Zone
from netkeel.cli.unlock import unlocked_store
from netmodel.secret import Secret

if TYPE_CHECKING:
    from netkeel.usecases.insights.consulting import Answer
    from netkeel.usecases.insights.models import Given


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="Such as 'what changed in ams today?'")],
    url: Url = None,
    name: Name = None,
    allow_remote: AllowRemote = False,
    seconds: Seconds = None,
    as_json: Json = False,
    zone: Zone = None,
) -> None:
    """Answer a question with one read-only query, and a local model if there is one."""
    from netkeel.usecases.insights.asking import ask

    with unlocked_store() as workspace:
        answer = ask(workspace, " ".join(question), _given(url, name, allow_remote, seconds))
    _show(answer, as_json)


def explain(
    subject: Annotated[str, typer.Argument(metavar="RULE | A[@N]", help="A rule, or the version that a change made.")],
    more: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FOLDER | SELECTOR... | B[@N]]", help="Where to check the rule, or a second version."),
    ] = None,
    url: Url = None,
    name: Name = None,
    allow_remote: AllowRemote = False,
    seconds: Seconds = None,
    as_json: Json = False,
) -> None:
    """Explain a finding or a diff, with a local model if there is one."""
    from netkeel.usecases.insights.explaining import explain, explain_in_files

    more, given = more or [], _given(url, name, allow_remote, seconds)
    if means_files(more):
        with surveyed(more) as survey:
            answer = explain_in_files(survey, Path(more[0]), subject, given)
    else:
        with unlocked_store() as workspace:
            answer = explain(workspace, subject, more, given)
    _show(answer, as_json)


def _given(url: str | None, name: str | None, allow_remote: bool, seconds: int | None) -> "Given":
    from netkeel.usecases.insights.models import Given

    key = os.environ.get("NETKEEL_MODEL_KEY")
    return Given(url, name, Secret(key) if key else None, allow_remote, seconds)


def _show(answer: "Answer", as_json: bool) -> None:
    from netkeel.reports.answers import answer_report, notices

    present(as_json, answer, answer_report(answer))
    notify(*notices(answer))
    finish(findings=answer.found.has_findings or answer.model_failure)


COMMANDS: Commands = {Panel.INVESTIGATE: (ask, explain)}
