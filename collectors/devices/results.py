"""What reading one device gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import cast

from netmodel.access import Failure, HostKey, Step, Transport
from netmodel.capture import Capture, Config


@dataclass(frozen=True, slots=True)
class Collected:
    """One device's capture, or its failure."""

    name: str
    capture: Capture | None
    failure: Failure | None
    transport: Transport | None  # The one that gave the capture.
    seconds: float
    new_keys: tuple[HostKey, ...] = ()  # Met for the first time, even if the backup then failed.
    changed_key: HostKey | None = None  # The key that was refused.
    passed: Mapping[Step, str] = field(default_factory=dict)  # What each step that worked found.
    began: float | None = field(default=None, compare=False)  # Since the epoch. Nothing in it was read earlier.

    @property
    def config_or_failure(self) -> Config | Failure:
        return self.capture.config if self.capture else cast(Failure, self.failure)
