"""What the exports share: groups by site, role and platform, and the facts that describe a device."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

import platforms
from netmodel.access import Transport
from netmodel.asset import Asset

_GROUPED_BY = ("platform", "site", "role")
_FACTS = ("site", "role", "model", "version", "serial", "owner", "jump_host")


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    platform: platforms.Platform | None  # Of a platform's group.
    members: tuple[str, ...]


def groups_of(assets: Sequence[Asset]) -> list[Group]:
    members: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for key in _GROUPED_BY:
        for asset in assets:
            if value := getattr(asset, key):
                members[f"{key}_{re.sub('[^a-z0-9]', '_', value.lower())}"][key, value.lower()].append(asset.name)
    # `ams-1` and `ams.1` must not become one group, or a play for one site would reach the other.
    return [
        Group(
            name if len(alike) == 1 else f"{name}_{sha256(value.encode()).hexdigest()[:8]}",
            platforms.get(value) if key == "platform" else None,
            tuple(names),
        )
        for name, alike in members.items()
        for (key, value), names in alike.items()
    ]


def facts_of(asset: Asset) -> dict[str, str | list[str]]:
    facts = {field: getattr(asset, field) for field in _FACTS} | {"device_tags": list(asset.tags)}
    return {field: value for field, value in facts.items() if value}


def ssh_port(asset: Asset) -> int | None:
    """With these transports, the inventory's port is another service's."""
    return None if asset.transport in (Transport.TELNET, Transport.NAPALM) else asset.port
