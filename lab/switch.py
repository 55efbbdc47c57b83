"""A simulated switch: what it starts as, how it misbehaves, and what it remembers while running."""

import hashlib
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, TypeVar, cast

from lab import accounts
from lab.timers import Timer, Timers
from lab.traffic import Traffic
from netmodel.capture import Neighbor

ADDRESS = "127.0.0.1"
USERNAME = "lab"
PASSWORD = "lab"

AuthMethod = Literal["password", "keyboard-interactive", "publickey"]
_State = TypeVar("_State")
_KEPT_REVISIONS = 50


@dataclass(frozen=True, slots=True)
class Behaviour:
    """The quirks and failures of real switches. The defaults are a healthy one.

    `hang_on`, `drop_on`, `endless_on` and `refuse` match any command that contains one of their strings,
    once its abbreviations are spelled out.
    """

    # Logging in
    password: str | None = field(default=PASSWORD, repr=False)  # None refuses every password.
    authorized_keys: tuple[str, ...] = ()  # Public keys in OpenSSH format.
    auth_methods: tuple[AuthMethod, ...] = ("publickey", "keyboard-interactive", "password")
    legacy_ssh: Literal["group14-sha1", "group1-sha1"] | None = None  # Only this exchange, ssh-rsa and CBC.
    banner: str = ""  # Sent before authentication, and again before the first prompt.
    needs_enable: bool = False
    enable_secret: str = field(default=PASSWORD, repr=False)

    # The session
    exec_channel: bool = True
    one_command_per_connection: bool = False
    sticky_pager: bool = False  # Commands that turn the pager off are accepted and do nothing.
    latency: float = 0.0  # Seconds before each answer.

    # Failures
    hang: Literal["before-banner", "after-login"] | None = None
    hang_on: tuple[str, ...] = ()
    drop_on: tuple[str, ...] = ()  # The connection is lost instead of an answer.
    endless_on: tuple[str, ...] = ()
    refuse: tuple[str, ...] = ()  # Command authorization fails.
    cut_config: Literal["drop", "prompt"] | None = None  # What follows the first half of the running config.
    stall_after_prompt_line: float = 0.0  # Seconds of silence after a line of output that equals the prompt.

    # Changes. Where there is no commit, as in IOS's `configure terminal`, each line that changes something is one.
    time_scale: float = 1.0  # The real length of one second on a confirm timer: 0.005 makes a minute last 0.3 s.
    refuse_commit: bool = False
    drop_at_commit: bool = False  # The change is made, and the connection is lost before the answer.
    ignore_lines: tuple[str, ...] = ()  # New config that contains one of these is accepted, and left out.
    central_logins: bool = False  # As with TACACS+: `password` holds, whatever the local account is given.

    def ignores(self, line: str) -> bool:
        return any(part in line for part in self.ignore_lines)


@dataclass(frozen=True, slots=True)
class Recording:
    """A real device's answers, served in place of the simulator's own."""

    greeting: str
    prompt: str
    replies: Mapping[str, str] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Transceiver:
    """An optic in a port. All of its lanes read the same."""

    port: str
    model: str
    serial: str
    vendor: str = "LAB OPTICS"
    media: str = "100GBASE-SR4"
    celsius: float = 34.5
    volts: float = 3.29
    bias_ma: float = 7.25
    tx_dbm: float = -0.85
    rx_dbm: float = -1.92

    @property
    def speed_gbps(self) -> int:
        return int(self.media.partition("G")[0])

    @property
    def lanes(self) -> range:
        return range(4 if self.media.endswith("4") else 1)

    @property
    def form(self) -> str:
        return {10: "SFP+", 25: "SFP28", 40: "QSFP+", 100: "QSFP28"}.get(self.speed_gbps, "QSFP-DD")


@dataclass(frozen=True, slots=True)
class SwitchSpec:
    name: str
    platform: str
    config: str = field(repr=False)  # With its closing `end`, and without the header that the switch prints.
    startup: str | None = field(default=None, repr=False)  # None is a saved copy of `config`.
    neighbors: tuple[Neighbor, ...] = ()
    model: str | None = None  # Model and version default to ones that are usual for the platform.
    version: str | None = None
    serial: str | None = None
    behaviour: Behaviour = field(default_factory=Behaviour)
    telnet: bool = False
    eapi: bool = False
    recording: Recording | None = None
    transceivers: tuple[Transceiver, ...] = ()
    frr_config: str = field(default="end\n", repr=False)  # SONiC's routing, which is apart from its `config`.
    traffic: tuple[Traffic, ...] = ()  # Other ports have counted nothing.


@dataclass(frozen=True, slots=True)
class Revision:
    config: str = field(repr=False)
    time: datetime
    revert_after: int | None = None  # The seconds on its confirm timer, if it had one.
    is_revert: bool = False
    comment: str = ""


@dataclass(frozen=True, slots=True)
class Pending:
    """A change that is undone unless it is confirmed."""

    name: str
    previous: str = field(repr=False)
    seconds: int
    started_at: datetime
    timer: Timer


class CommitRefused(Exception):
    """The switch's behaviour says so. Each dialect has its own words for it."""


def mac_address(name: str) -> str:
    """A locally administered address, the same for a name on every run."""
    return "02:" + hashlib.sha256(name.encode()).digest()[:5].hex(":")


class Switch:
    """The state of one switch. Its configs, `author`, `behaviour` and what its ports see can be assigned."""

    def __init__(self, spec: SwitchSpec) -> None:
        self.spec = spec
        self.name = spec.name
        self.mac = mac_address(spec.name)
        self.serial = spec.serial or "LAB" + self.mac.replace(":", "")[4:].upper()
        self.behaviour = spec.behaviour
        self.neighbors = spec.neighbors
        self.transceivers = spec.transceivers
        self.traffic = {counted.port: counted for counted in spec.traffic}
        self.frr_config = spec.frr_config
        self._config = spec.config
        self.reachable_config = spec.config  # Clients know the switch by the management address in this one.
        self.startup = spec.config if spec.startup is None else spec.startup
        self.author = USERNAME
        self.changed_at = self.saved_at = datetime.now(UTC)
        self.booted_at = self.changed_at - timedelta(days=23, hours=4, minutes=17)

        self.files: dict[str, bytes] = {}  # By absolute path.
        self.folders: set[str] = set()  # Those that clients made.
        self.shadow: str | None = None  # The hash that `chpasswd` gave the Linux account.
        self.timers = Timers()
        self.history = deque([Revision(spec.config, self.changed_at)], _KEPT_REVISIONS)  # The newest is first.
        self._pending: Pending | None = None
        self._shared: dict[type[Any], object] = {}

        self.port = 0
        self.telnet_port: int | None = None
        self.eapi_port: int | None = None
        self.key_generation = 0

        self.connections = 0
        self.login_attempts = 0  # Passwords offered, right or wrong, over any protocol.
        self.enable_attempts = 0
        self.commits = 0  # Those that changed the config.
        self.commands: list[str] = []

    @property
    def config(self) -> str:
        self.timers.run_due()
        return self._config

    @config.setter
    def config(self, text: str) -> None:
        """Unlike a change that is made over a connection, this never cuts off access."""
        self.timers.run_due()
        self.reachable_config = text
        self._run(Revision(text, datetime.now(UTC)))

    @property
    def pending(self) -> Pending | None:
        self.timers.run_due()
        return self._pending

    @property
    def seconds_left(self) -> int:
        """On the confirm timer, as the switch counts them."""
        pending = self.pending
        return int((pending.timer.deadline - self.timers.now()) / self.behaviour.time_scale) if pending else 0

    def commit(self, config: str, *, revert_after: int | None = None, name: str = "", comment: str = "") -> None:
        """Runs this config. A timer that replaces a pending one still leads back to what was last confirmed."""
        before = self.config
        if config != before:
            if self.behaviour.refuse_commit:
                raise CommitRefused
            self.commits += 1
        self._run(Revision(config, datetime.now(UTC), revert_after, comment=comment))
        if revert_after is not None:
            previous = self._pending.previous if self._pending else before
            self.confirm()
            timer = self.timers.after(revert_after * self.behaviour.time_scale, self.revert)
            self._pending = Pending(name, previous, revert_after, self.changed_at, timer)

    def confirm(self) -> None:
        if self._pending:
            self.timers.cancel(self._pending.timer)
        self._pending = None

    def revert(self) -> None:
        """Undoes the pending change, if there is one."""
        if self._pending:
            self._run(Revision(self._pending.previous, datetime.now(UTC), is_revert=True))
        self.confirm()

    def shared(self, kind: type[_State]) -> _State:
        """The switch's one instance of a dialect's state, such as locks and candidates, which all logins see."""
        return cast(_State, self._shared.setdefault(kind, kind()))

    def _run(self, revision: Revision) -> None:
        self._config, self.changed_at = revision.config, revision.time
        self.history.appendleft(revision)

    @property
    def uptime(self) -> timedelta:
        return datetime.now(UTC) - self.booted_at

    def save(self) -> None:
        self.startup = self.config
        self.saved_at = datetime.now(UTC)

    def rotate_host_key(self) -> None:
        """Present a new SSH host key and HTTPS certificate from the next connection on, as a replaced switch does."""
        self.key_generation += 1

    def check_password(self, username: str, password: str) -> bool:
        self.login_attempts += 1
        if username != USERNAME or self.behaviour.password is None:
            return False
        is_as_made = self.config is self.spec.config
        hashed = self.shadow or (None if is_as_made else accounts.hash_in(self.config, USERNAME))
        # The hash that it starts with is made up, and the behaviour's password stands in for it.
        if hashed is None or self.behaviour.central_logins or hashed == accounts.hash_in(self.spec.config, USERNAME):
            return password == self.behaviour.password
        return accounts.matches(password, hashed)

    def as_spec(self) -> SwitchSpec:
        """A spec that starts a switch in this one's present state."""
        return replace(
            self.spec,
            config=self.config,
            startup=self.startup,
            neighbors=self.neighbors,
            behaviour=self.behaviour,
            transceivers=self.transceivers,
            frr_config=self.frr_config,
            traffic=tuple(self.traffic.values()),
        )
