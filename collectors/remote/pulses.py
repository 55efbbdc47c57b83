"""Whether a site's worker is up, by the pulse that it leaves on the broker every second."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from collectors.remote.broker import Broker
from collectors.remote.messages import Pulse, unpack
from collectors.remote.post import Post

_LONGEST_GAP = 10.0
_GREATEST_SKEW = 300.0


@dataclass(frozen=True, slots=True)
class Sign:
    age: float | None = None  # Seconds. None if the broker holds no pulse that is this worker's.
    pulse: Pulse | None = None

    @property
    def last_seen(self) -> datetime | None:
        return None if self.age is None else datetime.now(UTC).replace(microsecond=0) - timedelta(seconds=int(self.age))

    @property
    def why_down(self) -> str | None:
        if self.age is None or self.pulse is None:
            return "has not been seen"
        if self.pulse.stopped:
            return "was stopped"
        if self.age > _LONGEST_GAP:
            return "has gone silent"
        # The age is only the broker's word, and an old pulse can be put back.
        if abs(time.time() - self.pulse.time) > _GREATEST_SKEW:
            return "has left no recent sign of life, unless its clock or the hub's is wrong"
        return None


def read_sign(broker: Broker, post: Post) -> Sign:
    envelope, age = broker.last_pulse(post)
    pulse = unpack(post.envelopes, Pulse, envelope)
    return Sign(max(age, 0.0), pulse) if pulse else Sign()
