"""Compares the devices of each role with one another, and names the odd ones out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fabric_model import Fabric, Node
from netkeel.usecases.drift.configs import Finding, unknown
from netkeel.usecases.drift.management_traits import add_hardening, add_management
from netkeel.usecases.drift.port_traits import PortTraits
from netkeel.usecases.drift.profile import Among, Profile, Trait, Value
from netkeel.usecases.drift.votes import Member, Vote
from netmodel.device import Device
from netmodel.drift import Drift, DriftKind, DriftStatus, Oddity
from netmodel.hardening import Hardening
from netmodel.source import Unread
from netmodel.wording import some

_ROLE_IN_NAME = re.compile(r"super-?spine|spine|(?:border|l2)-?leaf|border|leaf|(?<![a-z])tor(?![a-z])")
_UNREAD_NAMED = 4

_Fingerprint = tuple[str, str, frozenset[tuple[str, Value]]]


@dataclass(frozen=True)
class _Alike:
    """Devices of one platform and site that agree in everything, and so are compared once."""

    platform: str
    site: str
    members: list[Member]

    @cached_property
    def traits(self) -> Mapping[str, Trait]:
        return self.members[0].profile.traits

    def cohort(self, name: str) -> tuple[str, str]:
        return name, {Among.PLATFORM: self.platform, Among.SITE: self.site}.get(self.traits[name].among, "")


def compare_peers(fabric: Fabric) -> dict[str, Finding]:
    roles = {name: _role_of(node) for name, node in fabric.nodes.items()}
    ports, found = PortTraits(fabric, roles), {}
    groups: dict[str, dict[_Fingerprint, _Alike]] = defaultdict(dict)
    for name, node in fabric.nodes.items():
        if isinstance(node.facts, Unread):
            found[name] = unknown(name, DriftKind.PEERS, node.facts.reason)
        elif (role := roles[name]) is None:
            found[name] = unknown(name, DriftKind.PEERS, "it has no role, and its name shows none")
        else:
            profile = _profile(node, node.facts, ports)
            place = node.facts.platform, (node.asset.site or "").lower()
            fingerprint = (*place, frozenset((setting, trait.value) for setting, trait in profile.traits.items()))
            groups[role].setdefault(fingerprint, _Alike(*place, [])).members.append(
                Member(node, node.facts.platform, profile)
            )
    for role, alike in groups.items():
        found |= {finding.drift.device: finding for finding in _compare_role(role, list(alike.values()))}
    return {name: found[name] for name in fabric.nodes}


def _role_of(node: Node) -> str | None:
    if node.asset.role:
        return node.asset.role.lower()
    found = _ROLE_IN_NAME.search(node.name.lower())
    return found[0].replace("-", "") if found else None


def _profile(node: Node, facts: Device, ports: PortTraits) -> Profile:
    profile = Profile()
    add_management(profile, facts.management)
    if isinstance(facts.hardening, Hardening):
        add_hardening(profile, facts.hardening)
    else:
        profile.unread.add("security settings")
    ports.add(profile, node, facts)
    # VLAN 1 always exists, and only some vendors print it.
    profile.add("VLANs", [(vlan, ()) for vlan in facts.vlans if vlan != 1], Among.SITE)
    profile.traits["VLANs"].is_stated = True
    version = node.asset.version or facts.version
    profile.add("software version", [(version or Unread("it is not known"), ())], Among.PLATFORM)
    return profile


def _compare_role(role: str, groups: Sequence[_Alike]) -> Iterator[Finding]:
    votes: dict[tuple[str, str], Vote] = {}
    whole_role: dict[str, Vote] = {}
    for group in groups:
        for name, trait in group.traits.items():
            if (cohort := group.cohort(name)) not in votes:
                is_local = trait.among is Among.SITE and cohort[1]
                wider = whole_role.setdefault(name, Vote(name, f"{role} devices")) if is_local else None
                where = f" {'in' if is_local else 'on'} {cohort[1]}" if cohort[1] else ""
                votes[cohort] = Vote(name, f"{role} devices{where}", wider)
            votes[cohort].cast(group.members)
    for group in groups:
        own = {name: vote for name in group.traits if (vote := votes[group.cohort(name)]).voters > 1}
        differing = [own[name] for name in _differing(group, own)]
        yield from (_finding(member, role, differing, compared=len(own)) for member in group.members)


def _differing(group: _Alike, votes: Mapping[str, Vote]) -> list[str]:
    contested = {name: vote.winner for name, vote in votes.items() if vote.is_contested}
    if not contested:
        return []
    from deepdiff import DeepDiff

    # With no winner there is nothing to equal, so the setting differs on every side.
    usual = {name: set(value) for name, value in contested.items() if value is not None}
    own = {name: set(group.traits[name].value) for name in contested}
    changed = DeepDiff(usual, own, threshold_to_diff_deeper=0, view="tree").affected_root_keys
    return [name for name in contested if name in changed]


def _finding(member: Member, role: str, differing: Sequence[Vote], *, compared: int) -> Finding:
    node, profile = member.node, member.profile
    if not compared:
        return unknown(node.name, DriftKind.PEERS, f"no other {role} device can be compared with it")
    odd: dict[str, Oddity] = {vote.setting: oddity for vote in differing if (oddity := vote.oddity_of(member))}
    kept = [oddity for name, oddity in odd.items() if profile.traits[name].detail_of not in odd]
    unread = sorted(profile.unread)
    is_mostly_unread = len(unread) > compared
    drift = Drift(
        node.name,
        DriftKind.PEERS,
        DriftStatus.DRIFTED if kept else DriftStatus.UNKNOWN if is_mostly_unread else DriftStatus.MATCHES,
        f"not read, so not compared: {some(unread, _UNREAD_NAMED)}" if unread else None,
        node.config_label,
        f"{role} devices" + ("" if node.asset.role else ", going by its name"),
        oddities=tuple(kept),
    )
    winners = {vote.setting: vote.winner for vote in differing}
    return Finding(drift, tuple(repr((o.setting, profile.traits[o.setting].value, winners[o.setting])) for o in kept))
