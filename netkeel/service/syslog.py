"""The service's ear for syslog."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from netkeel.service.chores import Chore, log
from netkeel.service.scheduler import Scheduler
from netkeel.usecases.jobs.triggers import Triggers
from netkeel.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Syslog:
    listen: str
    relays: Sequence[str] = ()


@contextmanager
def hearing_syslog(
    workspace: Workspace, scheduler: Scheduler, tcp: socket.socket, relays: Sequence[str]
) -> Iterator[None]:
    """To be entered before the scheduler starts, and left after it stops."""
    with tcp:
        triggers = Triggers(workspace, relays)
        with closing(triggers.listener(tcp)) as listener:
            log.info("Hearing syslog on %s:%d, over UDP and TCP", *tcp.getsockname()[:2])
            chores = [
                Chore("syslog", listener.poll, 0),
                Chore("syslog senders", triggers.senders.refresh, 5),
                Chore("syslog triggers", triggers.flush, 0.25),
            ]
            scheduler.add(chores, triggers.counts)
            yield
    triggers.flush()  # What was heard at the last moment is owed its backup at the next start.
