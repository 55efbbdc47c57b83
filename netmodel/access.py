"""How a device is reached, and how reaching it can fail."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from netmodel.secret import Secret


class Transport(StrEnum):
    EXEC = "exec"
    NETMIKO = "netmiko"
    TELNET = "telnet"
    NAPALM = "napalm"


@dataclass(frozen=True, slots=True)
class Credential:
    name: str
    username: str
    password: Secret | None = None
    private_key: Secret | None = None  # OpenSSH format, with no passphrase of its own.
    enable_secret: Secret | None = None


@dataclass(frozen=True, slots=True)
class JumpHost:
    address: str
    port: int
    credential: Credential


@dataclass(frozen=True, slots=True)
class Target:
    """All that is needed to read one device, so that collectors never open the store."""

    name: str
    platform: str
    address: str
    credential: Credential
    port: int | None = None  # None is the transport's usual port.
    transport: Transport | None = None  # The operator's choice, which is never overridden.
    last_transport: Transport | None = None  # What worked last time.
    jump_host: JumpHost | None = None
    legacy_ssh: bool = False
    config_command: str | None = None
    last_lines: int | None = None  # The length of its latest version.


class Step(StrEnum):
    """The steps of reading a device, in order."""

    INVENTORY = "inventory"
    NAME = "name"
    JUMP_HOST = "jump host"
    CONNECT = "connect"
    KEY_EXCHANGE = "key exchange"
    LOGIN = "login"
    ENABLE = "enable"
    COMMAND = "command"


class Cause(StrEnum):
    """Why a backup failed. Devices with one cause are mended the same way."""

    INCOMPLETE_INVENTORY = "incomplete-inventory"
    SECRET_UNAVAILABLE = "secret-unavailable"
    NAME_NOT_FOUND = "name-not-found"
    JUMP_HOST_FAILED = "jump-host-failed"
    UNREACHABLE = "unreachable"
    KEY_EXCHANGE_FAILED = "key-exchange-failed"
    HOST_KEY_CHANGED = "host-key-changed"
    LOGIN_REFUSED = "login-refused"
    CREDENTIAL_SUSPENDED = "credential-suspended"
    ENABLE_REFUSED = "enable-refused"
    COMMAND_REFUSED = "command-refused"
    CONFIG_CUT = "config-cut"
    CONNECTION_LOST = "connection-lost"
    TIMED_OUT = "timed-out"
    CHANGE_UNDER_WAY = "change-under-way"
    OVERTAKEN = "overtaken"  # Another backup was stored while this one was on its way.
    SITE_DOWN = "site-down"  # Its worker does not answer.
    BROKER_DOWN = "broker-down"
    UNEXPECTED = "unexpected"


@dataclass(frozen=True, slots=True)
class Failure:
    step: Step
    cause: Cause
    reason: str  # Holds no secret and no config text.
    hint: str = ""


@dataclass(frozen=True, slots=True)
class HostKey:
    """The identity that an endpoint presented: an SSH host key, or the certificate of an HTTPS API."""

    endpoint: str  # `address:port`, after `jump:port>` behind a jump host, because sites reuse addresses.
    key: str
    fingerprint: str


def site_scope(site: str) -> str:
    """What comes before an endpoint that a site's worker reaches. Neither a site nor an address holds a slash."""
    return f"{site.lower()}/"


@dataclass(frozen=True, slots=True)
class PinnedKey:
    endpoint: str
    fingerprint: str
    pinned_at: datetime


@dataclass(frozen=True, slots=True)
class KeyChange:
    """A key that was refused on the way to a device, beside the one that is pinned there."""

    device: str
    endpoint: str
    pinned: str
    offered: str


@dataclass(frozen=True, slots=True)
class Limits:
    concurrency: int = 30
    timeout: float = 120.0  # Seconds for one device, counted from its turn.
    logins_per_second: float | None = None


@dataclass(frozen=True, slots=True)
class StepResult:
    step: Step
    outcome: Literal["ok", "failed", "skipped"]
    detail: str
