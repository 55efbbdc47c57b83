"""The values that describe a fabric."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from netmodel.asset import Asset
from netmodel.audit import NO_STORE, Deadlines, Upkeep, Waiver
from netmodel.capture import Neighbor
from netmodel.device import Device, Interface
from netmodel.hardening import Policy
from netmodel.lifecycle import Exposure
from netmodel.link import Endpoint, Link, LinkSource
from netmodel.roce import RoceIntent
from netmodel.source import Unread
from netmodel.verdict import Evidence


@dataclass(frozen=True, slots=True)
class Node:
    """A device, with all that was read from it."""

    asset: Asset
    facts: Device | Unread
    neighbors: tuple[Neighbor, ...] | Unread
    config_label: str = ""  # The text that line numbers refer to: `leaf1@3`, or a file name.
    collected_at: datetime | None = None
    exposure: Exposure | Unread = NO_STORE
    upkeep: Upkeep | Unread = NO_STORE

    @property
    def name(self) -> str:
        return self.asset.name

    @property
    def hostname(self) -> str | None:
        return self.facts.hostname.value if isinstance(self.facts, Device) and self.facts.hostname else None

    @property
    def interfaces(self) -> Mapping[str, Interface]:
        return self.facts.interfaces if isinstance(self.facts, Device) else {}

    def lag_of(self, port: str) -> Interface | None:
        interface = self.interfaces.get(port)
        return self.interfaces.get(interface.lag.value) if interface and interface.lag else None

    def is_shut(self, port: str) -> bool:
        """Whether the port, or the LAG that it belongs to, is shut down."""
        interface = self.interfaces.get(port)
        lag = self.lag_of(port) if interface and interface.lag else None
        return bool((interface and interface.is_shut) or (lag and lag.is_shut))

    def is_switched(self, port: str) -> bool:
        interface = self.lag_of(port) or self.interfaces.get(port)
        return interface is not None and interface.routed is False


@dataclass(frozen=True, slots=True)
class Conflict:
    """Miscabling: sources that disagree about some ports. The first endpoint is the place to start looking."""

    message: str
    endpoints: tuple[Endpoint, ...]
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """Something about these ports that the sources cannot settle."""

    message: str
    endpoints: tuple[Endpoint, ...]
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Outside:
    """The end of a cable on a device that is not in the inventory."""

    name: str
    port: str | None
    facing: Endpoint
    source: LinkSource


@dataclass(frozen=True, slots=True)
class Fabric:
    nodes: Mapping[str, Node]
    links: tuple[Link, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    open_questions: tuple[OpenQuestion, ...] = ()
    outside: tuple[Outside, ...] = ()
    roce: RoceIntent = field(default_factory=RoceIntent)
    policy: Policy = field(default_factory=Policy)
    deadlines: Deadlines = field(default_factory=Deadlines)
    waivers: tuple[Waiver, ...] | Unread = NO_STORE
    now: datetime | None = None  # When it is being checked, for the rules about age.
