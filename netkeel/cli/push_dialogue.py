"""Shows a push's plan, asks for consent, and sends it until it ends or is stopped."""

import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import typer

from netkeel.cli import rollback
from netkeel.cli.output import console, finish, notify, present, show
from netmodel.procedure import Risk

if TYPE_CHECKING:
    from netkeel.usecases.pushing import Controls, Proposal
    from netkeel.usecases.workspace import Workspace


def show_and_send(
    workspace: "Workspace", proposal: "Proposal", controls: "Controls", yes: bool, as_json: bool, lacks: str = ""
) -> None:
    from netkeel.reports.pushes import proposal_document, proposal_report, push_document, push_report
    from netkeel.usecases.pushing import roll_out

    is_refused = proposal.is_blocked and not controls.override
    asks = bool(proposal.plans) and not (yes or is_refused or lacks) and rollback.has_terminal()
    document, shown = proposal_document(proposal), list(proposal_report(proposal))
    if not as_json:
        show(*shown)
    elif asks:
        console(stderr=True).print(*shown, sep="\n")
    consent = _ask(proposal, controls.consent) if asks else controls.consent if yes else None
    if is_refused or consent is None:
        flags = [
            lacks,
            "--yes" * (not yes),
            *(f"--accept {risk}" for risk in proposal.risks if risk not in controls.consent),
        ]
        needs = ", ".join(filter(None, [*flags, "--override with --reason" * is_refused]))
        notify(f"Nothing was sent. To send it, add {needs}." if proposal.plans and not asks else "Nothing was sent.")
        outcome = "refused" if is_refused else "planned" if proposal.plans else "unchanged"
        present(as_json, {**document, "outcome": "failed" if proposal.failures and not proposal.plans else outcome}, [])
        return finish(findings=is_refused or proposal.failures or proposal.doubts)
    with _stopped_by_signals(controls.stop):
        go_on = _ask_to_go_on if asks else controls.after_canaries
        done = roll_out(workspace, proposal, replace(controls, consent=consent, after_canaries=go_on))
    present(
        as_json, {**document, **push_document(done.push), "stopped": done.stopped}, push_report(done.push, done.stopped)
    )
    return finish(findings=not done.succeeded or done.push.state == "in-doubt" or proposal.unmended)


def _ask(proposal: "Proposal", accepted: Collection[Risk]) -> Collection[Risk] | None:
    """A risk takes its own name, which cannot be typed out of habit."""
    missing = [risk for risk in proposal.risks if risk not in accepted]
    for risk in missing:
        if typer.prompt(f"To accept that, type {risk}", default="", show_default=False, err=True).strip() != risk:
            return None
    return proposal.risks.keys() if missing or typer.confirm("Send it?", err=True) else None


def _ask_to_go_on() -> bool:
    """Nothing is in hand, so Ctrl-C and Ctrl-D mean no, and the push ends with its report and its audit entry."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return typer.confirm("The canaries are done. Go on?", err=True)
    except typer.Abort:
        return False
    finally:
        signal.signal(signal.SIGINT, earlier)


@contextmanager
def _stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    """The first signal lets the batch in hand end properly. The second ends the process, and timers do the rest."""

    def first(number: int, _frame: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)
        notify("Stopping after this batch. A second Ctrl-C leaves its devices to their timers.")

    earlier = {number: signal.signal(number, first) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
