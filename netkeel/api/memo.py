"""Keeps costly results for as long as the store stays the same."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from netkeel.api.replies import Declined
from netkeel.usecases.overview import store_revision
from netkeel.usecases.workspace import Workspace

T = TypeVar("T")

FRESH_SECONDS = 300  # Backups grow stale and exceptions lapse with nothing being written.
_PATIENCE_SECONDS = 20
_MOST_KEPT = 16


@dataclass(slots=True)
class _Kept:
    revision: int
    result: Future[Any] = field(default_factory=Future)
    lapses: float = float("inf")


class Memo:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._kept: dict[Hashable, _Kept] = {}  # The longest unused first.

    def once(self, workspace: Workspace, question: Hashable, work: Callable[[], T]) -> T:
        """Only callers with the same grant share a result, since that is all that a use case's guard looks at."""
        key = workspace.grant, question
        while True:
            revision = store_revision(workspace)
            kept, is_ours = self._claim(key, revision)
            if is_ours:
                self._fill(kept, work)
            try:
                result = kept.result.result(_PATIENCE_SECONDS)
            except TimeoutError:
                raise Declined(503, "The result is still being worked out.", "Try again.", retry_seconds=10) from None
            if kept.revision >= revision:
                return cast(T, result)

    def _claim(self, key: Hashable, revision: int) -> tuple[_Kept, bool]:
        """Work on an older state is waited for too, so that a busy store cannot have the same work begun many times."""
        with self._lock:
            now = self._clock()
            self._kept = {
                other: kept
                for other, kept in self._kept.items()
                if not kept.result.done() or (kept.revision >= revision and kept.lapses > now)
            }
            found = self._kept.pop(key, None)
            kept = self._kept[key] = found or _Kept(revision)
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
            return kept, found is None

    def _fill(self, kept: _Kept, work: Callable[[], object]) -> None:
        try:
            result = work()
        except Exception as error:
            kept.lapses = float("-inf")
            kept.result.set_exception(error)
        else:
            kept.lapses = self._clock() + FRESH_SECONDS
            kept.result.set_result(result)
