"""When a schedule is next due. APScheduler walks the calendar; what a cron line means is settled here.

Its own reading differs from cron's: it counts weekdays from Monday, and wants both day fields to match.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from netmodel.errors import BadInput
from netmodel.history import Schedule

if TYPE_CHECKING:
    from apscheduler.triggers.cron import CronTrigger

_MINUTE = timedelta(minutes=1)
_LARGEST_SHIFT = timedelta(hours=2)  # Of a clock that is put back.
_LARGEST_STEP = timedelta(hours=3)  # Beyond which cron too takes it for a correction.
_LONGEST_WAIT = timedelta(days=41 * 366)  # The 29th of February on a given weekday.
_PART = re.compile(
    r"(?:\*|(?P<first>[0-9]{1,2}|[a-z]{3})(?:-(?P<last>[0-9]{1,2}|[a-z]{3}))?)(?:/(?P<step>[0-9]{1,3}))?"
)
_HINT = "Write minute, hour, day, month and weekday, in quotes: '30 2 * * mon-fri'."
_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@dataclass(frozen=True, slots=True)
class _Field:
    title: str
    low: int
    high: int
    names: tuple[str, ...] = ()


_FIELDS = (
    _Field("minute", 0, 59),
    _Field("hour", 0, 23),
    _Field("day", 1, 31),
    _Field("month", 1, 12, ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")),
    _Field("weekday", 0, 7, ("sun", "mon", "tue", "wed", "thu", "fri", "sat")),
)


def next_run(schedule: Schedule, counted_from: datetime | None, now: datetime) -> datetime | None:
    if schedule.paused:
        return None
    if counted_from is None:
        return now
    if schedule.cron:
        return next_due(schedule.cron, schedule.timezone or "UTC", counted_from, now)
    # One in the future means that the clock stepped back.
    return now if counted_from > now else counted_from + timedelta(seconds=schedule.every_seconds)


def next_due(line: str, timezone: str, last: datetime, now: datetime) -> datetime:
    """A small step back of the clock repeats no run. After a large one, it runs at once and counts from there."""
    return now if last - now > _LARGEST_STEP else next_match(line, timezone, last)


@lru_cache(maxsize=1024)
def next_match(line: str, timezone: str, after: datetime) -> datetime:
    """As in Vixie cron, a line with `*` for its minute or hour follows the clock through a change of its offset.

    Any other runs once: at the first of two such times, or as soon as a skipped one has passed.
    """
    zone, words = zone_named(timezone), _MACROS.get(line.strip().lower(), line).lower().split()
    if len(words) != len(_FIELDS):
        raise BadInput(f"The cron line {line!r} has {len(words)} fields, not 5.", hint=_HINT)
    follows_clock = any(word.startswith("*") for word in words[:2])
    best = None
    for wall in _wall_times(words, after.astimezone(zone).replace(tzinfo=UTC) - _LARGEST_SHIFT):
        instants = _instants(wall, zone, follows_clock=follows_clock)
        if best and instants and instants[0] >= best:
            break
        best = min((one for one in (*instants, best) if one and one > after), default=None)
    if best is None:
        raise BadInput(f"The cron line {line!r} names a day that never comes.", hint=_HINT)
    return best


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInput(f"{name} is not a time zone.", hint="Write it as Europe/Amsterdam, or UTC.") from None


def local_zone() -> str:
    """Its name is what is stored, since the service may run with another TZ."""
    from tzlocal import get_localzone_name

    try:
        return zone_named(get_localzone_name() or "UTC").key
    except (LookupError, ValueError, BadInput):
        raise BadInput("This machine's time zone has no name.", hint="Give --tz.") from None


def _wall_times(words: list[str], start: datetime) -> Iterator[datetime]:
    """Readings of a wall clock, held in UTC so that the calendar has no gaps."""
    triggers = _triggers(words, start + _LONGEST_WAIT)
    while found := [time for trigger in triggers if (time := trigger.get_next_fire_time(None, start))]:
        yield min(found)
        start = min(found) + _MINUTE


def _triggers(words: list[str], end: datetime) -> list["CronTrigger"]:
    from apscheduler.triggers.cron import CronTrigger

    *values, weekdays = (_values(word, field) for word, field in zip(words, _FIELDS, strict=True))
    minute, hour, day, month, weekday = (
        ",".join(map(str, sorted(numbers))) for numbers in (*values, {(number - 1) % 7 for number in weekdays})
    )
    either_will_do = not words[2].startswith("*") and not words[4].startswith("*")
    days = [(day, "*"), ("*", weekday)] if either_will_do else [(day, weekday)]
    return [
        CronTrigger(minute=minute, hour=hour, day=one, month=month, day_of_week=other, timezone=UTC, end_date=end)
        for one, other in days
    ]


def _values(word: str, field: _Field) -> set[int]:
    wrong = BadInput(f"{word!r} is not a {field.title} of a cron line: those are {field.low}-{field.high}.", hint=_HINT)

    def number(text: str) -> int:
        if not text.isdigit() and text not in field.names:
            raise wrong
        return int(text) if text.isdigit() else field.names.index(text) + field.low

    values: set[int] = set()
    for text in word.split(","):
        if not (part := _PART.fullmatch(text)):
            raise wrong
        first = number(part["first"]) if part["first"] else field.low
        last = number(part["last"]) if part["last"] else first if part["first"] and not part["step"] else field.high
        last = 7 if field.title == "weekday" and last == 0 < first else last  # As in fri-sun.
        if not (field.low <= first <= last <= field.high and (step := int(part["step"] or 1))):
            raise wrong
        values.update(range(first, last + 1, step))
    return values


def _instants(wall: datetime, zone: ZoneInfo, *, follows_clock: bool) -> list[datetime]:
    early, late = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if early > late:  # The clock skips this reading.
        return [] if follows_clock else _instants(wall + _MINUTE, zone, follows_clock=False)
    return [early, late] if follows_clock else [early]
