"""The commands of `credential`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.editing import show_records
from netkeel.cli.options import DEFAULT_LIMITS, CaFile, Json, Reason, RequiredSelectors, Selectors, Timeout
from netkeel.cli.output import finish, notify, present, show
from netkeel.cli.unlock import ask_secret, read_secret, unlocked_store
from netmodel.access import Credential, Limits
from netmodel.credentials import PARTS, Reference, VaultEntry
from netmodel.errors import BadInput

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace

credential = typer.Typer(name="credential", help="Logins and API tokens, sealed in the vault.")

Name = Annotated[str, typer.Argument(help="Devices that no other credential serves use `default`.")]
For = Annotated[
    list[str] | None,
    typer.Option("--for", metavar="SELECTOR", help="Bind it to the devices that these select."),
]
Replace = Annotated[bool, typer.Option("--replace", help="Replace a credential of that name.")]


@credential.command("add")
def add_credential(
    name: Name,
    username: Annotated[str, typer.Option(help="The user that logs in. A token alone needs none.")] = "",
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the password from a line of standard input.")
    ] = False,
    enable_stdin: Annotated[
        bool,
        typer.Option("--enable-stdin", help="Read the enable secret from the next line, if it is not the password."),
    ] = False,
    ssh_key: Annotated[Path | None, typer.Option(help="A private key, which is copied into the vault.")] = None,
    replace: Replace = False,
    reason: Reason = None,
    as_json: Json = False,
    token_stdin: Annotated[bool, typer.Option("--token-stdin", help="Read an API token from the next line.")] = False,
    selectors: For = None,
) -> None:
    """Seal a login or an API token in the vault. In a terminal, secrets are asked for and not shown."""
    from netkeel.usecases.manage_credentials import add_entry, read_ssh_key

    if not username and (password_stdin or ssh_key or not token_stdin):
        raise BadInput("A login needs a user name.", hint="Add --username USER.")
    with unlocked_store() as workspace:
        key_hint = "Run this in a terminal, or give a copy of the key that has no passphrase."
        key = read_ssh_key(ssh_key, lambda: ask_secret("The key's passphrase", key_hint)) if ssh_key else None
        password = read_secret("Password") if password_stdin else None
        if not (password or key or token_stdin):
            password = ask_secret("Password", "Add --password-stdin, or --ssh-key FILE.")
        login = Credential(name, username, password, key, read_secret("Enable secret") if enable_stdin else None)
        entry = VaultEntry(login, read_secret("Token") if token_stdin else None)
        add_entry(workspace, entry, selectors or (), replace=replace, reason=reason)
        _confirm(workspace, name, "stored", as_json, rebound=bool(selectors))


@credential.command()
def refer(
    name: Name,
    address: Annotated[str, typer.Option(metavar="URL", help="Such as https://vault.example.com:8200.")],
    path: Annotated[str, typer.Option(help="The secret's path within the mount, without `data/`.")],
    mount: Annotated[str, typer.Option(help="Where the KV version 2 engine is mounted.")] = "secret",
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="PART=FIELD", help=f"Where a part has another field's name. Parts: {', '.join(PARTS)}."),
    ] = None,
    username: Annotated[str, typer.Option(help="The user that logs in, instead of the secret's.")] = "",
    namespace: Annotated[str | None, typer.Option(help="The namespace that the mount is in.")] = None,
    ca_file: CaFile = None,
    role_id: Annotated[str | None, typer.Option(help="Log in with this AppRole, instead of a token.")] = None,
    approle_mount: Annotated[str, typer.Option(help="Where AppRole is mounted, under auth/.")] = "approle",
    check: Annotated[bool, typer.Option(help="Read the secret now, and store nothing unless that works.")] = True,
    selectors: For = None,
    replace: Replace = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Take a credential from HashiCorp Vault or OpenBao whenever it is needed.

    The token, or the AppRole's secret id, is asked for in a terminal, and is otherwise a line of standard input.
    """
    from netkeel.usecases.manage_credentials import add_entry, read_certificates

    fields = dict(pair.partition("=")[::2] for pair in field or ())
    if not all(fields.values()):
        raise typer.BadParameter("write it as PART=FIELD, such as password=pw", param_hint="--field")
    certificates = read_certificates(ca_file) if ca_file else None
    with unlocked_store() as workspace:
        secret, place = read_secret("Secret id" if role_id else "Token"), (path.strip("/"), mount.strip("/"))
        reference = Reference(
            address, place[0], secret, place[1], fields, namespace, certificates, role_id, approle_mount.strip("/")
        )
        entry = VaultEntry(Credential(name, username), reference=reference)
        add_entry(workspace, entry, selectors or (), replace=replace, check=check, reason=reason)
        _confirm(workspace, name, "stored", as_json, rebound=bool(selectors))


@credential.command()
def bind(name: str, selectors: RequiredSelectors, reason: Reason = None, as_json: Json = False) -> None:
    """Let a credential serve the devices that match, now and later, unless they name one of their own."""
    from netkeel.usecases.manage_credentials import bind_credential

    with unlocked_store() as workspace:
        bind_credential(workspace, name, selectors, reason)
        _confirm(workspace, name, "bound", as_json, rebound=True)


@credential.command()
def unbind(
    name: str,
    selectors: Annotated[list[str] | None, typer.Argument(metavar="[SELECTOR]...", help="As they were bound.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Remove one binding of a credential, or all of them."""
    from netkeel.usecases.manage_credentials import unbind_credential

    with unlocked_store() as workspace:
        unbind_credential(workspace, name, selectors or (), reason)
        _confirm(workspace, name, "unbound", as_json, rebound=True)


@credential.command("list")
def list_credentials(as_json: Json = False) -> None:
    """List the credentials, without their secrets, and how many devices each serves."""
    from netkeel.usecases.manage_credentials import list_credentials

    with unlocked_store() as workspace:
        if_none = "There are none yet. Run `netkeel credential add default --username USER`."
        fields = "name username holds refers_to bound_to devices"
        show_records(list_credentials(workspace), fields, as_json, if_none=if_none)
        _report_ties(workspace)


@credential.command("show")
def show_credential(
    name: str,
    reveal: Annotated[bool, typer.Option("--reveal", help="Print its passwords and token. This is audited.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Show one credential."""
    from dataclasses import asdict

    from netkeel.reports.text import field_list
    from netkeel.usecases.manage_credentials import list_credentials, reveal_credential

    with unlocked_store() as workspace:
        found = next((asdict(summary) for summary in list_credentials(workspace) if summary.name == name), None)
        if found is None:
            raise BadInput(f"There is no credential named {name}.", hint="`netkeel credential list` shows them.")
        secrets = reveal_credential(workspace, name, reason) if reveal else {}
    found |= {part.replace(" ", "_"): secret for part, secret in secrets.items()}
    present(as_json, found, [field_list(found)])


@credential.command("remove")
def remove_credential(name: str, reason: Reason = None, as_json: Json = False) -> None:
    """Delete a credential from the vault, with its bindings."""
    from netkeel.usecases.manage_credentials import remove_credential

    with unlocked_store() as workspace:
        remove_credential(workspace, name, reason)
        _confirm(workspace, name, "removed", as_json)


@credential.command()
def rotate(
    name: str,
    selectors: Selectors = None,
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the new password, instead of generating one.")
    ] = False,
    keep_old_as: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Finish anyway: devices that kept the old password get it by this name."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Change the devices without asking.")] = False,
    concurrency: Annotated[int, typer.Option(min=1, max=100, help="Devices changed at once.")] = 8,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Change a credential's password on its devices. The old one is forgotten once all have the new one.

    Run it again to go on after a failure or an interruption, or after a first run on a few devices.
    """
    from netkeel.reports.passwords import plan_report, rotation_report
    from netkeel.usecases.credentials.rotation import plan_password_change, rotate_password

    with unlocked_store() as workspace:
        if not yes:
            plan = plan_password_change(workspace, name, selectors or ())
            if as_json or not sys.stdin.isatty():
                present(as_json, plan, plan_report(plan))
                return notify("Nothing was sent. Add --yes to change the password.")
            show(*plan_report(plan))
            if not typer.confirm("Change it?", err=True):
                return notify("Nothing was sent.")
        password = read_secret("New password", twice=True) if password_stdin else None
        done = rotate_password(
            workspace,
            name,
            selectors or (),
            Limits(concurrency, timeout),
            password=password,
            keep_old_as=keep_old_as,
            reason=reason,
        )
    present(as_json, done, rotation_report(done))
    return finish(findings=done.failed)


def _confirm(workspace: "Workspace", name: str, outcome: str, as_json: bool, *, rebound: bool = False) -> None:
    from netkeel.reports.text import count, plain
    from netkeel.usecases.manage_credentials import list_credentials

    document: dict[str, object] = {"name": name, "outcome": outcome}
    message = f"The credential {name} was {outcome}."
    if rebound:
        document["devices"] = served = next(one.devices for one in list_credentials(workspace) if one.name == name)
        message += f" It serves {count(served, 'device')}."
    present(as_json, document, [plain(message)])
    if rebound:
        _report_ties(workspace)


def _report_ties(workspace: "Workspace") -> None:
    from netkeel.reports.text import count, some
    from netkeel.usecases.manage_credentials import tied_devices

    if tied := tied_devices(workspace):
        names = some([one.device for one in tied])
        notify(f"No login for {count(len(tied), 'device')}: {names}.", f"For {tied[0].device}, {tied[0].reason}")
    finish(findings=tied)
