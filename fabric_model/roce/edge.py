"""Which of the ports that no link joins to another switch have hosts behind them."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from fabric_model.roce.ports import PortReader
from fabric_model.roce.roles import Part, has_pfc
from netmodel.device import Device, Interface, InterfaceKind
from netmodel.qos import PortQos
from netmodel.source import Setting

_STANDARD_MTU = 1500
_MANAGEMENT_VRF = re.compile(r"(?i)mgmt|management|oob")
_UNUSED = re.compile(r"(?i)\b(?:spare|unused|free|reserved|not in use|not used|empty)\b")


def is_for_management(interface: Interface) -> bool:
    return interface.kind is InterfaceKind.MANAGEMENT or bool(interface.vrf and _MANAGEMENT_VRF.search(interface.vrf))


def only_manages(carriers: Sequence[Interface]) -> bool:
    """Whether all that a data port and its subinterfaces carry is in a management VRF."""
    used = [carrier for carrier in carriers if carrier.addresses or carrier.routed is False]
    return bool(used) and all(map(is_for_management, used))


class Guess(Enum):
    HOST = auto()
    ROUTING_HOST = auto()  # On a leaf, with a BGP neighbour behind it.
    ROUTER = auto()
    OUTSIDE = auto()  # It seems to lead to a router, and has no PFC.
    UNUSED = auto()


def edge_ports(reader: PortReader, part: Part, taken: Collection[str]) -> Iterator[tuple[str, Guess]]:
    """The enabled data ports that RoCE could use. One that leads to a router counts only if it runs PFC."""
    node = reader.node
    neighbors = node.facts.bgp_neighbors if isinstance(node.facts, Device) else ()
    for name, port in node.interfaces.items():
        if port.kind is not InterfaceKind.PHYSICAL or name in taken or node.is_shut(name):
            continue
        carriers = [carrier for carrier in reader.carriers(name) if not is_for_management(carrier)]
        networks = [address.value.network for carrier in carriers for address in carrier.addresses]
        has_peer = any(peer in network for network in networks for peer in _bgp_peers(neighbors))
        if not networks and not any(carrier.routed is False for carrier in carriers):
            if any(carrier.routed for carrier in carriers) and has_pfc(reader.qos(name)):
                yield name, Guess.ROUTER if _may_be_unnumbered(port) else Guess.UNUSED
        elif part is Part.TRANSIT or (has_peer and part is Part.UNCLEAR):
            if has_pfc(reader.qos(name)):
                yield name, Guess.ROUTER
            elif networks:
                yield name, Guess.OUTSIDE
        elif has_peer:
            yield name, Guess.ROUTING_HOST
        else:
            yield name, Guess.HOST if networks or len(carriers) > 1 or _is_set_up(reader, port) else Guess.UNUSED


def _is_set_up(reader: PortReader, port: Interface) -> bool:
    """Where ports are switched by default, a config lists every empty cage as an enabled, switched port."""
    qos = reader.qos(port.name)
    if has_pfc(qos) or port.lag or (isinstance(qos, PortQos) and (qos.tagged or qos.undefined)):
        return True
    return bool(port.description or port.mtu or port.in_vlan) and not _is_spare(port)


def _may_be_unnumbered(port: Interface) -> bool:
    """BGP needs no address. Some tools make every idle port a routed one, but leave it at the standard MTU."""
    return isinstance(port.ip_mtu, Setting) and port.ip_mtu.value > _STANDARD_MTU and not _is_spare(port)


def _is_spare(port: Interface) -> bool:
    return bool(port.description and _UNUSED.search(port.description.value))


@lru_cache(maxsize=1)
def _bgp_peers(neighbors: tuple[str, ...]) -> list[IPv4Address | IPv6Address]:
    peers = []
    for neighbor in neighbors:
        with suppress(ValueError):  # An unnumbered neighbour is a port's name.
            peers.append(ip_address(neighbor))
    return peers
