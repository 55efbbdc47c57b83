"""Whether a full RoCE packet fits every hop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from compliance_rules.lossless.judging import lines, per_switch, remedy_for
from compliance_rules.rules import rule
from compliance_rules.verdicts import Verdict, cannot_tell, cite, failed, passed, unknown
from fabric_model.roce import Proof
from fabric_model.roce.edge import is_for_management
from fabric_model.roce.ports import Faces, or_declared_mtu
from fabric_model.roce.walk import Visit
from netmodel.device import InterfaceKind
from netmodel.link import Endpoint
from netmodel.remedy import Mend
from netmodel.source import Setting, Unread
from netmodel.verdict import Severity, Status

_CUSTOMARY_MTU = 9000


@rule("mtu-fits-roce", severity=Severity.HIGH, fix="Raise the IP MTU to that of the rest of the fabric.")
@per_switch
def mtu_fits_roce(proof: Proof, device: str) -> Iterator[Verdict]:
    """A full RoCE packet fits the port, inside its tunnel if it has one.

    RoCE neither fragments nor discovers the path's MTU. One small hop discards every full packet, while pings work.
    """
    visits = proof.visits_by_device.get(device, [])
    yield from (_judge_port(proof, visit, visits) for visit in visits)
    if any(visit.port.switched for visit in visits):
        yield from _judge_vlans(proof, device, visits)


def packet_bytes(proof: Proof, visit: Visit) -> int:
    tunnelled = any(one.tunnelled for one in visit.arrivals) or any(one.tunnelled for one in visit.departures)
    return proof.packet_bytes(visit.port, tunnelled=tunnelled)


def is_too_small(proof: Proof, visit: Visit) -> bool:
    needed = packet_bytes(proof, visit)
    return all(isinstance(mtu, Setting) and mtu.value < needed for mtu in visit.port.mtus)


def _judge_port(proof: Proof, visit: Visit, siblings: Sequence[Visit]) -> Verdict:
    port, needed = visit.port, packet_bytes(proof, visit)
    evidence = lines(port, *(mtu.source for mtu in port.mtus if isinstance(mtu, Setting)))
    if gap := next((mtu for mtu in port.mtus if isinstance(mtu, Unread)), None):
        return unknown(port.end, cannot_tell(gap.reason), evidence)
    if is_too_small(proof, visit):
        message, far = f"IP MTU is {port.ip_mtu}, but RoCE packets here are up to {needed} bytes.", port.peer
        if far and far.ip_mtu:
            message += f" {far.end} has {far.ip_mtu}."
            evidence += lines(far, *(mtu.source for mtu in far.mtus if isinstance(mtu, Setting)))
        remedy = replace(remedy_for(proof, visit, Mend.SET_IP_MTU), value=_wanted(visit, siblings, needed))
        return replace(failed(port.end, message, evidence), remedy=remedy)
    if (port.ip_mtu or 0) < needed:
        reason = (
            f"only some subinterfaces fit RoCE packets of {needed} bytes, and which of them carry RoCE is not known"
        )
        return unknown(port.end, cannot_tell(reason), evidence)
    if port.nic and port.nic.ip_mtu and port.nic.ip_mtu.value < needed:
        message = (
            f"The NIC of {port.nic.host} has an MTU of {port.nic.ip_mtu.value}, but RoCE packets are up to {needed}."
        )
        verdict = failed(port.end, message, (*cite(port.nic.host, [port.nic.ip_mtu.source]), *evidence))
        return replace(verdict, fix=f"Raise the MTU on {port.nic.host}.")
    return passed(port.end, f"IP MTU {port.ip_mtu} fits RoCE packets of {needed} bytes.", evidence)


def _wanted(visit: Visit, siblings: Sequence[Visit], needed: int) -> int:
    """The far end's MTU, or that of a port like this one."""
    alike = sorted((one.port for one in siblings), key=lambda port: port.switched != visit.port.switched)
    fitting = (port.ip_mtu for port in (visit.port.peer, *alike) if port and port.ip_mtu and port.ip_mtu >= needed)
    return next(fitting, max(_CUSTOMARY_MTU, needed))


def _judge_vlans(proof: Proof, device: str, visits: Sequence[Visit]) -> Iterator[Verdict]:
    """Which VLAN holds RoCE is not read, so a small VLAN interface fails only where RoCE has no other way."""
    reader = proof.network.readers[device]
    mtus = {}
    for name, interface in reader.node.interfaces.items():
        said = reader.declaration(name)
        is_live = interface.kind is InterfaceKind.VLAN and interface.addresses and not interface.is_shut
        if is_live and not is_for_management(interface) and not (said and said.host is False):
            mtus[Endpoint(device, name)] = or_declared_mtu(interface.ip_mtu, said)
    switched = next(visit for visit in visits if visit.port.switched)
    needed = packet_bytes(proof, switched)
    is_routed = any(not visit.port.switched and visit.port.faces is Faces.SWITCH for visit in visits)
    is_bridged_on = switched.port.tunnel is not None or not is_routed
    none_fits = all(isinstance(mtu, Setting) and mtu.value < needed for mtu in mtus.values())
    for end, mtu in mtus.items():
        if isinstance(mtu, Unread):
            yield unknown(end, cannot_tell(f"RoCE may be routed through this interface, and {mtu.reason}"))
            continue
        evidence, facts = (
            cite(device, [mtu.source]),
            f"IP MTU is {mtu.value}, and RoCE packets are up to {needed} bytes",
        )
        if mtu.value >= needed:
            yield passed(end, f"{facts}.", evidence)
        elif none_fits and not is_bridged_on:
            remedy = replace(
                remedy_for(proof, switched, Mend.SET_IP_MTU),
                port=end.interface,
                value=_wanted(switched, visits, needed),
            )
            message = f"{facts}. They must be routed, and no VLAN interface is large enough."
            yield Verdict(Status.FAIL, end, message, evidence, remedy=remedy)
        else:
            yield unknown(
                end, cannot_tell(f"whether RoCE is routed through this interface is not known. {facts}"), evidence
            )
