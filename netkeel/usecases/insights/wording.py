"""How insights name their devices, evidence and commands."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from netkeel.usecases.insights.results import BlindSpot
from netkeel.usecases.survey_store import caution_about
from netmodel.verdict import Evidence
from netmodel.wording import count

_EVIDENCE_KEPT = 6


def whom(devices: Sequence[str]) -> str:
    return count(len(devices), "device") if devices[2:] else " and ".join(devices)


def first_few(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    return tuple(islice(evidence, _EVIDENCE_KEPT))


def command(*words: str) -> str:
    return shlex.join(("netkeel", *words))


def blind_spots(subject: str, devices_by_reason: Mapping[str, Sequence[str]]) -> Iterator[BlindSpot]:
    for reason, devices in devices_by_reason.items():
        yield from (BlindSpot(subject, text) for text in caution_about(list(dict.fromkeys(devices)), reason))
