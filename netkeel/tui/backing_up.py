"""Backing up from any page."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from netkeel.reports.backups import outcome_summary
from netkeel.tui.page import Page
from netkeel.tui.work import Task
from netmodel.history import Outcome

if TYPE_CHECKING:
    from netkeel.usecases.back_up import Backup

_LABEL = "Backing up"
_FAILURES_SHOWN = 3


def back_up_now(page: Page, selectors: Sequence[str]) -> None:
    """No selector means every device."""
    if any(task.label == _LABEL for task in page.console.tasks.running):
        return page.notify("A backup is already running. Wait for it, or cancel it with x.", severity="warning")

    def run(task: Task) -> tuple[list["Backup"], bool]:
        from netkeel.usecases.back_up import back_up

        def progress(backup: "Backup", total: int) -> None:
            task.progress(task.done + 1, total)

        return back_up(page.workspace, selectors, on_progress=progress, stop=task.stop), task.stop.is_set()

    def report(answer: tuple[list["Backup"], bool]) -> None:
        backups, was_stopped = answer
        failures = [f"{backup.device}: {backup.reason}" for backup in backups if backup.outcome is Outcome.FAILED]
        summary = outcome_summary((backup.outcome for backup in backups), "device")
        page.notify(
            "\n".join([summary, *failures[:_FAILURES_SHOWN]]),
            title="Backup cancelled" if was_stopped else "Backup",
            severity="error" if failures else "information",
        )

    page.work(_LABEL, run, report, writes=True)
    return None
