"""Host keys on their way to a worker and back. Sites that are not routed reuse addresses, so each has its own pins."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from collectors.devices.results import Collected
from netmodel.access import Failure, HostKey, Target, site_scope

_LONGEST_KEY = 4096
_LONGEST_REASON = 1000


class SitePins:
    def __init__(self, site: str, pinned: Mapping[str, str]) -> None:
        """A key that the hub pinned itself, before the site had a worker, holds until the site has one of its own."""
        self._scope = site_scope(site)
        own = {end.removeprefix(self._scope): key for end, key in pinned.items() if end.startswith(self._scope)}
        self._by_host: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for endpoint, key in {**pinned, **own}.items():
            self._by_host[endpoint.rpartition(":")[0]][endpoint] = key

    def on_the_way(self, targets: Iterable[Target]) -> dict[str, str]:
        return {
            endpoint: key
            for target in targets
            for host in _hosts(target)
            for endpoint, key in self._by_host.get(host, {}).items()
            if _leads_to(endpoint, target)
        }

    def vetted(self, target: Target, got: Collected) -> Collected:
        """A worker can pin a key only for its own site, on the way to the device, and where there is none yet."""
        new = [key for key in got.new_keys if _is_about(key, target) and self._pin(key)]
        changed = got.changed_key if got.changed_key and _is_about(got.changed_key, target) else None
        new_keys, changed_key = tuple(map(self._scoped, new)), changed and self._scoped(changed)
        return replace(got, failure=shortened(got.failure), new_keys=new_keys, changed_key=changed_key)

    def _pin(self, key: HostKey) -> bool:
        pins = self._by_host[key.endpoint.rpartition(":")[0]]
        return pins.setdefault(key.endpoint, key.key) == key.key

    def _scoped(self, key: HostKey) -> HostKey:
        return replace(key, endpoint=self._scope + key.endpoint)


def shortened(failure: Failure | None) -> Failure | None:
    """A worker's words go into the audit log, which is never pruned."""
    return failure and replace(failure, reason=failure.reason[:_LONGEST_REASON], hint=failure.hint[:_LONGEST_REASON])


def _hosts(target: Target) -> tuple[str, ...]:
    jump = target.jump_host
    return (f"{jump.address}:{jump.port}>{target.address}", jump.address) if jump else (target.address,)


def _leads_to(endpoint: str, target: Target) -> bool:
    host, _, port = endpoint.rpartition(":")
    if target.jump_host and endpoint == f"{target.jump_host.address}:{target.jump_host.port}":
        return True
    is_its_port = port == str(target.port) if target.port else port.isdecimal() and len(port) <= 5
    return host == _hosts(target)[0] and is_its_port


def _is_about(key: HostKey, target: Target) -> bool:
    return _leads_to(key.endpoint, target) and len(key.key) + len(key.fingerprint) <= _LONGEST_KEY
