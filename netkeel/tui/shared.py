"""Answers about the store that several pages need, worked out once for each state of it."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from netkeel.usecases.workspace import Workspace

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport
    from netkeel.usecases.survey import Survey

T = TypeVar("T")


class Shared:
    """Its methods block, so call them within `Page.work`. The console makes a new one when the store changes."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._answers: dict[Hashable, Future[Any]] = {}
        self._lock = threading.Lock()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Whoever asks meanwhile waits for the first. An error is remembered too, so a refusal is audited once."""
        mine: Future[T] = Future()
        with self._lock:
            answer: Future[T] = self._answers.setdefault(key, mine)
        if answer is mine:
            try:
                mine.set_result(compute())
            except Exception as error:
                mine.set_exception(error)
        return answer.result()

    def survey(self) -> "Survey":
        from netkeel.usecases.survey_store import survey_store

        return self.remember("survey", lambda: survey_store(self.workspace))

    def report(self) -> "CheckReport":
        """What `netkeel check` finds."""
        from netkeel.usecases.check import check

        return self.remember("report", lambda: check(self.survey(), workspace=self.workspace))
