"""Sends the steps of a change to one device. Nothing is ever sent twice."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Protocol, TypeVar, cast

import platforms
from collectors.devices import failures, transports
from collectors.devices.blocking import silence_libraries
from collectors.devices.failures import Unsupported
from collectors.devices.reader import Reader
from collectors.devices.results import Collected
from collectors.devices.route import Router
from collectors.devices.sessions import Answer
from collectors.devices.sessions.exec_channel import ExecSession
from collectors.devices.sessions.upload import not_taken, upload
from collectors.devices.visit import Dial, Run, Visit
from netmodel.access import Failure, Limits, Step, Target, Transport
from netmodel.capture import Config
from netmodel.procedure import Manners, Send, Steps, Upload

log = logging.getLogger("netkeel")

T = TypeVar("T")


class _Line(Protocol):
    def answers(self, steps: Sequence[Send]) -> AsyncIterator[Answer]:
        """An answer for each step. A step is sent only if the caller goes on, or the device itself found no error."""

    def close(self) -> None: ...


class Link:
    """For one thread. Steps share a session until `hang_up` or a failure; each reading makes its own connection."""

    def __init__(self, target: Target, pinned: Mapping[str, str], manners: Manners, hide: Callable[[str], str]) -> None:
        """`hide` takes the config's secrets out of what the device says."""
        silence_libraries()
        self._target = target
        self._platform = platforms.get(target.platform)
        self._manners = manners
        self._hide = hide
        self._visit = Visit(target, Run([target], pinned, Limits()))
        self._router = Router()
        self._dial: Dial = partial(self._router.dial, self._visit)
        self._line: _Line | None = None
        self._runner = asyncio.Runner()
        # Each failure is returned; asyncio would print it again, with a traceback.
        self._runner.get_loop().set_exception_handler(lambda _loop, _context: None)

    @property
    def in_session(self) -> bool:
        return self._line is not None

    def read(self, seconds: float, *, outputs: bool = True) -> Collected:
        async def read() -> Collected:
            reader = Reader(Run([self._target], self._visit.run.pinned, Limits(timeout=seconds)))
            try:
                return await reader.read(self._target, outputs=outputs)
            finally:
                reader.close()

        return self._runner.run(read())

    def read_config(self, seconds: float) -> Config | Failure:
        return self.read(seconds, outputs=False).config_or_failure

    def send(self, steps: Steps, seconds: float) -> Failure | None:
        return self._within(seconds, partial(self._send, steps))

    def stage(self, ways: Sequence[Steps], seconds: float) -> Failure | None:
        async def stage() -> None:
            for steps in ways[:-1]:
                try:
                    return await self._send(steps)
                except Unsupported:
                    continue
            return await self._send(ways[-1])

        return self._within(seconds, stage)

    def ask(self, question: Send, seconds: float) -> bool | Failure:
        """Whether the answer holds what the question expects."""

        async def ask() -> bool:
            answer = await anext((await self._open()).answers([question]))
            if not question.optional and (error := self._error_in(answer)):
                raise failures.change_refused(self._target, question, error)
            return not answer.status and _meets(question, answer)

        return self._within(seconds, ask)

    def wait(self, seconds: float) -> None:
        """Unlike a sleep, this keeps the session alive."""
        self._runner.run(asyncio.sleep(seconds))

    def hang_up(self) -> None:
        if self._line:
            self._line.close()
            self._line = None
            self.wait(0)

    def close(self) -> None:
        self.hang_up()
        self._router.close()
        self.wait(0)
        self._runner.close()

    def _within(self, seconds: float, work: Callable[[], Awaitable[T]]) -> T | Failure:
        async def bounded() -> T:
            async with self._visit.clock.limit(seconds):
                return await work()

        self._visit.run.limits = Limits(timeout=seconds)
        try:
            return self._runner.run(bounded())
        except Exception as error:
            self.hang_up()  # Nothing says which mode it was left in.
            return self._visit.explain(error).failure

    async def _send(self, steps: Steps) -> None:
        for _, alike in groupby(steps, type):
            batch = list(alike)
            for file in (step for step in batch if isinstance(step, Upload)):
                await self._upload(file)
            if commands := [step for step in batch if isinstance(step, Send)]:
                answers = (await self._open()).answers(commands)
                for step in commands:
                    log.debug("%s: %s", self._target.name, step)
                    answer = await anext(answers)
                    if not step.optional:
                        self._judge(step, answer)

    async def _upload(self, file: Upload) -> None:
        if transports.is_eapi(self._target, self._platform):
            raise not_taken(self._visit, file, "eAPI")
        await upload(self._visit, self._dial, file)

    def _judge(self, step: Send, answer: Answer) -> None:
        error = self._error_in(answer)
        if not error and answer.status:
            last = (answer.errors.strip() or answer.text.strip()).rpartition("\n")[2]
            error = self._quote(last) or f"it ended with status {answer.status}."
        if not error and not _meets(step, answer):
            error = f"its answer lacks `{step.expect}`."
        if error:
            raise failures.change_refused(self._target, step, error)

    def _error_in(self, answer: Answer) -> str | None:
        lines = f"{answer.text}\n{answer.errors}".splitlines()
        return next((self._quote(line) for line in lines if re.search(self._manners.errors, line)), None)

    def _quote(self, line: str) -> str:
        return failures.quotable(self._target, self._hide(line))

    async def _open(self) -> _Line:
        self._line = self._line or await self._new_line()
        return self._line

    async def _new_line(self) -> _Line:
        visit, target = self._visit, self._target
        if self._manners.prompt is None:
            return _ExecLine(target, ExecSession(visit, self._dial, has_fallback=False, resends=False))
        transport = Transport.NAPALM if target.transport is Transport.NAPALM else Transport.NETMIKO
        session = await transports.new_session(visit, self._platform, transport, self._dial, has_fallback=False)
        from collectors.devices.sessions.dialogue import Dialogue  # Brings in netmiko, which a Unix shell never needs.
        from collectors.devices.sessions.shell import ShellSession

        return Dialogue(target, session, self._manners) if isinstance(session, ShellSession) else cast(_Line, session)


class _ExecLine:
    def __init__(self, target: Target, session: ExecSession) -> None:
        self._target = target
        self._session = session

    async def answers(self, steps: Sequence[Send]) -> AsyncIterator[Answer]:
        for step in steps:
            answer = await self._session.run(step.text)
            if not answer.ended:
                raise failures.connection_lost(self._target, Step.COMMAND, f"during {step}")
            yield answer

    def close(self) -> None:
        self._session.close()


def _meets(step: Send, answer: Answer) -> bool:
    return step.expect is None or re.search(step.expect, answer.text, re.MULTILINE) is not None
