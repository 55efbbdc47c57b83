"""Reads the inventory. Retired records are left out unless asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from cmdb import listings, ports
from cmdb.attempts import read_health
from cmdb.devices import get_asset
from cmdb.observations import read_neighbors, read_output, unread_outputs
from cmdb.snapshot import Snapshot
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset, DeclaredLink, InstalledModule, Port, Site
from netmodel.capture import Neighbor, Output, Transceiver
from netmodel.history import Health
from netmodel.people import Right
from netmodel.source import Unread


@dataclass(frozen=True, slots=True)
class DeviceDetail:
    asset: Asset
    health: Health
    modules: tuple[InstalledModule, ...]
    neighbors: tuple[Neighbor, ...] | None  # None when LLDP was not read.
    transceivers: tuple[Transceiver, ...] | None
    unread: dict[str, str]


@needs(Right.READ, per_site=True)
def list_sites(workspace: Workspace, *, retired: bool = False) -> list[Site]:
    with workspace.read() as store:
        return [site for site in listings.list_sites(store) if retired or not site.retired]


@needs(Right.READ, per_site=True)
def list_devices(workspace: Workspace, selectors: Sequence[str] = (), *, retired: bool = False) -> list[Asset]:
    with workspace.read() as store:
        return select_assets(store, selectors, retired=retired)


@needs(Right.READ, per_site=True)
def list_ports(workspace: Workspace, selectors: Sequence[str] = (), *, retired: bool = False) -> list[Port]:
    with workspace.read() as store:
        assets = select_assets(store, selectors, retired=retired)
        return [port for asset in assets for port in ports.list_ports(store, asset.name) if retired or not port.retired]


@needs(Right.READ, per_site=True)
def list_modules(
    workspace: Workspace, selectors: Sequence[str] = (), *, retired: bool = False
) -> list[InstalledModule]:
    with workspace.read() as store:
        assets = select_assets(store, selectors, retired=retired)
        modules = (module for asset in assets for module in listings.list_modules(store, asset.name))
        return [module for module in modules if retired or not module.retired]


@needs(Right.READ, per_site=True)
def list_links(workspace: Workspace, selectors: Sequence[str] = (), *, retired: bool = False) -> list[DeclaredLink]:
    with workspace.read() as store:
        names = {asset.name for asset in select_assets(store, selectors, retired=retired)}
        links = (link for link in listings.list_links(store) if names & {link.a_device, link.b_device})
        return [link for link in links if retired or not link.retired]


@needs(Right.READ, per_site=True)
def describe_device(workspace: Workspace, name: str) -> DeviceDetail:
    with workspace.read() as store:
        asset = get_asset(store, name)
        neighbors, unread = read_neighbors(store, name), unread_outputs(store, name)
        return DeviceDetail(
            asset,
            read_health(store).get(asset.name, Health()),
            tuple(module for module in listings.list_modules(store, name) if not module.retired),
            None if isinstance(neighbors, Unread) else neighbors,
            None if Output.TRANSCEIVERS in unread else _transceivers(store, asset),
            unread,
        )


def _transceivers(store: Snapshot, asset: Asset) -> tuple[Transceiver, ...] | None:
    """Parsed when asked for, because the readings move with every backup."""
    import platforms  # Listing the inventory needs none.

    text = read_output(store, asset.name, Output.TRANSCEIVERS)
    if text is None or asset.platform is None:
        return None
    return platforms.read_outputs(platforms.get(asset.platform), {Output.TRANSCEIVERS: text}).transceivers
