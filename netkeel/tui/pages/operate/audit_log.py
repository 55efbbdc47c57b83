"""Who did what, searched in the store as one types."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from netkeel.reports.text import count, field_list, plain
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark, when
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column
from netmodel.audit_log import AuditQuery
from netmodel.errors import BadInput
from netmodel.history import AuditEntry

_AT_FIRST = 500


class _Entries(Browser[AuditEntry]):
    """It has no filter, which would miss the entries that were not read."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "filter" and super().check_action(action, parameters)


class AuditLogPage(Page):
    NAME, TITLE, SECTION, ORDER = "audit", "Audit log", Section.OPERATE, 50
    HELP = (
        "Who did what, newest first. A search covers the whole log, and takes a phrase and any of actor=alice, "
        "action=push, subject=leaf1, since=2027-01-31 and before=2027-02-01T08:00."
    )
    DEFAULT_CSS = "AuditLogPage > Input { margin: 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", tooltip="Search the whole log as you type"),
        Binding("m", "more", "More", tooltip="Read older entries too"),
        Binding("escape", "clear", show=False),
        Binding("down", "to_list", show=False),
    ]

    def compose(self) -> ComposeResult:
        columns = [
            Column[AuditEntry]("Time", lambda entry: when(entry.time)),
            Column[AuditEntry]("Actor", lambda entry: entry.actor),
            Column[AuditEntry](
                "Action", lambda one: mark(one.action, Tone.WARN) if "refused" in one.action else one.action
            ),
            Column[AuditEntry]("Subject", lambda entry: entry.subject, prose=True),
            Column[AuditEntry]("Detail", lambda entry: entry.detail, prose=True, optional=True),
        ]
        self._list = _Entries(columns, title="Audit log", key=lambda entry: entry.number, detail=_detail)
        self._input = Input(placeholder="Search: a phrase, actor=, action=, subject=, since=, before=", compact=True)
        self._input.display, self._limit = False, _AT_FIRST
        yield from (self._input, self._list)

    def load(self) -> None:
        typed, limit = self._input.value, self._limit

        def read() -> list[AuditEntry]:
            from netkeel.usecases.audit_log.search import search_audit_log

            return search_audit_log(self.workspace, _query(typed), limit + 1)[::-1]

        self.work("Searching", lambda task: read(), self._fill, self._list.fail)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_typing = self._input.has_focus
        return {"search": not is_typing, "clear": is_typing, "to_list": is_typing}.get(action, True)

    def action_search(self) -> None:
        self._input.display = True
        self.screen.set_focus(self._input)

    def action_clear(self) -> None:
        self._input.value = ""
        self.action_to_list()

    def action_to_list(self) -> None:
        self.screen.set_focus(self._list.table)
        self._input.display = bool(self._input.value)

    def action_more(self) -> None:
        self._limit *= 4
        self.load()

    def on_input_changed(self) -> None:
        self._limit = _AT_FIRST
        self.load()

    def on_input_submitted(self) -> None:
        self.action_to_list()

    def _fill(self, entries: list[AuditEntry]) -> None:
        shown = entries[: self._limit]
        size = count(len(shown), "entry", "entries")
        summary = f"The latest {size}. Press m for older ones." if entries[self._limit :] else f"All {size}."
        is_at_top = not self._list.table.cursor
        self._list.show(shown, *([plain(summary, "dim")] if shown else []), empty="No entry in the whole log matches.")
        if is_at_top:
            self._list.table.move_to(0)


def _query(typed: str) -> AuditQuery:
    named: dict[str, Any] = {}
    words = []
    for word in typed.split():
        key, is_named, value = word.partition("=")
        if is_named and key in ("actor", "action", "subject"):
            named[key] = value or None
        elif is_named and key in ("since", "before"):
            named[key] = _time(value)
        else:
            words.append(word)
    return AuditQuery(text=" ".join(words) or None, **named)


def _time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise BadInput(f"“{text}” is not a time.", hint="Write it as 2027-01-31 or 2027-01-31T08:00.") from None


def _detail(entry: AuditEntry) -> Iterator[RenderableType]:
    yield plain(f"{entry.actor}: {entry.action} {entry.subject}", "bold")
    values = {"entry": entry.number, "time": entry.time, "detail": entry.detail, "reason": entry.reason}
    yield field_list({name: value for name, value in values.items() if value})
