"""Failures that someone has accepted, for a time."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from glob import escape
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.text import count, field_list, plain, some
from netkeel.tui.browser import Browser
from netkeel.tui.dialogs import Field
from netkeel.tui.forms import NEEDED_REASON, Answers, Change, offer
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column
from netmodel.audit import Waiver
from netmodel.errors import BadInput
from netmodel.verdict import Result


class ExceptionsPage(Page):
    NAME, TITLE, SECTION, ORDER = "exceptions", "Exceptions", Section.COMPLIANCE, 20
    HELP = "Failures that someone has accepted, for a time. They stay in every report, and never count as a pass."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Add an exception"),
        Binding("d,delete", "remove", "Remove", tooltip="Remove this exception"),
    ]

    def compose(self) -> ComposeResult:
        columns = [
            Column[Waiver]("State", _state),
            Column[Waiver]("Until", lambda one: one.expires),
            Column[Waiver]("Rule", lambda one: one.rule),
            Column[Waiver]("Devices", lambda one: some(one.devices, 1) or "none"),
            Column[Waiver]("Reason", lambda one: one.reason, prose=True, optional=True),
        ]
        empty = "There are no exceptions. Press a to add one, here or on a control's failure."
        self._list = Browser(columns, title="Exceptions", key=lambda one: one.id, detail=_detail, empty=empty)
        self._rules: Sequence[str] = ()
        yield self._list

    def load(self) -> None:
        def read() -> tuple[list[Waiver], set[str]]:
            from netkeel.usecases.audits.policy import rule_ids
            from netkeel.usecases.audits.waivers import list_waivers

            return list_waivers(self.workspace), rule_ids(self.workspace)

        self.work("Reading the exceptions", lambda task: read(), lambda found: self._fill(*found), self._list.fail)

    def action_add(self) -> None:
        ask_for_exception(self, rules=self._rules)

    def action_remove(self) -> None:
        from netkeel.usecases.audits.waivers import remove_waiver

        if not (one := self._list.current):
            return

        def make(answers: Answers) -> str:
            remove_waiver(self.workspace, one.id, answers["reason"])
            return f"The exception {one.id} was removed."

        body = [f"{one.rule} will count as failing again on {some(one.devices, 3) or 'its devices'}."]
        offer(self, Change("Remove an exception", [NEEDED_REASON], make, "Remove", body))

    def _fill(self, waivers: list[Waiver], rules: set[str]) -> None:
        self._rules = sorted(rules)
        lapsed = sum(not one.holds_on(_today()) for one in waivers)
        self._list.show(waivers, *([mark(f"{count(lapsed, 'exception')} lapsed", Tone.BAD)] if lapsed else []))


def ask_for_exception(page: Page, failure: Result | None = None, rules: Sequence[str] = ()) -> None:
    def make(answers: Answers) -> str:
        from netkeel.usecases.audits.waivers import add_waiver

        one = add_waiver(page.workspace, _asked(answers, page.workspace.actor))
        return f"{one.id} excepts {one.rule} on {count(len(one.devices), 'device')} until the end of {one.expires}."

    rule, device, port = (failure.rule, escape(failure.device), failure.interface) if failure else ("", "", None)
    fields = [
        Field("rule", "Rule", rule, required=True, suggestions=rules),
        Field("devices", "Devices", device, "names, globs or site=ams", required=True),
        Field("port", "Only the port", escape(port or ""), "a name or a glob"),
        Field("reason", "Reason", hint="why the failure is accepted", required=True),
        Field("approver", "Approver", hint="who accepts it: not you", required=True),
        Field("ticket", "Ticket"),
        Field("expires", "Last day", "90d", "such as 2027-06-30 or 90d", required=True),
    ]
    offer(page, Change("Add an exception", fields, make, "Add"))


def _asked(answers: Answers, requester: str) -> Waiver:
    selectors, expires = tuple(answers["devices"].split()), _last_day(answers["expires"])
    port, ticket = answers["port"] or None, answers["ticket"] or None
    return Waiver(
        "", answers["rule"], selectors, answers["reason"], requester, answers["approver"], expires, port, ticket
    )


def _last_day(text: str) -> date:
    if span := re.fullmatch(r"([0-9]{1,4}) ?([dw])", text.lower()):
        return _today() + timedelta(days=int(span[1]) * (7 if span[2] == "w" else 1))
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise BadInput(f"{text} is neither a date such as 2027-06-30 nor a span such as 90d.") from None


def _today() -> date:
    return datetime.now(UTC).date()


def _state(waiver: Waiver) -> Text:
    return mark("current", Tone.WARN) if waiver.holds_on(_today()) else mark("lapsed", Tone.BAD)


def _detail(one: Waiver) -> Iterator[RenderableType]:
    yield Text.assemble(plain(f"{one.id}  ", "bold"), plain(one.reason))
    values = {
        "devices": some(one.devices, 40) or "none",
        "port": one.interface,
        "asked by": one.requester,
        "approved by": one.approver,
        "ticket": one.ticket,
        "meanwhile": one.measure,
    }
    yield field_list({name: value for name, value in values.items() if value})
