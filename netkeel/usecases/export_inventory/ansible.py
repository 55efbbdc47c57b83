"""The inventory for Ansible."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import platforms
from netkeel.usecases.export_inventory.grouping import Group, facts_of, groups_of, ssh_port
from netkeel.usecases.list_inventory import list_devices
from netkeel.usecases.rights import needs
from netkeel.usecases.survey_store import caution_about
from netkeel.usecases.workspace import Workspace
from netmodel.access import Transport
from netmodel.asset import Asset
from netmodel.people import Right
from platforms.ansible import HTTPAPI, as_ansible_knows

# Ansible reads brackets in a name as a range, a colon as a port, and braces as a template.
_PLAIN_NAME = re.compile(r"\w[\w.@+-]*")

Variables = Mapping[str, object]


@dataclass(frozen=True, slots=True)
class AnsibleGroup:
    hosts: tuple[str, ...]
    variables: Variables


@dataclass(frozen=True, slots=True)
class AnsibleInventory:
    hosts: Mapping[str, Variables]
    groups: Mapping[str, AnsibleGroup]
    cautions: tuple[str, ...]
    left_out: tuple[str, ...]


@needs(Right.READ, per_site=True)
def export_ansible(workspace: Workspace, selectors: Sequence[str] = ()) -> AnsibleInventory:
    assets = list_devices(workspace, selectors)
    taken = {"all", "ungrouped", *(group.name for group in groups_of(assets))}
    usable = {asset.name: asset for asset in assets if _PLAIN_NAME.fullmatch(asset.name) and asset.name not in taken}
    left_out = tuple(asset.name for asset in assets if asset.name not in usable)
    kept = list(usable.values())
    return AnsibleInventory(
        {asset.name: _host(asset) for asset in kept},
        {group.name: AnsibleGroup(group.members, _settings(group)) for group in groups_of(kept)},
        (*caution_about(left_out, "Left out, because Ansible would misread the name"), *_cautions(kept)),
        left_out,
    )


def _host(asset: Asset) -> Variables:
    known = as_ansible_knows(platforms.get(asset.platform)) if asset.platform else None
    port = None if known and known.connection == HTTPAPI else ssh_port(asset)
    # `port`, `serial` and `tags` are keywords of a play, and Ansible warns of variables that are named like one.
    facts = {"serial_number" if field == "serial" else field: value for field, value in facts_of(asset).items()}
    reach = {"ansible_host": asset.address, "ansible_port": port, "platform": asset.platform}
    return {name: value for name, value in reach.items() if value} | facts


def _settings(group: Group) -> Variables:
    if not (known := as_ansible_knows(group.platform) if group.platform else None):
        return {}
    settings = {"ansible_network_os": known.network_os, "ansible_connection": known.connection}
    return {name: value for name, value in settings.items() if value}


def _cautions(assets: Sequence[Asset]) -> Iterator[str]:
    known = {name: as_ansible_knows(platforms.get(name)) for name in {asset.platform for asset in assets} if name}
    unset = {name for name, how in known.items() if not how or (how.network_os and not how.connection)}
    yield from caution_about(
        [asset.name for asset in assets if not asset.platform or asset.platform in unset],
        "Set ansible_connection yourself, since netkeel does not know how Ansible reaches the platform",
    )
    yield from caution_about(
        [asset.name for asset in assets if asset.jump_host], "Set a ProxyCommand yourself for the jump_host"
    )
    yield from caution_about(
        [asset.name for asset in assets if asset.transport is Transport.TELNET],
        "Reached by Telnet here, but Ansible will try SSH",
    )
