"""Millions of results, of which those that only pass stay packed until they are asked for."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple, overload

from compliance_rules import Rule
from compliance_rules.verdicts import Verdict, is_quiet
from netkeel.usecases.scaling.packing import pack, unpack
from netmodel.link import Endpoint
from netmodel.verdict import Evidence, Result, Severity, Status

_STATUSES = {status.value: status for status in Status}


class Lot(NamedTuple):
    """What one rule says of one device. It does not name the device, so that like devices can share it."""

    packed: bytes
    size: int
    passes: int
    is_quiet: bool
    cites: tuple[str, ...]  # The other devices in its evidence.


class Run(NamedTuple):
    """One rule's results, in order: a quiet lot with its device, or results that are at hand."""

    rule: Rule
    devices: list[str]
    parts: list[Lot | Sequence[Result]]


def pack_lot(device: str, verdicts: Sequence[Verdict]) -> Lot:
    once: Callable[[Any, Any], Any] = {}.setdefault  # What is one object is packed once.
    rows = []
    cites: dict[str, None] = {}
    for one in verdicts:
        lines = tuple([(None if at.device == device else at.device, at.text, at.line) for at in one.evidence])
        cites.update({line[0]: None for line in lines if line[0] is not None})
        port = one.subject.interface if isinstance(one.subject, Endpoint) else None
        extras = one.severity, one.fix, one.declared, one.hurts, one.remedy
        rows.append((one.status.value, port, once(one.message, one.message), once(lines, lines), once(extras, extras)))
    passes = sum(one.status is Status.PASS for one in verdicts)
    return Lot(pack(rows), len(rows), passes, all(map(is_quiet, verdicts)), tuple(cites))


def open_lot(rule: Rule, device: str, lot: Lot) -> list[Result]:
    results, evidence = [], {}
    for status, port, message, lines, (severity, fix, declared, hurts, remedy) in _rows(lot.packed):
        if id(lines) not in evidence:
            evidence[id(lines)] = tuple([Evidence(device if at is None else at, text, n) for at, text, n in lines])
        heading: tuple[str, Status, Severity] = rule.id, _STATUSES[status], severity or rule.severity
        cited = evidence[id(lines)]
        results.append(Result(*heading, device, port, message, cited, fix or rule.fix, declared, hurts, remedy))
    return results


@lru_cache(maxsize=256)
def _rows(packed: bytes) -> Any:
    return unpack(packed)


class Results(Sequence[Result]):
    """Reads as the tuple that it stands for."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self._runs = list(runs)

    def notable(self, and_all_of: str | None = None) -> Iterator[Result]:
        """All that are not quiet, some that are, and with `and_all_of` every one of that rule."""
        for run in self._runs:
            if run.rule.id == and_all_of:
                yield from Results([run])
            else:
                yield from (result for part in run.parts if not isinstance(part, Lot) for result in part)

    @cached_property
    def totals(self) -> Counter[Status]:
        lots = [part for run in self._runs for part in run.parts if isinstance(part, Lot)]
        passes = sum(lot.passes for lot in lots)
        quiet = Counter({Status.PASS: passes, Status.NOT_APPLICABLE: sum(lot.size for lot in lots) - passes})
        return quiet + Counter(result.status for result in self.notable())

    def amended(self, amend: Callable[[Sequence[Result]], Sequence[Result]]) -> "Results":
        """`amend` must leave quiet results as they are, for it is not shown all of them."""
        return Results(
            run._replace(parts=[part if isinstance(part, Lot) else amend(part) for part in run.parts])
            for run in self._runs
        )

    def within(self, covers: Callable[[Iterable[str]], bool]) -> "Results":
        def share(rule: Rule, device: str, part: Lot | Sequence[Result]) -> Lot | Sequence[Result]:
            if not isinstance(part, Lot):
                return concerning(part, covers)
            if covers([device]):
                return part
            return concerning(open_lot(rule, device, part), covers) if covers(part.cites) else ()

        return Results(
            run._replace(parts=[share(run.rule, *one) for one in zip(run.devices, run.parts, strict=True)])
            for run in self._runs
        )

    @cached_property
    def _starts(self) -> tuple[list[int], list[list[int]]]:
        """Where each run starts, and within it each part. Each list ends with the length of the whole."""
        sizes = ((part.size if isinstance(part, Lot) else len(part) for part in run.parts) for run in self._runs)
        inner = [list(accumulate(one, initial=0)) for one in sizes]
        return list(accumulate((one[-1] for one in inner), initial=0)), inner

    def __len__(self) -> int:
        return self.totals.total()

    def __iter__(self) -> Iterator[Result]:
        for run in self._runs:
            for device, part in zip(run.devices, run.parts, strict=True):
                yield from open_lot(run.rule, device, part) if isinstance(part, Lot) else part

    @overload
    def __getitem__(self, index: int) -> Result: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Result, ...]: ...

    def __getitem__(self, index: int | slice) -> Result | tuple[Result, ...]:
        if isinstance(index, slice):
            return tuple(self[place] for place in range(len(self))[index])
        place, (outer, inner) = range(len(self))[index], self._starts
        number = bisect_right(outer, place) - 1
        run, place = self._runs[number], place - outer[number]
        at = bisect_right(inner[number], place) - 1
        part = run.parts[at]
        return (open_lot(run.rule, run.devices[at], part) if isinstance(part, Lot) else part)[place - inner[number][at]]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Results | tuple):
            return NotImplemented
        return len(self) == len(other) and all(ours == theirs for ours, theirs in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __add__(self, other: Sequence[Result]) -> tuple[Result, ...]:
        return (*self, *other)

    def __radd__(self, other: Sequence[Result]) -> tuple[Result, ...]:
        return (*other, *self)


def concerning(results: Iterable[Result], covers: Callable[[Iterable[str]], bool]) -> list[Result]:
    """A fault on a link is reported at one end, but it concerns both."""
    return [one for one in results if covers({one.device, *(line.device for line in one.evidence)})]
