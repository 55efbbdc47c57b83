"""Submits, lists and cancels jobs. People limited to sites see only the jobs that are limited to their sites too."""

from collections.abc import Sequence
from dataclasses import replace

from cmdb import jobs
from netkeel.usecases.jobs.presence import is_served
from netkeel.usecases.rights import needs, require
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.audit import ScheduledReport
from netmodel.errors import BadInput
from netmodel.jobs import UNFINISHED, Job, JobKind, JobOrigin, JobPage, JobState, Task
from netmodel.people import Right

MOST_QUEUED = 200


@needs(Right.OPERATE, per_site=True)
def submit_job(
    workspace: Workspace,
    kind: JobKind,
    selectors: Sequence[str] = (),
    *,
    framework: str | None = None,
    report: ScheduledReport | None = None,
    reason: str | None = None,
) -> Job:
    """The service runs it with the submitter's rights. Asked for again before it starts, it is the same job."""
    asked = Task(kind, tuple(selectors), framework, report)
    require_for(workspace, asked)
    task = vetted_task(workspace, asked)
    with workspace.write(reason) as store:
        queued = [job for job in jobs.unfinished_jobs(store) if job.state is JobState.QUEUED]
        for job in queued:
            if (job.task, job.asked_by) == (task, workspace.actor):
                return job
        if len(queued) >= MOST_QUEUED:
            hint = "Check that `netkeel serve` is running, or cancel some."
            raise BadInput(f"{len(queued)} jobs are waiting already.", hint=hint)
        return jobs.add_job(store, task, JobOrigin.PERSON, workspace.actor, workspace.grant, reason, workspace.badge)


@needs(Right.READ, per_site=True)
def list_jobs(
    workspace: Workspace,
    limit: int = 50,
    offset: int = 0,
    *,
    state: JobState | None = None,
    kind: JobKind | None = None,
) -> JobPage:
    with workspace.read() as store:
        page = jobs.page_of_jobs(store, workspace.grant, limit, offset, state, kind)
    return replace(page, jobs=tuple(_as_it_stands(workspace, job) for job in page.jobs))


@needs(Right.READ, per_site=True)
def get_job(workspace: Workspace, job_id: int) -> Job:
    with workspace.read() as store:
        return _as_it_stands(workspace, jobs.read_job(store, job_id, workspace.grant))


@needs(Right.OPERATE, per_site=True)
def cancel_job(workspace: Workspace, job_id: int, reason: str | None = None) -> Job:
    """A running backup stops within moments, and keeps what it has stored. Others' jobs take an admin."""
    if get_job(workspace, job_id).asked_by != workspace.actor:
        require(workspace, Right.ADMINISTER, "cancel a job that is not their own")
    with workspace.write(reason) as store:
        job = _as_it_stands(workspace, jobs.read_job(store, job_id, workspace.grant))
        if job.state not in UNFINISHED:
            raise BadInput(f"Job {job_id} has ended already: it is {job.state}.")
        jobs.mark_cancelled(store, job_id, workspace.actor)
        if job.state is not JobState.RUNNING:
            jobs.end_job(store, job_id, JobState.CANCELLED, f"cancelled by {workspace.actor}")
        return jobs.read_job(store, job_id, workspace.grant)


def require_for(workspace: Workspace, task: Task) -> None:
    """Reports are written to the server's disk, and feeds and kept runs are shared by all sites."""
    right = Right.ADMINISTER if task.report or task.kind is JobKind.FEEDS else Right.OPERATE
    require(workspace, right, f"run a {task.kind} job", per_site=task.kind is JobKind.BACKUP and not task.report)


def vetted_task(workspace: Workspace, task: Task) -> Task:
    """A misspelt selector or framework is better found now than at night."""
    if task.kind is JobKind.FEEDS and task.selectors:
        raise BadInput("Feeds are the same for all devices.", hint="Leave the selectors out.")
    if task.framework and task.kind is not JobKind.CHECK:
        raise BadInput(f"A {task.kind} job takes no --framework.", hint="Add --kind check, or give --report.")
    if task.kind is JobKind.REPORT and not task.report:
        raise BadInput("A report needs a framework and a folder.", hint="Give both --report and --output.")
    if task.report and task.kind not in (JobKind.BACKUP, JobKind.REPORT):
        raise BadInput(f"A {task.kind} job writes no report.", hint="Make it a report job.")
    with workspace.read() as store:
        select_assets(store, task.selectors)
    if task.framework:
        from compliance_rules.frameworks import find_framework

        task = replace(task, framework=find_framework(task.framework).id)
    if task.report:
        from netkeel.usecases.audits.publish import vetted

        task = replace(task, report=vetted(task.report))
    return task


def _as_it_stands(workspace: Workspace, job: Job) -> Job:
    """A service that was killed could not say so."""
    is_orphan = job.state is JobState.RUNNING and not is_served(workspace.home)
    return replace(job, state=JobState.INTERRUPTED) if is_orphan else job
