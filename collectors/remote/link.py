"""The steps of a change, sent by the site's worker. The hub still decides each one, and journals it first."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from collectors.devices.results import Collected
from collectors.remote.line import Line
from collectors.remote.messages import Move, Moved, Opening, Verb, is_whole
from collectors.remote.pins import SitePins, shortened
from netmodel.access import Failure, Target
from netmodel.capture import Config
from netmodel.procedure import Manners, Send, Steps


class RemoteLink:
    """Stands in for a `Link`. Any call may raise `SiteDown`, and whether its step was sent is then not known."""

    def __init__(self, line: Line, target: Target, pins: SitePins, manners: Manners, configs: tuple[str, ...]) -> None:
        self.in_session = False
        self._line = line
        self._target = target
        self._pins = pins
        self._session = secrets.token_hex(16)
        self._opening: Opening | None = Opening(target, pins.on_the_way([target]), manners, configs)

    def read(self, seconds: float, *, outputs: bool = True) -> Collected:
        read = self._move("read" if outputs else "read config", seconds).read
        if read is None or read.name != self._target.name or not is_whole(read):
            raise self._line.failed("answered something that it was not asked")
        return self._pins.vetted(self._target, read)

    def read_config(self, seconds: float) -> Config | Failure:
        return self.read(seconds, outputs=False).config_or_failure

    def send(self, steps: Steps, seconds: float) -> Failure | None:
        return self._move("send", seconds, (steps,)).failure

    def stage(self, ways: Sequence[Steps], seconds: float) -> Failure | None:
        return self._move("stage", seconds, tuple(ways)).failure

    def ask(self, question: Send, seconds: float) -> bool | Failure:
        moved = self._move("ask", seconds, ((question,),))
        return moved.failure or moved.verdict

    def wait(self, seconds: float) -> None:
        self._move("wait", seconds)

    def hang_up(self) -> None:
        if self.in_session:
            self._move("hang up")

    def close(self) -> None:
        """If this is lost, the worker closes the session when it has been idle for a while."""
        if self._opening is None:
            self._line.tell(Move(self._session, "close"))
        self._line.close()

    def _move(self, verb: Verb, seconds: float = 0.0, ways: tuple[Steps, ...] = ()) -> Moved:
        opening, self._opening = self._opening, None
        for item in self._line.run(Move(self._session, verb, seconds, ways, opening)):
            if isinstance(item, Moved):
                self.in_session = item.in_session
                return replace(item, failure=shortened(item.failure))
            break
        raise self._line.failed("answered something that it was not asked")
