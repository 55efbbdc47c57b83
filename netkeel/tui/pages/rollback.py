"""A rollback from end to end: the plan, the confirmation, each stage as it starts, and the proof."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from netkeel.reports.changes import plan_report, result_report, review_report
from netkeel.reports.history import diff_line
from netkeel.reports.text import count, plain
from netkeel.tui.dialogs import Field
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page
from netkeel.tui.panels import Panel, entitle, stacked
from netkeel.tui.work import Task, explain
from netmodel.change import Mark
from netmodel.errors import NetkeelError
from netmodel.journal import Stage

if TYPE_CHECKING:
    from netkeel.usecases.changing import ChangeResult, Plan

_DOING = {
    Stage.CHECKING: "that the device has not changed since the plan",
    Stage.STAGING: "the config on the device",
    Stage.APPLYING: "it to the running config",
    Stage.VERIFYING: "it by reading it back over a new connection",
    Stage.CONFIRMING: "the change",
    Stage.SAVING: "it as the startup config",
    Stage.REVERTING: "to the config that it had",
}


class _Step(Enum):
    PLAN, CONFIRM, SEND, PROOF = range(4)


class RollbackPage(Page):
    NAME, TITLE, FOLLOWS_STORE = "rollback", "Rollback", False
    HELP = (
        "Puts an earlier version back on a device. The plan is made from a fresh backup, and nothing is sent until you "
        "confirm it. Where a second person must approve, sending files the request: send it again once they have."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "confirm", "Send…", tooltip="Confirm the plan and send it"),
        Binding("o", "options", "Options", tooltip="Set the confirm timer, or keep what reads back differently"),
    ]

    @property
    def heading(self) -> str:
        return f"Roll back to {self._target}"

    @property
    def _target(self) -> str:
        return f"{self.arguments['device']}@{self.arguments['version']}"

    def compose(self) -> ComposeResult:
        self._step = _Step.PLAN
        self._plan: Plan | None = None
        self._stages: list[Stage] = []
        self._timer: int | None = None
        self._keeps_different = False
        self._steps, self._panel = Static(classes="summary"), Panel()
        self._status = Static(classes="summary")
        yield from (self._steps, self._panel, self._status)

    def load(self) -> None:
        if self.console.tasks.of(self):
            return
        self._plan = None
        self._go(_Step.PLAN, plain("Nothing is sent until you confirm.", "dim"))
        self._panel.show(plain(f"Backing up {self.arguments['device']}, to plan from what it runs now…"))
        self.work("Planning", self._make_plan, lambda made: self._planned(*made), self._not_planned, writes=True)

    def may_leave(self) -> bool:
        if is_sending := any(task.changes_device for task in self.console.tasks.of(self)):
            self.notify("The device is being changed. Wait for the result.", severity="warning")
        return not is_sending

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "options":
            return not self.console.tasks.of(self) and self._step is not _Step.PROOF
        return action != "confirm" or self._step is _Step.CONFIRM

    def action_options(self) -> None:
        def chosen(answers: Mapping[str, str]) -> None:
            if not re.fullmatch(r"[0-9]{0,6}", answers["timer"]):
                self.complain("The timer is a number of seconds, from 10 to 3600.")
                return
            self._timer = int(answers["timer"]) if answers["timer"] else None
            self._keeps_different = answers["different"] == "keep it"
            self.load()

        was = "keep it" if self._keeps_different else "revert"
        fields = [
            Field("different", "If it differs", was, choices=("revert", "keep it")),
            Field("timer", "Timer, seconds", str(self._timer or ""), "300; unconfirmed, the device then reverts"),
        ]
        why = "A device can read back otherwise than planned, as when it hashes a password."
        self.ask("Rollback options", fields, why, then=chosen, verb="Plan again")

    def action_confirm(self) -> None:
        if not (plan := self._plan):
            return
        fields = [Field("reason", "Reason", hint="A ticket or a few words, for the audit log")]
        risks = [mark(f"{why[:1].upper()}{why[1:]}.", Tone.BAD) for why in dict.fromkeys(plan.risks.values())]
        if risks:
            # A risk takes the device's name, which cannot be typed out of habit.
            fields.append(Field("name", "Device's name", hint="Type it to accept the risk", required=True))
        if self._keeps_different:
            risks.append(mark("The change is kept even if it reads back otherwise than planned.", Tone.WARN))
        changed = count(sum(line.mark is not Mark.CONTEXT for line in plan.diff), "line")
        question = plain(f"Change {changed} on {plan.device}, to put back {self._target}?", "bold")
        self.ask("Roll back", fields, question, *risks, then=partial(self._send, plan), verb="Send")

    def _make_plan(self, task: Task) -> tuple["Plan", list[RenderableType]]:
        from netkeel.usecases import changing
        from netkeel.usecases.changing.plans import DEFAULT_CONFIRM_SECONDS

        notices = [mark(notice, Tone.WARN) for notice in changing.interruption_notices(self.workspace)]
        timer = DEFAULT_CONFIRM_SECONDS if self._timer is None else self._timer
        device, version = self.arguments["device"], self.arguments["version"]
        plan = changing.prepare_version(self.workspace, device, version, confirm_within=timer)
        if not plan.diff:
            return plan, [*notices, *result_report(changing.already_done(self.workspace, plan))]
        if task.stop.is_set():
            raise NetkeelError("Cancelled.")
        title = f"From {plan.before}, which it runs now, to {self._target}:"
        return plan, [
            *notices,
            *plan_report(plan, title),
            "",
            *review_report(changing.review_plan(self.workspace, plan)),
        ]

    def _planned(self, plan: "Plan", report: list[RenderableType]) -> None:
        self._panel.show(*report)
        if plan.diff:
            self._plan = plan
            self._go(_Step.CONFIRM, Text.assemble("Nothing has been sent. Press ", ("y", "bold blue"), " to go on."))
        else:
            self._go(_Step.PLAN, plain("There is nothing to send."))

    def _not_planned(self, reason: str) -> None:
        self._panel.show(mark(reason, Tone.BAD))
        self._go(_Step.PLAN, plain("Nothing was sent. Press r to plan again."), has_stopped=True)

    def _send(self, plan: "Plan", answers: Mapping[str, str]) -> None:
        if self._step is not _Step.CONFIRM or plan is not self._plan:
            return
        if plan.risks and answers["name"] != plan.device:
            self.complain(f"That is not {plan.device}, so nothing was sent.")
            return

        def send(task: Task) -> tuple["ChangeResult", list[Text]]:
            from netkeel.usecases.changing import execute

            def on_progress(device: str, stage: Stage) -> None:
                task.tell(partial(self._reached, stage))

            reason = answers["reason"] or None
            result = execute(
                self.workspace,
                plan,
                consent=plan.risks.keys(),
                reason=reason,
                keep_different=self._keeps_different,
                on_progress=on_progress,
            )
            return result, list(self._proof(result))

        self._stages = []
        self._go(_Step.SEND, plain("The device is being changed.", "yellow"))
        self.work(
            f"Changing {plan.device}", send, lambda ended: self._ended(*ended), self._not_sent, changes_device=True
        )

    def _proof(self, result: "ChangeResult") -> Iterator[Text]:
        """Compares anew what the store now has from the device with what was asked for."""
        from netkeel.usecases.read_history import diff_configs

        if not (result.succeeded and result.version):
            return
        read_back = f"{result.device}@{result.version}"
        try:
            lines = diff_configs(self.workspace, self._target, read_back).lines
        except NetkeelError as error:
            yield mark(f"{read_back} could not be compared with {self._target}. {explain(error)}", Tone.UNKNOWN)
            return
        if lines:
            yield mark(f"{read_back} differs from {self._target} in what netkeel does not send:", Tone.WARN)
            yield from map(diff_line, lines)
        else:
            yield mark(
                f"Proof: {read_back}, as read back from the device, does not differ from {self._target}.", Tone.GOOD
            )

    def _reached(self, stage: Stage) -> None:
        self._stages.append(stage)
        self._panel.show(*self._stage_lines(is_running=True), *self._sent())

    def _stage_lines(self, *, is_running: bool) -> Iterator[Text]:
        """A stage that was left is not ticked: it may have been left because it failed."""
        for number, stage in enumerate(self._stages, 1):
            is_current = is_running and number == len(self._stages)
            line = f"{'▶' if is_current else ' '} {number}. {stage.capitalize()} {_DOING.get(stage, '')}"
            yield plain(line, "bold" if is_current else "dim")

    def _sent(self) -> Iterator[RenderableType]:
        if self._plan:
            yield plain("\nThe planned change:", "bold")
            yield from map(diff_line, self._plan.diff)

    def _ended(self, result: "ChangeResult", proof: list[Text]) -> None:
        self._panel.show(*result_report(result), *proof, "", *self._stage_lines(is_running=False), *self._sent())
        self._plan = None
        if result.succeeded:
            self._go(_Step.PROOF, mark("Rolled back.", Tone.GOOD))
        else:
            self._go(
                _Step.SEND, mark(f"It ended as: {result.outcome}. Press r to plan again.", Tone.BAD), has_stopped=True
            )
            self.console.stay()

    def _not_sent(self, reason: str) -> None:
        self.console.stay()
        if self._stages:
            self._plan = None
            advice = f"`netkeel pending {self.arguments['device']}` shows whether a change was left on the device."
            self._panel.show(*self._stage_lines(is_running=False), "", mark(reason, Tone.BAD), advice)
            self._go(_Step.SEND, plain("Press r to plan again."), has_stopped=True)
        else:
            self._go(_Step.CONFIRM, Text.assemble(mark(reason, Tone.WARN), " Press y to try again, or r to plan anew."))

    def _go(self, step: _Step, status: Text, *, has_stopped: bool = False) -> None:
        def named(one: _Step) -> Text:
            name = one.name.capitalize()
            if one.value < step.value or step is _Step.PROOF:
                return mark(name, Tone.GOOD)
            if one is step:
                return mark(name, Tone.BAD) if has_stopped else plain(f"▶ {name}", "bold blue")
            return mark(name, Tone.QUIET)

        self._step = step
        self._steps.update(Text.assemble(("  ──  ", "dim")).join(map(named, _Step)))
        self._status.update(stacked(status))
        entitle(self._panel, "Plan" if step in (_Step.PLAN, _Step.CONFIRM) else "Progress")
        self.refresh_bindings()
