"""`migrate oxidized` and `migrate rancid`."""

from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import DryRun, Json, Reason
from netkeel.cli.output import finish, notify, notify_of_dry_run, present
from netkeel.cli.progress import step_progress
from netkeel.cli.unlock import unlocked_store


def oxidized(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="Oxidized's config file, or its folder.")],
    repo: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Where its repository or folder of configs is now.")
    ] = None,
    dry_run: DryRun = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Import Oxidized's devices, logins and history. Do this before the first backup."""
    _migrate("oxidized", path, repo, dry_run, reason, as_json)


def rancid(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="RANCID's BASEDIR, or one group's folder.")],
    cloginrc: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its logins, if they are not in or just above PATH.")
    ] = None,
    dry_run: DryRun = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Import RANCID's devices, logins and history. Do this before the first backup."""
    _migrate("rancid", path, cloginrc, dry_run, reason, as_json)


def _migrate(tool: str, path: Path, extra: Path | None, dry_run: bool, reason: str | None, as_json: bool) -> None:
    from netkeel.reports.migration import migration_report
    from netkeel.usecases.migrate_history import migrate_history

    with unlocked_store() as workspace, step_progress() as on_progress:
        result = migrate_history(workspace, tool, path, extra, dry_run=dry_run, reason=reason, on_progress=on_progress)
    notify(*result.notices)
    notify_of_dry_run(dry_run)
    present(as_json, result, migration_report(result))
    finish(findings=result.has_failures)
