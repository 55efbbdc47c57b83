"""Findings that share one cause: a change, a line that many lack, or a device that cannot be read."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from cmdb.timeline import spell_time
from compliance_rules import Rule
from netkeel.usecases.insights.conduct import changed_lines, diff_command
from netkeel.usecases.insights.results import BlindSpot, Insight, Kind
from netkeel.usecases.insights.wording import blind_spots, command, first_few, whom
from netkeel.usecases.investigate.changes import Change
from netkeel.usecases.investigate.replay import Stretch
from netkeel.usecases.what_if import Key, key_of
from netmodel.verdict import Evidence, Result, Severity, Status, devices_concerned
from netmodel.wording import count, some

_MANY = 3


class Causes:
    """Each failure is put down to one cause at most."""

    def __init__(self, results: Sequence[Result], folder: str | None) -> None:
        self._folder = folder
        self._unknown = [result for result in results if result.status is Status.UNKNOWN]
        self.broken_by: dict[Change, list[Result]] = {}  # The worst first.
        self._open: dict[Key, list[Result]] = defaultdict(list)
        for result in results:
            if result.status is Status.FAIL:
                self._open[key_of(result)].append(result)

    @property
    def unexplained(self) -> int:
        return sum(map(len, self._open.values()))

    def by_change(self, changes: Sequence[Change], stretches: Sequence[Stretch]) -> Iterator[Insight | BlindSpot]:
        """Latest first, since a check may have been broken, mended and broken again."""
        unsure: list[str] = []
        for stretch in reversed(stretches):
            touching: dict[str, set[int]] = defaultdict(set)
            for index in stretch.changes:
                for member in changes[index].devices:
                    touching[member.device].add(index)
            blamed: dict[int, list[Result]] = defaultdict(list)
            for result in (one for one in stretch.turned.broken if key_of(one) in self._open):
                suspects = {index for device in devices_concerned(result) for index in touching[device]}
                if len(suspects := suspects or set(stretch.changes[:2])) == 1:
                    blamed[suspects.pop()] += self._open.pop(key_of(result))
                else:
                    unsure.append(result.device)
            for index, results in blamed.items():
                self.broken_by[changes[index]] = _worst_first(results)
                yield _of_change(changes[index], results)
        why = "Checks began to fail among too many changes to tell which did it (try `netkeel incident`)"
        yield from blind_spots("causes", {why: unsure})

    def by_silence(self, silent: Mapping[str, Mapping[str, str]], unread: Collection[str]) -> Iterator[Insight]:
        """Given, for each way of being silent, each device's own reason. Only those with no config are `unread`."""
        way_of = {device: way for way, reasons in silent.items() for device in reasons if device in unread}
        clouded = Counter(way for one in self._unknown for way in {way_of.get(name) for name in devices_concerned(one)})
        for way, reasons in silent.items():
            devices = tuple(reasons)
            failures = sum(len(self._open.pop(("backup-recent", device, None), ())) for device in devices)
            effect = f", which leaves {count(clouded[way], 'check')} unknown" if clouded[way] else ""
            step = command("check", self._folder) if self._folder else command("status", *devices[:3])
            evidence = first_few(Evidence(device, reason) for device, reason in reasons.items())
            title = f"{whom(devices)}: {way}{effect}"
            yield Insight(Kind.SILENT, Severity.HIGH, title, devices, evidence, step, len(devices) + failures)

    def by_fix(self, rules: Sequence[Rule]) -> Iterator[Insight]:
        """Rules that fail in the very same places are told together, as one template would make them.

        A critical rule on whole devices is told alone. What is minor and long known is left to `check`.
        """
        alike = {rule.id: rule.id if rule.severity is Severity.CRITICAL else rule.pack for rule in rules}
        by_rule: dict[str, list[Key]] = defaultdict(list)
        for key in self._open:
            by_rule[key[0]].append(key)
        together: dict[object, list[Key]] = defaultdict(list)
        for rule, keys in by_rule.items():
            places = frozenset(key[1:] for key in keys)
            together[places, None if all(port for _, port in places) else alike[rule]] += keys
        for keys in together.values():
            results = _worst_first(result for key in keys for result in self._open[key])
            worst = results[0].severity
            is_wide = len({key[1:] for key in keys}) >= _MANY or sum(bool(key[2]) for key in keys) >= _MANY
            if worst is Severity.CRITICAL or (is_wide and worst is not Severity.LOW):
                for key in keys:
                    del self._open[key]
                yield self._of_fix(results)

    def _of_fix(self, results: Sequence[Result]) -> Insight:
        first, devices = results[0], tuple(dict.fromkeys(result.device for result in results))
        fix = "; ".join(line.strip() for line in first.fix.splitlines())
        ports = len({(result.device, result.interface) for result in results if result.interface})
        rules = list(dict.fromkeys(result.rule for result in results))
        where = f"{count(ports, 'port')} of {whom(devices)}" if ports else whom(devices)
        title = f"{some(rules, _MANY)} {'fail' if rules[1:] else 'fails'} on {where}"
        # The same words about a second device tell nothing new.
        told: dict[str, Result] = {}
        for result in results:
            told.setdefault(result.rule if rules[1:] else result.message, result)
        proof = [] if rules[_MANY:] else [*first.evidence[:2], Evidence(first.device, f"fix: {fix}")]
        evidence = first_few([*map(_told, list(told.values())[: _MANY if proof else None]), *proof])
        step = command("explain", first.rule, *([self._folder] if self._folder else []))
        return Insight(Kind.ONE_FIX, first.severity, title, devices, evidence, step, len(results))


def _of_change(change: Change, broken: Iterable[Result]) -> Insight:
    results, devices = _worst_first(broken), tuple(member.device for member in change.devices)
    first = next((one for one in change.devices if one.device in devices_concerned(results[0])), change.devices[0])
    what = results[0].rule + (f" and {count(len(results) - 1, 'other check')}" if results[1:] else "")
    title = f"A change to {whom(devices)} made {what} fail; it was seen {spell_time(change.time)}"
    evidence = first_few([*first_few(changed_lines(change, first.device))[:3], *map(_told, results[:3])])
    return Insight(Kind.ONE_CHANGE, results[0].severity, title, devices, evidence, diff_command(first), len(results))


def _worst_first(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: list(Severity).index(result.severity))


def _told(result: Result) -> Evidence:
    return Evidence(
        result.device, f"{result.rule}{f' on {result.interface}' if result.interface else ''}: {result.message}"
    )
