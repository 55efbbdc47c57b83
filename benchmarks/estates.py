"""Two-site Clos fabrics of any size, as the lab renders them."""

from dataclasses import dataclass, replace
from ipaddress import IPv4Network
from itertools import product
from pathlib import Path

from lab.design import Design, Hardware, Node
from lab.fabric import HARDWARE, simulate
from lab.inventory import write_assets, write_links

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
