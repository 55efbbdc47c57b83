"""`broker`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import Json, Reason
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import read_secret, unlocked_store
from netmodel.secret import Secret
from netmodel.site_workers import DEFAULT_PATIENCE

if TYPE_CHECKING:
    from netmodel.site_workers import BrokerState


broker = typer.Typer(name="broker", help="The Valkey or Redis server between the hub and its site workers.")


@broker.command("set")
def set_broker(
    patience: Annotated[
        float, typer.Option(metavar="SECONDS", help="The silence after which a site counts as down.")
    ] = DEFAULT_PATIENCE,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Seal the broker's URL in the store. It is read from NETKEEL_BROKER_URL, or else from standard input."""
    from netkeel.usecases.site_workers import health, manage

    with unlocked_store() as workspace:
        manage.set_broker(workspace, broker_url(), patience, reason)
        _show_broker(health.show_broker(workspace), as_json)


@broker.command("show")
def show_broker(as_json: Json = False) -> None:
    """Show which broker is set, and try it."""
    from netkeel.usecases.site_workers import health

    with unlocked_store() as workspace:
        _show_broker(health.show_broker(workspace), as_json)


@broker.command("remove")
def remove_broker(reason: Reason = None, as_json: Json = False) -> None:
    """Stop using workers: this machine contacts every device itself."""
    from netkeel.usecases.site_workers import manage

    with unlocked_store() as workspace:
        manage.remove_broker(workspace, reason)
    present(as_json, {"outcome": "removed"}, ["The broker was removed. This machine contacts every device itself."])


def _show_broker(state: "BrokerState | None", as_json: bool) -> None:
    from netkeel.reports.site_workers import broker_report

    present(as_json, state, broker_report(state))
    finish(findings=state and state.trouble)


def broker_url() -> Secret:
    if url := os.environ.get("NETKEEL_BROKER_URL"):
        return Secret(url)
    return read_secret("Broker URL", "Give it as one line on standard input, or set NETKEEL_BROKER_URL.")


COMMANDS: Commands = {Panel.RUN: (broker,)}
