"""Jobs, for the terminal."""

from rich.console import RenderableType
from rich.table import Table

from netkeel.reports.text import field_list, marked, plain, some, table
from netmodel.jobs import Job, JobKind, JobPage, Task


def describe_task(task: Task) -> str:
    devices, report = some(task.selectors) or "all devices", task.report
    written = f"the {report.framework} report as {' and '.join(report.formats)} to {report.folder}" if report else ""
    match task.kind:
        case JobKind.BACKUP:
            return f"a backup of {devices}{f' and then {written}' if written else ''}"
        case JobKind.CHECK:
            return f"a check of {devices}{f' against {task.framework}' if task.framework else ''}"
        case JobKind.REPORT:
            return f"{written}, on {devices}"
    return "an update of the feeds"


def job_list(page: JobPage) -> list[RenderableType]:
    if not page.jobs:
        return ["There are no such jobs. `netkeel job run backup` queues one."]
    rows = [
        (j.id, j.kind, some(j.selectors, 3), marked(j.state), j.asked_by, j.submitted, j.summary or progress_text(j))
        for j in page.jobs
    ]
    more = (
        [plain(f"{len(rows)} of {page.total:,}; --limit and --offset show others.")] if page.total > len(rows) else []
    )
    return [table(("job", "kind", "devices", "state", "asked by", "submitted", "summary"), rows), *more]


def job_details(job: Job) -> Table:
    values = {
        "job": job.id,
        "runs": describe_task(job.task),
        "state": marked(job.state),
        "asked_by": job.asked_by,
        "reason": job.reason,
        "submitted": job.submitted,
        "started": job.started,
        "finished": job.finished,
        "progress": progress_text(job),
        "cancelled_by": job.cancelled_by,
        "summary": job.summary,
    }
    return field_list({name: value for name, value in values.items() if value})


def progress_text(job: Job) -> str:
    done = job.progress
    others = ((done.failed, "failed"), (done.held_back, "held back after earlier failures"))
    rest = "".join(f", {number:,} {what}" for number, what in others if number)
    return f"{done.stored:,} of {done.total:,} stored{rest}" if done.total else ""
