"""Changes that were made at unusual hours, or with no ticket."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from cmdb.drift import read_baselines
from cmdb.snapshot import Snapshot
from cmdb.versions import list_versions
from netkeel.usecases.insights.habits import Habits
from netkeel.usecases.insights.results import BlindSpot, Insight, Kind
from netkeel.usecases.insights.wording import blind_spots, command, first_few, whom
from netkeel.usecases.investigate.changes import Change, DeviceChange
from netkeel.usecases.investigate.patterns import Pattern
from netmodel.change import Mark
from netmodel.verdict import Evidence, Severity
from netmodel.wording import count

_OWN_CHANGES = ("push", "rollback")
_SUBJECT = "hours"


def judge_conduct(store: Snapshot, changes: Sequence[Change], habits: Habits) -> Iterator[Insight | BlindSpot]:
    judge = _Judge(store, changes, habits)
    unticketed: list[DeviceChange] = []
    for change in changes:
        lacking = [member for member in change.devices if not judge.has_ticket(member)]
        unticketed += lacking
        if odd := {member: when for member in change.devices if (when := judge.unusual_time(member))}:
            yield _at_odd_hours(change, odd, habits, has_ticket=odd.keys().isdisjoint(lacking))
    if unticketed:
        yield _without_ticket(unticketed[::-1], habits)
    yield from blind_spots(_SUBJECT, judge.untimed)
    sites = {member.site for change in changes for member in change.devices if member.site}
    if assumed := sorted(site for site in sites if site.lower() not in habits.zones):
        why = f"No time zone is given with --site-zones, so yours ({datetime.now().astimezone():%Z}) is assumed"
        yield from blind_spots(_SUBJECT, {why: assumed})


class _Judge:
    def __init__(self, store: Snapshot, changes: Sequence[Change], habits: Habits) -> None:
        self._habits, self._ticket = habits, Pattern(habits.ticket, is_regex=True)
        self._is_usual = cache(habits.is_usual)
        self._baselines = read_baselines(store)
        earliest = {one.device: one.version - 1 for change in reversed(changes) for one in change.devices}
        self._sources = {
            (device, version.version): version.source.partition(":")[0]
            for device, first in earliest.items()
            for version in list_versions(store, device, first)
        }
        self.untimed: dict[str, list[str]] = defaultdict(list)

    def has_ticket(self, member: DeviceChange) -> bool:
        """A change that a backup found gets its ticket afterwards, from the baseline that approves it."""
        baseline = self._baselines.get(member.device)
        approval = baseline.reason if baseline and baseline.version >= member.version else None
        return any(self._ticket.is_in(text) for text in (member.reason, approval) if text)

    def unusual_time(self, member: DeviceChange) -> str | None:
        """In words, if every moment at which it can have been made is unusual."""
        source, previous = (self._sources.get((member.device, member.version - back)) for back in (0, 1))
        start = member.time if source in _OWN_CHANGES else member.after
        if start is None or (source not in _OWN_CHANGES and "import" in (source, previous)):
            self.untimed["An imported file does not tell when a change was made"].append(member.device)
            return None
        is_usual = self._is_usual(_to_the_minute(start), _to_the_minute(member.time), member.site)
        if is_usual is None:
            self.untimed["Backups are too far apart to tell the hour of a change"].append(member.device)
        if is_usual is not False:
            return None
        first, last = (_spell(self._habits.local(time, member.site)) for time in (start, member.time))
        return f"at {last}" if first == last else f"between {first} and {last}"


def _to_the_minute(time: datetime) -> datetime:
    return time.replace(second=0, microsecond=0)


def _spell(time: datetime) -> str:
    return f"{time:%a %Y-%m-%d %H:%M %Z}"


def changed_lines(change: Change, device: str) -> Iterator[Evidence]:
    return (Evidence(device, f"{one.mark} {one.text.strip()}") for one in change.lines if one.mark is not Mark.CONTEXT)


def diff_command(member: DeviceChange) -> str:
    return command("diff", f"{member.device}@{member.version}")


def _at_odd_hours(change: Change, odd: dict[DeviceChange, str], habits: Habits, *, has_ticket: bool) -> Insight:
    first, devices = next(iter(odd)), tuple(member.device for member in odd)
    times = [Evidence(one.device, f"changed {when}{_by(one)}") for one, when in list(odd.items())[:3]]
    return Insight(
        Kind.ODD_HOURS,
        Severity.LOW if has_ticket else Severity.MEDIUM,
        f"A change to {whom(devices)} was made outside {habits.hours}{'' if has_ticket else ', with no ticket'}",
        devices,
        first_few([*times, *changed_lines(change, first.device)]),
        diff_command(first),
        len(devices),
    )


def _without_ticket(members: Sequence[DeviceChange], habits: Habits) -> Insight:
    devices = tuple(dict.fromkeys(member.device for member in members))
    evidence = first_few(
        Evidence(one.device, f"version {one.version}, seen {_spell(habits.local(one.time, one.site))}{_by(one)}")
        for one in members
    )
    title = f"No ticket is named for {count(len(members), 'change')} to {whom(devices)}"
    return Insight(Kind.NO_TICKET, Severity.LOW, title, devices, evidence, diff_command(members[0]), len(members))


def _by(member: DeviceChange) -> str:
    return f", by {member.author}" if member.author else ""
