"""`export git`, `export ansible` and `export nornir`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json, Reason, Reveal, Selectors, output_option
from netkeel.cli.output import finish, notify, present, say, show_json, write_file
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.progress import step_progress
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput

export = typer.Typer(name="export", help="Take the history or the inventory out.")


@export.command("git")
def git(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder, or an earlier export.")],
    selectors: Selectors = None,
    reveal: Reveal = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Write the history as a git repository, with secrets redacted. Run it again to add what is new."""
    from netkeel.reports.migration import export_report
    from netkeel.usecases.export_git import export_git

    with unlocked_store() as workspace, step_progress() as on_progress:
        result = export_git(workspace, folder, selectors or (), reveal=reveal, reason=reason, on_progress=on_progress)
    present(as_json, result, export_report(result))
    finish(findings=result.damaged)


@export.command()
def ansible(
    selectors: Selectors = None,
    output: Annotated[Path | None, output_option("Write it here, instead of printing it.")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", "--list", help="As an inventory script gives it; --list means the same.")
    ] = False,
) -> None:
    """Print a YAML inventory for Ansible, with groups by site, role and platform, and no logins."""
    from netkeel.reports.inventories import ansible_listing, ansible_yaml
    from netkeel.reports.json import to_json
    from netkeel.reports.text import count
    from netkeel.usecases.export_inventory.ansible import export_ansible

    with unlocked_store() as workspace:
        inventory = export_ansible(workspace, selectors or ())
    text = to_json(ansible_listing(inventory)) if as_json else ansible_yaml(inventory)
    if output:
        _refuse_others_file(output)
        write_file(output, text)
        say(f"Wrote {count(len(inventory.hosts), 'host')} to {output}.", stderr=True)
    else:
        sys.stdout.write(text)
    notify(*inventory.cautions)
    # Ansible discards the whole answer of a script that exits with 1.
    finish(findings=inventory.left_out and not as_json)


@export.command()
def nornir(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="For hosts.yaml and groups.yaml.")],
    selectors: Selectors = None,
    as_json: Json = False,
) -> None:
    """Write the files of Nornir's SimpleInventory, with no logins. A defaults.yaml beside them is left alone."""
    from netkeel.reports.inventories import nornir_files
    from netkeel.reports.text import count
    from netkeel.usecases.export_inventory.nornir import export_nornir

    with unlocked_store() as workspace:
        inventory = export_nornir(workspace, selectors or ())
    files = {folder / name: text for name, text in nornir_files(inventory).items()}
    for path in files:
        _refuse_others_file(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder} cannot be made: {error.strerror}.", hint="Name another folder.") from None
    for path, text in files.items():
        write_file(path, text)
    if as_json:
        show_json(inventory)
    else:
        say(f"Wrote {count(len(inventory.hosts), 'host')} to {folder}.")
    notify(*inventory.cautions)


def _refuse_others_file(path: Path) -> None:
    """An inventory that somebody wrote may hold the only copy of their logins."""
    from netkeel.reports.inventories import HEADER

    with suppress(OSError):  # Writing it will say what is wrong.
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(len(HEADER))
                if start and not start.startswith((HEADER.encode(), b'{\n  "_meta"')):
                    message = f"{path} was not written by `netkeel export`."
                    raise BadInput(message, state="Nothing was changed.", hint="Move it away, or name another place.")


COMMANDS: Commands = {Panel.BACK_UP: (export,)}
