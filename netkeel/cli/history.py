"""`history`, `show` and `diff`."""

import sys
from typing import Annotated

import typer

from netkeel.cli.options import Device, Json, Reason, Reveal
from netkeel.cli.output import console, finish, notify, present, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.times import At, Since, Zone
from netkeel.cli.unlock import unlocked_store

_ATTEMPTS_LISTED = 100


def history(
    device: Device,
    attempts: Annotated[
        bool, typer.Option("--attempts", help=f"List the last {_ATTEMPTS_LISTED} backups and imports instead.")
    ] = False,
    as_json: Json = False,
    zone: Zone = None,
) -> None:
    """List a device's versions, oldest first."""
    from netkeel.reports.history import attempt_table, runs_of, version_table
    from netkeel.usecases.read_history import list_attempts, list_versions, pruned_numbers

    with unlocked_store() as workspace:
        if attempts:
            tried = list_attempts(workspace, device, _ATTEMPTS_LISTED)
            present(as_json, tried, [attempt_table(tried) if tried else "No backup or import has been tried."])
        else:
            versions = list_versions(workspace, device)
            present(as_json, versions, [version_table(versions) if versions else "It has no version yet."])
            if pruned := pruned_numbers(workspace, device):
                notify(f"Pruned versions: {runs_of(pruned)}.")


def show_(
    reference: Annotated[str, typer.Argument(metavar="DEVICE[@N]", help="The latest version, or version N.")],
    reveal: Reveal = False,
    numbers: Annotated[bool, typer.Option("--numbers", "-n", help="Number the lines, as evidence does.")] = False,
    reason: Reason = None,
    as_json: Json = False,
    at: At = None,
    zone: Zone = None,
) -> None:
    """Print a config, with its secrets redacted."""
    from dataclasses import asdict

    from netkeel.reports.history import remarks
    from netkeel.reports.text import printable
    from netkeel.usecases.read_history import doubt_at, show_config

    with unlocked_store() as workspace:
        version, text = show_config(workspace, reference, reveal=reveal, reason=reason, at=at)
        if at:
            notify(doubt_at(workspace, version.device, at) or f"This is {version}.")
    notify(*(f"{version} is {remark}" for remark in remarks(version)))
    if as_json:
        show_json({**asdict(version), "text": text})
        return
    if numbers:
        text = "".join(f"{n:>5}  {line}\n" for n, line in enumerate(text.removesuffix("\n").split("\n"), 1))
    if reveal and not sys.stdout.isatty():
        sys.stdout.buffer.write(text.encode())  # Byte for byte, so that the file restores.
    else:
        sys.stdout.write(printable(text))
    sys.stdout.flush()


def diff(
    first: Annotated[str, typer.Argument(metavar="A[@N]", help="Alone, the change that made this version.")],
    second: Annotated[str | None, typer.Argument(metavar="[B[@N]]", help="Another version, of any device.")] = None,
    reveal: Reveal = False,
    reason: Reason = None,
    as_json: Json = False,
    at: At = None,
    since: Since = None,
    zone: Zone = None,
) -> None:
    """Show a device's last change, or the difference between two versions."""
    from netkeel.reports.history import difference_text
    from netkeel.usecases.read_history import diff_configs, doubt_at

    with unlocked_store() as workspace:
        difference = diff_configs(workspace, first, second, reveal=reveal, reason=reason, at=at, since=since)
        devices = dict.fromkeys(version.device for version in (difference.before, difference.after) if version)
        notify(*filter(None, (doubt_at(workspace, name, time) for name in devices for time in (since, at) if time)))
    if as_json:
        show_json(difference)
    else:
        console().print(difference_text(difference), soft_wrap=True)
    finish(findings=difference.lines)


COMMANDS: Commands = {Panel.INVESTIGATE: (history, show_, diff)}
