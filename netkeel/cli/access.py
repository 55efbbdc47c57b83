"""`credential` and `hostkey`."""

from typing import Annotated

import typer

from netkeel.cli.credentials import add_credential as add_credential
from netkeel.cli.credentials import credential
from netkeel.cli.credentials import list_credentials as list_credentials
from netkeel.cli.credentials import remove_credential as remove_credential
from netkeel.cli.options import Json, Reason, RequiredSelectors
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store

hostkey = typer.Typer(name="hostkey", help="Pinned host keys.")


@hostkey.command("list")
def list_host_keys(as_json: Json = False) -> None:
    """List the pinned keys, and the changed ones that wait to be accepted."""
    from netkeel.reports.inventory import record_table
    from netkeel.reports.text import plain
    from netkeel.usecases.manage_host_keys import list_host_keys

    with unlocked_store() as workspace:
        pinned, changed = list_host_keys(workspace)
    waiting = [plain(f"{c.device}: {c.endpoint} now offers {c.offered}, which is refused.", "red") for c in changed]
    keys = record_table(pinned, "endpoint fingerprint pinned_at") if pinned else "No device has been contacted yet."
    present(as_json, {"pinned": pinned, "changed": changed}, [keys, *waiting])
    finish(findings=changed)


@hostkey.command("accept")
def accept_host_keys(
    selectors: RequiredSelectors,
    fingerprint: Annotated[str | None, typer.Option(help="Accept only this key, as read on the console.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Trust the changed key that was refused for a device or its jump host."""
    from netkeel.reports.text import plain
    from netkeel.usecases.manage_host_keys import accept_host_keys

    with unlocked_store() as workspace:
        accepted = accept_host_keys(workspace, selectors, fingerprint, reason)
    present(
        as_json, accepted, [plain(f"{c.device}: {c.offered} replaces {c.pinned} at {c.endpoint}.") for c in accepted]
    )


COMMANDS: Commands = {Panel.INVENTORY: (credential, hostkey)}
