"""Which device a syslog message is from."""

import socket
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

import platforms
from cmdb.mentions import possible_senders
from collectors.syslog_frames import hosts_named
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from platforms.change_messages import ChangeMessages
from platforms.features import feature

_RESOLVED_SECONDS = 600
_RESOLVING_SECONDS = 5  # In one refresh. The rest wait for the next.


@dataclass(frozen=True, slots=True, eq=False)
class Sender:
    device_id: int
    messages: ChangeMessages


class Senders:
    def __init__(self, workspace: Workspace, relays: Sequence[str]) -> None:
        self._workspace, self._relays = workspace, [_network(text) for text in relays]
        self._by_address: dict[str, list[Sender]] = {}
        self._by_name: dict[str, list[Sender]] = {}
        self._resolved: dict[str, tuple[float, set[str]]] = {}
        self._is_relay = lru_cache(maxsize=4096)(lambda text: any(ip_address(text) in one for one in self._relays))

    def refresh(self) -> None:
        with self._workspace.read() as store:
            devices = possible_senders(store)
        by_address, by_name = defaultdict(list), defaultdict(list)
        deadline = time.monotonic() + _RESOLVING_SECONDS
        for device_id, name, host, platform in devices:
            if messages := _messages_of(platform):
                sender, addresses = Sender(device_id, messages), self._addresses(host, deadline)
                for address in addresses:
                    by_address[address].append(sender)
                for alias in {name.lower(), _short(name.lower()), host.lower(), *addresses}:
                    by_name[alias].append(sender)
        self._by_address, self._by_name = dict(by_address), dict(by_name)

    def knows(self, address: str) -> bool:
        return address in self._by_address or (bool(self._relays) and self._is_relay(address))

    def find(self, address: str, message: str) -> Sender | None:
        """A host name counts only from a relay, or to choose among the devices that share the address."""
        here, is_relay = self._by_address.get(address, []), self._is_relay(address)
        if len(here) == 1 and not is_relay:
            return here[0]
        for host in hosts_named(message):
            named = self._by_name.get(host) or self._by_name.get(_short(host), [])
            if len(fitting := named if is_relay else [one for one in named if one in here]) == 1:
                return fitting[0]
        return here[0] if len(here) == 1 else None

    def _addresses(self, host: str, deadline: float) -> set[str]:
        with suppress(ValueError):
            return {str(ip_address(host))}
        expires, found = self._resolved.get(host, (0.0, set()))
        if expires < (now := time.monotonic()) < deadline:
            with suppress(OSError, UnicodeError):
                found = {str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)}
            self._resolved[host] = now + _RESOLVED_SECONDS, found
        return found


@cache
def _messages_of(platform: str) -> ChangeMessages | None:
    try:
        return feature(platforms.get(platform), "syslog", ChangeMessages)
    except BadInput:
        return None


def _short(host: str) -> str:
    """Without its domain. An address has none."""
    first = host.partition(".")[0]
    return host if first.isdigit() else first


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text)
    except ValueError:
        raise BadInput(
            f"{text} is not an address or a network.", hint="Write it as 192.0.2.7 or 192.0.2.0/24."
        ) from None
