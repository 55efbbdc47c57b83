"""All that a switch's own lossless verdicts may rest on, as a digest: while that stays the same, so do they."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from operator import attrgetter

from fabric_model.roce.ports import Port
from fabric_model.roce.proof import Proof
from fabric_model.roce.walk import Visit

Digest = Callable[..., bytes]

# These follow from the port's name, the device's facts and asset, and the declarations.
_DERIVED = ("qos", "mtus", "tunnel", "chip")
_of_port = attrgetter(*(field.name for field in fields(Port) if field.name not in (*_DERIVED, "end", "peer")))


def surroundings(proof: Proof, devices: Mapping[str, bytes | None], digest: Digest) -> dict[str, bytes]:
    """`devices` has a digest of each one's facts and asset. Those that have none, or border on one, are left out.

    So are the members of a cluster, whose ports are judged together.
    """
    if not proof.found:
        return {name: digest(False, own) for name, own in devices.items() if own}
    describer, intent = _Describer(digest), proof.fabric.roce
    clustered = {name for members in intent.clusters.values() for name in members}
    states = {name: describer.state(proof, name, own) for name, own in devices.items() if own and name not in clustered}
    shared, found = digest(intent, proof.usual_priority), {}
    for name, state in states.items():
        visits = proof.visits_by_device.get(name, ())
        near = [visit.port.peer.end.device for visit in visits if visit.port.peer]
        near += (outcome.receiver.end.device for visit in visits for outcome in visit.outcomes)
        if all(other in states for other in near):
            groups = [[port.end.interface for port in ports] for ports in proof.equal_cost_ports(name)]
            found[name] = digest(shared, state, [states[other] for other in near], groups)
    return found


class _Describer:
    """Thousands of ports share a few packets and queues, so each of those is digested once."""

    def __init__(self, digest: Digest) -> None:
        self._digest = digest
        self._by_identity: dict[int, bytes] = {}
        self._by_value: dict[object, bytes] = {}

    def state(self, proof: Proof, name: str, own: bytes) -> bytes:
        standing = proof.unread.get(name), proof.is_stranded(name), name in proof.spoken_for
        return self._digest(own, standing, [self._visit(visit) for visit in proof.visits_by_device.get(name, ())])

    def _visit(self, visit: Visit) -> tuple[object, ...]:
        """What arrives is told by the packet alone: how the port takes it follows from the port."""
        port = visit.port
        return (
            port.end.interface,
            (port.peer.end.device, port.peer.end.interface) if port.peer else None,
            [self._object(part) for part in _of_port(port)],
            self._value(tuple(visit.arrivals)),
            [[self._object(part) for part in departure] for departure in visit.departures],
            [(one.remark, one.receiver.end, self._object(one.arrival), one.is_lost) for one in visit.outcomes],
        )

    def _value(self, value: object) -> bytes:
        return self._by_value.get(value) or self._by_value.setdefault(value, self._digest(value))

    def _object(self, value: object) -> object:
        """The proof keeps each of them alive, so no id is used twice."""
        if value is None or type(value) in (str, int, float, bool):
            return value
        return self._by_identity.get(id(value)) or self._by_identity.setdefault(id(value), self._digest(value))
