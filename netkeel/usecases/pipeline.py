"""Takes things as they arrive, and has helper processes do the slow part of each meanwhile."""

import os
import queue
import threading
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Generic, TypeVar

from collectors.remote.merging import Emit, merged
from netkeel.usecases.helper_process import Helper, HelperLost

A = TypeVar("A")
T = TypeVar("T")
R = TypeVar("R")

Arrivals = Callable[[threading.Event | None], Generator[A, None, None]]  # Given the event that stops it.

WORTH_A_HELPER = 40  # Fewer are done by the time that one has started.
_MOST_HELPERS = 3  # More would only wait for the one thread that writes.
_BACKLOG_A_HELPER = 16
_POLL = 0.05


@dataclass(frozen=True, slots=True)
class Task(Generic[T, R]):
    work: Callable[[T], R]  # A function of a module, which changes nothing.
    item: T
    finish: Callable[[R], None]

    def do_here(self) -> None:
        self.finish(self.work(self.item))


def helpers_for(items: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, _MOST_HELPERS, items // WORTH_A_HELPER)


def run_pipeline(
    arrivals: Arrivals[A], begin: Callable[[A], Task[T, R] | None], helpers: int, stop: threading.Event | None = None
) -> None:
    """`begin` and each task's `finish` run in this thread. What was begun is finished, even after `stop`."""
    with ExitStack() as stack:
        started = []
        with suppress(HelperLost):
            for _ in range(helpers):
                started.append(stack.enter_context(closing(Helper())))
        if started:
            _Overlap(begin, started).run(arrivals, stop)
            return
        for arrival in stack.enter_context(closing(arrivals(stop))):
            if task := begin(arrival):
                task.do_here()


class _Overlap(Generic[A]):
    """Other threads only wait, for arrivals and for helpers. They hand this thread the steps that it is to take."""

    def __init__(self, begin: Callable[[A], Task[Any, Any] | None], helpers: list[Helper]) -> None:
        self._begin = begin
        self._helpers = helpers
        self._numbers = count()
        self._unfinished: dict[int, Task[Any, Any]] = {}
        self._waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()

    def run(self, arrivals: Arrivals[A], stop: threading.Event | None) -> None:
        sources = [partial(self._receive, arrivals), *(partial(self._attend, helper) for helper in self._helpers)]
        with closing(merged(sources, stop)) as steps:
            for step in steps:
                step()
        for task in self._unfinished.values():
            task.do_here()

    def _receive(self, arrivals: Arrivals[A], emit: Emit[Callable[[], None]], halt: threading.Event) -> None:
        with closing(arrivals(halt)) as coming:
            for arrival in coming:
                emit(partial(self._take, arrival))
        for _ in self._helpers:
            emit(partial(self._waiting.put, None))

    def _take(self, arrival: A) -> None:
        if (task := self._begin(arrival)) is None:
            return
        if len(self._unfinished) >= _BACKLOG_A_HELPER * len(self._helpers):
            task.do_here()
            return
        number = next(self._numbers)
        self._unfinished[number] = task
        self._waiting.put(number)

    def _attend(self, helper: Helper, emit: Emit[Callable[[], None]], halt: threading.Event) -> None:
        while not halt.is_set():
            try:
                number = self._waiting.get(timeout=_POLL)
            except queue.Empty:
                continue
            if number is None:
                return
            task = self._unfinished[number]
            try:
                step = partial(task.finish, helper.apply(task.work, task.item))
            except HelperLost:
                step = partial(task.do_here)
            emit(partial(self._settle, number, step))

    def _settle(self, number: int, step: Callable[[], None]) -> None:
        del self._unfinished[number]
        step()
