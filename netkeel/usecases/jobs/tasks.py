"""The work of jobs other than reading devices. Each returns a line that sums it up."""

import os
import threading

from netkeel.usecases.workspace import Workspace
from netmodel.advisory import FeedKind, FeedSources
from netmodel.errors import BadInput, NetkeelError
from netmodel.jobs import Task
from netmodel.secret import Secret
from netmodel.verdict import Status


class Stopped(Exception):
    """The job was asked to stop, and did."""


def reason_for(error: Exception) -> str:
    """Only the type of a foreign error: its message might quote a secret."""
    return error.message if isinstance(error, NetkeelError) else f"an unexpected {type(error).__name__}"


def keep_check(workspace: Workspace, task: Task) -> str:
    from compliance_rules.frameworks import find_framework
    from netkeel.usecases.audits.grounds import Basis
    from netkeel.usecases.audits.runs import keep_run
    from netkeel.usecases.check import check
    from netkeel.usecases.survey_store import survey_store

    basis = Basis(find_framework(task.framework) if task.framework else None)
    report = keep_run(workspace, check(survey_store(workspace, task.selectors), workspace=workspace, basis=basis))
    counts = report.totals()
    shown = (Status.FAIL, Status.UNKNOWN, Status.PASS)
    return f"run {report.trend[-1].id}: {', '.join(f'{counts[status]} {status}' for status in shown)}"


def write_report(workspace: Workspace, label: str, task: Task) -> str:
    """Nothing, for a task that has no report."""
    if task.report is None:
        return ""
    from netkeel.usecases.audits.publish import publish_scheduled

    return f"wrote {', '.join(map(str, publish_scheduled(workspace, label, task.selectors, task.report)))}"


def download_feeds(workspace: Workspace, stop: threading.Event) -> str:
    from netkeel.usecases.lifecycle.feeds import update_feeds

    def heed_stop(_progress: str) -> None:
        if stop.is_set():
            raise Stopped

    done = update_feeds(workspace, _feed_sources(), list(FeedKind), report=heed_stop)
    return f"{sum(one.records for one in done)} records read, {sum(one.changed for one in done)} changed"


def _feed_sources() -> FeedSources:
    """From the service's environment, by the same variables as `feeds update`."""
    usual, key = FeedSources(), os.environ.get("NVD_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise BadInput("NVD_API_KEY holds a character that no key has.", hint="Copy it again.")
    nvd, kev, cve, eol = (
        os.environ.get(f"NETKEEL_{name.upper()}_URL") or getattr(usual, name) for name in ("nvd", "kev", "cve", "eol")
    )
    return FeedSources(nvd, kev, cve, eol, Secret(key) if key else None, usual.pause / (10 if key else 1))
