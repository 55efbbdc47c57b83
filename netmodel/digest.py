"""The part of a config's facts that the inventory keeps, as plain values that are cheap to hand between processes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from netmodel.device import Device, Interface


class ConfiguredPort(NamedTuple):
    name: str
    kind: str
    description: str | None
    enabled: bool | None
    mtu: int | None
    lag: str | None
    addresses: list[str]


@dataclass(frozen=True, slots=True)
class ConfigDigest:
    ports: list[ConfiguredPort] = field(repr=False)
    header: dict[str, str]  # The model and the version, where the config states them.

    @classmethod
    def of(cls, facts: Device) -> "ConfigDigest":
        header = {name: value for name in ("model", "version") if (value := getattr(facts, name))}
        return cls([_port(interface) for interface in facts.interfaces.values()], header)


def _port(interface: Interface) -> ConfiguredPort:
    return ConfiguredPort(
        interface.name,
        interface.kind,
        interface.description.value if interface.description else None,
        interface.enabled.value if interface.enabled else None,
        interface.mtu.value if interface.mtu else None,
        interface.lag.value if interface.lag else None,
        [str(address.value) for address in interface.addresses],
    )
