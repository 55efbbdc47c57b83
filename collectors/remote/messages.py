"""What the hub and a worker say to each other: JSON, read only into these types, and only once it is verified."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import ConfigDict, StringConstraints, TypeAdapter

from collectors.devices.asking import Question
from collectors.devices.results import Collected
from netmodel.access import Failure, Limits, Target
from netmodel.procedure import Manners, Steps
from vault.envelopes import Envelopes

LARGEST_MESSAGE = 48_000_000  # Bytes. A larger one is dropped unread.
Token = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]


@dataclass(frozen=True, slots=True)
class Collect:
    targets: tuple[Target, ...]
    pinned: Mapping[str, str]
    limits: Limits


@dataclass(frozen=True, slots=True)
class Ask:
    questions: tuple[Question, ...]
    pinned: Mapping[str, str]
    limits: Limits


@dataclass(frozen=True, slots=True)
class Opening:
    """What a session for one change is made from."""

    target: Target
    pinned: Mapping[str, str]
    manners: Manners
    configs: tuple[str, ...] = field(repr=False)  # Their secrets are taken out of what the device says.


Verb = Literal["read", "read config", "send", "stage", "ask", "wait", "hang up", "close"]


@dataclass(frozen=True, slots=True)
class Move:
    """One call on a session. Only the first has the `opening`, so a session that was lost is never made anew."""

    session: Token
    verb: Verb
    seconds: float = 0.0
    ways: tuple[Steps, ...] = ()
    opening: Opening | None = None


Work = Collect | Ask | Move


@dataclass(frozen=True, slots=True)
class Visited:
    """One device's answer to `Collect` or `Ask`."""

    collected: Collected
    began: float  # Seconds from the start of the job to the device's turn.
    text: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Moved:
    in_session: bool
    read: Collected | None = None
    failure: Failure | None = None
    verdict: bool = False


@dataclass(frozen=True, slots=True)
class Fault:
    """The job cannot go on."""

    reason: Annotated[str, StringConstraints(max_length=500)]


Item = Visited | Moved | Fault


@dataclass(frozen=True, slots=True)
class Order:
    """Asks for a job's next items. With `work`, it also starts the job unless that has been done."""

    mailbox: Token
    job: Token
    turn: int
    run: str  # The run of the worker that it is for. None other obeys it.
    not_after: float  # On that run's clock.
    received: int = 0
    work: Work | None = None
    cancel: bool = False


class Standing(StrEnum):
    UNKNOWN = "unknown"  # This run of the worker has no such job.
    RUNNING = "running"
    FINISHED = "finished"  # No item follows these.


@dataclass(frozen=True, slots=True)
class Answer:
    job: Token
    turn: int
    run: Token
    clock: float
    standing: Standing
    items: tuple[Item, ...] = ()  # Those after the order's `received`.


@dataclass(frozen=True, slots=True)
class Pulse:
    """A worker's sign of life."""

    time: float  # Since the epoch.
    release: Annotated[str, StringConstraints(max_length=40)]
    stopped: bool = False


Message = TypeVar("Message", Order, Answer, Pulse)


def is_whole(read: Collected) -> bool:
    """A capture with the transport that gave it, or else a failure."""
    return bool(read.transport) and not read.failure if read.capture else bool(read.failure)


def pack(envelopes: Envelopes, message: Message) -> bytes:
    return envelopes.seal(type(message).__name__, encode(message))


def unpack(envelopes: Envelopes, kind: type[Message], envelope: bytes) -> Message | None:
    """None for anything but a well-formed message of that kind from the peer."""
    if len(envelope) > LARGEST_MESSAGE or (content := envelopes.open(kind.__name__, envelope)) is None:
        return None
    try:
        return cast(Message, _adapter(cast(type, kind)).validate_json(content)[0])
    except ValueError:
        return None


def encode(value: Order | Answer | Pulse | Item) -> bytes:
    plain = _adapter(cast(type, type(value))).dump_python((value,))
    return json.dumps(plain, ensure_ascii=False).encode(errors="replace")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # A plain dataclass takes these settings only from a type around it. Fields then tell a union's types apart.
    return TypeAdapter(tuple[kind], config=ConfigDict(extra="forbid", allow_inf_nan=False))
