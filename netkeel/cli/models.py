"""`model`, and the options that name a model for one question."""

import sys
from typing import Annotated

import typer

from netkeel.cli.options import Json, Reason, one_line
from netkeel.cli.output import present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import ask_secret, unlocked_store
from netmodel.assistant import DEFAULT_SECONDS, ModelEndpoint
from netmodel.secret import Secret

model = typer.Typer(name="model", help="The local language model that `ask` and `explain` use.")

_URL = "An OpenAI-compatible endpoint, such as http://127.0.0.1:11434/v1."
_NAME = "The model's name on that server."
_REMOTE = "Let questions and redacted results go to another machine."
_SECONDS = "The time allowed for one reply."
Url = Annotated[str | None, typer.Option(envvar="NETKEEL_MODEL_URL", help=f"{_URL} Instead of the one that is set.")]
Name = Annotated[str | None, typer.Option("--model", envvar="NETKEEL_MODEL", callback=one_line, help=_NAME)]
AllowRemote = Annotated[bool, typer.Option("--allow-remote", envvar="NETKEEL_MODEL_ALLOW_REMOTE", help=_REMOTE)]
Seconds = Annotated[int | None, typer.Option("--timeout", min=1, max=3600, metavar="SECONDS", help=_SECONDS)]


@model.command("set")
def set_model(
    url: Annotated[str, typer.Argument(metavar="URL", help=_URL)],
    name: Annotated[str | None, typer.Option("--model", callback=one_line, help=_NAME)] = None,
    key_stdin: Annotated[bool, typer.Option("--key-stdin", help="Read an API key, which is kept sealed.")] = False,
    allow_remote: Annotated[bool, typer.Option("--allow-remote", help=_REMOTE)] = False,
    seconds: Seconds = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Name the server for everyone who uses this store. It is not contacted until a question is asked."""
    from netkeel.usecases.insights.models import set_model

    key = None
    if key_stdin:
        key = ask_secret("API key", "") if sys.stdin.isatty() else Secret(sys.stdin.readline(8192).strip())
    with unlocked_store() as workspace:
        setting = set_model(workspace, ModelEndpoint(url, name, key, allow_remote, seconds or DEFAULT_SECONDS), reason)
    present(as_json, setting, ['The model is set. Try `netkeel ask "what changed today?"`.'])


@model.command("show")
def show_model(as_json: Json = False) -> None:
    """Show the model that is set, without its key."""
    from dataclasses import asdict

    from netkeel.reports.text import field_list
    from netkeel.usecases.insights.models import show_model

    with unlocked_store() as workspace:
        setting = show_model(workspace)
    if_none = "No model is set. `netkeel model set URL` names one."
    present(as_json, setting, [field_list(asdict(setting)) if setting else if_none])


@model.command("remove")
def clear_model(reason: Reason = None, as_json: Json = False) -> None:
    """Forget the model and its key."""
    from netkeel.usecases.insights.models import clear_model

    with unlocked_store() as workspace:
        cleared = clear_model(workspace, reason)
    present(as_json, {"cleared": cleared}, ["The model is forgotten." if cleared else "None was set."])


COMMANDS: Commands = {Panel.INVESTIGATE: (model,)}
