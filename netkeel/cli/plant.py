"""`plant`: racks, servers, storage, InfiniBand, circuits and workloads."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from netkeel.cli.editing import show_changes, show_import
from netkeel.cli.groups import Group, LazyCommands, build
from netkeel.cli.options import DryRun, Json, Platform, Reason
from netkeel.cli.output import finish, notify, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.plant_records import kind_group
from netkeel.cli.scope import gaps, opened
from netkeel.cli.unlock import unlocked_store
from netmodel.plant_records import PlantKind

_KINDS_PANEL = "Kinds of record"


class _WithKinds(Group):
    """Builds a kind's commands when they are asked for: building them all would slow every start."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = LazyCommands(self.commands, dict.fromkeys(map(str, PlantKind), _build_kind))


def _build_kind(name: str) -> Any:
    group = build(kind_group(PlantKind(name)))
    group.rich_help_panel = _KINDS_PANEL
    return group


plant = typer.Typer(name="plant", cls=_WithKinds, help="Racks, servers, storage, InfiniBand, circuits and workloads.")
infiniband = typer.Typer(name="infiniband", help="InfiniBand fabrics, from `ibnetdiscover`.")
plant.add_typer(infiniband, rich_help_panel=_KINDS_PANEL)


@plant.command("show")
def show_plant(
    folder: Annotated[Path | None, typer.Argument(exists=True, help="In place of the store.")] = None,
    platform: Platform = None,
    as_json: Json = False,
) -> None:
    """Show the plant as it fits the fabric, and each name that fits nothing."""
    from netkeel.reports.plant import plant_document, plant_report
    from netkeel.usecases.plant import load_plant

    with opened([str(folder)] if folder else [], platform) as (survey, workspace):
        loaded = load_plant(survey, workspace)
    present(as_json, plant_document(loaded), plant_report(loaded))
    notify(*(gap for gap in gaps(survey) if not gap.endswith(loaded.strays)), *loaded.notices)
    finish(findings=loaded.strays)


@plant.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or a folder that holds them.")],
    dry_run: DryRun = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Add or update from plant.yaml, tables named for their kind, and ibnetdiscover files: all, or nothing."""
    from netkeel.usecases.plant.keep import import_plant

    with unlocked_store() as workspace:
        show_import(import_plant(workspace, paths, dry_run=dry_run, reason=reason), dry_run, as_json)
    notify(*([] if dry_run else ["`netkeel plant show` checks that its names fit each other and the fabric."]))


@plant.command()
def example() -> None:
    """Print a plant.yaml that has every section."""
    from netkeel.usecases.plant.keep import EXAMPLE

    sys.stdout.write(EXAMPLE.read_text(encoding="utf-8"))


@infiniband.command("import")
def import_infiniband(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `ibnetdiscover` printed.")],
    name: Annotated[str | None, typer.Option(help="The fabric's name, if it is not the file's.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Add a fabric, or replace the one of that name."""
    from netkeel.usecases.plant.keep import import_infiniband

    with unlocked_store() as workspace:
        show_changes([import_infiniband(workspace, file, name, reason)], as_json)


@infiniband.command("list")
def list_infiniband(as_json: Json = False) -> None:
    """List the fabrics. The JSON has every node and link."""
    from netkeel.reports.plant import infiniband_table
    from netkeel.usecases.plant.keep import list_infiniband

    with unlocked_store() as workspace:
        fabrics = list_infiniband(workspace)
    present(as_json, fabrics, [infiniband_table(fabrics) if fabrics else "There are none."])


@infiniband.command("remove")
def remove_infiniband(name: str, reason: Reason = None, as_json: Json = False) -> None:
    """Remove a fabric."""
    from netkeel.usecases.plant.keep import remove_infiniband

    with unlocked_store() as workspace:
        show_changes([remove_infiniband(workspace, name, reason)], as_json)


COMMANDS: Commands = {Panel.INVENTORY: (plant,)}
