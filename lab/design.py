"""What a fabric is meant to be, in no vendor's terms: switches, hosts, cables, addresses, BGP and RoCE."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from itertools import combinations, product
from typing import TypeVar

from netmodel.errors import BadInput
from netmodel.link import Endpoint, Link

DOMAIN = "lab.example"
BANNER = "netkeel lab. Authorised use only."

# All three networks are reserved for documentation (RFC 5737).
MANAGEMENT_NETWORK = IPv4Network("192.0.2.0/24")
LINK_NETWORK = IPv4Network("198.51.100.0/24")
LOOPBACK_NETWORK = IPv4Network("203.0.113.0/24")
GATEWAY = MANAGEMENT_NETWORK[1]
NTP_SERVERS = (MANAGEMENT_NETWORK[2], MANAGEMENT_NETWORK[3])
TACACS_SERVERS = (MANAGEMENT_NETWORK[4], MANAGEMENT_NETWORK[5])
SYSLOG_SERVER = MANAGEMENT_NETWORK[6]
TACACS_KEY = "fake-tacacs-key"
FLOW_COLLECTOR = MANAGEMENT_NETWORK[7]
BGP_KEY = "fake-bgp-key"
MOST_PREFIXES = 1000
# SHA-512 crypt of `lab`.
PASSWORD_HASH = "$6$FakeLabSalt$/q/zjdwVJQm4haLXOEYrmt/QQCYjeRAPuU9WGnEp1EMcBAk8HRRmH3gMjiWqWWdgP88mQJ01HRbiiCuKw3TD51"
_FIRST_SWITCH = 11

# RoCE and its congestion notifications use the class, the queue and the wire priority of one number.
ROCE_DSCP, ROCE_CLASS = 26, 3
CNP_DSCP, CNP_CLASS = 48, 6
ECN_FROM_KB, ECN_TO_KB = 256, 1536
HOST_PORT = "eth1"
_HOST_CABLE_M = 3
_IN_ROW_M = 30
_LONG_HAUL_M = 83_000

_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class Hardware:
    platform: str
    model: str
    version: str
    port_name: Callable[[int], str]  # The name of the nth fabric port, counted from 1.
    management_port: str | None  # None where something other than the config sets it up.
    speed_gbps: int
    mtu: int  # The largest IP packet that a port can be set to carry.
    optic: str | None = None  # The part number of the transceiver in each cabled port.
    is_real: bool = False  # The vendor's own software will load the config.


@dataclass(frozen=True, slots=True)
class Port:
    name: str
    address: IPv4Interface
    mtu: int
    speed_gbps: int
    peer: Endpoint
    peer_address: IPv4Address
    peer_asn: int | None  # None for a host, which speaks neither BGP nor LLDP.
    length_m: float = _IN_ROW_M

    @property
    def is_long(self) -> bool:
        """Past the length for which switches set buffers aside by default."""
        return self.length_m > 100

    @property
    def description(self) -> str:
        return f"to {self.peer}"

    @property
    def frame_size(self) -> int:
        """The MTU for platforms that count the Ethernet header."""
        return self.mtu + 14


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    site: str
    role: str
    hardware: Hardware
    asn: int
    loopback: IPv4Address
    management: IPv4Interface
    ports: list[Port] = field(default_factory=list)
    lossless: bool = False  # All its ports carry RoCE.
    link_network: IPv4Network = LINK_NETWORK  # The block that every cable's addresses come from.

    @property
    def routed_networks(self) -> tuple[IPv4Network, ...]:
        """What its route filters let through."""
        return self.link_network, LOOPBACK_NETWORK

    @property
    def peerings(self) -> list[Port]:
        """The ports that lead to switches."""
        return [port for port in self.ports if port.peer_asn is not None]

    @property
    def host_ports(self) -> list[Port]:
        return [port for port in self.ports if port.peer_asn is None]

    @property
    def announced(self) -> list[IPv4Network]:
        return [IPv4Network(self.loopback), *(port.address.network for port in self.host_ports)]

    @property
    def next_port(self) -> str:
        return self.hardware.port_name(len(self.ports) + 1)


class Design:
    """A routed fabric with eBGP on every cable. Ports and addresses are handed out in the order of the calls."""

    def __init__(
        self,
        link_network: IPv4Network = LINK_NETWORK,
        loopback_network: IPv4Network = LOOPBACK_NETWORK,
        management_network: IPv4Network = MANAGEMENT_NETWORK,
    ) -> None:
        self._link_network = link_network
        self._loopback_network = loopback_network
        self._management_network = management_network
        self.nodes: dict[str, Node] = {}
        self.cables: list[Link] = []
        self._subnets = link_network.subnets(new_prefix=31)
        self._loopbacks = loopback_network.hosts()
        self._management = iter(list(management_network.hosts())[_FIRST_SWITCH - 1 :])

    def add(self, name: str, site: str, role: str, hardware: Hardware, asn: int, *, lossless: bool = False) -> Node:
        managed = self._management_network
        management = IPv4Interface((_take(self._management, managed), managed.prefixlen))
        loopback = _take(self._loopbacks, self._loopback_network)
        self.nodes[name] = Node(
            name, site, role, hardware, asn, loopback, management, lossless=lossless, link_network=self._link_network
        )
        return self.nodes[name]

    def connect(self, a: Node, b: Node, length_m: float) -> None:
        subnet = _take(self._subnets, self._link_network)
        mtu = min(a.hardware.mtu, b.hardware.mtu)
        speed = min(a.hardware.speed_gbps, b.hardware.speed_gbps)
        ends = [Endpoint(node.name, node.next_port) for node in (a, b)]
        for near, (node, peer) in enumerate(((a, b), (b, a))):
            far = 1 - near
            address = IPv4Interface((subnet[near], subnet.prefixlen))
            node.ports.append(
                Port(ends[near].interface, address, mtu, speed, ends[far], subnet[far], peer.asn, length_m)
            )
        self.cables.append(Link(ends[0], ends[1], speed_gbps=speed, length_m=length_m))

    @property
    def unseen_mtus(self) -> dict[Endpoint, int]:
        """FRR leaves them to its host, so no config shows them."""
        routers = (node for node in self.nodes.values() if node.hardware.platform == "frr")
        return {Endpoint(node.name, port.name): port.mtu for node in routers for port in node.ports}

    def attach(self, leaf: Node, host: str) -> None:
        subnet, hardware = _take(self._subnets, self._link_network), leaf.hardware
        address, nic = IPv4Interface((subnet[0], subnet.prefixlen)), Endpoint(host, HOST_PORT)
        leaf.ports.append(
            Port(leaf.next_port, address, hardware.mtu, hardware.speed_gbps, nic, subnet[1], None, _HOST_CABLE_M)
        )


def _take(pool: Iterator[_Item], network: IPv4Network) -> _Item:
    item = next(pool, None)
    if item is None:
        raise BadInput(f"The fabric needs more addresses than {network} holds.", hint="Design a smaller one.")
    return item


# The kind of each switch, by its name within the site.
_SITES = {
    "ams": {
        "spine1": "eos",
        "spine2": "eos",
        "leaf1": "eos",
        "leaf4": "srlinux",
        "border1": "junos",
        "border2": "sonic",
    },
    "fra": {
        "spine1": "iosxr",
        "spine2": "eos",
        "leaf1": "eos",
        "leaf3": "os10",
        "leaf4": "nxos",
        "border1": "cumulus",
        "border2": "junos",
    },
}
# These cannot pause a priority, so they form a network of their own, with no cable to the RoCE switches.
_MANAGEMENT_SWITCHES = {"ams-leaf2": "ios-xe", "ams-leaf3": "frr", "fra-leaf2": "ios-classic"}
_HOSTS_A_LEAF = 2


def two_site_design(hardware: Mapping[str, Hardware]) -> Design:
    """Two leaf-spine sites that carry RoCE, joined border to border, and a management network.

    `hardware` has the keys eos, ios-xe, ios-classic and frr. EOS stands in for any other platform that it lacks.
    """
    design = Design()
    borders = []
    for number, (site, kinds) in enumerate(_SITES.items(), 1):
        switches = {name: hardware.get(kind, hardware["eos"]) for name, kind in kinds.items()}
        borders.append(_add_site(design, site, 65000 + 100 * number, switches))
    managing = [
        design.add(name, name.partition("-")[0], "management", hardware[kind], 65000 + number)
        for number, (name, kind) in enumerate(_MANAGEMENT_SWITCHES.items(), 1)
    ]
    for a, b in (*combinations(managing, 2), *zip(*borders, strict=True)):
        design.connect(a, b, _IN_ROW_M if a.site == b.site else _LONG_HAUL_M)
    return design


def _add_site(design: Design, site: str, asn: int, switches: Mapping[str, Hardware]) -> list[Node]:
    """Returns its borders."""
    tiers: dict[str, list[Node]] = {"spine": [], "leaf": [], "border": []}
    for name, hardware in switches.items():
        role = name[:-1]
        own_asn = asn + {"spine": 0, "leaf": int(name[-1]), "border": 90}[role]
        tiers[role].append(design.add(f"{site}-{name}", site, role, hardware, own_asn, lossless=True))
    for node, spine in product(tiers["leaf"] + tiers["border"], tiers["spine"]):
        design.connect(spine, node, _IN_ROW_M)
    for number, leaf in enumerate((leaf for leaf in tiers["leaf"] for _ in range(_HOSTS_A_LEAF)), 1):
        design.attach(leaf, f"{site}-gpu{number}")
    return tiers["border"]


def all_platforms_design(hardware: Mapping[str, Hardware]) -> Design:
    """One site with a switch for each entry, named after its key. The first two are the spines."""
    design = Design()
    kinds = list(hardware.items())
    spines = [design.add(f"lon-{name}", "lon", "spine", kind, 65300) for name, kind in kinds[:2]]
    for number, (name, kind) in enumerate(kinds[2:], 1):
        leaf = design.add(f"lon-{name}", "lon", "leaf", kind, 65300 + number)
        for spine in spines:
            design.connect(spine, leaf, _IN_ROW_M)
    return design
