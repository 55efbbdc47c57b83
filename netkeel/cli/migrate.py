"""Commands that move in from another tool."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli import migrate_history
from netkeel.cli.editing import show_import
from netkeel.cli.options import CaFile, DryRun, Json, Reason
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import ask_secret, unlocked_store
from netmodel.secret import Secret

_LONGEST_TOKEN = 1000

migrate = typer.Typer(name="migrate", help="Move in from another tool.")


@migrate.command("containerlab", help="Import the switches and links of a containerlab topology.")
@migrate.command("nornir", help="Import a Nornir inventory: its hosts file, or the folder that holds it.")
@migrate.command("ansible", help="Import an Ansible inventory: an INI, YAML or JSON file, or a folder of them.")
def migrate_files(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH")],
    dry_run: DryRun = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    from netkeel.usecases.migrate_inventory import migrate_files

    with unlocked_store() as workspace:
        imported = migrate_files(workspace, context.info_name or "", path, dry_run=dry_run, reason=reason)
    show_import(imported, dry_run, as_json)


@migrate.command()
def netbox(
    url: Annotated[str, typer.Argument(metavar="URL", help="Such as https://netbox.example.com.")],
    token_stdin: Annotated[
        bool, typer.Option("--token-stdin", help="Read the token from standard input, instead of NETBOX_TOKEN.")
    ] = False,
    ca_file: CaFile = None,
    site: Annotated[list[str] | None, typer.Option(metavar="SLUG", help="Only this site.")] = None,
    role: Annotated[list[str] | None, typer.Option(metavar="SLUG", help="Only this role.")] = None,
    status: Annotated[list[str] | None, typer.Option(metavar="SLUG", help="This status, instead of active.")] = None,
    map_platform: Annotated[
        list[str] | None, typer.Option(metavar="SLUG=PLATFORM", help="What a platform's slug means.")
    ] = None,
    dry_run: DryRun = False,
    reason: Reason = None,
    as_json: Json = False,
    credential: Annotated[str | None, typer.Option(metavar="NAME", help="Take the token from the vault.")] = None,
) -> None:
    """Import sites, active devices and cables through NetBox's API."""
    from netkeel.usecases.manage_credentials import api_token
    from netkeel.usecases.migrate_inventory import NetBoxRequest, migrate_netbox

    meanings = dict(pair.partition("=")[::2] for pair in map_platform or ())
    if not all(meanings) or not all(meanings.values()):
        raise typer.BadParameter("write it as SLUG=PLATFORM, such as arista-7050=eos", param_hint="--map-platform")
    token = _typed_token() if token_stdin else Secret(text) if (text := os.environ.get("NETBOX_TOKEN")) else None
    if credential and token_stdin:
        raise typer.BadParameter("give it or --token-stdin, not both", param_hint="--credential")
    with unlocked_store() as workspace:
        token = api_token(workspace, credential, "NetBox") if credential else token
        request = NetBoxRequest(url, token, ca_file, site or (), role or (), status or ("active",), meanings)
        imported = migrate_netbox(workspace, request, dry_run=dry_run, reason=reason)
    show_import(imported, dry_run, as_json)


def _typed_token() -> Secret:
    if sys.stdin.isatty():
        return ask_secret("Token", "")
    return Secret(sys.stdin.buffer.readline(_LONGEST_TOKEN).decode("utf-8-sig", errors="replace"))


migrate.command()(migrate_history.oxidized)
migrate.command()(migrate_history.rancid)


COMMANDS: Commands = {Panel.START: (migrate,)}
