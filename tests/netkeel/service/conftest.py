import threading
from datetime import UTC, datetime

import pytest

from netkeel.usecases.jobs.claims import Claims
from netkeel.usecases.jobs.dispatch import queue_due, run_job
from netmodel.access import Limits
from tests.netkeel.changing.conftest import empty_store, netkeel  # noqa: F401


@pytest.fixture
def work(workspace):
    """Does what the service would at that time, in this thread."""

    def work(now=None):
        due = queue_due(workspace, now or datetime.now(UTC))
        return [run_job(workspace, job, Limits(), Claims(), threading.Event()) for job in due]

    return work
