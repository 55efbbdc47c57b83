"""`rollback` and `pending`, and what other commands that change devices share with them."""

import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import DEFAULT_LIMITS, Json, Reason, Selectors, Timeout, duration
from netkeel.cli.output import console, finish, notify, present, say, show, show_error, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput, DeviceFailed
from netmodel.journal import Ending, Stage
from netmodel.procedure import Risk

if TYPE_CHECKING:
    from netkeel.usecases.changing import Plan

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Send it without asking.")]
ConfirmWithin = Annotated[
    timedelta,
    typer.Option(parser=duration, metavar="TIME", help="When the device reverts by itself, from 10s to 1h."),
]
Accept = Annotated[
    list[Risk] | None,
    typer.Option(metavar="RISK", help="Consent to a change that has no timer, or no replace. --yes does not."),
]
KeepDifferent = Annotated[
    bool, typer.Option("--keep-different", help="Keep the change even if the device reads back otherwise than planned.")
]


def rollback(
    reference: Annotated[str, typer.Argument(metavar="DEVICE@N", help="The version to go back to.")],
    yes: Yes = False,
    confirm_within: ConfirmWithin = "5m",  # type: ignore[assignment]
    accept: Accept = None,
    keep_different: KeepDifferent = False,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    reason: Reason = None,
    as_json: Json = False,
    keep_login: Annotated[
        bool, typer.Option("--keep-login", help="Leave the password of the user that netkeel logs in as.")
    ] = False,
) -> None:
    """Put an earlier version back on a device, under a timer that reverts it if we lose access.

    Shows the plan first. Without --yes it asks, or with no terminal sends nothing.
    """
    from netkeel.reports.changes import plan_document, plan_report, result_report, review_document, review_report
    from netkeel.usecases import changing

    device, number = _version(reference)
    with unlocked_store() as workspace, device_failures(device, as_json):
        notify(*changing.interruption_notices(workspace))
        seconds = int(confirm_within.total_seconds())
        plan = changing.prepare_version(
            workspace, device, number, confirm_within=seconds, timeout=timeout, keep_login=keep_login
        )
        review = changing.review_plan(workspace, plan)
        shown = [*plan_report(plan), *review_report(review)] if plan.diff else []
        asks = bool(plan.diff) and not yes and has_terminal()
        if not as_json:
            show(*shown)
        elif asks:
            console(stderr=True).print(*shown, sep="\n")
        document = {**plan_document(plan), **review_document(review)}
        consent = _ask(plan, accept or ()) if asks else (accept or ()) if yes or not plan.diff else None
        if consent is None:
            notify("Nothing was sent." if asks else f"Nothing was sent. To send it, add {_flags(plan)}.")
            present(as_json, {**document, "outcome": "planned"}, [])
            return
        result = changing.execute(
            workspace,
            plan,
            consent=consent,
            reason=reason,
            timeout=timeout,
            keep_different=keep_different,
            on_progress=show_stage,
        )
    keys = ("outcome", "message", "hint", "version", "differences")
    present(as_json, {**document, **{key: getattr(result, key) for key in keys}}, result_report(result))
    finish(findings=not result.succeeded)


def pending(
    selectors: Selectors = None,
    keep: Annotated[bool, typer.Option("--keep", help="Confirm and save it, if the device has it as planned.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Revert it, and remove what was staged.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Close it, and leave the device as it is.")] = False,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """List the changes that were interrupted or are under way, with each device's state; or settle one device's."""
    from netkeel.reports.changes import pending_document, pending_report, result_report
    from netkeel.usecases.changing import Remedy, Sight, list_pending, settle

    remedies = [remedy for remedy, given in zip(Remedy, (keep, undo, forget), strict=True) if given]
    if not remedies:
        with unlocked_store() as workspace:
            found = list_pending(workspace, selectors or (), timeout)
        present(as_json, [*map(pending_document, found)], pending_report(found) if found else ["No change is pending."])
        return finish(findings=any(one.sight is not Sight.UNDER_WAY for one in found))
    if remedies[1:] or not selectors or selectors[1:]:
        hint = "Write `netkeel pending DEVICE` with one of --keep, --undo and --forget."
        raise BadInput("A change is settled on one device, in one way.", hint=hint)
    with unlocked_store() as workspace, device_failures(selectors[0], as_json):
        result = settle(workspace, selectors[0], remedies[0], reason=reason, timeout=timeout, on_progress=show_stage)
    present(as_json, result, result_report(result))
    wanted = (Ending.CHANGED,) if keep else (Ending.REVERTED, Ending.NOT_APPLIED, Ending.FORGOTTEN)
    return finish(findings=result.outcome not in wanted)


def show_stage(device: str, stage: Stage) -> None:
    say(f"{device}: {stage}", "dim", stderr=True)


@contextmanager
def device_failures(device: str, as_json: bool) -> Iterator[None]:
    """A device that fails is not bad input, so it exits with 1."""
    try:
        yield
    except DeviceFailed as error:
        show_error(error)
        if as_json:
            show_json({"device": device, "outcome": "failed", "message": error.message, "hint": error.hint})
        finish(findings=True)
    except KeyboardInterrupt:
        notify(f"Interrupted. `netkeel pending {device}` shows whether a change was left, and the device's state.")
        raise


def has_terminal() -> bool:
    return sys.stdin.isatty()


def _version(reference: str) -> tuple[str, int]:
    if found := re.fullmatch(r"(.+)@([0-9]{1,9})", reference):
        return found[1], int(found[2])
    raise BadInput(f"{reference} does not name a version.", hint="Write DEVICE@N; `netkeel history DEVICE` lists them.")


def _ask(plan: "Plan", accepted: Collection[Risk]) -> Collection[Risk] | None:
    """A risk takes the device's name, which cannot be typed out of habit."""
    if set(plan.risks) <= set(accepted):
        return accepted if typer.confirm("Send it?", err=True) else None
    typed = typer.prompt("To accept that and send it, type the device's name", default="", show_default=False, err=True)
    return plan.risks.keys() if typed.strip() == plan.device else None


def _flags(plan: "Plan") -> str:
    return " ".join(["--yes", *(f"--accept {risk}" for risk in plan.risks)])


COMMANDS: Commands = {Panel.CHANGE: (rollback, pending)}
