"""When the software and hardware in use stop being supported."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from netkeel.reports.text import field_list, plain, some
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column

if TYPE_CHECKING:
    from netkeel.usecases.lifecycle.end_of_life import Life

Alike = list["Life"]

_TONES = {"ended": Tone.BAD, "ending": Tone.WARN, "unknown": Tone.UNKNOWN, "supported": Tone.GOOD}


class EndOfLifePage(Page):
    NAME, TITLE, SECTION, ORDER = "end-of-life", "End of life", Section.COMPLIANCE, 50
    HELP = "Software and hardware whose support has ended, ends within a year, or is not known."

    def compose(self) -> ComposeResult:
        columns = [
            Column[Alike]("Support", lambda alike: mark(alike[0].status, _TONES[alike[0].status])),
            Column[Alike]("Part", lambda alike: alike[0].part),
            Column[Alike]("What", lambda alike: alike[0].subject),
            Column[Alike]("Ends", lambda alike: alike[0].end_of_support),
            Column[Alike]("Devices", len, right=True),
            Column[Alike]("Why unknown", lambda alike: alike[0].reason, prose=True, optional=True),
        ]
        self._list = Browser(
            columns, title="End of life", key=lambda alike: alike[0], detail=_detail, empty="The store has no devices."
        )
        yield self._list

    def load(self) -> None:
        self.work("Reading the dates", lambda task: self._read(), self._fill, self._list.fail)

    def _read(self) -> list[Alike]:
        from netkeel.usecases.lifecycle.end_of_life import end_of_life

        alike: defaultdict[Life, Alike] = defaultdict(list)
        for life in end_of_life(self.workspace, (), timedelta(days=365)):
            alike[replace(life, device="")].append(life)
        return list(alike.values())

    def _fill(self, rows: list[Alike]) -> None:
        lines = []
        for part in ("software", "hardware") if rows else ():
            totals = Counter(life.status for alike in rows for life in alike if life.part == part)
            marks = (mark(f"{n:,} {status}", _TONES[status]) for status, n in totals.items())
            lines.append(Text("  ").join([plain(part, "bold"), *marks]))
        self._list.show(rows, *lines)


def _detail(alike: Alike) -> Iterator[RenderableType]:
    life = alike[0]
    yield Text.assemble(plain(f"{life.subject or life.part}  ", "bold"), mark(life.status, _TONES[life.status]))
    values = {
        "why": life.reason,
        "end of sale": life.end_of_sale,
        "end of fixes": life.end_of_fixes,
        "end of support": life.end_of_support,
        "source": life.source,
        "devices": some([one.device for one in alike], 200),
    }
    yield field_list({name: value for name, value in values.items() if value})
