"""What the service has run, is running, and is to run."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.jobs import describe_task, job_details, progress_text
from netkeel.reports.text import plain, some
from netkeel.tui.browser import Browser
from netkeel.tui.dialogs import Field
from netkeel.tui.forms import REASON, Answers, Change, offer
from netkeel.tui.marks import Tone, mark, tone_of, when
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column
from netkeel.usecases.workspace import Workspace
from netmodel.jobs import UNFINISHED, Job, JobKind, JobPage, JobState
from netmodel.jobs import Task as JobTask
from netmodel.people import Right

TASK_FIELDS = (
    Field("kind", "Kind", choices=(JobKind.BACKUP, JobKind.CHECK, JobKind.FEEDS)),
    Field("devices", "Devices", hint="names, globs or site=ams; none means all"),
    Field("framework", "Framework", hint="for a check; none means every rule"),
)

_LATEST, _POLL_SECONDS = 500, 1
_TONES = {JobState.INTERRUPTED: Tone.WARN}


class JobsPage(Page):
    NAME, TITLE, SECTION, ORDER = "jobs", "Jobs", Section.OPERATE, 10
    HELP = "What `netkeel serve` has run, is running and is to run, newest first. Progress is shown as it is made."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Run a job", tooltip="Queue a backup, a check or an update of the feeds"),
        Binding("n", "again", "Again", tooltip="Queue this job again"),
        Binding("c", "stop", "Cancel job", tooltip="Cancel this job"),
    ]

    def compose(self) -> ComposeResult:
        columns = [
            Column[Job]("Job", lambda job: job.id, right=True),
            Column[Job]("State", lambda job: mark(job.state, _TONES.get(job.state))),
            Column[Job]("Kind", lambda job: job.kind),
            Column[Job]("Submitted", lambda job: when(job.submitted)),
            Column[Job]("Asked by", lambda job: job.asked_by, optional=True),
            Column[Job]("Devices", lambda job: some(job.selectors, 2), optional=True),
            Column[Job]("Outcome", lambda job: job.summary or progress_text(job), prose=True),
        ]
        empty = "There are no jobs yet. Press a to queue one."
        self._list = Browser(
            columns, title="Jobs", key=lambda job: job.id, detail=lambda job: [job_details(job)], empty=empty
        )
        self._has_unfinished = False
        yield self._list

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self._follow)

    def load(self, label: str = "Reading the jobs") -> None:
        def read() -> tuple[JobPage, Text]:
            from netkeel.usecases.jobs import list_jobs

            return list_jobs(self.workspace, _LATEST), service_state(self.workspace)

        self._has_unfinished = False
        self.work(label, lambda task: read(), lambda found: self._fill(*found), self._list.fail, group="jobs")

    def action_add(self) -> None:
        def make(answers: Answers) -> str:
            return submit(self.workspace, task_in(answers), answers["reason"])

        offer(self, Change("Run a job", (*TASK_FIELDS, REASON), make, "Queue", right=Right.OPERATE, per_site=True))

    def action_again(self) -> None:
        if job := self._list.current:
            run_now(self, job.task)

    def action_stop(self) -> None:
        from netkeel.usecases.jobs import cancel_job

        if not (job := self._list.current):
            return
        if job.state not in UNFINISHED:
            self.notify(f"Job {job.id} has ended already: it is {job.state}.", severity="warning")
            return

        def make(answers: Answers) -> str:
            left = cancel_job(self.workspace, job.id, answers["reason"] or None)
            return f"Job {job.id} is {'cancelled' if left.state is JobState.CANCELLED else 'stopping'}."

        body = [f"It is {describe_task(job.task)}. What it has stored is kept."]
        offer(self, Change(f"Cancel job {job.id}", [REASON], make, "Stop it", body, Right.OPERATE, per_site=True))

    def _follow(self) -> None:
        """Progress is not audited, so the console's own watch on the store does not see it."""
        if self.display and self._has_unfinished:
            self.load(label="")

    def _fill(self, page: JobPage, service: Text) -> None:
        self._has_unfinished = any(job.state in UNFINISHED for job in page.jobs)
        self._list.show(page.jobs, *filter(None, (Text("  ").join(_totals(page)), service)))


def service_state(workspace: Workspace) -> Text:
    from netkeel.usecases.jobs.presence import is_served

    if is_served(workspace.home):
        return mark("The service is running.", Tone.GOOD)
    return mark("No service is running, so nothing starts. Run `netkeel serve`.", Tone.WARN)


def task_in(answers: Answers) -> JobTask:
    return JobTask(JobKind(answers["kind"]), tuple(answers["devices"].split()), answers["framework"] or None)


def submit(workspace: Workspace, task: JobTask, reason: str) -> str:
    from netkeel.usecases.jobs import submit_job

    job = submit_job(
        workspace, task.kind, task.selectors, framework=task.framework, report=task.report, reason=reason or None
    )
    return f"Job {job.id} is queued: {describe_task(job.task)}."


def run_now(page: Page, task: JobTask) -> None:
    def make(answers: Answers) -> str:
        return submit(page.workspace, task, answers["reason"])

    body = [f"This queues {describe_task(task)}."]
    offer(page, Change("Run it now", [REASON], make, "Queue", body, Right.OPERATE, per_site=True))


def _totals(page: JobPage) -> Iterator[Text]:
    states = Counter(job.state for job in page.jobs)
    yield from (
        mark(f"{states[state]:,} {state}", _TONES.get(state) or tone_of(state)) for state in JobState if states[state]
    )
    if page.total > len(page.jobs):
        yield plain(f"in the latest {len(page.jobs):,} of {page.total:,}", "dim")
