"""Where a value comes from, or why it could not be read."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)

OUR_FAULT = "which is a fault in netkeel"  # Ends the reason for what a crash has left unknown.


@dataclass(frozen=True, slots=True)
class Source:
    """A redacted config line with its number, or with no number a sentence naming the default relied on."""

    text: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Setting(Generic[T_co]):
    value: T_co
    source: Source

    @property
    def is_default(self) -> bool:
        return self.source.line is None


@dataclass(frozen=True, slots=True)
class Unread:
    """Stands in for what cannot be seen. Any verdict that needs it is unknown, with this reason."""

    reason: str
