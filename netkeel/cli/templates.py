"""`golden` and `vars`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Device, Json, Reason, Reveal
from netkeel.cli.output import notify, present, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store

golden = typer.Typer(name="golden", help="Jinja templates of what each role's config should be.")
variables = typer.Typer(name="vars", help="Variables for templates, by site, role, platform or device.")

File = Annotated[Path, typer.Argument(metavar="FILE")]
Role = Annotated[str, typer.Option(help="The role of the devices that it is for.")]
ForPlatform = Annotated[str | None, typer.Option(help="Only for this platform's devices of that role.")]


@golden.command("set")
def set_golden(
    path: File,
    role: Role,
    platform: ForPlatform = None,
    whole: Annotated[bool, typer.Option("--whole", help="It is the whole config: any other line is drift.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Keep a template. Unless it is whole, only the sections that it names are judged."""
    from netkeel.reports.text import count, plain
    from netkeel.usecases.templates.golden import set_golden

    with unlocked_store() as workspace:
        effect, kept = set_golden(workspace, path, role, platform, whole=whole, reason=reason)
    summary = f"{kept.name}: {effect}, for {count(kept.devices, 'device')}. Next: `netkeel drift --kind golden`."
    present(as_json, {**asdict(kept), "outcome": effect}, [plain(summary)])
    if not kept.devices:
        notify(f'No device uses it yet. Other templates can, with {{% include "{kept.name}" %}}.')


@golden.command("list")
def list_golden(as_json: Json = False) -> None:
    """List the templates."""
    from netkeel.reports.text import table
    from netkeel.usecases.templates.golden import list_golden

    with unlocked_store() as workspace:
        found = list_golden(workspace)
    rows = [(one.name, "whole" if one.whole else "partial", one.devices, one.time) for one in found]
    if_none = "There are none yet. Run `netkeel golden set FILE --role ROLE`."
    present(as_json, found, [table(("name", "kind", "devices", "set"), rows) if rows else if_none])


@golden.command("remove")
def remove_golden(role: Role, platform: ForPlatform = None, reason: Reason = None, as_json: Json = False) -> None:
    """Remove a template."""
    from netkeel.reports.text import plain
    from netkeel.usecases.templates.golden import remove_golden

    with unlocked_store() as workspace:
        name = remove_golden(workspace, role, platform, reason)
    present(as_json, {"name": name, "outcome": "removed"}, [plain(f"The template {name} was removed.")])


@golden.command()
def render(device: Device, reveal: Reveal = False, reason: Reason = None, as_json: Json = False) -> None:
    """Print a device's golden config, with its secrets redacted."""
    from netkeel.reports.text import printable
    from netkeel.usecases.templates.golden import show_golden

    with unlocked_store() as workspace:
        template, text = show_golden(workspace, device, reveal=reveal, reason=reason)
    if as_json:
        show_json({"device": device, "template": template.name, "whole": template.whole, "text": text})
    else:
        sys.stdout.write(text if reveal and not sys.stdout.isatty() else printable(text))


@variables.command("set")
def set_variables(path: File, reason: Reason = None, as_json: Json = False) -> None:
    """Add or update variables from YAML, JSON or a table. They are kept encrypted."""
    from netkeel.reports.text import marked, some, table
    from netkeel.usecases.templates.manage_variables import set_variables

    with unlocked_store() as workspace:
        done = set_variables(workspace, path, reason)
    rows = [(one.scope, marked(one.outcome), some(one.variables)) for one in done]
    present(as_json, done, [table(("for", "outcome", "variables"), rows)])
    notify(*(f"No device has {one.scope} yet. Is it spelt right?" for one in done if not one.in_use))


@variables.command("show", hidden=True)
@variables.command("list")
def show_variables(
    device: Annotated[str | None, typer.Argument(metavar="[DEVICE]", help="Only those that this one gets.")] = None,
    reveal: Reveal = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """List the variables. Any value that could be a secret is redacted."""
    from netkeel.reports.text import table
    from netkeel.usecases.templates.manage_variables import show_variables

    with unlocked_store() as workspace:
        found = show_variables(workspace, device, reveal=reveal, reason=reason)
    rows = [(one.scope, one.name, json.dumps(one.value, ensure_ascii=False)) for one in found]
    if_none = "There are none. Run `netkeel vars set FILE`."
    present(as_json, found, [table(("for", "variable", "value"), rows) if rows else if_none])


@variables.command("remove")
def remove_variables(
    scope: Annotated[str, typer.Argument(metavar="SCOPE", help="all, site=S, role=R, platform=P or device=D.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="None means all of them.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Remove variables."""
    from netkeel.reports.text import plain
    from netkeel.usecases.templates.manage_variables import remove_variables

    with unlocked_store() as workspace:
        remove_variables(workspace, scope, names or (), reason)
    present(as_json, {"scope": scope, "outcome": "removed"}, [plain(f"Removed from {scope}.")])


COMMANDS: Commands = {Panel.CHANGE: (golden, variables)}
