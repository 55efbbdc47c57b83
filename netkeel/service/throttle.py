"""Limits how often clients are answered, and counts the rest so that a flood cannot fill the audit log."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from netkeel.clients import remember

_MOST_CLIENTS = 4096
_MOST_NAMED = 20


@dataclass(frozen=True, slots=True)
class Rate:
    burst: int
    per_second: float


# A device needs two or three requests, and a whole pod may boot at once.
EACH_CLIENT = Rate(20, 0.2)
ALL_CLIENTS = Rate(1000, 20)


class _Bucket:
    def __init__(self, rate: Rate, now: float) -> None:
        self._rate, self._tokens, self._time = rate, float(rate.burst), now

    def take(self, now: float) -> bool:
        self._tokens = min(self._rate.burst, self._tokens + (now - self._time) * self._rate.per_second)
        self._time = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._all = _Bucket(ALL_CLIENTS, clock())
        self._each: dict[str, _Bucket] = {}
        self._unread: Counter[tuple[str, str]] = Counter()

    def admits(self, address: str) -> bool:
        now = self._clock()
        with self._lock:
            bucket = self._each.get(address, _Bucket(EACH_CLIENT, now))
            remember(self._each, address, bucket, _MOST_CLIENTS)
            return bucket.take(now) and self._all.take(now)

    def turn_away(self, address: str, why: str) -> None:
        with self._lock:
            is_named = (address, why) in self._unread or len(self._unread) < _MOST_NAMED
            self._unread[address if is_named else "other addresses", why] += 1

    def take_summary(self) -> str:
        """Of the requests that were turned away since the last time. Empty if there were none."""
        with self._lock:
            unread, self._unread = self._unread, Counter()
        return "; ".join(f"{count} from {address} refused: {why}" for (address, why), count in unread.items())
