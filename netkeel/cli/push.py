"""`push`, and its `resume`, `undo`, `list` and `show`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.groups import Group
from netkeel.cli.options import DEFAULT_LIMITS, Json, LoginRate, Reason, Timeout, duration
from netkeel.cli.output import notify, present, say
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.push_dialogue import show_and_send
from netkeel.cli.rollback import Accept, KeepDifferent, Yes
from netkeel.cli.unlock import unlocked_store
from netmodel.access import Limits
from netmodel.errors import BadInput
from netmodel.procedure import Risk
from netmodel.pushing import Pace, Step

if TYPE_CHECKING:
    from netkeel.usecases.pushing import Controls
    from netkeel.usecases.workspace import Workspace


class _SendsByDefault(Group):
    """`push FILE leaf1` is `push send FILE leaf1`."""

    default = "send"


push = typer.Typer(name="push", cls=_SendsByDefault, help="Send a snippet, a template or fixes to many devices.")

Number = Annotated[int, typer.Argument(metavar="ID", min=1, max=10**9, help="From `netkeel push list`.")]
Only = Annotated[list[str] | None, typer.Argument(metavar="[SELECTOR]...", help="Only these of its devices.")]
Override = Annotated[bool, typer.Option("--override", help="Send it though checks would fail. Needs --reason.")]
Canary = Annotated[int | None, typer.Option(min=0, metavar="N", help="Devices that go first. Any failure there stops.")]
Batch = Annotated[int | None, typer.Option(min=1, max=50, metavar="N", help="Devices changed at once; 1 by default.")]
StopAfter = Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after N failures; 1 by default.")]
Undo = Annotated[bool, typer.Option("--undo", help="If failures stop it, take back what was changed.")]
ConfirmWithin = Annotated[
    timedelta | None,
    typer.Option(parser=duration, metavar="TIME", help="When a device reverts by itself: 10s to 1h, 5m by default."),
]


@push.command()
def send(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE SELECTOR...", help="A snippet, a template, or a folder of eos.cfg, junos.j2..."),
    ] = None,
    named: Annotated[list[str] | None, typer.Option("--for", metavar="PLATFORM=FILE", help="In place of FILE.")] = None,
    fixes: Annotated[bool, typer.Option("--fixes", help="In place of FILE: the fixes of `fabric fix`.")] = False,
    rule: Annotated[list[str] | None, typer.Option(help="With --fixes: only this rule's.")] = None,
    yes: Yes = False,
    canary: Canary = None,
    batch: Batch = None,
    stop_after: StopAfter = None,
    undo: Undo = False,
    override: Override = False,
    confirm_within: ConfirmWithin = None,
    accept: Accept = None,
    keep_different: KeepDifferent = False,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Send a snippet, a template or lossless fixes to devices, once the result is checked on the fabric model.

    Shows the plan first. Without --yes it asks, or with no terminal sends nothing.
    """
    from netkeel.usecases import pushing

    controls = _controls(accept, reason, override, timeout, login_rate)
    pace = Pace(**_given(canary, batch, stop_after, undo, confirm_within, keep_different))  # type: ignore[arg-type]
    if (fixes and named) or (rule and not fixes) or not (words or named or fixes):
        hint = "Write `push FILE SELECTOR...`, `push --for PLATFORM=FILE SELECTOR...` or `push --fixes [--rule R]`."
        raise BadInput("Say in one way what to send.", hint=hint)
    selectors = list(words or ())
    sources = None if fixes else pushing.read_sources(None if named else Path(selectors.pop(0)), named or ())
    only_looks = fixes and not selectors and not yes  # With no selector, reading means all and writing is refused.
    with _store() as workspace:
        if sources:
            proposal = pushing.propose(workspace, sources, selectors, pace, controls.limits)
        else:
            chosen = ["*"] if only_looks else selectors
            proposal = pushing.propose_fixes(workspace, chosen, rule or (), pace, controls.limits)
        show_and_send(workspace, proposal, controls, yes, as_json, lacks="a selector such as '*'" * only_looks)


@push.command()
def resume(
    number: Number,
    selectors: Only = None,
    yes: Yes = False,
    canary: Canary = None,
    batch: Batch = None,
    stop_after: StopAfter = None,
    undo: Undo = False,
    override: Override = False,
    confirm_within: ConfirmWithin = None,
    accept: Accept = None,
    keep_different: KeepDifferent = False,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Plan and check a push again for the devices that surely lack its change, and go on at its own pace."""
    from netkeel.usecases.pushing import propose_rest

    controls = _controls(accept, reason, override, timeout, login_rate)
    changes = _given(canary, batch, stop_after, undo, confirm_within, keep_different)
    with _store() as workspace:
        proposal = propose_rest(workspace, number, selectors or (), changes, controls.limits)
        show_and_send(workspace, proposal, controls, yes, as_json)


@push.command("undo")
def take_back(
    number: Number,
    selectors: Only = None,
    yes: Yes = False,
    accept: Accept = None,
    timeout: Timeout = DEFAULT_LIMITS.timeout,
    login_rate: LoginRate = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Roll the devices that a push changed back to what they had, the last one first."""
    from netkeel.usecases.pushing import propose_undo

    controls = _controls(accept, reason, False, timeout, login_rate)
    with _store() as workspace:
        proposal = propose_undo(workspace, number, selectors or (), controls.limits)
        show_and_send(workspace, proposal, controls, yes, as_json)


@push.command("list")
def list_(
    limit: Annotated[int, typer.Option(min=1, max=10**6, help="How many of the latest.")] = 20, as_json: Json = False
) -> None:
    """List the pushes, and how far each came."""
    from netkeel.reports.pushes import push_summary, push_table
    from netkeel.usecases.pushing import list_pushes

    with unlocked_store() as workspace:
        pushes = list_pushes(workspace, limit)
    present(as_json, [*map(push_summary, pushes)], [push_table(pushes) if pushes else "Nothing has been pushed."])


@push.command("show")
def show_push(number: Number, as_json: Json = False) -> None:
    """Show where each device of a push stands."""
    from netkeel.reports.pushes import push_document, push_report
    from netkeel.usecases.pushing import get_push

    with unlocked_store() as workspace:
        found = get_push(workspace, number)
    present(as_json, push_document(found), push_report(found))


def _controls(
    accept: list[Risk] | None, reason: str | None, override: bool, timeout: float, login_rate: float | None
) -> "Controls":
    from netkeel.usecases.pushing import Controls

    if override and not reason:
        raise BadInput("--override needs --reason.", hint="Say why, for the audit log.")

    def started(number: int) -> None:
        say(f"This is push {number}. Ctrl-C stops it after the batch in hand.", "dim", stderr=True)

    def stepped(step: Step) -> None:
        say(f"{step.device}: {step.standing}", "dim", stderr=True)

    limits = Limits(timeout=timeout, logins_per_second=login_rate)
    return Controls(accept or (), reason, override, limits, on_start=started, on_step=stepped)


def _given(
    canary: int | None, batch: int | None, stop_after: int | None, undo: bool, timer: timedelta | None, keep: bool
) -> dict[str, int | bool]:
    seconds = int(timer.total_seconds()) if timer else None
    numbers = {"canary": canary, "batch": batch, "stop_after": stop_after, "confirm_within": seconds}
    options = numbers | {"undo": undo or None, "keep_different": keep or None}
    return {name: value for name, value in options.items() if value is not None}


@contextmanager
def _store() -> Iterator["Workspace"]:
    from netkeel.usecases.changing import interruption_notices

    with unlocked_store() as workspace:
        notify(*interruption_notices(workspace))
        yield workspace


COMMANDS: Commands = {Panel.CHANGE: (push,)}
