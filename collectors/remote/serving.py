"""A worker's life: Celery takes orders on the main thread, and the pulse beats beside it."""

import logging
import threading
import time
from contextlib import closing
from importlib.metadata import version

from collectors.remote.broker import Broker
from collectors.remote.desk import Desk
from collectors.remote.messages import Pulse, pack
from collectors.remote.post import Post
from collectors.remote.queue import consume, is_consuming, stop_consuming
from netmodel.errors import BrokerDown
from vault.worker_files import WorkerFiles

log = logging.getLogger("netkeel")

_BEAT_SECONDS = 1.0
_BEATS_A_PRUNING = 86400
_SECONDS_TO_CONNECT = 10.0


def serve(post: Post, files: WorkerFiles, stop: threading.Event) -> None:
    """Once `stop` is set, it goes on only for the changes that are under way."""
    ended = threading.Event()
    with closing(Broker(post.address)) as broker:
        desk, heart = Desk(post, broker, files.note_sending), _Heart(post, broker)

        def keep_time() -> None:
            beats = 0
            while not ended.is_set():
                if beats % _BEATS_A_PRUNING == 0:
                    files.prune_notes()
                heart.beat(stopped=False)
                desk.tick()
                if stop.is_set() and desk.sessions.drain():
                    stop_consuming()
                beats += 1
                ended.wait(_BEAT_SECONDS)

        timekeeper = threading.Thread(target=keep_time, name="netkeel-pulse", daemon=True)
        timekeeper.start()
        try:
            consume(post, desk.take)
        finally:
            ended.set()
            timekeeper.join()
            heart.beat(stopped=True)


class _Heart:
    def __init__(self, post: Post, broker: Broker) -> None:
        self._post = post
        self._broker = broker
        self._release = version("netkeel")
        self._news = ""
        self._excused_at = time.monotonic()

    def beat(self, *, stopped: bool) -> None:
        """A worker that cannot get its orders must not seem to be up."""
        try:
            if stopped or is_consuming():
                pulse = Pulse(time.time(), self._release, stopped)
                self._broker.put_pulse(self._post, pack(self._post.envelopes, pulse))
                self._tell(logging.INFO, f"The broker at {self._post.address} answers.")
                self._excused_at = time.monotonic()
            else:
                self._broker.ping()
                if time.monotonic() - self._excused_at > _SECONDS_TO_CONNECT:
                    self._tell(logging.WARNING, "The queue cannot be read. Check the rights of the broker's user.")
        except BrokerDown as down:
            self._tell(logging.WARNING, f"{down.message} Trying on.")
            self._excused_at = time.monotonic()

    def _tell(self, level: int, news: str) -> None:
        if news != self._news:
            self._news = news
            log.log(level, "%s", news)
