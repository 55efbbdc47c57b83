"""The jobs that run by themselves, and when."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typer import BadParameter

from netkeel.cli.options import duration, spell_duration
from netkeel.reports.jobs import describe_task
from netkeel.reports.text import field_list
from netkeel.tui.browser import Browser
from netkeel.tui.dialogs import Field
from netkeel.tui.forms import NEEDED_REASON, REASON, Answers, Change, offer
from netkeel.tui.marks import Tone, mark, when
from netkeel.tui.page import Page, Section
from netkeel.tui.pages.operate.jobs import TASK_FIELDS, run_now, service_state, task_in
from netkeel.tui.table import Column
from netmodel.errors import BadInput
from netmodel.history import Schedule

_LATE = timedelta(minutes=2)


class SchedulesPage(Page):
    NAME, TITLE, SECTION, ORDER = "schedules", "Schedules", Section.OPERATE, 20
    HELP = "The jobs that `netkeel serve` queues by itself, at an interval or by a cron line."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Add a schedule"),
        Binding("n", "now", "Run now", tooltip="Queue this schedule's job now"),
        Binding("p", "pause", "Pause", tooltip="Pause this schedule, or resume it"),
        Binding("d,delete", "remove", "Remove", tooltip="Remove this schedule"),
    ]

    def compose(self) -> ComposeResult:
        columns = [
            Column[Schedule]("State", _state),
            Column[Schedule]("Name", lambda one: one.name),
            Column[Schedule]("Kind", lambda one: one.kind),
            Column[Schedule]("When", _timing, prose=True),
            Column[Schedule]("Next run", lambda one: one.next_run and when(one.next_run)),
            Column[Schedule]("Last run", lambda one: when(one.last_run), optional=True),
        ]
        empty = "Nothing is scheduled, so no backup is taken unless someone asks. Press a to add a schedule."
        self._list = Browser(columns, title="Schedules", key=lambda one: one.name, detail=_detail, empty=empty)
        yield self._list

    def load(self) -> None:
        def read() -> tuple[list[Schedule], Text]:
            from netkeel.usecases.manage_schedules import list_schedules

            return list_schedules(self.workspace), service_state(self.workspace)

        self.work("Reading the schedules", lambda task: read(), lambda found: self._list.show(*found), self._list.fail)

    def action_add(self) -> None:
        def make(answers: Answers) -> str:
            from netkeel.usecases.manage_schedules import add_schedule

            added = add_schedule(self.workspace, _asked(answers), answers["reason"] or None)
            return f"{added.name} runs {describe_task(added.task)} {_timing(added)}."

        fields = (
            Field("name", "Name", required=True),
            Field("when", "When", hint="6h, or a cron line: 30 2 * * mon-fri", required=True),
            Field("zone", "Time zone", hint="of a cron line; the server's by default"),
        )
        offer(self, Change("Add a schedule", (*fields, *TASK_FIELDS, REASON), make, "Add"))

    def action_now(self) -> None:
        if one := self._list.current:
            run_now(self, one.task)

    def action_pause(self) -> None:
        from netkeel.usecases.manage_schedules import pause_schedule

        if one := self._list.current:

            def make(answers: Answers) -> str:
                pause_schedule(self.workspace, one.name, answers["reason"] or None, paused=not one.paused)
                return f"The schedule {one.name} {'runs again' if one.paused else 'is paused'}."

            verb = "Resume" if one.paused else "Pause"
            offer(self, Change(f"{verb} {one.name}", [REASON], make, verb))

    def action_remove(self) -> None:
        from netkeel.usecases.manage_schedules import remove_schedule

        if one := self._list.current:

            def make(answers: Answers) -> str:
                remove_schedule(self.workspace, one.name, answers["reason"])
                return f"The schedule {one.name} was removed."

            body = ["Its job is cancelled, if it has one."]
            offer(self, Change(f"Remove {one.name}", [NEEDED_REASON], make, "Remove", body))


def _asked(answers: Answers) -> Schedule:
    task, timing = task_in(answers), answers["when"]
    is_cron = timing.startswith("@") or len(timing.split()) > 2
    try:
        seconds = 0 if is_cron else int(duration(timing).total_seconds())
    except BadParameter as error:
        raise BadInput(f"{error.message}.") from None
    cron, zone = timing if is_cron else None, answers["zone"] or None
    return Schedule(answers["name"], seconds, task.selectors, None, None, task.kind, cron, zone, task.framework)


def _timing(one: Schedule) -> str:
    return f"at {one.cron} in {one.timezone}" if one.cron else f"every {spell_duration(one.every_seconds)}"


def _state(one: Schedule) -> Text:
    if one.next_run is None:
        return mark("paused", Tone.WARN)
    if one.next_run > (now := datetime.now(UTC)):
        return mark("waiting", Tone.GOOD)
    return mark("overdue", Tone.BAD) if now - one.next_run > _LATE else mark("due", Tone.QUIET)


def _detail(one: Schedule) -> Iterator[RenderableType]:
    next_run = when(one.next_run) if one.next_run else "paused"
    yield field_list(
        {"runs": describe_task(one.task), "when": _timing(one), "last run": when(one.last_run), "next run": next_run}
    )
