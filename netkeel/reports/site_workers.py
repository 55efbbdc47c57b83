"""Site workers, their broker and their enrolment, for the terminal."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType

from netkeel.reports.text import field_list, plain, table
from netmodel.site_workers import BrokerState, SiteWorker, WorkerState

if TYPE_CHECKING:
    from netkeel.usecases.site_workers.at_site import Joined, OwnKey
    from netkeel.usecases.site_workers.manage import Enrolment

_STYLES = {WorkerState.UP: "green", WorkerState.DOWN: "bold red", WorkerState.UNKNOWN: "yellow"}


def workers_report(workers: Sequence[SiteWorker]) -> Iterator[RenderableType]:
    if not workers:
        yield "No site has a worker, so this machine contacts every device itself."
        return
    rows = [
        (w.site, plain(w.state, _STYLES.get(w.state, "dim")), w.last_seen, w.devices, w.release, w.fingerprint)
        for w in workers
    ]
    yield table(("site", "state", "last seen", "devices", "release", "fingerprint"), rows)
    yield from (plain(reason) for reason in dict.fromkeys(worker.reason for worker in workers) if reason)


def broker_report(state: BrokerState | None) -> Iterator[RenderableType]:
    if state is None:
        yield "No broker is set, so this machine contacts every device itself."
        return
    yield field_list({"broker": state.address, "patience": f"{state.patience:g} s"})
    yield plain(state.trouble, "bold red") if state.trouble else plain("It answers.", "green")


def own_key_report(own: "OwnKey") -> Iterator[RenderableType]:
    yield plain(f"The worker's key is in {own.folder}. Its fingerprint is {own.fingerprint}")
    yield "Next, run this on the hub:"


def enrol_command(own: "OwnKey") -> str:
    return f"netkeel worker enrol {shlex.quote(own.site)} {own.key}"


def enrolment_report(enrolment: "Enrolment") -> Iterator[RenderableType]:
    yield plain(f"Site {enrolment.site} is reached through the worker {enrolment.fingerprint}")
    yield plain(f"The hub's fingerprint is {enrolment.hub_fingerprint}")
    yield "Next, run this at the site:"


def join_command(enrolment: "Enrolment") -> str:
    return f"netkeel worker join --site {shlex.quote(enrolment.site)} {enrolment.hub_key}"


def joined_report(joined: "Joined") -> Iterator[RenderableType]:
    yield plain(f"This worker obeys only the hub {joined.hub_fingerprint}, through {joined.broker}.")
    if joined.trouble:
        yield plain(joined.trouble, "bold red")
    yield plain(f"Start it with `netkeel worker --site {shlex.quote(joined.site)}`.")
