"""Carries a plan out."""

from collections.abc import Collection

import platforms
from cmdb.journal import open_entry_of
from netkeel.usecases.changing.applying import carry_out
from netkeel.usecases.changing.course import Course
from netkeel.usecases.changing.intent import ChangeResult, Progress, open_link, writable_target
from netkeel.usecases.changing.pending import Remedy, require_clear, settle
from netkeel.usecases.changing.plans import DEFAULT_TIMEOUT, Plan, already_done
from netkeel.usecases.leases import new_lease
from netkeel.usecases.people.approvals import spend_approval
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.access import Failure
from netmodel.errors import ConsentNeeded, SiteDown, StalePlan
from netmodel.journal import Ending, Stage
from netmodel.people import Right
from netmodel.procedure import Risk


@needs(Right.OPERATE, per_site=True)
def execute(
    workspace: Workspace,
    plan: Plan,
    *,
    consent: Collection[Risk] = (),
    reason: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    keep_different: bool = False,
    on_progress: Progress | None = None,
    approved: bool = False,
) -> ChangeResult:
    """Raises `ConsentNeeded`, `ApprovalNeeded`, `DeviceBusy` or `StalePlan` before anything is sent.

    `timeout` is for each stage. `keep_different` keeps a change that the device prints otherwise than planned,
    as when it hashes a password. `approved` is for a push, which spends one approval on all its devices.
    A plan is sent at most once, and what happens from then on is in the result.
    """
    if missing := {risk: why for risk, why in plan.risks.items() if risk not in consent}:
        raise ConsentNeeded(
            f"Changing {plan.device} needs your consent: {'; '.join(dict.fromkeys(missing.values()))}.",
            state="Nothing was sent.",
            hint=f"Add {' '.join(f'--accept {risk}' for risk in missing)} to go ahead.",
        )
    if plan.diff and not approved:
        spend_approval(workspace, plan.source, [plan], reason)
    _close_what_reverted(workspace, plan.device, reason, timeout)
    if not plan.diff:
        return already_done(workspace, plan)
    target, intent = writable_target(workspace, plan.device), plan.intent
    if target.platform != intent.platform:
        raise _stale(plan)
    with (
        new_lease(
            workspace, intent.name, plan.device, plan.source, plan.before.version, intent.encode(), reason
        ) as lease,
        open_link(workspace, target, intent, plan.script) as link,
    ):
        course = Course(workspace, lease, link, target, intent, plan.script, timeout, on_progress)
        try:
            return _check_and_send(course, plan, keep_different)
        except SiteDown as down:
            if lease.entry.stage is Stage.CHECKING:
                return course.end(Ending.NOT_APPLIED, f"{down.message} Nothing was sent.", down.hint)
            doubt = f"The change was {lease.entry.stage}, and what came of that is not known. It is not sent again."
            return course.end_unknown(f"{down.message} {doubt}")


def _check_and_send(course: Course, plan: Plan, keep_different: bool) -> ChangeResult:
    course.begin(Stage.CHECKING, 2 * course.timeout)
    config = course.link.read_config(course.timeout)
    if isinstance(config, Failure):
        return course.end(Ending.NOT_APPLIED, config.reason, config.hint)
    if not platforms.same_meaning(platforms.get(course.intent.platform), course.intent.before, config.text):
        course.lease.end(Ending.NOT_APPLIED, "The plan was stale.")
        raise _stale(plan)
    return carry_out(course, keep_different=keep_different)


def _close_what_reverted(workspace: Workspace, device: str, reason: str | None, timeout: float) -> None:
    """An interrupted change that left no trace in the config need not wait for an operator."""
    with workspace.read() as store:
        entry = open_entry_of(store, device)
    if entry:
        require_clear(workspace, entry)
        settle(workspace, device, Remedy.UNDO, reason=reason, timeout=timeout)


def _stale(plan: Plan) -> StalePlan:
    return StalePlan(
        f"{plan.device} was changed after this plan was made.",
        state="Nothing was sent.",
        hint=f"See what changed with `netkeel backup {plan.device}` and `netkeel diff {plan.device}`, then plan again.",
    )
