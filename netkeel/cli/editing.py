"""What the `add`, `edit`, `retire`, `import` and `list` commands of every kind of record have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import DryRun, Json, Reason
from netkeel.cli.output import notify, notify_of_dry_run, present, show, show_json
from netkeel.cli.unlock import unlocked_store
from netmodel.records import RecordChange, RecordKind

if TYPE_CHECKING:
    from netkeel.usecases.edit_inventory import ImportedRecords

_ALSO_READ = {
    RecordKind.DEVICE: " Other tools' inventories are recognised too: see `netkeel migrate`.",
    RecordKind.LINK: " A containerlab topology is recognised too.",
}


def given(**options: object) -> dict[str, str]:
    return {field: str(value) for field, value in options.items() if value is not None}


def write_record(verb: str | None, kind: RecordKind, typed: dict[str, str], reason: str | None, as_json: bool) -> None:
    from netkeel.usecases.edit_inventory import add_record, edit_record, retire_record

    use_case = {"add": add_record, "edit": edit_record, "retire": retire_record}[verb or ""]
    with unlocked_store() as workspace:
        show_changes(use_case(workspace, kind, typed, reason), as_json)


def show_changes(changes: Sequence[RecordChange], as_json: bool) -> None:
    from netkeel.reports.inventory import change_report

    present(as_json, changes, change_report(changes))


def show_import(imported: "ImportedRecords", dry_run: bool, as_json: bool) -> None:
    show_changes(imported.changes, as_json)
    notify(*imported.notices)
    notify_of_dry_run(dry_run)


def show_records(records: Sequence[object], fields: str, as_json: bool, *, if_none: str) -> None:
    from netkeel.reports.inventory import record_table

    if as_json:
        show_json(records)
    else:
        show(record_table(records, fields) if records else if_none)


def record_group(kind: RecordKind, description: str, columns: str) -> typer.Typer:
    """A command group that has `import` and, for records with a name of their own, `rename`."""
    group = typer.Typer(name=kind, help=description)

    summary = f"Add or update {kind}s from a CSV, xlsx, YAML or JSON file.{_ALSO_READ.get(kind, '')}"

    @group.command("import", help=f"{summary}\n\nColumns: {columns}.")
    def import_(
        file: Annotated[Path, typer.Argument(metavar="FILE")],
        dry_run: DryRun = False,
        reason: Reason = None,
        as_json: Json = False,
    ) -> None:
        from netkeel.usecases.migrate_inventory import import_file

        with unlocked_store() as workspace:
            imported = import_file(workspace, kind, file, dry_run=dry_run, reason=reason)
        show_import(imported, dry_run, as_json)

    def rename(
        old: Annotated[str, typer.Argument(metavar=kind.upper())],
        new: str,
        reason: Reason = None,
        as_json: Json = False,
    ) -> None:
        from netkeel.usecases.edit_inventory import rename

        with unlocked_store() as workspace:
            show_changes(rename(workspace, kind, old, new, reason), as_json)

    if kind.key_fields == ("name",):
        group.command(help=f"Rename a {kind}. Everything that refers to it follows.")(rename)
    return group
