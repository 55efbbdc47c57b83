"""Gets one answer from one device, falling back from one transport to the next."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial

import platforms
from collectors.devices import failures, transports
from collectors.devices.failures import Failed, Unsupported
from collectors.devices.results import Collected
from collectors.devices.route import Router
from collectors.devices.routine import Routine
from collectors.devices.sessions import Session
from collectors.devices.visit import Visit
from netmodel.access import Step


async def interview(visit: Visit, router: Router, commands: Sequence[str]) -> tuple[str, Collected]:
    """Never raises: whatever goes wrong is this device's failure."""
    text, failure, started = "", None, time.monotonic()
    try:
        async with visit.clock.limit(visit.run.limits.timeout):
            text = await _over_any_transport(visit, router, commands)
    except Exception as error:
        failure = visit.explain(error).failure
    seconds, keys = time.monotonic() - started, tuple(visit.new_keys)
    return text, Collected(visit.target.name, None, failure, None, seconds, keys, visit.changed_key)


async def _over_any_transport(visit: Visit, router: Router, commands: Sequence[str]) -> str:
    platform = platforms.get(visit.target.platform)
    first, *others = transports.in_order(visit.target, platform)
    connect = partial(transports.new_session, visit, platform, dial=partial(router.dial, visit))
    try:
        return await _converse(visit, platform, await connect(first, has_fallback=bool(others)), commands)
    except Unsupported:
        if not others:
            raise
    except Failed as failed:
        # Until a backup has shown which transport works, the fault may be the transport's and not the command's.
        if not others or failed.failure.step is not Step.COMMAND or visit.target.last_transport:
            raise
        with suppress(Unsupported):
            return await _converse(visit, platform, await connect(others[0], has_fallback=False), commands)
        raise
    return await _converse(visit, platform, await connect(others[0], has_fallback=False), commands)


async def _converse(visit: Visit, platform: platforms.Platform, session: Session, commands: Sequence[str]) -> str:
    with closing(session):
        if not commands:
            return (await Routine(visit, platform, session).read_config()).text
        errors = []
        for command in commands:
            answer = await session.run(command)
            if answer.broken and not answer.ended:
                raise failures.connection_lost(visit.target, Step.COMMAND, f"during `{command}`")
            # Our password is not masked in the error: devices repeat arguments, so a mask would confirm a guess.
            error = platforms.refusal(platform, answer.text if answer.text.strip() else answer.errors)
            if not (error or answer.status):
                return answer.text
            errors.append(error or f"it ended with status {answer.status}.")
        raise failures.command_refused(visit.target, commands[0], errors[0])
