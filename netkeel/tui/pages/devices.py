"""The devices, with where their backups stand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.text import count, plain
from netkeel.tui.backing_up import back_up_now
from netkeel.tui.browser import Browser
from netkeel.tui.marks import mark, when
from netkeel.tui.page import Page, Section
from netkeel.tui.panels import facts
from netkeel.tui.table import Column
from netkeel.tui.work import Task
from netkeel.usecases.report_status import Affected, StatusGroup, report_status
from netkeel.usecases.select import check_selectors, is_selected
from netmodel.asset import Asset

_BACKUP = "backup="


@dataclass(frozen=True, slots=True)
class _Row:
    asset: Asset
    troubles: list[tuple[StatusGroup, Affected]]  # Worst first.

    @property
    def state(self) -> str:
        return self.troubles[0][0].state if self.troubles else "ok"


_COLUMNS = [
    Column[_Row]("Device", lambda row: row.asset.name),
    Column[_Row]("Backup", lambda row: mark(row.state)),
    Column[_Row]("Site", lambda row: row.asset.site),
    Column[_Row]("Role", lambda row: row.asset.role),
    Column[_Row]("Platform", lambda row: row.asset.platform),
    Column[_Row]("Version", lambda row: row.asset.version, optional=True),
    Column[_Row]("Model", lambda row: row.asset.model, optional=True),
]


class DevicesPage(Page):
    NAME, TITLE, SECTION, ORDER = "devices", "Devices", Section.DEVICES, 0
    HELP = (
        "Every device, and how its backup stands. The filter takes part of a name, or selectors such as site=ams, "
        "role=leaf, platform=eos, tag=gpu and backup=failed. Those of one key are alternatives; different keys narrow."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = ".-narrow DevicesPage Browser > Container > Panel { height: 6; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("b", "back_up_one", "Back up", tooltip="Back up this device now"),
        Binding("B", "back_up_listed", "Back up listed", tooltip="Back up every device that is listed"),
        Binding("c", "open('config')", "Config", show=False, tooltip="Open this device's config"),
        Binding("h", "open('history')", "History", tooltip="Open this device's history"),
    ]

    def compose(self) -> ComposeResult:
        self._rows: list[_Row] = []
        self._devices = Browser(
            _COLUMNS,
            title="Devices",
            key=lambda row: row.asset.name,
            detail=_detail,
            choose=lambda row: self.action_open("summary"),
            matcher=self._matcher,
            hint="leaf  site=ams  role=spine  backup=failed",
            empty="There are no devices yet. The overview says how to begin.",
        )
        yield self._devices

    def arrive(self) -> None:
        self._devices.filter_by(self.arguments["filter"])

    def load(self) -> None:
        self.work("Reading the devices", self._read, self._fill, self._devices.fail)

    def action_open(self, tab: str) -> None:
        if row := self._devices.current:
            self.open("device", device=row.asset.name, tab=tab)

    def action_back_up_one(self) -> None:
        if row := self._devices.current:
            back_up_now(self, [row.asset.name])

    def action_back_up_listed(self) -> None:
        if names := [row.asset.name for row in self._devices.table.rows]:
            question = f"Log in to {count(len(names), 'device')} and read the config?"
            self.confirm("Back up", question, then=lambda: back_up_now(self, names))

    def _read(self, task: Task) -> list[_Row]:
        from netkeel.usecases.list_inventory import list_devices

        rows = {asset.name: _Row(asset, []) for asset in list_devices(self.workspace)}
        for group in report_status(self.workspace).groups:
            for affected in group.devices:
                if affected.device in rows:
                    rows[affected.device].troubles.append((group, affected))
        return list(rows.values())

    def _fill(self, rows: list[_Row]) -> None:
        self._rows = rows
        self._devices.show(rows)

    def _matcher(self, typed: str) -> Callable[[_Row], bool]:
        words = typed.lower().split()
        states = tuple(word.removeprefix(_BACKUP) for word in words if word.startswith(_BACKUP)) or ("",)
        selectors = [self._completed(word) for word in words if not word.startswith(_BACKUP)]
        return lambda row: row.state.startswith(states) and is_selected(row.asset, selectors)

    def _completed(self, word: str) -> str:
        """What is typed is usually only the start of a value, or part of a name."""
        check_selectors([word])
        if "=" not in word:
            return word if "*" in word else f"*{word}*"
        is_whole = not word.endswith("=") and any(is_selected(row.asset, [word]) for row in self._rows)
        return word if is_whole else f"{word}*"


def _detail(row: _Row) -> Iterator[RenderableType]:
    asset = row.asset
    for group, affected in row.troubles:
        yield Text.assemble(mark(group.state), " ", plain(affected.reason))
        yield plain(f"{affected.hint} Last good backup: {when(affected.last_success)}.", "dim")
    yield facts(
        {
            "name": asset.name,
            "model": asset.model,
            "software": " ".join(filter(None, (asset.platform, asset.version))),
            "address": asset.address and (f"{asset.address} port {asset.port}" if asset.port else asset.address),
            **{name: getattr(asset, name) for name in ("site", "role", "serial", "owner", "tags")},
        }
    )
