"""Progress of long work: a bar in a terminal, and elsewhere a line for each tenth."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from netkeel.cli.output import console, notify, say

if TYPE_CHECKING:
    from netkeel.usecases.back_up import Backup, Progress

_FEWEST_BETWEEN_LINES = 100
_BETWEEN_LINES_IF_UNKNOWN = 20_000


@contextmanager
def backup_progress() -> Iterator["Progress"]:
    from rich import progress

    errors = console(stderr=True)
    columns = ("Backing up", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def advance(_backup: "Backup", total: int) -> None:
            bar.update(task, total=total, advance=1)
            done = int(bar.tasks[0].completed)
            if not errors.is_terminal and done % max(total // 10, 20) == 0:
                errors.print(f"{done} of {total} devices done")

        try:
            yield advance
        except KeyboardInterrupt:
            notify(f"Interrupted. What {int(bar.tasks[0].completed)} devices had answered is stored.")
            raise


@contextmanager
def step_progress() -> Iterator[Callable[[str, int, int | None], None]]:
    from rich import progress

    from netkeel.reports.text import printable

    errors = console(stderr=True)
    title = progress.TextColumn("{task.description}", markup=False)
    columns = (title, progress.BarColumn(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)

        def advance(step: str, done: int, total: int | None) -> None:
            if not bar.disable:
                bar.update(task, description=printable(step), completed=done, total=total)
            elif done % (max(total // 10, _FEWEST_BETWEEN_LINES) if total else _BETWEEN_LINES_IF_UNKNOWN) == 0:
                say(f"{step}: {done:,}" + (f" of {total:,}" if total else ""), stderr=True)

        yield advance
