"""Sends a proposal, batch by batch. Each device's step is stored before anything is sent to it."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from cmdb.journal import has_entry, open_entries
from cmdb.pushes import add_push, put_step, read_push
from fabric_model.redundancy import Team
from fabric_model.wording import listing
from netkeel.usecases.changing import execute
from netkeel.usecases.people.approvals import spend_approval
from netkeel.usecases.pushing.planning import plan_undo
from netkeel.usecases.pushing.proposal import Proposal, masked_diff
from netkeel.usecases.pushing.record import locked
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits
from netmodel.errors import BadInput, ConsentNeeded, NetkeelError, StalePlan
from netmodel.journal import Ending
from netmodel.people import Right
from netmodel.procedure import Risk
from netmodel.pushing import Heading, Push, Standing, Step


@dataclass(frozen=True, slots=True)
class Controls:
    consent: Collection[Risk] = ()
    reason: str | None = None
    override: bool = False
    limits: Limits = field(default_factory=Limits)
    stop: threading.Event = field(default_factory=threading.Event)  # Once set, no further batch starts.
    on_start: Callable[[int], None] = lambda number: None
    on_step: Callable[[Step], None] = lambda step: None  # Called from several threads.
    after_canaries: Callable[[], bool] = lambda: True  # Whether to go on.


@dataclass(frozen=True, slots=True)
class Rollout:
    push: Push
    stopped: str  # Why it ended early, if it did.
    succeeded: bool  # For every device of this run.


@needs(Right.OPERATE, per_site=True)
def roll_out(workspace: Workspace, proposal: Proposal, controls: Controls) -> Rollout:
    """Raises before anything is sent if the proposal is blocked, lacks consent or approval, or is stale."""
    _require_leave(proposal, controls)
    plans = list(proposal.plans.values())
    spend_approval(workspace, proposal.label, plans, controls.reason, proposal.review.objections)
    with ExitStack() as stack:
        push = _begin(workspace, proposal, controls, stack)
        controls.on_start(push.id)
        run = _Run(workspace, push, proposal, controls)
        stopped = run.all_batches()
        if run.must_stop and proposal.pace.undo and not proposal.undoing:
            _undo(workspace, push.id, proposal, controls)
        with workspace.write(controls.reason) as store:
            push = read_push(store, push.id)
            store.audit("push.end", f"push {push.id}", f"{push.state}. {stopped}".strip())
    wanted = (Standing.UNDONE,) if proposal.undoing else (Standing.CHANGED, Standing.UNCHANGED)
    return Rollout(push, stopped, all(push.steps[name].standing in wanted for name in proposal.steps))


def _require_leave(proposal: Proposal, controls: Controls) -> None:
    if proposal.is_blocked and not (controls.override and controls.reason):
        raise BadInput(
            f"The change is refused: {listing(proposal.review.objections)}.",
            state="Nothing was sent.",
            hint="Mend it, or add --override with --reason.",
        )
    if missing := {risk: devices for risk, devices in proposal.risks.items() if risk not in controls.consent}:
        raise ConsentNeeded(
            f"This needs your consent: {'; '.join(f'{risk} on {listing(names)}' for risk, names in missing.items())}.",
            state="Nothing was sent.",
            hint=f"Add {' '.join(f'--accept {risk}' for risk in missing)} to go ahead.",
        )


def _begin(workspace: Workspace, proposal: Proposal, controls: Controls, stack: ExitStack) -> Push:
    """Returns the push as it was before this run. `stack` is given its lock."""
    with workspace.write(controls.reason) as store:
        heading = Heading(proposal.label, workspace.actor, controls.reason, proposal.pace)
        number = proposal.continues.id if proposal.continues else add_push(store, heading)
        stack.enter_context(locked(workspace, number))
        push = read_push(store, number)
        if proposal.continues and push.steps != proposal.continues.steps:
            message = f"Push {number} has moved on since this plan was made."
            raise StalePlan(message, state="Nothing was sent.", hint="Run the command again.")
        action = "undo" if proposal.undoing else "resume" if proposal.continues else "begin"
        store.audit(f"push.{action}", f"push {number}", f"{proposal.label}, devices to change: {len(proposal.plans)}")
        if proposal.is_blocked:
            store.audit("push.override", f"push {number}", "; ".join(proposal.review.objections))
        for step in proposal.steps.values():
            put_step(store, number, step)
    return push


def _undo(workspace: Workspace, number: int, stopped: Proposal, controls: Controls) -> None:
    with workspace.read() as store:
        push = read_push(store, number)
    back = replace(plan_undo(workspace, push, push.steps, controls.limits), redundancy=stopped.redundancy)
    with workspace.write(controls.reason) as store:
        store.audit("push.undo", f"push {number}", f"{back.label}, devices to change: {len(back.plans)}")
        for step in back.steps.values():
            put_step(store, number, step)
    _Run(workspace, push, back, controls).all_batches()


class _Run:
    def __init__(self, workspace: Workspace, push: Push, proposal: Proposal, controls: Controls) -> None:
        self.must_stop = False  # For its failures.
        self._workspace = workspace
        self._number = push.id
        self._proposal = proposal
        self._controls = controls
        self._earlier_batches = max((step.batch or 0 for step in push.steps.values()), default=0)
        self._troubled: defaultdict[Team, set[str]] = defaultdict(set)
        self._note(self._troubled, [*proposal.doubts, *(step.device for step in proposal.failures)])

    def all_batches(self) -> str:
        """Returns why it stopped, if it did. An undo goes on past failures, to bring back all that it can."""
        proposal, failures, tried = self._proposal, 0, 0
        for index, batch in enumerate(proposal.batches):
            if index == proposal.canary_batches > 0 and not (tried and self._controls.after_canaries()):
                return "It was stopped after the canaries." if tried else "No canary could be tried."
            if self._controls.stop.is_set():
                return "It was interrupted."
            free = self._not_held(batch)
            with ThreadPoolExecutor(len(batch)) as pool:
                worked = pool.map(self._send, free, [self._earlier_batches + index + 1] * len(free))
                failed = [name for name, is_done in zip(free, worked, strict=True) if not is_done]
            self._note(self._troubled, failed)
            failures, tried = failures + len(failed), tried + len(free)
            is_canary = index < proposal.canary_batches
            if failed and not proposal.undoing and (is_canary or failures >= proposal.pace.stop_after):
                self.must_stop = True
                return f"It stopped when {'the canary ' if is_canary else ''}{listing(failed)} failed."
        return ""

    def _not_held(self, batch: Sequence[str]) -> list[str]:
        """A device waits while one that stands in for it has failed, or is in the midst of any change."""
        busy: defaultdict[Team, set[str]] = defaultdict(set)
        with self._workspace.unrestricted().read() as store:
            self._note(busy, (entry.device for entry in open_entries(store)))
        free = []
        for name in batch:
            teams = self._proposal.redundancy.teams.get(name, ())
            mates = [(mate, team) for team in teams for mate in (*self._troubled[team], *busy[team]) if mate != name]
            if not mates:
                free.append(name)
                continue
            step, (mate, team) = self._proposal.steps[name], min(mates, key=lambda one: (one[0], one[1].kind))
            why = f"Its {team.kind} {mate} has failed, or has a change that is not settled."
            held = step.ended(Ending.NOT_APPLIED, why, f"See to {mate} first.")
            self._store(held if step.undoing else replace(held, standing=Standing.HELD))
        return free

    def _send(self, name: str, batch: int) -> bool:
        proposal, controls = self._proposal, self._controls
        plan, mask, step = proposal.plans[name], proposal.masks[name], proposal.steps[name]
        step = replace(step, change=plan.intent.name, batch=step.batch if step.undoing else batch, message="", hint="")
        self._store(step, tell=False)
        try:
            result = execute(
                self._workspace,
                plan,
                consent=controls.consent,
                reason=controls.reason,
                timeout=controls.limits.timeout,
                keep_different=proposal.pace.keep_different,
                approved=True,
            )
        except Exception as error:  # Only the type of a strange one: its message might quote a secret.
            known = (
                error if isinstance(error, NetkeelError) else NetkeelError(f"netkeel failed ({type(error).__name__}).")
            )
            self._store(self._after_error(step, known))
            return False
        message, differences = mask(result.message), masked_diff(result.differences, mask)
        if result.outcome is Ending.UNKNOWN:
            self._store(replace(step, message=message))  # The journal will say how it ends.
        else:
            step = replace(step, version=result.version or step.version, differences=differences)
            self._store(step.ended(result.outcome, message, result.hint))
        return result.succeeded

    def _after_error(self, step: Step, error: NetkeelError) -> Step:
        """It is known to be untouched only if the change never reached the journal, or was found stale."""
        with self._workspace.read() as store:
            was_begun = has_entry(store, step.change or "")
        if was_begun and not isinstance(error, StalePlan):
            return replace(step, message=error.message)
        return step.ended(Ending.NOT_APPLIED, error.message, error.hint)

    def _store(self, step: Step, *, tell: bool = True) -> None:
        with self._workspace.write(self._controls.reason) as store:
            put_step(store, self._number, step)
        if tell:
            self._controls.on_step(replace(step, standing=Standing.UNKNOWN) if step.change else step)

    def _note(self, by_team: defaultdict[Team, set[str]], devices: Iterable[str]) -> None:
        for name in devices:
            for team in self._proposal.redundancy.teams.get(name, ()):
                by_team[team].add(name)
