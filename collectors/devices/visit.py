"""The state of one run, and of one device within it."""

import logging
import shlex
import socket
from collections.abc import Awaitable, Callable, Mapping, Sequence

from collectors.devices import failures
from collectors.devices.clock import Clock
from collectors.devices.failures import Failed
from collectors.devices.logins import Guard, Login, Pacer
from netmodel.access import Cause, HostKey, Limits, Step, Target

log = logging.getLogger("netkeel")

Dial = Callable[[int], Awaitable[socket.socket]]
"""Connects to a port of the device, through its jump host if it has one."""


class Run:
    """What the devices of one run share."""

    def __init__(self, targets: Sequence[Target], pinned: Mapping[str, str], limits: Limits) -> None:
        self.limits = limits
        self.pinned = dict(pinned)
        # Pacing connections keeps devices from idling at the login prompt; pacing again where the secret is
        # sent keeps slow handshakes from bunching the logins up.
        self.connection_pacer = Pacer(limits.logins_per_second)
        self.login_pacer = Pacer(limits.logins_per_second)
        self._known = {target.credential.name for target in targets if target.last_transport}
        self._guards: dict[tuple[str, bool], Guard] = {}

    def guard(self, credential: str, *, for_jump_hosts: bool) -> Guard:
        # That a jump host accepts a credential says nothing about the devices behind it.
        fresh = Guard(has_known_devices=credential in self._known and not for_jump_hosts)
        return self._guards.setdefault((credential, for_jump_hosts), fresh)


class Visit:
    """How far reading one device, or logging in to one jump host, has come."""

    def __init__(self, target: Target, run: Run, *, is_jump_host: bool = False) -> None:
        self.target = target
        self.run = run
        self.clock = Clock()
        self.guard = run.guard(target.credential.name, for_jump_hosts=is_jump_host)
        self._step = Step.INVENTORY
        self.passed: dict[Step, str] = {}
        self.new_keys: list[HostKey] = []
        self.changed_key: HostKey | None = None

    @property
    def step(self) -> Step:
        return self._step

    @step.setter
    def step(self, step: Step) -> None:
        if step is not self._step:
            log.debug("%s: %s", self.target.name, step)
        self._step = step

    def login(self) -> Login:
        return Login(self.target, self.guard, self.run.login_pacer, self.clock)

    def logged_in(self, login: Login, method: str) -> None:
        login.accept()
        self.passed[Step.LOGIN] = f"{self.target.credential.username}, by {method}"
        log.debug("%s: logged in as %s", self.target.name, self.passed[Step.LOGIN])

    def endpoint(self, port: int) -> str:
        jump = self.target.jump_host
        return (f"{jump.address}:{jump.port}>" if jump else "") + f"{self.target.address}:{port}"

    def verify(self, offered: HostKey) -> None:
        """Pins a key at first contact, and refuses any other from then on."""
        pinned = self.run.pinned.get(offered.endpoint)
        if pinned is None:
            self.run.pinned[offered.endpoint] = offered.key
            self.new_keys.append(offered)
        elif pinned != offered.key:
            self.changed_key = offered
            reason = (
                f"{offered.endpoint} presented {offered.fingerprint}, which is not its pinned host key. "
                "No credential was sent."
            )
            raise Failed(Step.KEY_EXCHANGE, Cause.HOST_KEY_CHANGED, reason, accept_key_hint(self.target))
        news = "first contact" if offered in self.new_keys else "as pinned"
        self.passed[Step.KEY_EXCHANGE] = f"{offered.fingerprint} ({news})"

    def explain(self, error: Exception) -> Failed:
        log.debug("%s: %s ended with %s", self.target.name, self.step, type(error).__name__)
        if isinstance(error, Failed):
            return error
        if isinstance(error, TimeoutError):
            return failures.timed_out(self.target, self.step, self.run.limits.timeout)
        return failures.unexpected(self.target, self.step, error)


def accept_key_hint(target: Target) -> str:
    return (
        "If it was replaced or given a new key, compare the fingerprint on its console and run "
        f"`netkeel hostkey accept {shlex.quote(target.name)}`."
    )
