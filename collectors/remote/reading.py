"""Reads many devices through their worker. What a restart of it lost is asked for again, and nothing else is."""

import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from collectors.devices.asking import Question, Reply
from collectors.devices.results import Collected
from collectors.remote.line import JobLost, Line
from collectors.remote.messages import Ask, Collect, Visited, Work, is_whole
from collectors.remote.pins import SitePins
from collectors.remote.post import Post
from netmodel.access import Cause, Failure, Limits, Step, Target
from netmodel.errors import BrokerDown, SiteDown

_RESTARTS_IN_A_ROW = 3


def collect(
    post: Post, patience: float, targets: Sequence[Target], pins: SitePins, limits: Limits, stop: threading.Event
) -> Generator[Collected, None, None]:
    def work(left: Mapping[str, Target]) -> Work:
        return Collect(tuple(left.values()), pins.on_the_way(left.values()), limits)

    with closing(Line(post, patience, stop)) as line, closing(_visit(line, targets, pins, work)) as replies:
        yield from (reply.visit for reply in replies)


def ask(
    post: Post, patience: float, questions: Sequence[Question], pins: SitePins, limits: Limits, stop: threading.Event
) -> Generator[Reply, None, None]:
    def work(left: Mapping[str, Target]) -> Work:
        unanswered = tuple(question for question in questions if question.target.name in left)
        return Ask(unanswered, pins.on_the_way(left.values()), limits)

    with closing(Line(post, patience, stop)) as line:
        yield from _visit(line, [question.target for question in questions], pins, work)


def _visit(
    line: Line, targets: Sequence[Target], pins: SitePins, work: Callable[[Mapping[str, Target]], Work]
) -> Generator[Reply, None, None]:
    """Exactly one reply a target."""
    left, restarts = {target.name: target for target in targets}, 0
    try:
        while left:
            try:
                for reply in _replies(line, work(left), left, pins):
                    restarts = 0
                    yield reply
            except JobLost:
                if (restarts := restarts + 1) == _RESTARTS_IN_A_ROW:
                    raise line.failed("keeps restarting, or its key is in use on two machines") from None
    except SiteDown as down:
        cause = Cause.BROKER_DOWN if isinstance(down, BrokerDown) else Cause.SITE_DOWN
        failure = Failure(Step.CONNECT, cause, down.message, down.hint)
        yield from (Reply("", Collected(name, None, failure, None, 0.0)) for name in left)


def _replies(line: Line, work: Work, left: dict[str, Target], pins: SitePins) -> Iterator[Reply]:
    """Takes each device that is answered for out of `left`."""
    with closing(line.run(work)) as items:
        for item in items:
            if not (isinstance(item, Visited) and item.collected.name in left):
                raise line.failed("answered something that it was not asked")
            if isinstance(work, Collect) and not is_whole(item.collected):
                raise line.failed("answered with neither a config nor a failure")
            collected = pins.vetted(left.pop(item.collected.name), item.collected)
            began = min(line.began + max(item.began, 0), time.time())  # On the hub's clock, and erring early.
            yield Reply(item.text, replace(collected, began=began))
    if left:
        raise line.failed("left devices out of its answer")
