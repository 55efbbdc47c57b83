"""Sends a read-only command to many devices, and groups the answers that read the same."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import platforms
from collectors.devices import Collected
from collectors.devices.asking import Question, Reply
from fabric_model import natural_key
from netkeel.usecases.investigate.patterns import without_own_name
from netkeel.usecases.investigate.pipes import Pipeline, read_pipeline
from netkeel.usecases.manage_host_keys import record_keys
from netkeel.usecases.rights import needs, note_refusal
from netkeel.usecases.select import required, select_assets
from netkeel.usecases.site_workers.routes import plan_routes
from netkeel.usecases.targets import plan_targets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Failure, Limits, Target
from netmodel.errors import BadInput, Rejected
from netmodel.people import Right
from platforms.read_only import Vetted, safe_answer, vet


@dataclass(frozen=True, slots=True)
class Group:
    devices: tuple[str, ...]
    text: str  # With `<device>` where each of them gave its own name.


@dataclass(frozen=True, slots=True)
class Unanswered:
    devices: tuple[str, ...]
    reason: str
    hint: str


@dataclass(frozen=True, slots=True)
class Answers:
    groups: tuple[Group, ...]  # The largest first.
    failures: tuple[Unanswered, ...]


@needs(Right.READ, per_site=True)
def run_command(
    workspace: Workspace, command: str, selectors: Sequence[str], limits: Limits, reason: str | None = None
) -> Answers:
    required(selectors, "Nothing was sent.")
    pipeline = read_pipeline(command)
    with workspace.read() as store:
        assets = select_assets(store, selectors)
        plan, routes = plan_targets(workspace, store, assets), plan_routes(store, assets)
    try:
        vetted = _vetted({target.platform for target in plan.values() if isinstance(target, Target)}, pipeline)
    except BadInput:
        # Not quoted: a command that changes something may hold a secret.
        note_refusal(workspace, "run command", f"it is not read-only; for {' '.join(selectors)}")
        raise
    tally = _Tally(pipeline)
    for name, target in plan.items():
        if isinstance(target, Failure):
            tally.fail(name, target.reason, target.hint)
        elif isinstance(verdict := vetted[target.platform], BadInput):
            tally.fail(name, verdict.message, verdict.hint)
        else:
            tally.questions[name] = Question(target, verdict.commands)
    # On record before anything is sent. Filters are left out: they are never sent, and may be a guess at a secret.
    with workspace.write(reason) as transaction:
        for name, question in tally.questions.items():
            transaction.audit("command.run", name, question.commands[0] if question.commands else "the running config")
    try:
        routes.ask(list(tally.questions.values()), limits, tally.take)
    finally:
        with workspace.write(reason) as transaction:
            for visit in tally.visits:
                record_keys(transaction, visit)
    return tally.answers()


def _vetted(platform_ids: set[str], pipeline: Pipeline) -> Mapping[str, Vetted | BadInput]:
    """Raises if no platform allows the command."""
    verdicts: dict[str, Vetted | BadInput] = {}
    for platform_id in sorted(platform_ids):
        try:
            verdicts[platform_id] = vet(platforms.get(platform_id), pipeline.command, pipeline.formats)
        except BadInput as refusal:
            verdicts[platform_id] = refusal
    refusals = [verdict for verdict in verdicts.values() if isinstance(verdict, BadInput)]
    if refusals and len(refusals) == len(verdicts):
        raise refusals[0]
    return verdicts


class _Tally:
    def __init__(self, pipeline: Pipeline) -> None:
        self.questions: dict[str, Question] = {}
        self.visits: list[Collected] = []
        self._pipeline = pipeline
        self._devices: defaultdict[str, list[str]] = defaultdict(list)
        self._texts: dict[str, str] = {}
        self._failed: defaultdict[tuple[str, str], list[str]] = defaultdict(list)

    def fail(self, device: str, reason: str, hint: str) -> None:
        self._failed[reason, hint].append(device)

    def take(self, reply: Reply) -> None:
        self.visits.append(reply.visit)
        device, failure = reply.visit.name, reply.visit.failure
        if failure:
            self.fail(device, failure.reason, failure.hint)
            return
        try:
            text = self._pipeline.filtered(_redacted(self.questions[device], reply.text))
        except Rejected as error:
            self.fail(device, f"Its answer is withheld, as it cannot be redacted. {error.message}", "")
            return
        key = without_own_name(device, text)
        self._devices[key].append(device)
        self._texts[key] = text if self._texts.get(key, text) == text else key

    def answers(self) -> Answers:
        groups = (Group(_in_order(devices), self._texts[key]) for key, devices in self._devices.items())
        failures = (Unanswered(_in_order(devices), *why) for why, devices in self._failed.items())
        return Answers(tuple(sorted(groups, key=_largest_first)), tuple(sorted(failures, key=_largest_first)))


def _redacted(question: Question, text: str) -> str:
    platform = platforms.get(question.target.platform)
    if question.commands:
        return safe_answer(platform, text)
    return platforms.redact(platforms.contradicted_by(platform, text) or platform, text)


def _in_order(devices: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(devices, key=natural_key))


def _largest_first(group: Group | Unanswered) -> tuple[int, tuple[str, ...]]:
    return -len(group.devices), group.devices
