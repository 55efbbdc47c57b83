"""`runs` and `bundle`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json, Reason
from netkeel.cli.output import finish, present, say
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.reporting import Delivery, Everything, Form, Output
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import StoreUnavailable

runs = typer.Typer(name="runs", help="Checks that were kept, by `check --framework` or `check --keep`.")
bundle = typer.Typer(name="bundle", help="Evidence bundles, which `check --format bundle` writes.")

RunId = Annotated[int, typer.Argument(metavar="ID", min=1, max=2**62, help="From `netkeel runs list`.")]
_MEANINGS = {
    "verified": "Every file is as it was signed, by the key that you trust.",
    "altered": "The bundle is not as it was signed.",
    "other-signer": "The bundle is whole, but another key signed it. If it is from another store, give its --key.",
    "unknown-signer": "The bundle is whole, but anyone could have signed it. Give the signer's public key with --key.",
}


@runs.command("list")
def list_runs(
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many of the latest.")] = 50, as_json: Json = False
) -> None:
    """List the runs, oldest first."""
    from netkeel.reports.audits import runs_table
    from netkeel.usecases.audits.runs import list_runs

    with unlocked_store() as workspace:
        found = list_runs(workspace, limit)
    present(as_json, found, [runs_table(found) if found else "There are none yet. Run `netkeel check --keep`."])


@runs.command("report", hidden=True)
@runs.command("show")
def report(
    run: RunId, output: Output = None, form: Form = None, everything: Everything = False, as_json: Json = False
) -> None:
    """Show a run's report again, as it was then."""
    from netkeel.usecases.audits.runs import read_run

    delivery = Delivery.asked(form, output, as_json, everything)
    with unlocked_store() as workspace:
        kept = read_run(workspace, run)
        delivery.deliver(kept, workspace)
    finish(findings=kept.has_findings())


@runs.command()
def remove(run: RunId, reason: Reason = None, as_json: Json = False) -> None:
    """Remove a run, so that the configs it pins can be pruned."""
    from netkeel.usecases.audits.runs import remove_run

    with unlocked_store() as workspace:
        remove_run(workspace, run, reason)
    present(as_json, {"id": run, "outcome": "removed"}, [f"Run {run} was removed."])


@bundle.command()
def verify(
    file: Path,
    key: Annotated[Path | None, typer.Option(help="The signer's public key. Without it, this store's.")] = None,
    as_json: Json = False,
) -> None:
    """Check a bundle's signature and every file in it. With --key, it needs no store."""
    from netkeel.reports.text import count, indented, plain
    from netkeel.usecases.audits.bundles import Soundness, verify_bundle
    from netkeel.usecases.audits.signing import own_public_key, read_public_key

    trusted = read_public_key(key) if key else None
    if not key:
        with suppress(StoreUnavailable), unlocked_store() as workspace:
            trusted = own_public_key(workspace)
    found = verify_bundle(file, trusted)
    is_sound = found.status is Soundness.VERIFIED
    details = [*found.faults, *([f"{count(found.files, 'file')}, signed by {found.signer}"] if found.signer else [])]
    details += [f"{name}: {value}" for name, value in found.about.items() if value and name != "format"]
    verdict = plain(f"{found.status}: {_MEANINGS[found.status]}", "green" if is_sound else "bold red")
    present(as_json, found, [verdict, *(indented(plain(detail)) for detail in details)])
    finish(findings=not is_sound)


@bundle.command("key")
def public_key(as_json: Json = False) -> None:
    """Print the public key that this store's bundles are verified with. Hand it over apart from them."""
    from netkeel.usecases.audits.signing import as_pem, export_public_key, fingerprint

    with unlocked_store() as workspace:
        key = export_public_key(workspace)
    present(as_json, {"pem": as_pem(key), "fingerprint": fingerprint(key)}, [as_pem(key).rstrip()])
    say(fingerprint(key), stderr=True)


COMMANDS: Commands = {Panel.COMPLY: (runs, bundle)}
