"""Builds the `add`, `edit`, `retire`, `list` and `import` commands of a kind of plant record from its fields."""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any

import typer

from netkeel.cli.editing import show_changes, show_import, show_records
from netkeel.cli.options import DryRun, Json, Reason, Retired
from netkeel.cli.output import show_json
from netkeel.cli.unlock import unlocked_store
from netmodel.plant_records import Holds, PlantField, PlantKind

_WITH_UNITS = (Holds.KILOWATTS, Holds.WATTS, Holds.GBPS, Holds.METRES, Holds.TERABYTES)


def kind_group(kind: PlantKind) -> typer.Typer:
    schema = kind.schema
    group = typer.Typer(name=kind, help=schema.help)
    group.command("add", help="Add one, or bring back a retired one.")(_writer("add", kind, schema.others))
    group.command("edit", help="Change one. An empty value clears a field.")(_writer("edit", kind, schema.others))
    group.command("retire", help="Retire one. It no longer counts, and stays on record.")(_writer("retire", kind, ()))
    names = [field.name for field in schema.fields]

    @group.command("list", help="List them, as they were entered.")
    def list_(retired: Retired = False, as_json: Json = False) -> None:
        from netkeel.usecases.plant.keep import list_records

        with unlocked_store() as workspace:
            rows = list_records(workspace, kind, retired=retired)
        if as_json:
            show_json(rows)
        else:
            show_records([SimpleNamespace(**row) for row in rows], " ".join(names), False, if_none="There are none.")

    @group.command("import", help=f"Add or update from CSV, xlsx, YAML or JSON.\n\nColumns: {', '.join(names)}.")
    def import_(
        file: Annotated[Path, typer.Argument(metavar="FILE")],
        dry_run: DryRun = False,
        reason: Reason = None,
        as_json: Json = False,
    ) -> None:
        from netkeel.usecases.plant.keep import import_plant

        with unlocked_store() as workspace:
            show_import(import_plant(workspace, [file], kind, dry_run=dry_run, reason=reason), dry_run, as_json)

    return group


def _writer(verb: str, kind: PlantKind, options: Sequence[PlantField]) -> Callable[..., None]:
    def write(reason: str | None, as_json: bool, **fields: str | list[str] | None) -> None:
        from netkeel.usecases.plant.keep import add_record, edit_record, retire_record

        use_case = {"add": add_record, "edit": edit_record, "retire": retire_record}[verb]
        typed = {name: ";".join(given) if isinstance(given, list) else given for name, given in fields.items()}
        with unlocked_store() as workspace:
            stated = {name: text for name, text in typed.items() if text is not None}
            show_changes(use_case(workspace, kind, stated, reason), as_json)

    parameters = [
        *((key.name, Annotated[str, typer.Argument(help=key.help)], Parameter.empty) for key in kind.schema.keys),
        *((field.name, _option(field), None) for field in options),
        ("reason", Reason, None),
        ("as_json", Json, False),
    ]
    write.__annotations__ = {name: annotation for name, annotation, _ in parameters}
    write.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter(name, Parameter.KEYWORD_ONLY, annotation=one, default=default) for name, one, default in parameters]
    )
    return write


def _option(field: PlantField) -> Any:
    """As in `link add --length 83km`, the unit goes with the value."""
    name = field.name.rpartition("_")[0] if field.holds in _WITH_UNITS else field.name
    flag, word = f"--{name.replace('_', '-')}", name.removesuffix("_per_s").rpartition("_")[2].upper()
    if field.holds in (Holds.NAMES, Holds.ENDS):
        return Annotated[
            list[str] | None, typer.Option(flag, metavar=word, help=f"{field.help} Use commas for several.")
        ]
    return Annotated[str | None, typer.Option(flag, metavar=word, help=field.help)]
