"""The hub's end of a job: it orders, and orders again, until the worker has answered or has been silent too long."""

import secrets
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace

from collectors.remote.broker import Broker
from collectors.remote.merging import Stopped
from collectors.remote.messages import LARGEST_MESSAGE, Answer, Fault, Item, Order, Standing, Work, pack, unpack
from collectors.remote.post import Post
from collectors.remote.pulses import read_sign
from collectors.remote.queue import Sender
from netmodel.errors import BrokerDown, SiteDown

_AGAIN_SECONDS = 3.0  # A worker with nothing to tell answers within a second or so.
_SHORTEST_WAIT = 3.0  # For a site that seems down: its broker may only just have come back.
_SLICE = 0.25


class JobLost(SiteDown):
    """The worker answers, but it was restarted or has given the job up."""


class Line:
    """For one thread, and one job at a time."""

    def __init__(self, post: Post, patience: float, stop: threading.Event | None = None) -> None:
        """`patience` is how many seconds of silence make a site down. No order is good for longer."""
        self.began = time.time()  # The job in hand did not start before this.
        self._post = post
        self._patience = patience
        self._stop = stop or threading.Event()
        self._broker, self._sender = Broker(post.address), Sender(post)
        self._mailbox = secrets.token_hex(16)
        self._turn = 0
        self._last: Answer | None = None

    def run(self, work: Work) -> Generator[Item, None, None]:
        """Each item once, in order. Raises `SiteDown`; by then the worker would no longer start the work."""
        job, received, standing = secrets.token_hex(16), 0, Standing.UNKNOWN
        run = (self._last or self._exchange(self._order(job), self._first_wait())).run  # No login waits in a queue.
        self.began = time.time()
        try:
            while standing is not Standing.FINISHED:
                has_started = standing is Standing.RUNNING
                order = replace(self._order(job), received=received, work=None if has_started else work)
                answer = self._exchange(order, self._patience)
                if answer.run != run or (has_started and answer.standing is Standing.UNKNOWN):
                    raise JobLost(f"The worker of site {self._post.site} was restarted, or gave the job up.")
                standing = answer.standing
                received += len(answer.items)
                for item in answer.items:
                    if isinstance(item, Fault):
                        raise self.failed(item.reason)
                    yield item
        except (GeneratorExit, Stopped):
            if standing is not Standing.FINISHED:
                self._tell(replace(self._order(job), cancel=True))
            raise

    def tell(self, work: Work) -> None:
        """Once, and with no wait for an answer."""
        self._tell(replace(self._order(secrets.token_hex(16)), work=work))

    def close(self) -> None:
        self._sender.close()
        self._broker.close()

    def failed(self, how: str) -> SiteDown:
        hint = f"See `netkeel worker list`, and the log of `netkeel worker --site {self._post.site}` at that site."
        return SiteDown(f"The worker of site {self._post.site} {how}.", hint=hint)

    def _order(self, job: str) -> Order:
        self._turn += 1
        run, not_after = (self._last.run, self._last.clock + self._patience) if self._last else ("", 0.0)
        return Order(self._mailbox, job, self._turn, run, not_after)

    def _tell(self, order: Order) -> None:
        with suppress(BrokerDown):
            self._sender.send(pack(self._post.envelopes, order))

    def _first_wait(self) -> float:
        """The time that a site has been silent already counts against it."""
        with suppress(BrokerDown):
            sign = read_sign(self._broker, self._post)
            if sign.age is not None and sign.pulse and not sign.pulse.stopped:
                return max(self._patience - sign.age, _SHORTEST_WAIT)
        return _SHORTEST_WAIT

    def _exchange(self, order: Order, seconds: float) -> Answer:
        envelope, deadline = pack(self._post.envelopes, order), time.monotonic() + seconds
        if len(envelope) > LARGEST_MESSAGE:
            raise self.failed(f"cannot be sent more than {LARGEST_MESSAGE // 10**6} MB at once")
        due, trouble = 0.0, None
        while time.monotonic() < deadline:
            if self._stop.is_set():
                raise Stopped
            try:
                if time.monotonic() >= due:
                    self._sender.send(envelope)
                    due, trouble = time.monotonic() + _AGAIN_SECONDS, None
                if answer := self._answer_to(order):
                    self._last = answer
                    return answer
            except BrokerDown as error:
                due, trouble = 0.0, error
                self._stop.wait(_SLICE)
        raise trouble or self.failed("does not answer")

    def _answer_to(self, order: Order) -> Answer | None:
        envelope = self._broker.take_answer(self._post, self._mailbox, _SLICE)
        answer = unpack(self._post.envelopes, Answer, envelope) if envelope else None
        return answer if answer and (answer.job, answer.turn) == (order.job, order.turn) else None
