"""What deserves attention today, and questions in plain words."""

from collections.abc import Iterator
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from netkeel.reports.text import count, plain, some
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.panels import Panel, entitle
from netkeel.tui.table import Column
from netkeel.usecases.insights.results import BlindSpot, Insight, Insights

Row = Insight | BlindSpot

_EXAMPLES = ("what changed today?", "which backups fail?", "is RoCE lossless?", "which devices have exploited CVEs?")


class InsightsPage(Page):
    NAME, TITLE, SECTION, ORDER = "insights", "Insights", Section.OVERVIEW, 60
    HELP = "What deserves attention today, most pressing first, and then what could not be seen. It needs no model."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("a", "ask", "Ask", tooltip="Ask a question in plain words")]

    def compose(self) -> ComposeResult:
        columns = [
            Column[Row]("Severity", lambda row: mark(row.severity if isinstance(row, Insight) else "not seen")),
            Column[Row]("What", _headline, prose=True),
        ]
        self._list = Browser(
            columns,
            title="Insights",
            key=lambda row: row,
            detail=_detail,
            choose=self._choose,
            empty="Nothing stands out.",
        )
        yield self._list

    def load(self) -> None:
        shared = self.shared

        def find() -> Insights:
            from netkeel.usecases.insights.find import find_insights

            return find_insights(shared.workspace, checked=(shared.survey(), shared.report()))

        self.work("Looking for insights", lambda task: shared.remember("insights", find), self._fill, self._list.fail)

    def action_ask(self) -> None:
        self.open("ask", is_typing=True)

    def _fill(self, found: Insights) -> None:
        parts = [plain(f"{count(len(found.insights), 'thing')} to look at on {count(found.devices, 'device')}", "bold")]
        parts += [mark(count(len(found.not_seen), "blind spot"), Tone.UNKNOWN)] if found.not_seen else []
        parts += [mark(count(found.other_failures, "other failure"), Tone.BAD)] if found.other_failures else []
        self._list.show([*found.insights, *found.not_seen], Text("  ").join(parts))

    def _choose(self, row: Row) -> None:
        if isinstance(row, Insight) and len(row.devices) == 1:
            self.open("device", device=row.devices[0])
        else:
            self._list.action_zoom()


def _headline(row: Row) -> str:
    return row.title if isinstance(row, Insight) else f"{row.subject}: {row.reason}"


def _detail(row: Row) -> Iterator[RenderableType]:
    from netkeel.reports.findings import evidence_lines

    if isinstance(row, BlindSpot):
        yield from (mark(f"Not seen: {row.subject}", Tone.UNKNOWN), plain(row.reason))
        return
    yield plain(row.title, "bold")
    yield from evidence_lines(row.evidence)
    yield Text.assemble(plain(f"{row.kind}, on ", "dim"), plain(some(row.devices, 30)))
    yield plain(f"next: {row.command}", "cyan")


class AskPage(Page):
    NAME, TITLE, SECTION, ORDER = "ask", "Ask", Section.OVERVIEW, 70
    HELP = (
        "Ask about the network in plain words. One read-only query is run within your rights, and shown with its rows. "
        "With a local model set, that chooses the query and words an answer. Escape leaves the box."
    )
    DEFAULT_CSS = "AskPage > Input, AskPage > Input:focus { padding: 0 1; background: $background; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", "Leave the box"),
        Binding("slash,a,enter", "type", "Ask", tooltip="Type another question"),
    ]

    def compose(self) -> ComposeResult:
        self._input, self._answer = (
            Input(placeholder="Press Enter or / to type a question", classes="framed"),
            Panel("Answer"),
        )
        entitle(self._input, "Question")
        self.last_focus = self._answer  # In the box, the keys that go to other pages would be taken for text.
        yield from (self._input, self._answer)

    def arrive(self) -> None:
        self.last_focus = self._input

    def on_mount(self) -> None:
        self._answer.show(plain("For example", "bold"), *(plain(f"  {one}", "dim") for one in _EXAMPLES))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "leave" or self._input.has_focus

    def action_leave(self) -> None:
        self.screen.set_focus(self._answer)

    def action_type(self) -> None:
        self.screen.set_focus(self._input)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        def answer() -> list[RenderableType]:
            from netkeel.reports.answers import NO_MODEL, answer_report
            from netkeel.usecases.insights.asking import ask

            found = ask(self.workspace, event.value)
            failure = [mark(found.model_failure, Tone.WARN)] if found.model_failure else []
            advice = [plain(f"\n{NO_MODEL}", "dim")] if found.model is None else []
            return [*failure, *answer_report(found, upshot_first=True), *advice]

        def fail(reason: str) -> None:
            self._answer.show(mark(reason.replace("Press r to try", "Ask it"), Tone.UNKNOWN))

        self._answer.show(plain("Asking…", "dim"))
        self.action_leave()  # So that the keys that cancel and scroll are not taken for text.
        self.work("Asking", lambda task: answer(), lambda parts: self._answer.show(*parts), fail)
