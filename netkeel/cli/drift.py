"""`drift` and `baseline`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from netkeel.cli.groups import Group
from netkeel.cli.options import Json, Reason, RequiredSelectors, Selectors, one_line
from netkeel.cli.output import console, finish, notify, present, show_json
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.scope import Scope, gaps, means_files, surveyed
from netkeel.cli.unlock import unlocked_store
from netmodel.drift import DeviceDrift, DriftKind, DriftStatus
from netmodel.errors import BadInput


class _ListsByDefault(Group):
    """`drift leaf1` is `drift list leaf1`."""

    default = "list"


drift = typer.Typer(name="drift", cls=_ListsByDefault, help="Find configs that are not what they should be.")
baseline = typer.Typer(name="baseline", help="The version that each device is approved to run.")

Kinds = Annotated[list[DriftKind] | None, typer.Option("--kind", help="Without it: baseline, golden and startup.")]


@drift.command("list")
def list_drift(
    scope: Scope = None,
    kinds: Kinds = None,
    everything: Annotated[bool, typer.Option("--all", help="List the devices that have not drifted too.")] = False,
    as_json: Json = False,
) -> None:
    """Show what differs from its baseline, its golden template, its startup config or its peers.

    A folder is compared between peers.
    """
    from netkeel.reports import drift as report
    from netkeel.usecases.drift.find import USUAL_KINDS, find_drift

    if in_files := means_files(scope or ()):
        devices = _in_files(scope or (), kinds or ())
    else:
        with unlocked_store() as workspace:
            devices = find_drift(workspace, scope or (), kinds or USUAL_KINDS)
    drifted = [device for device in devices if device.status is DriftStatus.DRIFTED]
    if as_json:
        notify(*report.gaps(devices))
        show_json(devices if everything else drifted)
    else:
        console().print(report.drift_text(devices, in_store=not in_files, everything=everything), soft_wrap=True)
    finish(findings=drifted)


def _in_files(scope: Sequence[str], kinds: Sequence[DriftKind]) -> list[DeviceDrift]:
    from netkeel.usecases.drift.find import drift_in_files

    if set(kinds) - {DriftKind.PEERS}:
        hint = f"Use --kind peers. For a device of the same name in the store, write name={scope[0]}."
        raise BadInput("Files have no baseline, template or startup config to be compared with.", hint=hint)
    with surveyed(scope) as survey:
        notify(*gaps(survey))
        return drift_in_files(survey)


@drift.command()
def accept(
    selectors: RequiredSelectors,
    reason: Annotated[str, typer.Option(callback=one_line, help="Why. It is shown beside the difference.")],
    kinds: Kinds = None,
    as_json: Json = False,
) -> None:
    """Stop counting the differences that these devices have now. Any further change is drift again."""
    from netkeel.reports.drift import differences
    from netkeel.usecases.drift.find import USUAL_KINDS, accept_drift

    with unlocked_store() as workspace:
        accepted = accept_drift(workspace, selectors, reason, kinds or USUAL_KINDS)
    if_none = f"Nothing was accepted: no drift was found of the kinds {', '.join(kinds or USUAL_KINDS)}."
    present(as_json, accepted, differences(accepted) if accepted else [if_none])


@drift.command()
def reopen(
    selectors: RequiredSelectors,
    kinds: Annotated[list[DriftKind] | None, typer.Option("--kind", help="Without it: all.")] = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Count accepted differences again."""
    from netkeel.reports.text import table
    from netkeel.usecases.drift.find import reopen_drift

    with unlocked_store() as workspace:
        reopened = reopen_drift(workspace, selectors, kinds or list(DriftKind), reason)
    rows = [{"device": device, "kind": kind} for device, kind in reopened]
    present(as_json, rows, [table(("device", "reopened"), reopened) if rows else "Nothing was accepted for them."])


@baseline.command("set")
def set_baselines(
    selectors: Annotated[
        list[str], typer.Argument(metavar="SELECTOR...", help="Devices, for their latest version; or DEVICE@N.")
    ],
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Approve versions. A baseline is never pruned."""
    from netkeel.reports.text import marked, table
    from netkeel.usecases.drift.baselines import FAILED, set_baselines

    with unlocked_store() as workspace:
        done = set_baselines(workspace, selectors, reason)
    rows = [(one.device, marked(one.outcome), one.version, one.reason) for one in done]
    present(as_json, done, [table(("device", "outcome", "version", "remarks"), rows)])
    finish(findings=any(one.outcome == FAILED for one in done))


@baseline.command("list")
def list_baselines(selectors: Selectors = None, as_json: Json = False) -> None:
    """List the baselines."""
    from netkeel.reports.text import table
    from netkeel.usecases.drift.baselines import list_baselines

    with unlocked_store() as workspace:
        found = list_baselines(workspace, selectors or ())
    rows = [(one.device, one.version, one.time, one.actor, one.reason) for one in found]
    if_none = "There are none yet. Run `netkeel baseline set '*'`."
    present(as_json, found, [table(("device", "version", "set", "by", "reason"), rows) if rows else if_none])


@baseline.command("clear", hidden=True)
@baseline.command("remove")
def clear_baselines(selectors: RequiredSelectors, reason: Reason = None, as_json: Json = False) -> None:
    """Remove baselines. Their versions stay."""
    from netkeel.reports.text import count
    from netkeel.usecases.drift.baselines import clear_baselines

    with unlocked_store() as workspace:
        cleared = clear_baselines(workspace, selectors, reason)
    rows = [{"device": device, "outcome": "removed"} for device in cleared]
    present(as_json, rows, [f"{count(len(cleared), 'baseline')} cleared."])


COMMANDS: Commands = {Panel.READ: (drift, baseline)}
