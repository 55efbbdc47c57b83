"""`worker`."""

import sys
from typing import Annotated

import typer

from netkeel.cli.broker import broker_url
from netkeel.cli.options import Json, Reason
from netkeel.cli.output import finish, notify, present, say
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput
from netmodel.site_workers import WorkerState

worker = typer.Typer(name="worker")

Site = Annotated[str, typer.Option("--site", metavar="SITE", help="The site that this machine works for.")]
SiteName = Annotated[str, typer.Argument(metavar="SITE")]
Fingerprint = Annotated[
    str | None, typer.Option(help="The key's fingerprint, as its own machine shows it. A terminal asks instead.")
]


@worker.callback(invoke_without_command=True)
def run_worker(
    context: typer.Context,
    site: Annotated[str | None, typer.Option(metavar="SITE", help="Work for this site until stopped.")] = None,
) -> None:
    """Reach one site's devices for the hub, or manage the workers that do."""
    if (site is None) == (context.invoked_subcommand is None):
        hint = "Run `netkeel worker --site SITE` alone, or put --site after the command."
        raise BadInput("Give either --site or a command.", hint=hint)
    if site is not None:
        from netkeel.worker.process import run_worker

        run_worker(site)


@worker.command("init")
def make_key(site: Site, as_json: Json = False) -> None:
    """At the site, first: make the worker's key."""
    from netkeel.reports.site_workers import enrol_command, own_key_report
    from netkeel.usecases.site_workers.at_site import make_key

    made = make_key(site)
    present(as_json, made, own_key_report(made))
    if not as_json:
        say(enrol_command(made), "bold")  # Not wrapped, so that it can be copied.


@worker.command("enrol")
def enrol_worker(
    site: SiteName,
    key: Annotated[str, typer.Argument(help="The public key that `worker init` printed.")],
    fingerprint: Fingerprint = None,
    replace: Annotated[bool, typer.Option("--replace", help="Revoke the worker that the site has.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """On the hub, second: approve a worker, which then gets the logins of its site's devices."""
    from netkeel.reports.site_workers import enrolment_report, join_command
    from netkeel.usecases.site_workers.manage import enrol_worker

    with unlocked_store() as workspace:
        approved = fingerprint or _ask_approval(key, "the worker")
        enrolment = enrol_worker(workspace, site, key, approved, replace=replace, reason=reason)
    if not enrolment.has_broker:
        notify("No broker is set, so the worker is not used yet. Run `netkeel broker set`.")
    present(as_json, enrolment, enrolment_report(enrolment))
    if not as_json:
        say(join_command(enrolment), "bold")


@worker.command("join")
def join_hub(
    site: Site,
    key: Annotated[str, typer.Argument(metavar="HUB_KEY", help="The public key that `worker enrol` printed.")],
    fingerprint: Fingerprint = None,
    replace: Annotated[bool, typer.Option("--replace", help="Forget the hub that is pinned.")] = False,
    as_json: Json = False,
) -> None:
    """At the site, third: pin the hub's key. The broker's URL is read from NETKEEL_BROKER_URL, or standard input."""
    from netkeel.reports.site_workers import joined_report
    from netkeel.usecases.site_workers.at_site import join_hub

    joined = join_hub(site, key, fingerprint or _ask_approval(key, "the hub"), broker_url(), replace=replace)
    present(as_json, joined, joined_report(joined))
    finish(findings=joined.trouble)


@worker.command("list")
def list_workers(as_json: Json = False) -> None:
    """List the sites' workers, and whether each is up."""
    from netkeel.reports.site_workers import workers_report
    from netkeel.usecases.site_workers.health import list_workers

    with unlocked_store() as workspace:
        workers = list_workers(workspace)
    present(as_json, workers, workers_report(workers))
    finish(findings=any(one.state in (WorkerState.DOWN, WorkerState.UNKNOWN) for one in workers))


@worker.command("remove", hidden=True)
@worker.command("revoke")
def revoke_worker(site: SiteName, reason: Reason = None, as_json: Json = False) -> None:
    """Give a site's worker no more work. The hub then contacts the site's devices itself."""
    from netkeel.reports.text import plain
    from netkeel.usecases.site_workers.manage import revoke_worker

    with unlocked_store() as workspace:
        revoke_worker(workspace, site, reason)
    message = f"The worker of site {site} was revoked. If it may have been broken into, change the site's logins."
    present(as_json, {"site": site, "outcome": "revoked"}, [plain(message)])


def _ask_approval(key: str, owner: str) -> str:
    from netkeel.usecases.site_workers.at_site import fingerprint_of

    fingerprint = fingerprint_of(key)
    if not sys.stdin.isatty():
        raise BadInput("The key has not been approved.", hint=f"Add --fingerprint, with the one that {owner} shows.")
    say(f"This key's fingerprint is {fingerprint}", stderr=True)
    typer.confirm(f"Does {owner} show the same?", abort=True, err=True)
    return fingerprint


COMMANDS: Commands = {Panel.RUN: (worker,)}
