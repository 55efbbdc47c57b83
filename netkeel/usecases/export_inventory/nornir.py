"""The inventory for Nornir's SimpleInventory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import platforms
from netkeel.usecases.export_inventory.grouping import Group, facts_of, groups_of, ssh_port
from netkeel.usecases.list_inventory import list_devices
from netkeel.usecases.rights import needs
from netkeel.usecases.survey_store import caution_about
from netkeel.usecases.workspace import Workspace
from netmodel.access import Transport
from netmodel.asset import Asset
from netmodel.people import Right

Settings = dict[str, Any]


@dataclass(frozen=True, slots=True)
class NornirInventory:
    """`hosts` and `groups` are what hosts.yaml and groups.yaml hold."""

    hosts: dict[str, Settings]
    groups: dict[str, Settings]
    cautions: tuple[str, ...]


@needs(Right.READ, per_site=True)
def export_nornir(workspace: Workspace, selectors: Sequence[str] = ()) -> NornirInventory:
    assets = list_devices(workspace, selectors)
    hosts, groups = {asset.name: _host(asset) for asset in assets}, groups_of(assets)
    for group in groups:
        for name in group.members:
            hosts[name]["groups"].append(group.name)
    cautions = (
        *caution_about([asset.name for asset in assets if not asset.address], "No address is known"),
        *caution_about([asset.name for asset in assets if not asset.platform], "No platform is known"),
        *caution_about([asset.name for asset in assets if asset.jump_host], "Set up the jump_host in an SSH config"),
    )
    return NornirInventory(hosts, {group.name: _settings(group) for group in groups}, cautions)


def _host(asset: Asset) -> Settings:
    reach: Settings = {"hostname": asset.address, "port": ssh_port(asset)}
    if asset.transport is Transport.TELNET and asset.platform:
        reach |= {"platform": platforms.get(asset.platform).drivers.telnet, "port": asset.port}
    elif asset.transport is Transport.NAPALM and asset.port:
        reach["connection_options"] = {"napalm": {"port": asset.port}}
    return {name: value for name, value in reach.items() if value} | {"groups": [], "data": facts_of(asset)}


def _settings(group: Group) -> Settings:
    if group.platform is None:
        return {}
    drivers = group.platform.drivers
    napalm = {"connection_options": {"napalm": {"platform": drivers.napalm}}} if drivers.napalm else {}
    return {"platform": drivers.netmiko, **napalm}
