"""`user`, `token` and `whoami`."""

from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json, Reason, duration
from netkeel.cli.output import present, say, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput
from netmodel.people import Grant, Role

user = typer.Typer(name="user", help="People, with their SSH keys, roles and sites.")
token = typer.Typer(name="token", help="Tokens for the HTTP API, and for NETKEEL_TOKEN.")

Name = Annotated[str, typer.Argument(metavar="NAME")]
_ROLES = "A viewer reads. An operator also backs up and changes devices. An admin also manages netkeel."
RoleOption = Annotated[Role, typer.Option(case_sensitive=False, help=_ROLES)]
Sites = Annotated[list[str] | None, typer.Option("--site", help="Only this site's devices.")]
Reveal = Annotated[bool, typer.Option("--reveal", help="May see secrets in the clear, which no role includes.")]
KeyFiles = Annotated[list[Path] | None, typer.Option("--ssh-key", help="A .pub file.")]


@user.command("add")
def add_user(
    name: Name,
    role: RoleOption,
    key_files: KeyFiles = None,
    sites: Sites = None,
    reveal: Reveal = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Add a person."""
    from netkeel.reports.people import users_table
    from netkeel.usecases.people import users

    with unlocked_store() as workspace:
        added = users.add_user(workspace, name, Grant(role, tuple(sites or ()), reveal), key_files or (), reason)
    present(as_json, added, [users_table([added])])


@user.command("edit")
def edit_user(
    name: Name,
    role: Annotated[Role | None, typer.Option(case_sensitive=False, help=_ROLES)] = None,
    key_files: KeyFiles = None,
    drop_keys: Annotated[
        list[str] | None, typer.Option("--drop-key", metavar="FINGERPRINT", help="Remove this key.")
    ] = None,
    sites: Annotated[list[str] | None, typer.Option("--site", help="The sites, in place of those so far.")] = None,
    all_sites: Annotated[bool, typer.Option("--all-sites", help="Lift the limit to sites.")] = False,
    reveal: Annotated[bool | None, typer.Option("--reveal/--no-reveal", help="May see secrets in the clear.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Change a person's role, sites, keys or right to reveal."""
    from netkeel.reports.people import users_table
    from netkeel.usecases.people import users

    if sites and all_sites:
        raise BadInput("--site and --all-sites contradict each other.", hint="Leave one out.")
    new_sites = () if all_sites else tuple(sites) if sites else None
    edit = users.UserEdit(role, new_sites, reveal, tuple(key_files or ()), tuple(drop_keys or ()))
    if edit == users.UserEdit():
        raise BadInput("Nothing to change was given.", hint="See `netkeel user edit --help`.")
    with unlocked_store() as workspace:
        edited = users.edit_user(workspace, name, edit, reason)
    present(as_json, edited, [users_table([edited])])


@user.command("list")
def list_users(as_json: Json = False) -> None:
    """List the people."""
    from netkeel.reports.people import users_table
    from netkeel.usecases.people import users

    with unlocked_store() as workspace:
        found = users.list_users(workspace)
    present(as_json, found, [users_table(found) if found else "There are no users. `netkeel user add` adds one."])


@user.command("revoke", hidden=True)
@user.command("remove")
def remove_user(name: Name, reason: Reason = None, as_json: Json = False) -> None:
    """Remove a person, with their tokens. Their connections to the bastion end."""
    from netkeel.reports.text import plain
    from netkeel.usecases.people import users

    with unlocked_store() as workspace:
        tokens = users.remove_user(workspace, name, reason)
    also = f", and the tokens {', '.join(tokens)}" if tokens else ""
    present(as_json, {"name": name.lower(), "tokens": tokens}, [plain(f"Removed {name}{also}.")])


@token.command("add")
def add_token(
    name: Name,
    role: RoleOption,
    owner: Annotated[
        str | None, typer.Option("--user", help="Act in this user's name, and end when the user is removed.")
    ] = None,
    sites: Sites = None,
    reveal: Reveal = False,
    expires: Annotated[timedelta, typer.Option(parser=duration, metavar="TIME", help="How long it lasts.")] = "90d",  # type: ignore[assignment]
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Issue a token, and print it. It cannot be shown again."""
    from netkeel.usecases.people import tokens

    grant = Grant(role, tuple(sites or ()), reveal)
    with unlocked_store() as workspace:
        secret, added = tokens.add_token(workspace, name, grant, user=owner, lifetime=expires, reason=reason)
    if as_json:
        return show_json({"token": secret.reveal(), **asdict(added)})
    typer.echo(secret.reveal())
    return say(f"Copy it now: only its hash is kept. It expires on {added.expires:%Y-%m-%d}.", "dim", stderr=True)


@token.command("list")
def list_tokens(as_json: Json = False) -> None:
    """List the tokens, without their secrets."""
    from netkeel.reports.people import tokens_table
    from netkeel.usecases.people import tokens

    with unlocked_store() as workspace:
        found = tokens.list_tokens(workspace)
    present(as_json, found, [tokens_table(found) if found else "There are no tokens. `netkeel token add` issues one."])


@token.command("remove", hidden=True)
@token.command("revoke")
def revoke_token(name: Name, reason: Reason = None, as_json: Json = False) -> None:
    """Revoke a token, by its name."""
    from netkeel.reports.text import plain
    from netkeel.usecases.people import tokens

    with unlocked_store() as workspace:
        tokens.revoke_token(workspace, name, reason)
    present(as_json, {"name": name.lower()}, [plain(f"Revoked the token {name}.")])


def whoami(as_json: Json = False) -> None:
    """Show whose name and rights the commands run with."""
    from netkeel.reports.text import plain

    with unlocked_store() as workspace:
        name, grant, badge = workspace.actor, workspace.grant, workspace.badge
    how = f"by the token {badge.token}" if badge else "as the holder of the store's key"
    facts = {"name": name, **asdict(grant), "token": badge.token if badge else None}
    present(as_json, facts, [plain(f"{name}: {grant}; {how}.")])


COMMANDS: Commands = {Panel.SECURE: (user, token, whoami)}
