"""A port that RoCE may cross, with all that the config, the cabling and the operator say of it."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from fabric_model.fabric import Fabric, Node
from fabric_model.roce.chips import find_chip
from fabric_model.roce.declarations import declared, with_declaration
from fabric_model.roce.headroom import METRES_PER_RTT_US, bytes_in
from fabric_model.roce.roles import qos_of
from netmodel.device import Interface
from netmodel.link import Endpoint, Link
from netmodel.qos import Amount, PortQos, Qos, Tunnel, Unit
from netmodel.roce import Chip, LinkDeclaration, Nic, PortDeclaration
from netmodel.source import Setting, Source, Unread

SHORT_M = 100  # The cable that every platform's default headroom covers, and that a host's is taken to be within.


class Faces(Enum):
    HOST = auto()
    SWITCH = auto()
    UNSEEN = auto()  # A switch or router that is not among the devices.


@dataclass(slots=True, eq=False)
class Port:
    end: Endpoint
    faces: Faces
    qos: PortQos | Unread
    mtus: tuple[Setting[int] | Unread, ...]  # Of each interface on it that may be the one to carry RoCE.
    lag: str | None
    switched: bool
    tunnel: Tunnel | None  # The device's.
    chip: Chip | None
    speed_gbps: float | None
    length_m: float | None  # The longest route that the link can take.
    link_said: Source | None  # The declaration that gave the link's length, or called it lossy.
    lossy: bool  # By design.
    peer: "Port | None" = field(default=None, repr=False)
    nic: Nic | None = None
    assumed_gbps: float | None = None  # For a host port that states no speed: the most that it is taken to have.

    @property
    def ip_mtu(self) -> int | None:
        return min((mtu.value for mtu in self.mtus if isinstance(mtu, Setting)), default=None)

    @property
    def tagged(self) -> bool:
        near, far = self.qos, self.peer.qos if self.peer else self.qos
        return (isinstance(near, Unread) or near.tagged) and (isinstance(far, Unread) or far.tagged)

    def in_bytes(self, amount: Amount, whole: float | None = None) -> float | None:
        """None where the unit has no known size here. A percentage is of `whole`."""
        per_unit = {
            Unit.BYTES: 1,
            Unit.CELLS: self.chip.cell_bytes if self.chip else None,
            Unit.MICROSECONDS: bytes_in(1, self.speed_gbps) if self.speed_gbps else None,
            Unit.PERCENT: whole / 100 if whole is not None else None,
        }.get(amount.unit)
        if per_unit is None:
            return 0 if amount.value == 0 else None
        return amount.value * per_unit


class PortReader:
    """Makes the ports of one device."""

    def __init__(self, fabric: Fabric, node: Node) -> None:
        self.node = node
        self._intent = fabric.roce
        self._qos = qos_of(node)
        self._chip = find_chip(node.asset.model or getattr(node.facts, "model", None), fabric.roce.chips)

    @cached_property
    def _children(self) -> dict[str, list[Interface]]:
        children = defaultdict(list)
        for interface in self.node.interfaces.values():
            if interface.parent and not interface.is_shut and (interface.addresses or interface.routed is False):
                children[interface.parent].append(interface)
        return children

    def carriers(self, name: str) -> list[Interface]:
        """The port or its LAG, then the subinterfaces in use on that."""
        holder = self.node.lag_of(name) or self.node.interfaces.get(name)
        return [holder, *self._children.get(holder.name, ())] if holder else []

    def declaration(self, name: str) -> PortDeclaration | None:
        said = self._intent.ports
        return next(filter(None, map(said.get, self._names(name))), None) if said else None

    def qos(self, name: str) -> PortQos | Unread:
        if isinstance(self._qos, Unread):
            return self._qos
        return self._qos.ports.get(name) or Unread("the config does not have this port")

    def link_declaration(self, name: str) -> LinkDeclaration | None:
        said = self._intent.links
        return next(filter(None, map(said.get, self._names(name))), None) if said else None

    def port(self, name: str, faces: Faces, link: Link | None = None, far_said: LinkDeclaration | None = None) -> Port:
        said, link_said = self.declaration(name), self.link_declaration(name) or far_said
        lossy = link_said is not None and link_said.lossy
        qos = self.qos(name)
        if said:
            qos = with_declaration(qos, said, self._intent.settings, lossy=lossy)
        length, source = _length(link.length_m if link else None, link_said)
        lag = self.node.lag_of(name)
        return Port(
            Endpoint(self.node.name, name),
            faces,
            qos,
            self._mtus(name, said),
            lag.name if lag else None,
            self.node.is_switched(name),
            self._qos.tunnel if isinstance(self._qos, Qos) else None,
            self._chip,
            (link.speed_gbps if link else None) or (qos.speed_gbps if isinstance(qos, PortQos) else None),
            length,
            source,
            lossy,
        )

    def _names(self, name: str) -> list[Endpoint]:
        """What is declared of a LAG holds for its members."""
        lag = self.node.lag_of(name)
        return [Endpoint(self.node.name, one) for one in ([name, lag.name] if lag else [name])]

    def _mtus(self, name: str, said: PortDeclaration | None) -> tuple[Setting[int] | Unread, ...]:
        mtus: list[Setting[int] | Unread]
        if carriers := self.carriers(name):
            holder, *children = carriers
            mtus = [child.ip_mtu for child in children]
            if holder.addresses or not children:
                mtus.append(self.node.interfaces[name].ip_mtu)
        else:
            facts = self.node.facts
            mtus = [facts if isinstance(facts, Unread) else Unread("the config does not have this port")]
        return tuple(or_declared_mtu(mtu, said) for mtu in mtus)


def or_declared_mtu(mtu: Setting[int] | Unread, said: PortDeclaration | None) -> Setting[int] | Unread:
    if isinstance(mtu, Unread) and said and said.ip_mtu:
        return declared(said.ip_mtu, f"IP MTU {said.ip_mtu}", said.note)
    return mtu


def _length(listed: float | None, said: LinkDeclaration | None) -> tuple[float | None, Source | None]:
    if said is None:
        return listed, None
    length, words = listed, ["lossy by design"] if said.lossy else []
    if said.rtt_us is not None:
        length = said.rtt_us * METRES_PER_RTT_US
        words.append(f"{said.rtt_us:g} us there and back")
    elif said.length_m is not None:
        length = said.length_m
        words.append(f"{length:,.0f} m long")
    if said.protection_length_m is not None:
        length = max(length or 0, said.protection_length_m)
        words.append(f"protected by a path of {said.protection_length_m:,.0f} m")
    return length, declared(None, f"the link is {', '.join(words)}").source if words else None
