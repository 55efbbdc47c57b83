"""The sessions that a worker holds open for changes, and the rule that no step is sent twice."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TYPE_CHECKING, cast

import platforms
from collectors.devices.blocking import silence_libraries
from collectors.remote.messages import Fault, Move, Moved, Opening
from netmodel.access import Failure
from netmodel.procedure import Send
from platforms.procedures import secret_hider

if TYPE_CHECKING:
    from collectors.devices.link import Link

log = logging.getLogger("netkeel")

Note = Callable[[str, str], bool]
"""Durably notes a step and its device. False if that step was noted before."""

_IDLE_SECONDS = 60.0  # Between two steps, the hub only writes its journal.


class _Session:
    def __init__(self, opening: Opening) -> None:
        silence_libraries()
        from collectors.devices.link import Link  # Brings in asyncssh, which warns as it loads unless silenced.

        self.device = opening.target.name
        self.idle_since: float | None = None
        self.thread = ThreadPoolExecutor(1, "netkeel-session")  # A link is for one thread.
        hide = secret_hider(platforms.get(opening.target.platform), *opening.configs)
        self.link = self.thread.submit(Link, opening.target, opening.pinned, opening.manners, hide)

    def close(self) -> None:
        self.thread.submit(lambda: self.link.result().close())
        self.thread.shutdown(wait=False)


class Sessions:
    def __init__(self, note: Note) -> None:
        self._note = note
        self._open: dict[str, _Session] = {}
        self._lock = threading.Lock()
        self._is_draining = False
        # A step outlives a hub that was killed. Whoever looks at the device next must see what the step left.
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def drain(self) -> bool:
        """Lets no new change begin. True once none is under way."""
        with self._lock:
            self._is_draining = True
            return not self._open

    def move(self, step: str, move: Move) -> Moved | Fault:
        with self._lock:
            if move.opening and move.session not in self._open:
                if self._is_draining:
                    return Fault("is being stopped")
                self._open[move.session] = _Session(move.opening)
            if (session := self._open.get(move.session)) is None:
                return Fault("no longer has the session of this change")
            if move.verb == "close":
                self._open.pop(move.session).close()
                return Moved(in_session=False)
            session.idle_since, turn = None, self._turns[session.device]
        try:
            if move.verb in ("send", "stage") and (fault := self._write_note(step, session.device)):
                return fault
            with nullcontext() if move.verb == "wait" else turn:
                return session.thread.submit(_make, session.link.result(), move).result()
        finally:
            session.idle_since = time.monotonic()

    def close_idle(self) -> None:
        with self._lock:
            for name, session in list(self._open.items()):
                if session.idle_since and time.monotonic() - session.idle_since > _IDLE_SECONDS:
                    self._open.pop(name).close()

    def _write_note(self, step: str, device: str) -> Fault | None:
        try:
            if not self._note(step, device):
                return Fault("has begun this step before, and will not send it again")
        except OSError as error:
            return Fault(f"cannot note the step on its disk ({error.strerror}), and so did not send it")
        log.info("Sending step %s to %r.", step, device)
        return None


def _make(link: "Link", move: Move) -> Moved:
    outcome: bool | Failure | None = None
    match move.verb:
        case "read" | "read config":
            read = link.read(move.seconds, outputs=move.verb == "read")
            return Moved(link.in_session, read)
        case "send":
            outcome = link.send(move.ways[0], move.seconds)
        case "stage":
            outcome = link.stage(move.ways, move.seconds)
        case "ask":
            outcome = link.ask(cast(Send, move.ways[0][0]), move.seconds)
        case "wait":
            link.wait(move.seconds)
        case "hang up":
            link.hang_up()
    return Moved(link.in_session, failure=outcome if isinstance(outcome, Failure) else None, verdict=outcome is True)
