"""What the verdicts would be with other configs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from fabric_model import build_fabric
from netkeel.usecases.read_facts import facts_of
from netkeel.usecases.survey import Survey
from netmodel.capture import Config
from netmodel.verdict import Result, Status, worst_first

Key = tuple[str, str, str | None]


@dataclass(frozen=True, slots=True)
class Turned:
    broken: tuple[Result, ...]  # As they are afterwards: they fail, and did not before or not as badly.
    mended: tuple[Result, ...]  # As they were before: they failed, and now pass or no longer apply.
    clouded: tuple[Result, ...]  # As they are afterwards: unknown, and they were not before.

    def __bool__(self) -> bool:
        return bool(self.broken or self.mended or self.clouded)


def with_configs(survey: Survey, configs: Mapping[str, Config]) -> Survey:
    """The same network and declarations, with these devices' configs in place of their own."""
    nodes = dict(survey.fabric.nodes)
    for name, config in configs.items():
        node = nodes[name]
        nodes[name] = replace(node, facts=facts_of(node.asset.platform or "", config), config_label="as proposed")
    built = build_fabric(nodes.values(), survey.declared)
    fabric = replace(
        survey.fabric,
        nodes=built.nodes,
        links=built.links,
        conflicts=built.conflicts,
        open_questions=built.open_questions,
        outside=built.outside,
    )
    changed, earlier = dict(configs), survey.config_of
    return replace(survey, fabric=fabric, config_of=lambda name: changed.get(name) or earlier(name))


def turned(before: Sequence[Result], after: Sequence[Result]) -> Turned:
    """A failure that is hidden by a new unknown, on its port or its whole device, does not count as mended."""
    old, new = _worst_by_key(before), _worst_by_key(after)

    def is_broken(result: Result) -> bool:
        was = old.get(key_of(result))
        return result.status is Status.FAIL and (was is None or worst_first(result) < worst_first(was))

    def is_mended(result: Result) -> bool:
        here, whole = new.get(key_of(result)), new.get((result.rule, result.device, None))
        is_hidden = here is None and whole is not None and whole.status is Status.UNKNOWN
        return result.status is Status.FAIL and not is_hidden and (here is None or here.status not in _OPEN)

    def is_clouded(result: Result) -> bool:
        was = old.get(key_of(result))
        return result.status is Status.UNKNOWN and (was is None or was.status is not Status.UNKNOWN)

    return Turned(
        tuple(filter(is_broken, new.values())),
        tuple(filter(is_mended, old.values())),
        tuple(filter(is_clouded, new.values())),
    )


_OPEN = (Status.FAIL, Status.UNKNOWN, Status.EXCEPTED)


def key_of(result: Result) -> Key:
    return result.rule, result.device, result.interface


def _worst_by_key(results: Iterable[Result]) -> dict[Key, Result]:
    worst: dict[Key, Result] = {}
    for result in results:
        if (other := worst.get(key_of(result))) is None or worst_first(result) < worst_first(other):
            worst[key_of(result)] = result
    return worst
