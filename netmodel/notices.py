"""What netkeel tells people unasked, and where."""

from dataclasses import dataclass
from datetime import datetime, time
from enum import StrEnum

from netmodel.secret import Secret


class NoticeKind(StrEnum):
    CHANGE = "change"
    BACKUP = "backup"  # Failing or stale.
    LOSSLESS = "lossless"
    CVE = "cve"
    EXCEPTION = "exception"
    JOB = "job"  # A scheduled job that fails as a whole.
    DIGEST = "digest"


class Medium(StrEnum):
    EMAIL = "email"
    WEBHOOK = "webhook"
    SLACK = "slack"
    TEAMS = "teams"


class Security(StrEnum):
    STARTTLS = "starttls"
    TLS = "tls"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Mail:
    host: str
    port: int
    sender: str
    to: tuple[str, ...]
    security: Security = Security.STARTTLS
    username: str | None = None


@dataclass(frozen=True, slots=True)
class Channel:
    name: str
    medium: Medium
    kinds: tuple[NoticeKind, ...] = tuple(NoticeKind)
    selectors: tuple[str, ...] = ()
    mail: Mail | None = None
    url: Secret | None = None  # For Slack and Teams, whoever has it can post.
    secret: Secret | None = None  # The mail password, or the key that signs a webhook.
    ca_file: str | None = None
    digest_at: time = time(8)
    timezone: str = "UTC"


@dataclass(frozen=True, slots=True)
class Notice:
    """All its text may come from devices."""

    id: str  # The same at every try, so that a receiver can drop repeats.
    kind: str  # A NoticeKind, or `test`.
    time: datetime
    title: str
    lines: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()
    diff: tuple[str, ...] = ()  # Redacted.


class Passage(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    GIVEN_UP = "given-up"


@dataclass(frozen=True, slots=True)
class Letter:
    """One notice on its way through one channel."""

    number: int
    channel: str
    state: Passage
    tries: int
    due: datetime  # The next try while it waits, and then the last one.
    error: str | None
    notice: Notice | None  # None if it is damaged.
