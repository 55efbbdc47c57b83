"""One timeline of changes over all devices. The same change on many of them is one entry."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import zip_longest

from cmdb.snapshot import Snapshot
from cmdb.timeline import Timeline, end_of, read_timeline, recorded_by, spell_time
from cmdb.versions import read_versions
from netkeel.usecases.investigate.devices import select_some
from netkeel.usecases.investigate.patterns import without_own_name
from netkeel.usecases.read_history import compare_versions
from netkeel.usecases.rights import needs
from netkeel.usecases.survey_store import caution_about
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.change import DiffLine, Mark
from netmodel.errors import BadInput, NetkeelError
from netmodel.history import is_ahead_of_clock
from netmodel.people import Right

_DEFAULT_PERIOD = timedelta(days=7)
_ONE_ROLLOUT = timedelta(hours=1)  # The longest pause between two devices that get the same change.
_SEEN_LATE = timedelta(days=1)  # And where the later one had no backup in between.


@dataclass(frozen=True, slots=True)
class DeviceChange:
    """It was made after `after`, when the device was last seen without it, and by `time`."""

    device: str
    site: str | None
    version: int
    after: datetime | None
    time: datetime
    author: str | None  # Whom the device or the old tool names.
    recorded_by: str | None  # Who ran the backup, import or push that stored it.
    reason: str | None


@dataclass(frozen=True, slots=True)
class Change:
    devices: tuple[DeviceChange, ...]  # In the order that they were seen.
    lines: tuple[DiffLine, ...]
    unknown: str | None = None  # Why there are no lines.

    @property
    def time(self) -> datetime:
        return self.devices[0].time


@dataclass(frozen=True, slots=True)
class Changes:
    since: datetime
    before: datetime
    changes: tuple[Change, ...]  # Oldest first.
    cautions: tuple[str, ...]


@needs(Right.READ, per_site=True)
def list_changes(
    workspace: Workspace,
    selectors: Sequence[str] = (),
    since: datetime | None = None,
    before: datetime | None = None,
    *,
    seen_later: bool = False,
) -> Changes:
    """`seen_later` adds those that were seen after the period, and may have been made in it."""
    end = before or datetime.now(UTC)
    start = since or end - _DEFAULT_PERIOD
    if start > end:
        raise BadInput(f"{spell_time(start)} is later than {spell_time(end)}.", hint="Start the period earlier.")
    singles: list[Change] = []
    later, unwatched, empty, ahead = [], [], [], []
    with workspace.read() as store:
        records = recorded_by(store, start)
        for asset in select_some(store, selectors, retired=True):
            timeline = read_timeline(store, asset.name)
            numbers, following = _versions_in(timeline, start, end)
            singles += _changes_of(store, asset, timeline, numbers + (following if seen_later else []), records)
            later += [asset.name] if following and not seen_later else []
            ahead += [asset.name] if any(is_ahead_of_clock(seen.first) for seen in timeline.sightings.values()) else []
            if not asset.retired and not timeline.latest:
                empty.append(asset.name)
            elif not asset.retired and timeline.last_seen_before(end if seen_later else start):
                unwatched.append(asset.name)
    since_when = spell_time(end if seen_later else start)
    cautions = (
        *caution_about(later, "A change that was seen after this period may have been made in it"),
        *caution_about(unwatched, f"Not backed up since {since_when}, so a change may be missing"),
        *caution_about(ahead, "A version is dated in the future, so a change may be missing"),
        *caution_about(empty, "No config is stored, so nothing is known of changes"),
    )
    return Changes(start, end, tuple(_grouped(singles)), cautions)


def _versions_in(timeline: Timeline, start: datetime, end: datetime) -> tuple[list[int], list[int]]:
    """Those seen in the period, and those seen later whose window reaches into it. A first version is no change."""
    inside, following = [], []
    for seen in timeline.sightings.values():
        previous = timeline.sightings.get(seen.number - 1)
        if seen.number > 1 and start <= seen.first <= end_of(end):
            inside.append(seen.number)
        elif previous and previous.last < end < seen.first:
            following.append(seen.number)
    return inside, following


def _changes_of(
    store: Snapshot,
    asset: Asset,
    timeline: Timeline,
    numbers: Sequence[int],
    records: Mapping[datetime, tuple[str, str | None]],
) -> Iterator[Change]:
    def change(number: int, author: str | None, lines: tuple[DiffLine, ...], unknown: str | None) -> Change:
        time, previous = timeline.sightings[number].first, timeline.sightings.get(number - 1)
        after = min(previous.last, time) if previous else None
        record = records.get(time, (None, None))
        return Change((DeviceChange(asset.name, asset.site, number, after, time, author, *record),), lines, unknown)

    unread, old = set(numbers), None
    for new in read_versions(store, asset.name, min(numbers) - 1, max(numbers)) if numbers else ():
        number = new.version.version
        if number in unread and old and old.version.version == number - 1:
            unread.remove(number)
            try:
                # With no lines, it is only a better copy of the same config.
                if lines := compare_versions(old, new):
                    yield change(number, new.version.author, lines, None)
            except NetkeelError:
                yield change(number, new.version.author, (), "the two versions cannot be compared")
        old = new
    for number in sorted(unread):
        fate = "pruned" if timeline.is_pruned(number) or timeline.is_pruned(number - 1) else "damaged"
        yield change(number, None, (), f"that version or the one before it is {fate}")


def _grouped(singles: Iterable[Change]) -> Iterator[Change]:
    groups: list[list[Change]] = []
    newest_like: dict[Hashable, int] = {}
    newest_of: dict[str, int] = {}
    for single in sorted(singles, key=lambda one: (one.time, one.devices[0].device, one.devices[0].version)):
        member = single.devices[0]
        key = single.unknown, tuple((line.mark, line.text, line.note) for line in _essence(single))
        index = newest_like.get(key, -1)
        # Joining an entry before the device's previous change would put its changes out of order.
        if index <= newest_of.get(member.device, -1) or not _belongs(member, groups[index][-1].time):
            index = newest_like[key] = len(groups)
            groups.append([])
        groups[index].append(single)
        newest_of[member.device] = index
    for first, *others in groups:
        is_literal = all(_texts(other) == _texts(first) for other in others)
        lines = first.lines if is_literal else _essence(first)
        yield Change(tuple(one.devices[0] for one in (first, *others)), lines, first.unknown)


def _belongs(member: DeviceChange, last_seen: datetime) -> bool:
    may_be_as_old = member.after is not None and member.after < last_seen
    return member.time - last_seen <= (_SEEN_LATE if may_be_as_old else _ONE_ROLLOUT)


def _texts(change: Change) -> list[str]:
    return [line.text for line in change.lines]


def _essence(single: Change) -> tuple[DiffLine, ...]:
    """What changed and its parents, without the device's name or the lines that only stand next to it."""
    return tuple(
        replace(line, text=without_own_name(single.devices[0].device, line.text), line=None)
        for line, following in zip_longest(single.lines, single.lines[1:])
        if line.mark is not Mark.CONTEXT or (following and _depth(following) > _depth(line))
    )


def _depth(line: DiffLine) -> int:
    return len(line.text) - len(line.text.lstrip())
