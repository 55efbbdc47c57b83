"""Runs use cases off the screen's thread, and turns their errors into messages."""

import asyncio
import os
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from textual.app import App
from textual.widget import Widget

from netkeel.reports.text import printable
from netmodel.errors import NetkeelError

T = TypeVar("T")

CANCELLED = "Cancelled. Press r to try again."


@dataclass(eq=False)
class Task:
    """One piece of work, as its own thread sees it. Pass `stop` to a use case that can end early."""

    owner: Widget
    group: str
    label: str  # Shown while it runs, unless empty.
    failed: Callable[[str], None]
    writes: bool  # It changes the store or a device, so its answer is wanted even after a cancel.
    changes_device: bool
    _post: Callable[[Callable[[], object]], None]
    stop: threading.Event = field(default_factory=threading.Event)
    done: int = 0
    total: int = 0
    is_dropped: bool = False

    def progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    def tell(self, callback: Callable[[], object]) -> None:
        """Runs it on the screen's thread, unless the work has been superseded."""
        self._post(lambda: None if self.is_dropped or not self.owner.is_attached else callback())


class Tasks:
    """Unlike Textual's workers, their threads hold up the end of the program only while they change a device."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self.running: list[Task] = []

    def start(
        self,
        owner: Widget,
        label: str,
        work: Callable[[Task], T],
        then: Callable[[T], object],
        failed: Callable[[str], None],
        *,
        group: str,
        writes: bool = False,
        changes_device: bool = False,
    ) -> Task:
        """Newer work of the same owner and group drops the answer of older work, unless that writes."""
        for older in self.of(owner):
            if older.group == group and not older.writes:
                self._drop(older)
        loop = asyncio.get_running_loop()

        def post(callback: Callable[[], object]) -> None:
            with suppress(RuntimeError):  # The console has closed.
                loop.call_soon_threadsafe(self._app.call_later, callback)

        task = Task(owner, group, label, failed, writes or changes_device, changes_device, post)

        def end(callback: Callable[[], object]) -> None:
            self._forget(task)
            callback()

        def run() -> None:
            try:
                result = work(task)
            except Exception as error:
                message = explain(error)
                task.tell(lambda: end(lambda: failed(message)))
            else:
                task.tell(lambda: end(lambda: then(result)))
            post(lambda: self._forget(task))

        self.running.append(task)
        threading.Thread(target=run, name=f"console: {group}", daemon=not changes_device).start()
        return task

    def of(self, owner: Widget) -> list[Task]:
        """Its own, and those of the widgets inside it."""
        return [task for task in self.running if owner in task.owner.ancestors_with_self]

    def cancel(self, task: Task) -> None:
        task.stop.set()
        if not task.writes:
            self._drop(task)
            task.failed(CANCELLED)

    def _drop(self, task: Task) -> None:
        task.is_dropped = True
        task.stop.set()
        self._forget(task)

    def _forget(self, task: Task) -> None:
        if task in self.running:
            self.running.remove(task)


def tasks_of(app: App[Any]) -> Tasks:
    """An app that is not the console gets them when it first asks."""
    tasks: Tasks = vars(app).setdefault("tasks", Tasks(app))
    return tasks


def explain(error: BaseException) -> str:
    if isinstance(error, NetkeelError):
        return printable(" ".join(part for part in (error.message, error.state, error.hint) if part))
    if os.environ.get("NETKEEL_DEBUG"):
        return printable("netkeel failed unexpectedly: " + "".join(traceback.format_exception(error, limit=-3)))
    # Only the type: the message might quote a line that holds a secret.
    return f"netkeel failed unexpectedly ({type(error).__name__})."


def in_background(
    widget: Widget, group: str, work: Callable[[], T], then: Callable[[T], None], failed: Callable[[str], None]
) -> None:
    """`Page.work` for a widget that is not a page, with nothing shown while it runs."""
    tasks_of(widget.app).start(widget, "", lambda task: work(), then, failed, group=group)
