"""Whether each site's worker is up."""

from collections.abc import Iterator

from rich.console import RenderableType
from textual.app import ComposeResult

from netkeel.reports.text import field_list, plain
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark, when
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column
from netmodel.site_workers import SiteWorker, WorkerState

_POLL_SECONDS = 5
_TONES = {WorkerState.UP: Tone.GOOD, WorkerState.DOWN: Tone.BAD, WorkerState.UNUSED: Tone.QUIET}


class WorkersPage(Page):
    NAME, TITLE, SECTION, ORDER = "workers", "Workers", Section.OPERATE, 30
    HELP = "The worker of each site, and when the broker last heard from it. It is asked again every few seconds."

    def compose(self) -> ComposeResult:
        columns = [
            Column[SiteWorker]("State", lambda one: mark(one.state, _TONES.get(one.state))),
            Column[SiteWorker]("Site", lambda one: one.site),
            Column[SiteWorker]("Devices", lambda one: one.devices, right=True),
            Column[SiteWorker]("Last seen", lambda one: one.last_seen and when(one.last_seen)),
            Column[SiteWorker]("Why", lambda one: one.reason, prose=True),
        ]
        empty = "No site has a worker, so this machine contacts every device itself. See `netkeel worker --help`."
        self._list = Browser(columns, title="Site workers", key=lambda one: one.site, detail=_detail, empty=empty)
        yield self._list

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self._follow)

    def load(self, label: str = "Asking the broker") -> None:
        def read() -> list[SiteWorker]:
            from netkeel.usecases.site_workers.health import list_workers

            return sorted(list_workers(self.workspace), key=lambda one: one.state is WorkerState.UP)

        self.work(label, lambda task: read(), self._list.show, self._list.fail, group="workers")

    def _follow(self) -> None:
        if self.display and self._list.table.rows and not self.console.tasks.of(self):
            self.load(label="")


def _detail(worker: SiteWorker) -> Iterator[RenderableType]:
    yield from [plain(worker.reason)] if worker.reason else []
    yield field_list(
        {"release": worker.release or "unknown", "fingerprint": worker.fingerprint, "enrolled": when(worker.enrolled)}
    )
