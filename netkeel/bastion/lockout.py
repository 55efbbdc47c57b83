"""Counts failed logins by address and by user, and locks out those with too many."""

import time
from collections.abc import Callable, Hashable

from netkeel.clients import network_of, remember

_MOST_REMEMBERED = 8192
_USER_ALLOWANCE = 3  # Times that of an address, so that no single address can lock a user out.


class Lockout:
    """Failures are forgotten, and a lock ends, `seconds` after the last one that counted."""

    def __init__(self, attempts: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._allowed = {"address": attempts, "user": attempts * _USER_ALLOWANCE}
        self._seconds = seconds
        self._clock = clock
        self._failures: dict[Hashable, tuple[int, float]] = {}
        self._familiar: dict[Hashable, bool] = {}

    def bars_address(self, address: str) -> bool:
        return self._is_locked("address", network_of(address))

    def bars(self, user: str, address: str) -> bool:
        """Strangers who guess at her name do not shut her out of the addresses that she has come from before."""
        is_familiar = (user, network_of(address)) in self._familiar
        return self.bars_address(address) or (self._is_locked("user", user) and not is_familiar)

    def note_success(self, user: str, address: str) -> None:
        remember(self._familiar, (user, network_of(address)), True, _MOST_REMEMBERED)

    def note_failure(self, user: str, address: str) -> list[str]:
        """Which of `address` and `user` it locks out."""
        locked = []
        for kind, name in (("address", network_of(address)), ("user", user)):
            if name and not self._is_locked(kind, name):
                remember(self._failures, (kind, name), (self._count(kind, name) + 1, self._clock()), _MOST_REMEMBERED)
                locked += [kind] if self._is_locked(kind, name) else []
        return locked

    def _is_locked(self, kind: str, name: str) -> bool:
        return self._count(kind, name) >= self._allowed[kind]

    def _count(self, kind: str, name: str) -> int:
        count, last = self._failures.get((kind, name), (0, 0.0))
        return count if self._clock() - last < self._seconds else 0
