"""When versions were seen. A version's time is when netkeel first had it, so the change itself came earlier."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, func, select

from cmdb.devices import device_row, state_of
from cmdb.retention import pruned_times
from cmdb.snapshot import Snapshot
from cmdb.tables import AttemptRow, AuditRow, VersionRow
from netmodel.errors import Damaged, NotFound
from netmodel.history import Outcome


@dataclass(frozen=True, slots=True)
class Sighting:
    number: int
    first: datetime
    last: datetime  # The last backup that still found it on the device; `first` if there was none.
    is_pruned: bool


@dataclass(frozen=True, slots=True)
class Timeline:
    device: str
    sightings: dict[int, Sighting]  # By number, in order. Only damage leaves a number out.
    latest: int

    def at(self, time: datetime) -> Sighting:
        """The version that was the latest at that time."""
        limit, hint = end_of(time), f"`netkeel history {self.device}` lists its versions."
        found = next((seen for seen in reversed(self.sightings.values()) if seen.first <= limit), None)
        following = found.number + 1 if found else 1
        if following <= self.latest and following not in self.sightings:
            message = f"{self.device}@{following} is missing, and may be the version of that time."
            raise Damaged(message, hint="Run `netkeel verify` to see which versions are good.")
        if found is None:
            raise NotFound(f"{self.device} had no version yet at {spell_time(time)}.", hint=hint)
        return found

    def is_pruned(self, number: int) -> bool:
        return number in self.sightings and self.sightings[number].is_pruned

    def last_seen_before(self, time: datetime) -> bool:
        return all(seen.last < time for seen in self.sightings.values())

    def is_unsure_at(self, time: datetime) -> bool:
        """Whether the next change may already have been made, and not yet seen."""
        found = self.at(time)
        return (found.number < self.latest and found.last < time) or self.came_twice(time)

    def came_twice(self, time: datetime) -> bool:
        """Whether the clock had passed that time, and stepped back, before the version of that time was seen."""
        return self.reached_by(self.at(time).number) > end_of(time)

    def reached_by(self, number: int) -> datetime:
        """The latest time of any version up to that one: its own, unless the clock stepped back."""
        return max(seen.first for seen in self.sightings.values() if seen.number <= number)


def end_of(time: datetime) -> datetime:
    """Times are shown to the second, so one that is given to the second takes in all of that second."""
    return time if time.microsecond else time + timedelta(microseconds=999_999)


def spell_time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S %Z}"


def read_timeline(store: Snapshot, device: str) -> Timeline:
    owner = device_row(store, device)
    kept = dict(store.session.exec(select(VersionRow.number, VersionRow.time).filter_by(device_id=owner.id)).all())
    confirmations = (
        select(AttemptRow.version, func.max(AttemptRow.time))
        .where(AttemptRow.device_id == owner.id, col(AttemptRow.outcome).in_((Outcome.NEW, Outcome.UNCHANGED)))
        .where(~col(AttemptRow.source).startswith("import"))  # A file says nothing of the device's state now.
        .group_by(col(AttemptRow.version))
    )
    confirmed = dict(store.session.exec(confirmations).all())
    sightings = {
        number: Sighting(number, time, max(time, confirmed.get(number, time)), number not in kept)
        for number, time in sorted((pruned_times(store, owner) | kept).items())
    }
    return Timeline(owner.name, sightings, state_of(store, owner).version or 0)


def recorded_by(store: Snapshot, since: datetime | None = None) -> dict[datetime, tuple[str, str | None]]:
    """Who stored the versions of each time, and why. A write has one time, which unlike a name survives renames."""
    query = select(AuditRow.time, AuditRow.actor, AuditRow.reason).where(AuditRow.action == "version.add")
    rows = store.session.exec(query.where(AuditRow.time >= since) if since else query)
    return {time: (actor, reason) for time, actor, reason in rows}
