"""Everything that the lossless rules judge, worked out once for a fabric."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache, reduce
from itertools import islice
from operator import or_

from fabric_model.fabric import Fabric
from fabric_model.roce.edge import Guess
from fabric_model.roce.network import Network
from fabric_model.roce.ports import Faces, Port
from fabric_model.roce.roles import Part, qos_of, runs_pfc
from fabric_model.roce.routes import Flow, Routes, Step
from fabric_model.roce.stalls import Stalls, find_stalls
from fabric_model.roce.walk import Visit, Walk
from fabric_model.wording import listing
from netmodel.link import Endpoint
from netmodel.source import Unread
from netmodel.verdict import Impact

_EXAMPLES = 4
_HEADERS = 60  # IPv4, UDP, RoCE's longest headers and its checksum.
_VXLAN = 50
_MORE_FOR_IPV6 = 20


class Proof:
    """Each part is worked out when it is first asked for. Where RoCE is not found, no port is visited."""

    def __init__(self, fabric: Fabric) -> None:
        self.fabric = fabric
        self.settings = fabric.roce.settings
        self._impacts: dict[tuple[int, int], Impact] = {}

    @cached_property
    def found(self) -> bool:
        intent = self.fabric.roce
        if self.settings.in_use is not None:
            return self.settings.in_use
        is_declared = any(said.host or said.pfc_priority is not None for said in intent.ports.values())
        is_declared = is_declared or bool(intent.nics) or any(said.lossy for said in intent.links.values())
        return is_declared or any(map(runs_pfc, self.fabric.nodes.values()))

    @cached_property
    def network(self) -> Network:
        return Network(self.fabric)

    @cached_property
    def leaves(self) -> dict[str, list[Port]]:
        return self.network.leaves() if self.found else {}

    @cached_property
    def fragments(self) -> frozenset[str]:
        return frozenset(self.network.fragments(self.leaves)) if self.found else frozenset()

    @cached_property
    def ends(self) -> dict[str, list[Port]]:
        """Where RoCE enters and leaves: host ports, and in a fragment also the ports toward what is missing."""
        edges = self.network.edges
        return self.leaves | {switch: edges[switch] for switch in edges if switch in self.fragments and edges[switch]}

    @cached_property
    def flow(self) -> Flow:
        return Routes(self.network.cables, self.ends).spread(self.ends)

    @cached_property
    def _walk(self) -> Walk:
        walk = Walk(self.network, folds=True)
        starts: list[Port | str] = [port for ports in self.ends.values() for port in ports]
        starts += (switch for switch, ports in self.ends.items() if not ports)
        walk.run(self.flow.routes, starts, self.ends)
        return walk

    @property
    def visits(self) -> dict[Endpoint, Visit]:
        """The ports on a RoCE path."""
        return self._walk.visits if self.found else {}

    @cached_property
    def visits_by_device(self) -> dict[str, list[Visit]]:
        found = defaultdict(list)
        for end, visit in self.visits.items():
            found[end.device].append(visit)
        return dict(found)

    @property
    def usual_priority(self) -> int:
        return self._walk.usual_priority

    @cached_property
    def unread(self) -> dict[str, str]:
        """The switches whose QoS neither a config nor a declaration shows, with the reason."""
        declared = {end.device for end in self.fabric.roce.ports}
        return {
            name: qos.reason
            for name, reader in self.network.readers.items()
            if isinstance(qos := qos_of(reader.node), Unread) and name not in declared
        }

    @cached_property
    def loose_ends(self) -> list[Endpoint]:
        """Ports toward a device that is not known, which no examined path takes."""
        return [
            end for end, port in self.network.ports.items() if port.faces is Faces.UNSEEN and end not in self.visits
        ]

    @cached_property
    def stranded(self) -> list[str]:
        """Devices that seem meant for RoCE, but are cabled to too little for any path to be found."""
        return [
            name
            for name, reader in self.network.readers.items()
            if name not in self.visits_by_device and self.network.switch_of[name] in self.fragments
            if name not in self.unread and (runs_pfc(reader.node) or not self.ends)
        ]

    def is_stranded(self, device: str) -> bool:
        return device in self._stranded

    @cached_property
    def _stranded(self) -> frozenset[str]:
        return frozenset(self.stranded)

    @cached_property
    def spoken_for(self) -> frozenset[str]:
        """The devices that need no config: hosts, and switches whose ports are declared."""
        if not self.found:
            return frozenset()
        hosts = (name for name, part in self.network.parts.items() if part is Part.HOST)
        return frozenset((*hosts, *(name for name in self.network.readers if name not in self.unread)))

    @cached_property
    def stalls(self) -> Stalls:
        # Paths between the loose ends of a fragment would run down and up again, as no real traffic does.
        is_whole = len(self.ends) == len(self.leaves)
        flow = self.flow if is_whole else Routes(self.network.cables, self.leaves).spread(self.leaves)
        return find_stalls(self.network, flow, self.visits, self.leaves)

    def equal_cost_ports(self, device: str | None = None) -> Iterator[list[Port]]:
        """The groups of one switch's ports that RoCE for one destination can leave by: of all, or of this device's."""
        if self.found and device is None:
            yield from (ports for switch in self.network.cables for ports in self._equal_cost_ports(switch))
        elif self.found and device in self.network.switch_of:
            yield from self._equal_cost_ports(self.network.switch_of[device])

    def _equal_cost_ports(self, switch: str) -> Iterator[list[Port]]:
        groups: dict[int, list[Port]] = {}
        seen = 0
        for neighbour, ports in self.network.cables[switch].items():
            if bound := self.flow.over(switch, neighbour):
                overlapping = [other for other in groups if other & bound] if bound & seen else []
                merged = [port for other in overlapping for port in groups.pop(other)]
                groups[reduce(or_, overlapping, bound)] = merged + ports
                seen |= bound
        return (ports for ports in groups.values() if len(ports) > 1)

    def packet_bytes(self, port: Port, *, tunnelled: bool) -> int:
        """The largest IP packet that RoCE puts on a port's cable."""
        more = _MORE_FOR_IPV6 if self.settings.ipv6 else 0
        overhead = self.settings.tunnel_overhead
        if overhead is None:
            overhead = _VXLAN + more if tunnelled else 0
        return self.settings.mtu + _HEADERS + more + (0 if port.faces is Faces.HOST else overhead)

    def step(self, port: Port) -> Step | None:
        switch_of = self.network.switch_of
        return (switch_of[port.end.device], switch_of[port.peer.end.device]) if port.peer else None

    def hurts(self, subject: Endpoint | str) -> Impact:
        """For a port at the edge, its own host. Otherwise the hosts at both ends of the paths that cross it."""
        visit = self.visits.get(subject) if isinstance(subject, Endpoint) else None
        device = subject.device if isinstance(subject, Endpoint) else subject
        if visit and visit.port.faces is Faces.HOST:
            return Impact(1, (self.network.site_of(device),), (str(subject),))
        if visit and (step := self.step(visit.port)):
            return self.hurts_over([step])
        switch = self.network.switch_of[device]
        return self._between(self.flow.routes.bit.get(switch, 0), self.flow.through(switch))

    def hurts_over(self, steps: Collection[Step]) -> Impact:
        onward = reduce(or_, (self.flow.over(here, there) for here, there in steps), 0)
        return self._between(onward, reduce(or_, (self.flow.over(there, here) for here, there in steps), 0))

    def _between(self, one: int, other: int) -> Impact:
        sides = one, other
        if sides not in self._impacts:
            self._impacts[sides] = self._impact(*sorted(sides, key=int.bit_count))
        return self._impacts[sides]

    def _impact(self, fewer: int, more: int) -> Impact:
        counts = [(site, size * (mask & (fewer | more)).bit_count()) for (site, size), mask in self._sizes.items()]
        examples = (str(port.end) for side in (fewer, more & ~fewer) for port in self._hosts_in(side))
        sites = tuple(sorted({site for site, count in counts if count}))
        return Impact(sum(count for _, count in counts), sites, tuple(islice(examples, _EXAMPLES)))

    @cached_property
    def _sizes(self) -> dict[tuple[str, int], int]:
        """The leaves, by their site and number of hosts, so that counting needs no loop over leaves."""
        masks: defaultdict[tuple[str, int], int] = defaultdict(int)
        for switch, ports in self.leaves.items():
            masks[self.network.site_of(switch), len(ports)] |= self.flow.routes.bit[switch]
        return masks

    @cached_property
    def _by_bit(self) -> list[str]:
        return list(self.ends)

    def _hosts_in(self, mask: int) -> Iterator[Port]:
        while mask:
            lowest = mask & -mask
            yield from self.leaves.get(self._by_bit[lowest.bit_length() - 1], ())
            mask ^= lowest

    @cached_property
    def assumptions(self) -> tuple[str, ...]:
        """What holds for the whole fabric. A pair of sites adds those about its own hosts."""
        if self.found:
            return tuple(self._assumptions())
        if self.settings.in_use is None and (hidden := list(self.unread)):
            return (f"The QoS settings of {listing(hidden)} could not be read, so RoCE may be in use there.",)
        return ()

    def _assumptions(self) -> Iterator[str]:
        settings, network = self.settings, self.network
        yield f"RoCE is DSCP {settings.dscp} with {settings.mtu}-byte payloads. CNPs are DSCP {settings.cnp_dscp}."
        yield "Traffic takes the paths with the fewest hops, all of them. Routing policy and VLANs are not simulated."
        if managing := [name for name, part in network.parts.items() if part is Part.MANAGEMENT]:
            yield f"These are management switches, which carry no RoCE: {listing(managing)}."
        if unused := network.guesses[Guess.UNUSED]:
            yield f"These enabled ports show no sign of a host, and are not examined: {listing(unused)}."
        if outside := network.guesses[Guess.OUTSIDE]:
            yield f"These ports have no PFC and seem to lead to routers, so they are not examined: {listing(outside)}."
        if routing := network.guesses[Guess.ROUTING_HOST]:
            yield f"The BGP neighbours behind these leaf ports are hosts, not switches: {listing(routing)}."
        if self.loose_ends:
            yield f"These ports lead to no known switch or host, and are not examined: {listing(self.loose_ends)}."
        if aside := [name for name in network.readers if name not in self.visits_by_device and name not in self.unread]:
            yield f"These switches are on no path between hosts, and are not examined: {listing(aside)}."
        if tunnels := {visit.port.end.device: None for visit in self.visits.values() if _may_tunnel(visit)}:
            yield f"RoCE from hosts enters the VXLAN tunnel on {listing(list(tunnels))}."
        if clusters := list(self.fabric.roce.clusters):
            yield f"These scheduled clusters drop nothing between their own ports: {listing(clusters)}."


def _may_tunnel(visit: Visit) -> bool:
    return any(departure.tunnel for departure in visit.departures)


class _Identity:
    """A fabric holds mappings, so it cannot be a key itself."""

    def __init__(self, fabric: Fabric) -> None:
        self.fabric = fabric

    def __hash__(self) -> int:
        return id(self.fabric)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.fabric is self.fabric


def prove(fabric: Fabric) -> Proof:
    """The last two proofs are kept, which serves a comparison of a fabric with its changed self."""
    return _proof(_Identity(fabric))


@lru_cache(maxsize=2)
def _proof(key: _Identity) -> Proof:
    return Proof(key.fabric)
