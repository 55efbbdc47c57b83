"""Runs several sources side by side, and gives their results to one thread as they come."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
Emit = Callable[[T], None]
Source = Callable[[Emit[T], threading.Event], None]

_POLL = 0.05
_MOST_UNCLAIMED = 64
_LONGEST_SHUTDOWN = 2.0


class Stopped(Exception):
    """The caller wants no more."""


def merged(sources: Sequence[Source[T]], stop: threading.Event | None = None) -> Generator[T, None, None]:
    """Closing this, or setting `stop`, sets the event that each source is given."""
    results: queue.Queue[tuple[T] | Exception | None] = queue.Queue(_MOST_UNCLAIMED)
    halt = threading.Event()

    def put(result: tuple[T] | Exception | None) -> None:
        while not halt.is_set():
            with suppress(queue.Full):
                return results.put(result, timeout=_POLL)
        raise Stopped

    threads = [threading.Thread(target=_run, args=(s, put, halt), name="netkeel-site", daemon=True) for s in sources]
    for thread in threads:
        thread.start()
    try:
        yield from _taken(results, len(threads), stop or halt)
    finally:
        halt.set()
        deadline = time.monotonic() + _LONGEST_SHUTDOWN
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))


def _run(source: Source[T], put: Emit[tuple[T] | Exception | None], halt: threading.Event) -> None:
    with suppress(Stopped):
        try:
            source(lambda value: put((value,)), halt)
        except Exception as error:  # The consumer would otherwise take a broken source for a finished one.
            put(error)
        put(None)


def _taken(
    results: "queue.Queue[tuple[T] | Exception | None]", sources: int, stop: threading.Event
) -> Generator[T, None, None]:
    while sources and not stop.is_set():
        try:
            result = results.get(timeout=_POLL)
        except queue.Empty:
            continue
        if isinstance(result, Exception):
            raise result
        if result is None:
            sources -= 1
        else:
            yield result[0]
