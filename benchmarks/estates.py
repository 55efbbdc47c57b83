"""Two-site Clos fabrics of any size, as the lab renders them."""

from dataclasses import dataclass, replace
from ipaddress import IPv4Network
from itertools import product
from pathlib import Path

import platforms
from cmdb.devices import list_assets
from cmdb.snapshot import Transaction
from cmdb.tables import DeviceRow, LinkRow, SiteRow
from cmdb.versions import add_version
from collectors.inventory import read_records
from lab.design import Design, Hardware, Node
from lab.fabric import HARDWARE, simulate
from lab.inventory import write_assets, write_links
from netkeel.usecases.workspace import StoreLocation, create_store, open_store
from netmodel.asset import Asset
from netmodel.records import RecordKind

_SWITCH = HARDWARE["eos"]
_CORE = replace(_SWITCH, model="DCS-7816LR3")
_BORDER = HARDWARE["junos"]
_BORDERS, _IN_HALL_M, _LONG_HAUL_M = 4, 30, 83_000


@dataclass(frozen=True, slots=True)
class Shape:
    """Of one pod. Each of its spines has one link to each core of its own plane."""

    leaves: int
    spines: int
    hosts_a_leaf: int
    cores_a_plane: int


def clos(pods: int, shape: Shape) -> Design:
    """`pods` in all, shared between the sites."""
    design = Design(IPv4Network("10.0.0.0/10"), IPv4Network("10.64.0.0/16"), IPv4Network("10.65.0.0/16"))
    west, east = (_add_site(design, site, pods // 2, shape) for site in ("ams", "fra"))
    for a, b in product(west, east):
        design.connect(a, b, _LONG_HAUL_M)
    return design


def _add_site(design: Design, site: str, pods: int, shape: Shape) -> list[Node]:
    """Returns its borders."""

    def tier(role: str, prefix: str, count: int, hardware: Hardware = _SWITCH) -> list[Node]:
        asn = 4_200_000_000 + len(design.nodes)
        return [
            design.add(f"{site}-{prefix}{n + 1}", site, role, hardware, asn + n, lossless=True) for n in range(count)
        ]

    planes = [tier("superspine", f"plane{n + 1}-core", shape.cores_a_plane, _CORE) for n in range(shape.spines)]
    borders = tier("border", "border", _BORDERS, _BORDER)
    for core, border in product((core for plane in planes for core in plane), borders):
        design.connect(core, border, _IN_HALL_M)
    for pod in range(1, pods + 1):
        leaves, spines = tier("leaf", f"pod{pod}-leaf", shape.leaves), tier("spine", f"pod{pod}-spine", shape.spines)
        for spine, plane in zip(spines, planes, strict=True):
            for other in (*leaves, *plane):
                design.connect(spine, other, _IN_HALL_M)
        for leaf, host in product(leaves, range(1, shape.hosts_a_leaf + 1)):
            design.attach(leaf, f"{leaf.name}-gpu{host}")
    return borders


def write_folder(design: Design, folder: Path) -> None:
    fabric = simulate(design)
    (folder / "configs").mkdir(parents=True)
    for spec in fabric.switches:
        (folder / "configs" / f"{spec.name}.cfg").write_text(spec.config)
    write_assets(fabric.assets.values(), folder / "devices.csv")
    write_links(fabric.cables, folder / "links.csv")


def fill_store(folder: Path, location: StoreLocation) -> None:
    """With what `write_folder` wrote. It goes round `import`, which would parse each config and audit each link."""
    create_store(location)
    devices, links = (
        [row for _, row in read_records(kind, folder / f"{kind}s.csv").records]
        for kind in (RecordKind.DEVICE, RecordKind.LINK)
    )
    sites = [{"name": site} for site in {row["site"] for row in devices}]
    with open_store(location) as workspace, workspace.write() as store:
        for table, rows in ((SiteRow, sites), (DeviceRow, devices), (LinkRow, links)):
            store.session.add_all(table(**row) for row in rows)
            store.session.flush()
        for asset in list_assets(store):
            keep_text(store, asset, (folder / "configs" / f"{asset.name}.cfg").read_text())


def keep_text(store: Transaction, asset: Asset, text: str) -> None:
    platform = platforms.get(asset.platform or "")
    add_version(store, asset.name, platform.id, platforms.extract(platform, text), "import")
