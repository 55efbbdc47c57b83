"""Work for the service to do."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from netkeel.api.context import MOST_SELECTORS, Caller, Line, Page, Pages, Reason
from netkeel.api.replies import Declined, Reply, problems
from netkeel.api.snapshots import Listing
from netkeel.usecases import jobs
from netmodel.errors import BadInput, NotFound
from netmodel.jobs import Job, JobKind, JobState

router = APIRouter(tags=["jobs"])

MOST_JOBS = 10_000
JobId = Annotated[int, Path(ge=1, le=10**15, description="The job's id.")]


class JobRequest(BaseModel):
    """Reports are left to the command line, since they name a folder on the server."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["backup", "check", "feeds"]
    selectors: list[Line] = Field([], max_length=MOST_SELECTORS, description="None means all devices.")
    framework: Line | None = Field(None, description="For a check. Without it, every rule is run.")
    reason: Line | None = None


@router.get("/jobs", response_model=Page[Job])
def list_jobs(
    caller: Caller,
    pages: Pages,
    state: Annotated[JobState | None, Query(description="Only those in this state.")] = None,
    kind: Annotated[JobKind | None, Query(description="Only those of this kind.")] = None,
) -> Reply:
    """Jobs from people, schedules and triggers, newest first."""

    def listing() -> Listing:
        found = jobs.list_jobs(caller.workspace, MOST_JOBS, state=state, kind=kind)
        return Listing(found.jobs, [f"Only the latest {MOST_JOBS:,} are listed."] * (found.total > MOST_JOBS))

    return pages.of(listing)


@router.post("/jobs", response_model=Job, status_code=202)
def submit_job(caller: Caller, asked: JobRequest) -> Reply:
    """Queue a backup, a kept check or a feed update. Asked for again before it starts, it is the same job."""
    kind = JobKind(asked.kind)
    job = jobs.submit_job(caller.workspace, kind, asked.selectors, framework=asked.framework, reason=asked.reason)
    return Reply(job, 202, {"Location": f"/api/v1/jobs/{job.id}"})


@router.get("/jobs/{job}", response_model=Job)
def get_job(caller: Caller, job: JobId) -> Reply:
    """One job, with its progress."""
    return Reply(jobs.get_job(caller.workspace, job))


@router.post("/jobs/{job}/cancel", response_model=Job, responses=problems(409))
def cancel_job(caller: Caller, job: JobId, reason: Reason = None) -> Reply:
    """Stop a job. A backup keeps what it has stored. Another's job takes an admin."""
    try:
        return Reply(jobs.cancel_job(caller.workspace, job, reason))
    except NotFound:
        raise
    except BadInput as error:  # Nothing but the job's state is left to be wrong.
        raise Declined(409, error.message, error.hint or "There is nothing left to cancel.") from None
