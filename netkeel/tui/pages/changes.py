"""One timeline of the changes on all devices."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.history import diff_line
from netkeel.reports.text import count, plain, some
from netkeel.tui.browser import Browser
from netkeel.tui.dialogs import Field
from netkeel.tui.marks import Tone, mark, when
from netkeel.tui.page import Page, Section
from netkeel.tui.panels import facts
from netkeel.tui.shared import Shared
from netkeel.tui.table import Column
from netmodel.change import Mark

if TYPE_CHECKING:
    from netkeel.usecases.investigate.changes import Change, Changes, DeviceChange

_LINES_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Period:
    name: str
    days: int


PERIODS = (Period("the last 7 days", 7), Period("the last 30 days", 30), Period("the last 365 days", 365))


def changes_in(shared: Shared, period: Period) -> "Changes":
    from netkeel.usecases.investigate.changes import list_changes

    since = datetime.now(UTC) - timedelta(days=period.days)
    return shared.remember(period, lambda: list_changes(shared.workspace, since=since))


def where(change: "Change") -> str:
    first, *others = change.devices
    return count(len(change.devices), "device") if others else f"{first.device}@{first.version}"


def size_of(change: "Change") -> Text:
    sizes = ((sign, sum(line.mark is sign for line in change.lines)) for sign in (Mark.ADDED, Mark.REMOVED))
    return Text(" ").join(Text(f"{sign}{n}", "green" if sign is Mark.ADDED else "red") for sign, n in sizes if n)


def gist(change: "Change") -> Text:
    """The first line that was added, or else removed, after its parent."""
    lines = change.lines
    found = (index for sign in (Mark.ADDED, Mark.REMOVED) for index, line in enumerate(lines) if line.mark is sign)
    if (index := next(found, None)) is None:
        return mark(change.unknown or "unknown", Tone.UNKNOWN)
    line, depth = lines[index], len(lines[index].text) - len(lines[index].text.lstrip())
    parent = next((one.text for one in reversed(lines[:index]) if one.text[:depth].strip()), "").strip()
    return Text.assemble(plain(f"{line.mark} {line.text.strip()}"), plain(f"  in {parent}" if parent else "", "dim"))


def _authors(change: "Change") -> str:
    return some(list(dict.fromkeys(member.author for member in change.devices if member.author)), 2)


def _reasons(change: "Change") -> str:
    return some(list(dict.fromkeys(member.reason for member in change.devices if member.reason)), 2)


def _detail(change: "Change") -> Iterator[RenderableType]:
    if change.unknown:
        yield mark(f"What changed is unknown: {change.unknown}.", Tone.UNKNOWN)
    yield from map(diff_line, change.lines[:_LINES_SHOWN])
    if more := len(change.lines[_LINES_SHOWN:]):
        yield plain(f"and {count(more, 'more line')}; Enter shows them all", "dim")
    starts = [member.after for member in change.devices if member.after]
    start = f"between {when(min(starts))} and" if len(starts) == len(change.devices) else "before"
    yield ""
    yield facts(
        {
            "on": some([f"{member.device}@{member.version}" for member in change.devices], 20),
            "made": f"{start} {when(change.devices[-1].time)}",
            "by": _authors(change),
            "reason": _reasons(change),
        }
    )


def _matcher(typed: str) -> Callable[["Change"], bool]:
    def matches(change: "Change") -> bool:
        members = (f"{one.device} site={one.site} {one.author or ''} {one.reason or ''}" for one in change.devices)
        text = " ".join((when(change.time), *members, *(line.text for line in change.lines))).casefold()
        return all(word in text for word in typed.casefold().split())

    return matches


class ChangesPage(Page):
    NAME, TITLE, SECTION, ORDER = "changes", "Timeline", Section.CHANGES, 0
    HELP = (
        "Every change to a config, the newest first. The same change on many devices is one row. The filter looks in "
        "devices, sites, authors, reasons and the changed lines. Enter puts the versions side by side."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "period", "Period", tooltip="Look back 7, 30 or 365 days"),
        Binding("R", "roll_back", "Roll back", tooltip="Plan a rollback to the version before this change"),
    ]

    def compose(self) -> ComposeResult:
        self._period = PERIODS[0]
        columns: list[Column[Change]] = [
            Column("Seen", lambda change: when(change.time)),
            Column("Where", where),
            Column("Lines", size_of),
            Column("By", _authors, optional=True),
            Column("Change", gist, prose=True),
        ]
        self._changes = Browser(
            columns,
            title="Changes",
            key=lambda change: change.devices[0],
            detail=_detail,
            choose=lambda change: self._with_device(self._compare),
            matcher=_matcher,
            hint="leaf1  site=ams  mtu",
            empty="No change was seen. Press p to look further back.",
        )
        yield self._changes

    def arrive(self) -> None:
        self._changes.filter_by(self.arguments["filter"])

    def load(self) -> None:
        period = self._period
        self.work("Comparing versions", lambda task: changes_in(self.shared, period), self._fill, self._changes.fail)

    def action_period(self) -> None:
        self._period = PERIODS[(PERIODS.index(self._period) + 1) % len(PERIODS)]
        self.load()

    def action_roll_back(self) -> None:
        self._with_device(lambda member: self.open("rollback", device=member.device, version=member.version - 1))

    def _compare(self, member: "DeviceChange") -> None:
        self.open("compare", before=f"{member.device}@{member.version - 1}", after=f"{member.device}@{member.version}")

    def _with_device(self, act: Callable[["DeviceChange"], None]) -> None:
        change = self._changes.current
        members = {member.device: member for member in change.devices} if change else {}
        if len(members) > 1:
            field = Field("device", "Device", choices=list(members))
            self.ask("On which device?", [field], then=lambda chosen: act(members[chosen["device"]]), verb="Go on")
        elif change:
            act(change.devices[0])

    def _fill(self, listed: "Changes") -> None:
        devices = {member.device for change in listed.changes for member in change.devices}
        seen = f"{count(len(listed.changes), 'change')} on {count(len(devices), 'device')} in {self._period.name}"
        self._changes.show(listed.changes[::-1], plain(seen), *(mark(one, Tone.UNKNOWN) for one in listed.cautions))
