"""Notices when another program has changed the store, or the person's rights."""

import time
from collections.abc import Callable

from textual.widget import Widget

from netkeel.tui.work import Task, Tasks, explain
from netkeel.usecases.overview import store_revision
from netkeel.usecases.workspace import Workspace
from netmodel.errors import NotSignedIn

# A busy service changes a large store all the time. After long work, the console rests before it starts again.
_REST_PER_SECOND, _SHORT_REST, _LONGEST_REST = 3, 30, 300
# Backups grow stale and exceptions lapse with no write to the store, above all when the service has died.
_OLDEST_SECONDS = 3600


class Watch:
    def __init__(
        self, tasks: Tasks, owner: Widget, changed: Callable[[Workspace], None], signed_out: Callable[[str], None]
    ) -> None:
        self._tasks, self._owner, self._changed, self._signed_out = tasks, owner, changed, signed_out
        self._revision: int | None = None
        self._rest = 0.0
        self._read_at = time.time()
        self.is_behind = False
        self.is_blind = False  # The store could not be read at the last look.

    def note(self, *, is_busy: bool, seconds: float) -> None:
        self._rest = min(_LONGEST_REST, max(0, self._rest + seconds * (_REST_PER_SECOND if is_busy else -1)))

    def start_from_now(self, workspace: Workspace) -> None:
        """The pages are reading the store anew."""
        self._revision, self.is_behind, self._read_at = None, False, time.time()
        self._ask(workspace)

    def look(self, workspace: Workspace) -> None:
        if not self._tasks.of(self._owner):
            self._ask(workspace)

    def _ask(self, workspace: Workspace) -> None:
        def read(task: Task) -> tuple[Workspace, int] | NotSignedIn:
            try:
                now = _renewed(workspace)
            except NotSignedIn as error:
                return error
            return now, store_revision(now)

        def compare(answer: tuple[Workspace, int] | NotSignedIn) -> None:
            if isinstance(answer, NotSignedIn):
                self._signed_out(explain(answer))
                return
            now, revision = answer
            self._revision = revision if self._revision is None else self._revision
            self.is_behind = revision != self._revision or time.time() - self._read_at > _OLDEST_SECONDS
            self.is_blind = False
            is_free = self._rest < _SHORT_REST and not any(task.label for task in self._tasks.running)
            if now.grant != workspace.grant or (self.is_behind and is_free):
                self._changed(now)

        def fail(reason: str) -> None:
            self.is_blind = True

        self._tasks.start(self._owner, "", read, compare, fail, group="watch")


def _renewed(workspace: Workspace) -> Workspace:
    if not workspace.badge:
        return workspace
    from netkeel.usecases.people.sign_in import renewed

    return renewed(workspace)
