"""Holds a list still while a client pages through it, so that a change in between cannot make it skip a finding."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from netkeel.api.replies import Declined

HELD_SECONDS = 600  # After its last use.
_MOST_HELD = 256
_MOST_ITEMS = 2_000_000


@dataclass(frozen=True, slots=True)
class Listing:
    items: Sequence[object]
    cautions: Sequence[str] = ()
    more: Mapping[str, object] = field(default_factory=dict)  # Further keys for every page.


class Snapshots:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._held: dict[tuple[str, Hashable], tuple[float, Listing]] = {}  # The longest unused first.

    def hold(self, owner: Hashable, listing: Listing) -> str:
        name = secrets.token_hex(8)
        with self._lock:
            total = len(listing.items) + sum(len(held.items) for _, held in self._held.values())
            for key, (lapses, held) in list(self._held.items()):
                if lapses > self._clock() and total <= _MOST_ITEMS and len(self._held) < _MOST_HELD:
                    break
                total -= len(held.items)
                del self._held[key]
            self._held[name, owner] = self._clock() + HELD_SECONDS, listing
        return name

    def find(self, owner: Hashable, name: str) -> Listing:
        with self._lock:
            held = self._held.pop((name, owner), None)
            if held is None or held[0] <= self._clock():
                raise Declined(409, "That snapshot has lapsed, or is of another list.", "Start from the first page.")
            self._held[name, owner] = self._clock() + HELD_SECONDS, held[1]
        return held[1]
