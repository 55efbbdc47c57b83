"""`backup`, `import`, `status` and `doctor`."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import (
    DEFAULT_LIMITS,
    Concurrency,
    Device,
    DryRun,
    Json,
    LoginRate,
    Platform,
    Reason,
    Selectors,
    Timeout,
    duration,
)
from netkeel.cli.output import finish, notify, notify_of_dry_run, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.progress import backup_progress
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits
from netmodel.history import Outcome


def backup(
    selectors: Selectors = None,
    concurrency: Concurrency = DEFAULT_LIMITS.concurrency,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Read devices, and store a version of each config that changed."""
    from netkeel.reports.backups import backup_report
    from netkeel.usecases.back_up import back_up
    from netkeel.usecases.changing import interruption_notices

    limits = Limits(concurrency, timeout, login_rate)
    with unlocked_store() as workspace:
        notify(*interruption_notices(workspace, selectors or ()))
        with backup_progress() as on_progress:
            backups = back_up(workspace, selectors or (), limits, reason=reason, on_progress=on_progress)
    present(as_json, backups, backup_report(backups))
    finish(findings=any(backup.outcome is Outcome.FAILED for backup in backups))


def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Config files, or folders of them.")],
    platform: Platform = None,
    dry_run: DryRun = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Store saved config files as versions, adding devices that are new.

    A folder's devices.csv and links.csv are imported too.
    """
    from netkeel.reports.backups import import_report
    from netkeel.usecases.import_configs import import_configs

    with unlocked_store() as workspace:
        imported = import_configs(workspace, paths, platform, reason, dry_run=dry_run)
    notify(*imported.notices)
    notify_of_dry_run(dry_run)
    present(as_json, imported.files, import_report(imported.files))
    finish(findings=any(file.outcome is Outcome.REJECTED for file in imported.files))


def status(
    selectors: Selectors = None,
    max_age: Annotated[
        timedelta, typer.Option(parser=duration, metavar="TIME", help="When a backup counts as stale.")
    ] = "24h",  # type: ignore[assignment]
    as_json: Json = False,
) -> None:
    """Group the failed, stale and unsaved devices by cause."""
    from netkeel.reports.backups import status_report
    from netkeel.usecases.changing import interruption_notices
    from netkeel.usecases.report_status import report_status

    with unlocked_store() as workspace:
        notify(*interruption_notices(workspace, selectors or ()))
        result = report_status(workspace, selectors or (), max_age)
    present(as_json, result, status_report(result))
    finish(findings=result.needs_attention)


def doctor(device: Device, timeout: Timeout = 30.0, as_json: Json = False) -> None:
    """Try one device step by step, and name the step that fails."""
    from netkeel.reports.backups import diagnosis_report
    from netkeel.usecases.diagnose import diagnose_device

    with unlocked_store() as workspace:
        diagnosis = diagnose_device(workspace, device, timeout)
    present(as_json, diagnosis, diagnosis_report(diagnosis))
    finish(findings=diagnosis.failure)


COMMANDS: Commands = {Panel.BACK_UP: (backup, import_, status, doctor)}
