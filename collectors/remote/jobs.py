"""One job on a worker. It keeps each item until the hub says that it has it."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from collectors.devices.asking import ask
from collectors.devices.results import Collected
from collectors.devices.runner import collect
from collectors.remote.messages import (
    LARGEST_MESSAGE,
    Ask,
    Collect,
    Fault,
    Item,
    Order,
    Standing,
    Visited,
    Work,
    encode,
)
from collectors.remote.sessions import Sessions
from netmodel.access import Cause, Failure, Step

log = logging.getLogger("netkeel")

_BATCH_BYTES = 1_000_000
_LARGEST_ITEM = LARGEST_MESSAGE - 2 * _BATCH_BYTES
_MOST_UNCLAIMED = 256  # Beyond it, devices wait for the hub.


class _Cancelled(Exception):
    pass


class Job:
    def __init__(
        self, name: str, sessions: Sessions, reply: Callable[[Order, Standing, tuple[Item, ...]], None]
    ) -> None:
        self.wanted_until = 0.0
        self._name = name
        self._sessions = sessions
        self._reply = reply
        self._began = time.time()
        self._items: deque[tuple[Item, int]] = deque()  # With their sizes.
        self._claimed = 0
        self._is_finished = False
        self._waiting: Order | None = None
        self._turn = 0
        self._changed = threading.Condition()
        self._cancelled = threading.Event()

    def start(self, work: Work) -> None:
        threading.Thread(target=self._run, args=[work], name="netkeel-job", daemon=True).start()

    def cancel(self) -> None:
        """A step of a change is never cut short."""
        with self._changed:
            self._cancelled.set()
            self._changed.notify_all()

    def poll(self, order: Order) -> None:
        """The order is answered when there is news, or at the next `answer`."""
        with self._changed:
            if order.turn < self._turn:
                return
            self._turn, self._waiting = order.turn, order
            while self._claimed < order.received and self._items:
                self._items.popleft()
                self._claimed += 1
            self._changed.notify_all()
            has_news = self._items or self._is_finished
        if has_news:
            self.answer()

    def answer(self) -> None:
        with self._changed:
            order, self._waiting = self._waiting, None
            if order is None:
                return
            batch, room = [], _BATCH_BYTES
            for item, size in self._items:
                batch.append(item)
                if (room := room - size) <= 0:
                    break
            is_all = self._is_finished and len(batch) == len(self._items)
        self._reply(order, Standing.FINISHED if is_all else Standing.RUNNING, tuple(batch))

    def _run(self, work: Work) -> None:
        last: Item | None = None
        try:
            with suppress(_Cancelled):
                last = self._do(work)
        except Exception as error:  # Only the type: its message might quote a secret.
            log.error("A job failed unexpectedly (%s).", type(error).__name__)
            last = Fault(f"failed unexpectedly ({type(error).__name__})")
        if last and len(encode(last)) > _LARGEST_ITEM:
            last = Fault("has an answer that is too large to send")
        with self._changed:
            self._items.extend([(last, _BATCH_BYTES)] if last else [])
            self._is_finished = True
        self.answer()

    def _do(self, work: Work) -> Item | None:
        if isinstance(work, Collect):
            log.info("Devices to read: %d.", len(work.targets))
            with closing(collect(work.targets, work.pinned, work.limits, self._cancelled)) as answers:
                for collected in answers:
                    self._add(collected)
                    with self._changed:
                        self._changed.wait_for(lambda: len(self._items) < _MOST_UNCLAIMED or self._cancelled.is_set())
        elif isinstance(work, Ask):
            log.info("Devices to ask: %d.", len(work.questions))
            ask(work.questions, work.pinned, work.limits, lambda reply: self._add(reply.visit, reply.text))
        else:
            return self._sessions.move(self._name, work)
        return None

    def _add(self, collected: Collected, text: str = "") -> None:
        if self._cancelled.is_set():
            raise _Cancelled
        item = Visited(collected, (collected.began or self._began) - self._began, text)
        if (size := len(encode(item))) > _LARGEST_ITEM:
            reason = f"Its answer is larger than the {_LARGEST_ITEM // 10**6} MB that a worker may send."
            failed = replace(item.collected, capture=None, failure=Failure(Step.COMMAND, Cause.CONFIG_CUT, reason))
            item, size = Visited(failed, item.began), 0
        with self._changed:
            self._items.append((item, size))
        self.answer()
