"""What the service does over and over. Each chore has a thread of its own, and is watched."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from netkeel.reports.text import printable
from netkeel.usecases.jobs.tasks import reason_for

log = logging.getLogger("netkeel")


@dataclass(frozen=True, slots=True)
class Chore:
    """To add one to `serve`, list it in `server.chores_of`, or pass it to `run_service`."""

    name: str
    run: Callable[[], object]  # At the start, and then again `seconds` after each time that it returns or raises.
    seconds: float
    patience: float = 120.0  # A round that takes longer counts as stuck.
    is_vital: bool = True  # Whether an error that it raises fails /healthz, until a round works. It is logged anyway.


class Routine:
    """One chore at work."""

    def __init__(self, chore: Chore, stop: threading.Event) -> None:
        self.chore = chore
        self._stop = stop
        self._error: str | None = None
        self._came_round = time.monotonic()
        # A daemon, so that a chore that hangs cannot keep the process from ending.
        self.thread = threading.Thread(target=self._repeat, name=chore.name, daemon=True)

    def silent_seconds(self) -> float:
        return time.monotonic() - self._came_round

    def fault(self) -> str | None:
        if not self.thread.is_alive():
            return "it is not running"
        if (silent := self.silent_seconds()) > self.chore.seconds + self.chore.patience:
            return f"it has been stuck for {silent:.0f} s"
        return self._error if self.chore.is_vital else None

    def _repeat(self) -> None:
        while not self._stop.is_set():
            try:
                self.chore.run()
            except Exception as error:
                reason = reason_for(error)
                if reason != self._error:
                    log.error("%s failed: %s", self.chore.name, printable(reason))
                self._error = reason
            else:
                if self._error:
                    log.info("%s works again", self.chore.name)
                self._error = None
            self._came_round = time.monotonic()
            self._stop.wait(self.chore.seconds or (1 if self._error else 0))  # One that cannot work must not spin.
