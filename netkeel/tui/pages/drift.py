"""What differs from its baseline, its template, its startup config or its peers, to be accepted or reverted."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.drift import differences
from netkeel.reports.text import plain
from netkeel.tui.browser import Browser
from netkeel.tui.dialogs import Field
from netkeel.tui.marks import Tone, mark, tally
from netkeel.tui.page import Page, Section
from netkeel.tui.shared import Shared
from netkeel.tui.table import Column
from netkeel.tui.work import Task
from netmodel.drift import DeviceDrift, Drift, DriftKind, DriftStatus
from netmodel.errors import NetkeelError


def drift_in(shared: Shared, *, with_peers: bool = False) -> list[DeviceDrift]:
    from netkeel.usecases.drift.find import USUAL_KINDS, find_drift

    kinds = tuple(DriftKind) if with_peers else USUAL_KINDS
    return shared.remember(kinds, lambda: find_drift(shared.workspace, (), kinds))


def tallies_by_kind(devices: Sequence[DeviceDrift]) -> Iterator[tuple[Text, Text]]:
    totals = Counter((check.kind, check.status) for device in devices for check in device.checks)
    for kind in DriftKind:
        if counts := tally({status: totals[kind, status] for status in DriftStatus}, words=False):
            yield plain(kind), counts


def _check_of(kind: DriftKind, device: DeviceDrift) -> Drift | None:
    return next((check for check in device.checks if check.kind is kind), None)


def _status_of(kind: DriftKind, device: DeviceDrift) -> Text | None:
    return mark(check.status) if (check := _check_of(kind, device)) else None


def _detail(device: DeviceDrift) -> Iterator[RenderableType]:
    yield from differences(device.checks)
    for check in device.checks:
        if check.reason:
            yield mark(f"{check.kind}: {check.reason}", Tone.UNKNOWN)
        elif check.status is DriftStatus.MATCHES:
            yield mark(f"{check.kind}: the same", Tone.GOOD)


class DriftPage(Page):
    NAME, TITLE, SECTION, ORDER = "drift", "Drift", Section.CHANGES, 10
    HELP = (
        "What differs from its baseline, its golden template or its startup config. An accepted difference stops "
        "counting until it changes again. Reverting is a rollback to the baseline."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "accept", "Accept", tooltip="Accept this device's differences"),
        Binding("R", "revert", "Revert", tooltip="Plan a rollback to this device's baseline"),
        Binding("u", "reopen", "Reopen", show=False, tooltip="Count this device's accepted differences again"),
        Binding("s", "set_baseline", "Baseline", tooltip="Make this device's latest version its baseline"),
        Binding("p", "toggle_peers", "Peers", show=False, tooltip="Also compare devices with their peers, or stop"),
    ]

    def compose(self) -> ComposeResult:
        self._with_peers = False
        columns = [
            Column[DeviceDrift]("Device", lambda device: device.device),
            *(Column[DeviceDrift](kind, partial(_status_of, kind)) for kind in DriftKind),
        ]
        self._devices = Browser(
            columns, title="Drift", key=lambda device: device.device, detail=_detail, choose=self._choose
        )
        yield self._devices

    def arrive(self) -> None:
        self._devices.filter_by(self.arguments["filter"])

    def load(self) -> None:
        read = partial(drift_in, with_peers=self._with_peers)
        self.work("Finding drift", lambda task: read(self.shared), self._fill, self._devices.fail)

    def action_toggle_peers(self) -> None:
        self._with_peers = not self._with_peers
        self.load()

    def action_accept(self) -> None:
        if not (device := self._devices.current):
            return
        if not device.kinds:
            self.notify(f"No drift was found on {device.device}, so there is none to accept.")
            return
        question = f"Stop counting how {device.device} now differs from: {', '.join(device.kinds)}?"
        reason = Field("reason", "Reason", hint="It is shown beside the difference", required=True)
        self.ask("Accept drift", [reason], question, then=partial(self._accept, device), verb="Accept")

    def action_revert(self) -> None:
        if not (device := self._devices.current):
            return
        if (check := _check_of(DriftKind.BASELINE, device)) and check.against:
            self.open("rollback", device=device.device, version=int(check.against.rpartition("@")[2]))
        else:
            self.notify(f"{device.device} has no baseline to go back to. Choose a version in its history.")

    def action_reopen(self) -> None:
        def reopen(name: str) -> str:
            from netkeel.usecases.drift.find import reopen_drift

            reopened = reopen_drift(self.workspace, [name], list(DriftKind))
            return f"The drift of {name} counts again." if reopened else f"Nothing was accepted for {name}."

        if device := self._devices.current:
            name = device.device
            self.confirm("Reopen", f"Count the accepted drift of {name} again?", then=lambda: self._write(reopen, name))

    def action_set_baseline(self) -> None:
        if not (device := self._devices.current):
            return
        # The version that is on the screen, not one that a backup may have stored since.
        shown = next((check.config for check in device.checks if check.config), None) or device.device

        def approve(reason: str) -> str:
            from netkeel.usecases.drift.baselines import FAILED, set_baselines

            (done,) = set_baselines(self.workspace, [shown], reason or None)
            if done.outcome == FAILED:
                raise NetkeelError(done.reason or "")
            return f"{done.device}@{done.version} is the baseline. {done.reason or ''}"

        question = f"Approve {shown} as what this device should run?"
        fields = [Field("reason", "Reason")]
        self.ask("Set the baseline", fields, question, then=lambda answers: self._write(approve, answers["reason"]))

    def _accept(self, shown: DeviceDrift, answers: Mapping[str, str]) -> None:
        def accept(reason: str) -> str:
            from netkeel.usecases.drift.find import accept_drift, find_drift

            (now,) = find_drift(self.workspace, [shown.device], shown.kinds)
            if any(check not in shown.checks for check in now.checks):
                raise NetkeelError(f"{shown.device} has changed since it was shown.", state="Nothing was accepted.")
            accept_drift(self.workspace, [shown.device], reason, shown.kinds)
            return f"The drift of {shown.device} is accepted."

        self._write(accept, answers["reason"])

    def _write(self, act: Callable[[str], str], argument: str) -> None:
        def run(task: Task) -> str:
            return act(argument)

        self.work("Saving", run, self.notify, writes=True)

    def _choose(self, device: DeviceDrift) -> None:
        check = _check_of(DriftKind.BASELINE, device)
        if check and check.diff:
            self.open("compare", before=check.against, after=check.config)
        else:
            self.open("device", device=device.device, tab="history")

    def _fill(self, devices: list[DeviceDrift]) -> None:
        order, statuses = list(DriftStatus), Counter(device.status for device in devices)
        worst_first = sorted(devices, key=lambda device: order.index(device.status))
        self._devices.show(worst_first, tally({status: statuses[status] for status in order}))
