"""The worker's end: decides which orders to obey, and answers them."""

import logging
import secrets
import threading
import time
from contextlib import suppress

from collectors.remote.broker import Broker
from collectors.remote.jobs import Job
from collectors.remote.messages import Answer, Item, Order, Standing, pack, unpack
from collectors.remote.post import Post
from collectors.remote.sessions import Note, Sessions
from netmodel.errors import BrokerDown

log = logging.getLogger("netkeel")

_SECONDS_BETWEEN_COMPLAINTS = 60.0
_GRACE = 10.0  # A job that started just before its order expired must live to be answered.


class Desk:
    """A job starts only from an order that is the hub's, is for this run, and has not expired.

    It is remembered until every such order for it has expired, so that a repeat only gets its answer again.
    """

    def __init__(self, post: Post, broker: Broker, note: Note) -> None:
        self.sessions = Sessions(note)
        self._post = post
        self._broker = broker
        self._run = secrets.token_hex(16)
        self._started = _clock()
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._next_complaint = 0.0

    def take(self, envelope: bytes) -> None:
        """Returns at once; the work has a thread of its own."""
        if (order := unpack(self._post.envelopes, Order, envelope)) is None:
            self._complain()
            return
        with self._lock:
            is_good = order.run == self._run and self._now() <= order.not_after
            job = self._jobs.get(order.job)
            if is_good and job is None and (order.work or order.cancel):
                job = self._jobs[order.job] = Job(order.job, self.sessions, self._answer)
                if order.work:
                    job.start(order.work)
            if is_good and job:
                job.wanted_until = max(job.wanted_until, order.not_after)
        if job is None:
            self._answer(order, Standing.UNKNOWN, ())
        elif order.cancel:
            job.cancel()
        else:
            job.poll(order)

    def tick(self) -> None:
        """Every second or so: tells the hub that its jobs live, and ends those that it no longer asks about."""
        with self._lock:
            now = self._now()
            for name in [name for name, job in self._jobs.items() if job.wanted_until + _GRACE < now]:
                self._jobs.pop(name).cancel()
            jobs = list(self._jobs.values())
        for job in jobs:
            job.answer()
        self.sessions.close_idle()

    def _now(self) -> float:
        return _clock() - self._started

    def _answer(self, order: Order, standing: Standing, items: tuple[Item, ...]) -> None:
        answer = Answer(order.job, order.turn, self._run, self._now(), standing, items)
        with suppress(BrokerDown):  # The hub asks again.
            self._broker.put_answer(self._post, order.mailbox, pack(self._post.envelopes, answer))

    def _complain(self) -> None:
        if time.monotonic() >= self._next_complaint:
            self._next_complaint = time.monotonic() + _SECONDS_BETWEEN_COMPLAINTS
            log.warning("Dropped an order that is garbled, or is not from the pinned hub to this site and release.")


def _clock() -> float:
    """Where it can, one that also runs while the machine is suspended: orders must expire meanwhile."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
