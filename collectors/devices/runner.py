"""Reads many devices at once, on an event loop in a thread of its own."""

import asyncio
import queue
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence

from collectors.devices.blocking import silence_libraries
from collectors.devices.results import Collected
from collectors.devices.visit import Run
from netmodel.access import Limits, Target
from netmodel.errors import BadInput

_POLL = 0.05
_MOST_UNCLAIMED = 256  # Captures that wait for a slow consumer. Beyond it, devices wait for their turn instead.
_LONGEST_SHUTDOWN = 2.0


def collect(
    targets: Sequence[Target], pinned: Mapping[str, str], limits: Limits, stop: threading.Event | None = None
) -> Generator[Collected, None, None]:
    """One result a target, in the order that they finish. Closing this, or setting `stop`, cancels the rest."""
    check_limits(limits)
    silence_libraries()
    job = _Job(targets, pinned, limits, stop or threading.Event())
    thread = threading.Thread(target=job.run, name="netkeel-devices", daemon=True)
    thread.start()
    try:
        while (result := job.results.get()) is not None:
            if isinstance(result, BaseException):
                raise result
            yield result
    finally:
        job.abandoned.set()
        thread.join(_LONGEST_SHUTDOWN)


def check_limits(limits: Limits) -> None:
    given = {"concurrency": limits.concurrency, "timeout": limits.timeout, "login rate": limits.logins_per_second}
    for name, value in given.items():
        if value is not None and not 0 < value < float("inf"):
            raise BadInput(f"The {name} cannot be {value:g}.", hint="Give a number above zero.")


class _Job:
    def __init__(
        self, targets: Sequence[Target], pinned: Mapping[str, str], limits: Limits, stop: threading.Event
    ) -> None:
        self.results: queue.SimpleQueue[Collected | BaseException | None] = queue.SimpleQueue()
        self.abandoned = threading.Event()
        self._stop = stop
        self._targets = _best_witnesses_first(targets)
        self._run = Run(targets, pinned, limits)

    def run(self) -> None:
        try:
            asyncio.run(self._supervise())
        except BaseException as error:  # The consumer would otherwise take a broken run for a finished one.
            self.results.put(error)
        self.results.put(None)

    async def _supervise(self) -> None:
        from collectors.devices.reader import Reader  # Brings in asyncssh, which most commands never need.

        # Each device reports its own failure; asyncio would print the same one again, with a traceback.
        asyncio.get_running_loop().set_exception_handler(lambda _loop, _context: None)
        reader = Reader(self._run)

        async def work(waiting: Iterator[Target]) -> None:
            for target in waiting:
                while self.results.qsize() >= _MOST_UNCLAIMED:
                    await asyncio.sleep(_POLL)
                if self._stopped():
                    return
                self.results.put(await reader.read(target))

        waiting = iter(self._targets)
        workers = asyncio.gather(*(work(waiting) for _ in range(min(self._run.limits.concurrency, len(self._targets)))))
        try:
            while not (workers.done() or self._stopped()):
                await asyncio.wait([workers], timeout=_POLL)
            if workers.done():
                workers.result()
        finally:
            workers.cancel()
            await asyncio.wait([workers])
            reader.close()
            await asyncio.sleep(0)  # Lets the closed connections release their sockets.

    def _stopped(self) -> bool:
        return self._stop.is_set() or self.abandoned.is_set()


def _best_witnesses_first(targets: Sequence[Target]) -> list[Target]:
    """The first logins decide whether a credential is trusted, so they should not all be one odd group.

    Devices that were backed up before lead. Then positions go by their reversed bits (0, 4, 2, 6, 1...), which
    spreads every stretch of the run over the whole list.
    """
    width = len(targets).bit_length()
    places = sorted(range(len(targets)), key=lambda i: (targets[i].last_transport is None, f"{i:0{width}b}"[::-1]))
    return [targets[place] for place in places]
