"""Signs callers in by token, at a limited rate."""

import threading
import time
from collections.abc import Callable

from netkeel.api.replies import Declined
from netkeel.clients import network_of, remember
from netkeel.usecases.people.sign_in import by_token
from netkeel.usecases.people.tokens import digest_of
from netkeel.usecases.workspace import Workspace
from netmodel.errors import NotSignedIn
from netmodel.secret import Secret

BAD_TOKENS_A_MINUTE = 10
_MOST_TRACKED = 10_000


class _Allowance:
    """So many a minute for each key, which may all be spent at once."""

    def __init__(self, a_minute: int, clock: Callable[[], float]) -> None:
        self._each = 60 / a_minute
        self._clock = clock
        self._lock = threading.Lock()
        self._repaid_at: dict[str, float] = {}

    def knows(self, key: str) -> bool:
        return key in self._repaid_at

    def wait_for(self, key: str) -> float:
        """Seconds until it may spend one."""
        return max(0, round(self._repaid_at.get(key, 0) + self._each - 60 - self._clock(), 6))

    def spend(self, key: str) -> float:
        """Spends nothing where it has to wait, and returns how long."""
        with self._lock:
            if wait := self.wait_for(key):
                return wait
            repaid_at = max(self._repaid_at.get(key, 0), self._clock()) + self._each
            remember(self._repaid_at, key, repaid_at, _MOST_TRACKED)
            return 0

    def forget(self, key: str) -> None:
        with self._lock:
            self._repaid_at.pop(key, None)


class Admission:
    def __init__(self, workspace: Workspace, a_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._workspace = workspace
        self._requests = _Allowance(a_minute, clock)
        self._failures = _Allowance(BAD_TOKENS_A_MINUTE, clock)

    def sign_in(self, token: Secret, address: str) -> Workspace:
        """The store is asked every time, so that a revoked token stops working at once."""
        digest, origin = digest_of(token), network_of(address)
        # Behind a proxy all share one address, and one client's mistakes must not lock out those already at work.
        if has_worked := self._requests.knows(digest):
            self._spend(digest)
        elif wait := self._failures.wait_for(origin):
            raise Declined(429, "Too many bad tokens came from this address.", "Check the token.", retry_seconds=wait)
        try:
            signed_in = by_token(self._workspace, token, f"API from {address}")
        except NotSignedIn:
            self._requests.forget(digest)
            self._failures.spend(origin)
            raise
        if not has_worked:
            self._spend(digest)
        return signed_in

    def _spend(self, digest: str) -> None:
        if wait := self._requests.spend(digest):
            hint = "Wait, or ask for larger pages. `netkeel serve --rate-limit` sets the rate."
            raise Declined(429, "This token has made too many requests.", hint, retry_seconds=wait)
