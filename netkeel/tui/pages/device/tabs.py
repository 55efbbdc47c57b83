"""What each tab of a device reads and shows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text

from netkeel.reports.text import plain
from netkeel.tui.browser import Browser
from netkeel.tui.config_view import ConfigView
from netkeel.tui.marks import Tone, mark, tally, when
from netkeel.tui.pages.findings import findings_browser
from netkeel.tui.panels import Panel, facts
from netkeel.tui.shared import Shared
from netkeel.tui.table import Column
from netmodel.asset import Port
from netmodel.capture import Neighbor, Output
from netmodel.errors import NetkeelError
from netmodel.lifecycle import Vulnerability
from netmodel.source import Unread
from netmodel.verdict import WORST_FIRST, Result

T = TypeVar("T")


@dataclass(frozen=True)
class Tab(Generic[T]):
    view: Browser[Any] | Panel | ConfigView
    read: Callable[[Shared, str], T]  # In a thread.
    show: Callable[[T], object]


def summary() -> Tab[list[RenderableType]]:
    def read(shared: Shared, device: str) -> list[RenderableType]:
        from netkeel.usecases.list_inventory import describe_device

        detail = describe_device(shared.workspace, device)
        health, last = detail.health, detail.health.last_backup
        backup = Text.assemble(mark(last.outcome), plain(f" {when(last.time)} {last.reason or ''}")) if last else None
        saved = {True: mark("yes", Tone.GOOD), False: mark("no", Tone.WARN), None: mark("unknown")}[health.saved]
        state = {
            "last backup": backup or mark("never", Tone.WARN),
            "next step": last and last.hint,
            "latest version": health.version or "none",
            "config saved": saved,
            **{f"{output} not read": mark(why, Tone.UNKNOWN) for output, why in detail.unread.items()},
        }
        return [facts({**asdict(detail.asset), **state})]

    view = Panel()
    return Tab(view, read, lambda parts: view.show(*parts, from_top=False))


def ports() -> Tab[list[Port]]:
    def read(shared: Shared, device: str) -> list[Port]:
        from netkeel.usecases.list_inventory import list_ports

        return list_ports(shared.workspace, [device])

    states = {True: plain("enabled"), False: plain("shut down", "yellow"), None: plain("not set", "dim")}
    columns = [
        Column[Port]("Port", lambda port: port.name),
        Column[Port]("Admin", lambda port: states[port.enabled]),
        Column[Port]("MTU", lambda port: port.mtu, right=True),
        Column[Port]("Addresses", lambda port: port.addresses),
        Column[Port]("LAG", lambda port: port.lag, optional=True),
        Column[Port]("Gb/s", lambda port: port.speed_gbps, right=True, optional=True),
        Column[Port]("Kind", lambda port: port.kind, optional=True),
        Column[Port]("Description", lambda port: port.description or port.note, prose=True),
    ]
    view = Browser(columns, key=lambda port: port.name, empty="No port is known. They are read from its config.")
    return Tab(view, read, view.show)


def neighbours() -> Tab[Sequence[Neighbor]]:
    def read(shared: Shared, device: str) -> Sequence[Neighbor]:
        from netkeel.usecases.list_inventory import describe_device

        detail = describe_device(shared.workspace, device)
        if detail.neighbors is None:
            raise NetkeelError(f"LLDP was not read: {detail.unread.get(Output.NEIGHBORS, 'no backup has read it')}.")
        return detail.neighbors

    columns = [
        Column[Neighbor]("Port", lambda heard: heard.interface),
        Column[Neighbor]("Neighbour", lambda heard: heard.name or heard.chassis_id),
        Column[Neighbor]("Its port", lambda heard: heard.port),
        Column[Neighbor]("Address", lambda heard: heard.address, optional=True),
        Column[Neighbor]("System", lambda heard: heard.description, prose=True),
    ]
    view = Browser(columns, empty="LLDP hears no neighbour.")
    return Tab(view, read, view.show)


@dataclass(frozen=True, slots=True)
class _Part:
    place: str
    model: str | None
    serial: str | None
    about: str | None
    readings: str = ""


def hardware() -> Tab[tuple[list[_Part], list[Text]]]:
    def read(shared: Shared, device: str) -> tuple[list[_Part], list[Text]]:
        from netkeel.usecases.list_inventory import describe_device

        detail = describe_device(shared.workspace, device)
        parts = [_Part(one.slot, one.model, one.serial, one.description) for one in detail.modules]
        for optic in detail.transceivers or ():
            measured = (("tx {:g} dBm", optic.tx_dbm), ("rx {:g} dBm", optic.rx_dbm), ("{:g} °C", optic.celsius))
            readings = ", ".join(form.format(value) for form, value in measured if value is not None)
            parts.append(_Part(optic.interface, optic.model, optic.serial, optic.medium, readings))
        why = detail.unread.get(Output.TRANSCEIVERS, "no backup has read them")
        return parts, [mark(f"Its optics are unknown: {why}.", Tone.UNKNOWN)] * (detail.transceivers is None)

    columns = [
        Column[_Part]("Place", lambda part: part.place),
        Column[_Part]("Model", lambda part: part.model),
        Column[_Part]("Serial", lambda part: part.serial),
        Column[_Part]("What", lambda part: part.about, prose=True),
        Column[_Part]("Readings", lambda part: part.readings, optional=True),
    ]
    view = Browser(columns, empty="No module or optic is known.")
    return Tab(view, read, lambda found: view.show(found[0], *found[1]))


def config() -> Tab[tuple[str, str]]:
    def read(shared: Shared, device: str) -> tuple[str, str]:
        from netkeel.usecases.read_history import show_config

        version, text = show_config(shared.workspace, device)
        return f"{version}  {when(version.time)}  secrets hidden", text

    view = ConfigView()
    return Tab(view, read, lambda found: view.show(*found))


def findings() -> Tab[tuple[list[Result], Text]]:
    def read(shared: Shared, device: str) -> tuple[list[Result], Text]:
        from netkeel.reports.findings import needing_attention

        # A fault on a link is reported at one end, but it concerns both.
        own = [r for r in shared.report().results if device in (r.device, *(line.device for line in r.evidence))]
        if not own:
            raise NetkeelError("No rule was run on it.")
        return needing_attention(own), tally({one: sum(r.status is one for r in own) for one in WORST_FIRST})

    view = findings_browser()
    return Tab(view, read, lambda found: view.show(*found))


def cves() -> Tab[list[Vulnerability]]:
    def read(shared: Shared, device: str) -> list[Vulnerability]:
        from netkeel.usecases.lifecycle.vulnerabilities import assess

        assessment = assess(shared.workspace, [device])
        if isinstance(found := assessment.devices[0].found, Unread):
            raise NetkeelError(found.reason)
        return [one for _, one in assessment.ranked()]

    def detail(one: Vulnerability) -> Iterator[RenderableType]:
        yield from (plain(one.cve, "bold"), plain(one.reason, "yellow"), plain(one.summary))

    columns = [
        Column[Vulnerability]("CVE", lambda one: one.cve),
        Column[Vulnerability]("Match", lambda one: mark(one.match)),
        Column[Vulnerability]("Exploited", lambda one: mark("exploited") if one.kev else None),
        Column[Vulnerability]("Score", lambda one: "?" if one.score is None else f"{one.score:.1f}", right=True),
        Column[Vulnerability]("Published", lambda one: one.published, optional=True),
    ]
    empty = "The feeds list no CVE for its version. One may still apply: they are incomplete for network systems."
    view = Browser(columns, key=lambda one: one.cve, detail=detail, empty=empty)
    return Tab(view, read, view.show)
