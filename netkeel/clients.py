"""What the servers' limits share: which addresses are one client, and tables that a flood cannot grow."""

from collections.abc import Hashable
from ipaddress import IPv6Address, IPv6Network
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


def network_of(address: str) -> str:
    """One IPv6 host has a whole /64 to choose from."""
    try:
        host = IPv6Address(address)
    except ValueError:
        return address
    return str(host.ipv4_mapped or IPv6Network((int(host), 64), strict=False))


def remember(table: dict[K, V], key: K, value: V, most: int) -> None:
    """A full table forgets the key that has been silent longest."""
    table.pop(key, None)
    table[key] = value
    if len(table) > most:
        del table[next(iter(table))]
