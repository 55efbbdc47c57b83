"""Reads one device within its timeout, falling back from one transport to the next."""

import time
from contextlib import closing
from functools import partial

import platforms
from collectors.devices import failures, transports
from collectors.devices.failures import Failed, Unsupported
from collectors.devices.results import Collected
from collectors.devices.route import Router
from collectors.devices.routine import Routine
from collectors.devices.visit import Run, Visit
from netmodel.access import Cause, Failure, Step, Target, Transport
from netmodel.capture import Capture, Config
from netmodel.errors import NotFound


class Reader:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._router = Router()

    async def read(self, target: Target, *, outputs: bool = True) -> Collected:
        """Never raises: whatever goes wrong is this device's failure and nobody else's."""
        reading = _Reading(Visit(target, self._run), self._router, outputs=outputs)
        try:
            async with reading.visit.clock.limit(self._run.limits.timeout):
                await reading.try_transports()
        except Exception as error:
            return reading.result(reading.visit.explain(error).failure)
        return reading.result(None)

    def close(self) -> None:
        self._router.close()


class _Reading:
    def __init__(self, visit: Visit, router: Router, *, outputs: bool) -> None:
        self.visit = visit
        self._wants_outputs = outputs
        self._dial = partial(router.dial, visit)
        self._started, self._began = time.monotonic(), time.time()
        self._won: tuple[Transport, Config, Routine] | None = None

    async def try_transports(self) -> None:
        platform = _platform_of(self.visit.target)
        self.visit.passed[Step.INVENTORY] = f"{platform.title} at {self.visit.target.address}"
        first, *others = transports.in_order(self.visit.target, platform)
        try:
            await self._read_over(first, platform, has_fallback=bool(others))
        except Failed as failed:
            # Before the command step, another transport would meet the same key, login or silence.
            if not others or failed.failure.step is not Step.COMMAND:
                raise
            try:
                await self._read_over(others[0], platform, has_fallback=False)
            except Unsupported:
                if failed.failure.cause is not Cause.TIMED_OUT:
                    raise failed from None
                # We gave up on a silence to try a session that it lacks. It may only be slow.
                await self._read_over(first, platform, has_fallback=False)

    async def _read_over(self, transport: Transport, platform: platforms.Platform, *, has_fallback: bool) -> None:
        session = await transports.new_session(self.visit, platform, transport, self._dial, has_fallback=has_fallback)
        with closing(session):
            routine = Routine(self.visit, platform, session)
            self._won = (transport, await routine.read_config(), routine)
            if self._wants_outputs:
                await routine.read_outputs()

    def result(self, failure: Failure | None) -> Collected:
        visit, capture, transport = self.visit, None, None
        if self._won:
            transport, config, routine = self._won
            capture, failure = Capture(config, routine.outputs, routine.missing), None
            unread = "".join(f"; no {output}: {reason}" for output, reason in routine.missing.items())
            visit.passed[Step.COMMAND] = f"{len(config.text.splitlines())} lines of config over {transport}{unread}"
        seconds = time.monotonic() - self._started
        new_keys = tuple(visit.new_keys)
        return Collected(
            visit.target.name,
            capture,
            failure,
            transport,
            seconds,
            new_keys,
            visit.changed_key,
            visit.passed,
            self._began,
        )


def _platform_of(target: Target) -> platforms.Platform:
    try:
        return platforms.get(target.platform)
    except NotFound as unknown:
        hint = f"Correct it with {failures.edit(target, '--platform PLATFORM')}. {unknown.hint}"
        raise Failed(Step.INVENTORY, Cause.INCOMPLETE_INVENTORY, unknown.message, hint) from None
