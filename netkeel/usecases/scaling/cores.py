"""Spreads work over the cores, and keeps the garbage collector out of its way."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_SMALLEST_BATCH = 40
_LARGEST_BATCH = 500  # A worker comes to own each page of memory that it reads, so it must not live long.
_BATCHES_A_CORE = 3
_MOST_WORKERS = 16
_RARE_COLLECTIONS = (100_000, 10_000, 10_000)  # Only what is young is looked at, and so each object once.


def on_all_cores(work: Callable[[T], R], items: Sequence[T]) -> Iterator[tuple[T, R]]:
    """In any order. `work` must change nothing, use no database, and give what can be pickled.

    What a worker fails to deliver is done here, so an error is raised as if there were no workers.
    """
    workers = _workers() if len(items) > 2 * _SMALLEST_BATCH else 1
    if workers == 1:
        yield from ((item, work(item)) for item in items)
        return
    yield items[0], work(items[0])  # Workers inherit what this imports and works out.
    size = min(max(len(items) // (workers * _BATCHES_A_CORE), _SMALLEST_BATCH), _LARGEST_BATCH)
    waiting = [items[start : start + size] for start in range(1, len(items), size)][::-1]
    running: dict[Connection, tuple[BaseProcess, Sequence[T]]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                batch = waiting.pop()
                if not _start(work, batch, running):
                    yield from ((item, work(item)) for item in batch)
            ready = wait(running) if running else []
            for pipe in [pipe for pipe in running if pipe in ready]:
                batch = running[pipe][1]
                answers: list[R] | None = _receive(pipe)
                _end(pipe, running.pop(pipe)[0])
                yield from zip(batch, map(work, batch) if answers is None else answers, strict=True)
    finally:
        for pipe, (process, _) in running.items():
            _end(pipe, process)


@contextmanager
def few_collections() -> Iterator[None]:
    """Millions of objects are made and kept, and each full collection would go through all of them again."""
    usual = gc.get_threshold()
    gc.set_threshold(*_RARE_COLLECTIONS)
    try:
        yield
    finally:
        if usual != _RARE_COLLECTIONS:  # Otherwise it is for whoever came first to put back.
            gc.set_threshold(*usual)


def _workers() -> int:
    """A fork copies locks but not the threads that would release them, so a process that has threads works alone."""
    try:
        is_alone = len([*Path("/proc/self/task").iterdir()]) == 1 and not multiprocessing.current_process().daemon
        return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if is_alone else 1
    except OSError:
        return 1


def _start(
    work: Callable[[T], R], batch: Sequence[T], running: dict[Connection, tuple[BaseProcess, Sequence[T]]]
) -> bool:
    try:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(
            target=_serve, args=(work, batch, theirs, [ours, *running])
        )
        with theirs:
            process.start()
    except OSError:
        return False
    running[ours] = process, batch
    return True


def _serve(work: Callable[[T], R], batch: Sequence[T], pipe: Connection, inherited: list[Connection]) -> None:
    gc.freeze()  # What the parent has, such as its database connections, is not ours to collect.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for other in inherited:
        other.close()  # So that sending fails, and does not wait, if the parent is gone.
    with suppress(Exception):
        pipe.send([work(item) for item in batch])
    os._exit(0)


def _receive(pipe: Connection) -> list[R] | None:
    try:
        answers: list[R] = pipe.recv()
    except (EOFError, OSError):
        return None
    return answers


def _end(pipe: Connection, process: BaseProcess) -> None:
    pipe.close()
    process.kill()
    process.join()
    process.close()
