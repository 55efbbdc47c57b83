"""Reads one device as a backup would, and tells how each step went."""

from collections.abc import Mapping

from collectors.devices.results import Collected
from collectors.devices.runner import collect
from netmodel.access import Cause, Limits, Step, StepResult, Target

_ORDER = tuple(Step)
_NOT_NEEDED = {
    Step.NAME: "left to the jump host",
    Step.JUMP_HOST: "none is set",
    Step.KEY_EXCHANGE: "Telnet has none",
    Step.LOGIN: "the device asked for none",
}


def diagnose(target: Target, pinned: Mapping[str, str], timeout: float) -> tuple[tuple[StepResult, ...], Collected]:
    (collected,) = collect([target], pinned, Limits(concurrency=1, timeout=timeout))
    return steps_of(collected), collected


def steps_of(collected: Collected) -> tuple[StepResult, ...]:
    if (failure := collected.failure) and failure.cause in (Cause.SITE_DOWN, Cause.BROKER_DOWN):
        return (StepResult(failure.step, "failed", failure.reason),)  # No step was tried on the device.
    return tuple(_result(step, collected) for step in _ORDER)


def _result(step: Step, collected: Collected) -> StepResult:
    failure = collected.failure
    if failure and step is failure.step:
        return StepResult(step, "failed", failure.reason)
    if failure and _ORDER.index(step) > _ORDER.index(failure.step):
        return StepResult(step, "skipped", "not reached")
    if step in collected.passed:
        return StepResult(step, "ok", collected.passed[step])
    return StepResult(step, "skipped", _NOT_NEEDED.get(step, "not needed"))
