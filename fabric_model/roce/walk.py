"""Carries RoCE's marking along every shortest path, as sets of destinations rather than path by path.

A walk that folds goes on past a fault as if it were mended, so that the ports after it are judged on their own
settings. One that does not fold shows what really happens.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fabric_model.roce.declarations import is_declared
from fabric_model.roce.ingress import Arrival, Fault, Packet, admit, queue_of
from fabric_model.roce.network import Network
from fabric_model.roce.ports import Faces, Port
from fabric_model.roce.routes import Routes
from netmodel.link import Endpoint
from netmodel.qos import Queue, Tunnel
from netmodel.source import Setting, Source, Unread


class Remark(NamedTuple):
    """A port gives RoCE another DSCP, by a rewrite or by a tunnel's outer header."""

    port: Endpoint
    source: Source
    before: int
    after: int | Unread
    by_tunnel: bool = False


class Outcome(NamedTuple):
    remark: Remark
    receiver: Port  # The next switch's port, or at the edge the port that sends it.
    arrival: Arrival | Unread | None  # None at the edge.
    is_lost: bool


class Held(NamedTuple):
    """RoCE inside a switch. A class of None leaves it to the port that sends it, by that port's own classifier."""

    packet: Packet
    device: str
    roce_class: str | None
    cnp_class: str | None
    excused: bool = False  # Its ingress port has a fault or a gap, which is reported there.
    enters_tunnel: bool = False
    remark: Remark | None = None


class Departure(NamedTuple):
    roce_class: str | None
    queue: Queue | Unread
    cnp_queue: Queue | Unread | None  # None where a fault of the port's classifier hides it.
    dscp: int  # As it leaves.
    tunnelled: bool
    tunnel: Tunnel | None  # Where this port is the first of the tunnel.


@dataclass(slots=True, eq=False)
class Visit:
    """All the ways in which RoCE crosses one port."""

    port: Port
    arrivals: dict[Packet, Arrival | Unread] = field(default_factory=dict)
    departures: dict[Departure, None] = field(default_factory=dict)
    outcomes: dict[Outcome, None] = field(default_factory=dict)

    @property
    def read(self) -> list[Arrival]:
        return [arrival for arrival in self.arrivals.values() if isinstance(arrival, Arrival)]

    @property
    def lossless(self) -> Arrival | None:
        return next((arrival for arrival in self.read if arrival.is_lossless), None)


_Queues = tuple[str | None, Queue | Unread | None, Queue | Unread | None]


class Walk:
    def __init__(self, network: Network, *, folds: bool) -> None:
        self.visits: dict[Endpoint, Visit] = {}
        self._network = network
        self._folds = folds
        self._settings = network.fabric.roce.settings
        self._admitted: dict[tuple[int, Packet, bool], Arrival | Unread] = {}
        self._queued: dict[tuple[object, ...], _Queues] = {}
        self._sent: dict[tuple[Port, Held], Held | None] = {}
        self.usual_priority = self._usual_priority() if folds else self._settings.priority

    def run(self, routes: Routes, starts: Iterable[Port | str], ends: Mapping[str, Sequence[Port]]) -> None:
        """RoCE enters at each starting port, or starts inside a device, and leaves by the ports of `ends`."""
        switch_of = self._network.switch_of
        frontier: defaultdict[tuple[str, Held], int] = defaultdict(int)
        for start in starts:
            if isinstance(start, Port):
                held = self._receive(start, self._native(start))
            else:
                held = Held(Packet(self._settings.dscp, self._settings.cnp_dscp), start, None, None)
            frontier[switch_of[held.device], held] = routes.reaches[switch_of[held.device]]
        seen: dict[tuple[str, Held], int] = {}
        while frontier:
            wave, frontier = frontier, defaultdict(int)
            for (switch, held), bound in wave.items():
                fresh = bound & ~seen.get((switch, held), 0)
                seen[switch, held] = seen.get((switch, held), 0) | fresh
                for port in ends.get(switch, ()) if fresh & routes.bit.get(switch, 0) else ():
                    self._send(port, held, is_last=True)
                for neighbour, wanted in routes.toward[switch].items():
                    for port in self._network.cables[switch][neighbour] if (onward := fresh & wanted) else ():
                        if received := self._send(port, held):
                            frontier[neighbour, received] |= onward

    def _usual_priority(self) -> int:
        arrivals = (self._admit(port, self._native(port)) for port in self._network.ports.values())
        counts = Counter(one.priority for one in arrivals if isinstance(one, Arrival) and one.priority is not None)
        expected = self._settings.priority
        # Links between switches cannot outvote the hosts while any port agrees with them.
        return expected if expected in counts or not counts else counts.most_common(1)[0][0]

    def _visit(self, port: Port) -> Visit:
        return self.visits.get(port.end) or self.visits.setdefault(port.end, Visit(port))

    def _native(self, port: Port) -> Packet:
        settings = self._settings
        cos = settings.priority if port.tagged else None
        return Packet(settings.dscp, settings.cnp_dscp, cos, cos_is_known=port.faces is Faces.HOST)

    def _admit(self, port: Port, packet: Packet) -> Arrival | Unread:
        key = id(port.qos), packet, port.lossy  # Ports with one profile share one value.
        if key not in self._admitted:
            self._admitted[key] = admit(port.qos, packet, lossy=port.lossy)
        return self._admitted[key]

    def _receive(self, port: Port, packet: Packet) -> Held:
        arrival = self._visit(port).arrivals[packet] = self._admit(port, packet)
        device, enters = port.end.device, not packet.tunnelled and _enters_tunnel(port)
        keeps_cos = not packet.cos_is_known or (packet.cos is not None and port.switched)
        onward = packet if keeps_cos else packet._replace(cos_is_known=False)
        if isinstance(arrival, Unread):
            return Held(onward, device, None, None, True, enters)
        if self._folds and not self._is_sound(port, arrival):
            if Fault.MISMAPPED in arrival.faults:
                onward = onward._replace(dscp=self._settings.dscp)
            return Held(onward, device, None, None, True, enters)
        roce_class: str | None = arrival.roce_class.value
        cnp_class = arrival.cnp_class.value if isinstance(arrival.cnp_class, Setting) else None
        if self._folds and arrival.demotes_cnp:
            cnp_class, onward = None, onward._replace(cnp_dscp=self._settings.cnp_dscp)
        elif cnp_class and (buffer := arrival.qos.buffers.get(cnp_class)) and buffer.rewrite:
            onward = onward._replace(cnp_dscp=buffer.rewrite.value)
        if is_declared(arrival.qos.pfc.source):
            roce_class = cnp_class = None
        rewrite = arrival.buffer.rewrite
        changes = rewrite is not None and rewrite.value != packet.dscp
        remark = Remark(port.end, rewrite.source, packet.dscp, rewrite.value) if rewrite and changes else None
        return Held(onward, device, roce_class, cnp_class, False, enters, remark)

    def _is_sound(self, port: Port, arrival: Arrival) -> bool:
        if arrival.faults or arrival.qos.undefined:
            return False
        if arrival.priority in (None, self.usual_priority):
            return True
        far = self._admit(port.peer, arrival.packet) if port.peer else None
        return isinstance(far, Arrival) and far.priority == arrival.priority

    def _send(self, port: Port, held: Held, *, is_last: bool = False) -> Held | None:
        key = port, held
        if key not in self._sent:
            self._sent[key] = self._cross(port, held, None if is_last else port.peer)
        return self._sent[key]

    def _cross(self, port: Port, held: Held, peer: Port | None) -> Held | None:
        visit = self._visit(port)
        roce_class, queue, cnp_queue = self._queues(port, held)
        in_underlay = port.faces is not Faces.HOST and not (port.switched and (not port.tunnel or _enters_tunnel(port)))
        tunnel = port.tunnel if held.enters_tunnel and in_underlay else None
        remark = _last_remark(port, held, queue, tunnel)
        cnp_rewrite = cnp_queue.rewrite if isinstance(cnp_queue, Queue) else None
        packet = Packet(
            remark.after if remark and isinstance(remark.after, int) else held.packet.dscp,
            cnp_rewrite.value if cnp_rewrite else held.packet.cnp_dscp,
            self._settings.priority if port.tagged else None,
            held.packet.cos_is_known and port.switched,
            tunnel is not None or (held.packet.tunnelled and (in_underlay or (peer is not None and not port.tunnel))),
        )
        if queue:
            visit.departures[Departure(roce_class, queue, cnp_queue, packet.dscp, packet.tunnelled, tunnel)] = None
        if remark:
            outcome = self._outcome(remark, peer or port, packet, at_edge=peer is None)
            self.visits[remark.port].outcomes[outcome] = None
            if outcome.is_lost and self._folds:
                packet = self._mended(peer, packet, remark)
        return self._receive(peer, packet) if peer else None

    def _queues(self, port: Port, held: Held) -> _Queues:
        """Worked out once for all ports that have the same profile, at both ends of their cables."""
        far = (id(port.peer.qos), port.peer.lossy) if port.peer else None
        within = held.packet, held.device == port.end.device, held.roce_class, held.cnp_class, held.excused
        key = id(port.qos), port.lossy, port.faces is Faces.HOST, far, within
        return self._queued.get(key) or self._queued.setdefault(key, self._find_queues(port, held))

    def _find_queues(self, port: Port, held: Held) -> _Queues:
        """No queue where the port would misclassify RoCE too, so that nothing shows which queue is meant."""
        qos = port.qos
        if isinstance(qos, Unread):
            return None, qos, qos
        own = self._admit(port, held.packet._replace(cos=self._native(port).cos))
        if isinstance(own, Arrival) and own.is_misclassified and held.packet.dscp != self._settings.dscp:
            own = self._admit(port, self._native(port))
        is_local = held.device == port.end.device and not is_declared(qos.pfc.source)
        roce_class, cnp_class = (held.roce_class, held.cnp_class) if is_local else (None, None)
        if self._folds and isinstance(own, Arrival) and own.is_lossless and not self._is_sound(port, own):
            roce_class = None  # The port has RoCE under the wrong priority, and its queues follow from that.
        usable = isinstance(own, Arrival) and not (own.is_misclassified and self._folds)
        cnp_queue: Queue | Unread | None = own.cnp_queue if isinstance(own, Arrival) and usable else None
        if cnp_class is not None:
            cnp_queue = queue_of(qos, Setting(cnp_class, qos.pfc.source))
        if roce_class is not None:
            return roce_class, queue_of(qos, Setting(roce_class, qos.pfc.source)), cnp_queue
        if isinstance(own, Unread):
            return None, own, own
        if usable:
            return own.roce_class.value, queue_of(qos, own.roce_class), cnp_queue
        return None, None if held.excused else Unread("nothing shows which class RoCE has when it leaves here"), None

    def _outcome(self, remark: Remark, receiver: Port, packet: Packet, *, at_edge: bool) -> Outcome:
        if at_edge:
            is_lost = receiver.faces is Faces.HOST and _nic_priority(receiver, packet.dscp) != _nic_priority(
                receiver, self._settings.dscp
            )
            return Outcome(remark, receiver, None, is_lost)
        arrival = self._admit(receiver, packet)
        before = self._admit(receiver, packet._replace(dscp=remark.before))
        is_lost = isinstance(arrival, Arrival) and (
            Fault.MISMAPPED in arrival.faults
            or (isinstance(before, Arrival) and before.is_lossless and not arrival.is_lossless)
        )
        return Outcome(remark, receiver, arrival, is_lost)

    def _mended(self, peer: Port | None, packet: Packet, remark: Remark) -> Packet:
        """With a DSCP that the next port keeps lossless: the one before the change, if that will do."""
        for dscp in (remark.before, self._settings.dscp, *range(64)) if peer else ():
            arrival = self._admit(peer, packet._replace(dscp=dscp)) if peer else None
            if isinstance(arrival, Arrival) and arrival.is_lossless:
                return arrival.packet
        return packet


def _enters_tunnel(port: Port) -> bool:
    if port.tunnel is None:
        return False
    if port.tunnel.carries is None:
        return port.faces is Faces.HOST or port.switched
    return port.end.interface in port.tunnel.carries or port.lag in port.tunnel.carries


def _last_remark(port: Port, held: Held, queue: Queue | Unread | None, tunnel: Tunnel | None) -> Remark | None:
    before = held.packet.dscp
    if isinstance(queue, Queue) and queue.rewrite:
        return (
            Remark(port.end, queue.rewrite.source, before, queue.rewrite.value)
            if queue.rewrite.value != before
            else None
        )
    if tunnel and isinstance(tunnel.copies_dscp, Unread):
        return Remark(port.end, tunnel.source, before, tunnel.copies_dscp, by_tunnel=True)
    if tunnel and isinstance(tunnel.copies_dscp, Setting) and not tunnel.copies_dscp.value:
        return Remark(port.end, tunnel.copies_dscp.source, before, 0, by_tunnel=True)
    return held.remark


def _nic_priority(port: Port, dscp: int) -> int:
    read = port.nic.priority_by_dscp.get(dscp) if port.nic else None
    return read.value if read else dscp // 8
