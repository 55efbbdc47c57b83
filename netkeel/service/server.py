"""Starts the scheduler and the HTTP listener, and stops both cleanly on SIGTERM or Ctrl-C."""

import signal
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime

from netkeel.api.app import create_app
from netkeel.api.listener import http_server, warn_if_exposed
from netkeel.api.settings import HttpSettings
from netkeel.logs import log_to_stderr
from netkeel.reports.text import printable
from netkeel.service.binding import bind as bind
from netkeel.service.chores import Chore, log
from netkeel.service.scheduler import Scheduler
from netkeel.service.syslog import Syslog, hearing_syslog
from netkeel.usecases.audit_log.forward import forward_audit_log
from netkeel.usecases.jobs.dispatch import prune_old
from netkeel.usecases.notices.sending import send_due
from netkeel.usecases.notices.watch import Watcher
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits


def run_service(
    workspace: Workspace,
    listen: str,
    limits: Limits,
    *,
    chores: Sequence[Chore] = (),
    http: HttpSettings | None = None,
    syslog: Syslog | None = None,
) -> None:
    log_to_stderr()
    scheduler = Scheduler(workspace, limits, [*chores_of(workspace), *chores])
    http = http or HttpSettings()
    app = create_app(scheduler.is_healthy, workspace, rate_limit=http.rate_limit, service_health=scheduler.health)
    server = http_server(app, http)
    # uvicorn raises the signal again once it has stopped, which by default would kill us before the scheduler stops.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    with bind(listen) as listener, ExitStack() as stack:
        log.info("Listening on %s:%d", *listener.getsockname()[:2])
        warn_if_exposed(listener, http)
        if syslog:
            stack.enter_context(hearing_syslog(workspace, scheduler, bind(syslog.listen, "--syslog"), syslog.relays))
        scheduler.start()
        try:
            server.run([listener])
        finally:
            scheduler.stop()
    log.info("Stopped")


def chores_of(workspace: Workspace) -> list[Chore]:
    """What every service does besides its jobs."""
    notices = replace(workspace, actor="notices")
    return [
        Chore("pruning", lambda: prune_old(workspace, datetime.now(UTC)), 3600, is_vital=False),
        Chore("audit to syslog", lambda: forward_audit_log(workspace), 2, is_vital=False),
        Chore("notices", Watcher(notices), 1, patience=1800),
        Chore("outbox", lambda: _send_notices(notices), 1, patience=600),
    ]


def _send_notices(workspace: Workspace) -> None:
    """One for each channel, so that the service can stop between them."""
    for one in send_due(workspace, most=1):
        if one.error:
            log.warning("%s", printable(f"Notice {one.number} was not sent through {one.channel}: {one.error}"))
