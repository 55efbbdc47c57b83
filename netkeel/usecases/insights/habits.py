"""What is usual for a team: when it makes changes, in which time zone, and what its tickets look like."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from netkeel.usecases.investigate.patterns import Pattern
from netmodel.errors import BadInput

DEFAULT_HOURS = "mon-fri 07:00-19:00"
DEFAULT_TICKET = r"\b(?:[A-Z][A-Z0-9]{1,9}-[0-9]+|(?i:chg|inc|crq|rfc|ritm|ticket)[ #-]?[0-9]+)\b|#[0-9]+"
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY, _CLOCK = "|".join(_DAYS), r"([01]?[0-9]|2[0-3]|24(?=:00)):([0-5][0-9])"
_SPAN = re.compile(rf"({_DAY})(?:-({_DAY}))? +{_CLOCK}-{_CLOCK}")
_MINUTES_A_DAY = 24 * 60
_MINUTES_A_WEEK = 7 * _MINUTES_A_DAY


@dataclass(frozen=True, slots=True)
class Habits:
    hours: str
    minutes: frozenset[int] = field(repr=False)  # The usual ones, counted from Monday 00:00.
    zones: Mapping[str, ZoneInfo]  # By site, in lower case. Other sites are in the user's zone.
    ticket: str

    @classmethod
    def read(cls, hours: str | None = None, zones: str | None = None, ticket: str | None = None) -> "Habits":
        """What is not given comes from the environment, or else is the default."""
        hours = hours or os.environ.get("NETKEEL_HOURS") or DEFAULT_HOURS
        ticket = ticket or os.environ.get("NETKEEL_TICKET") or DEFAULT_TICKET
        Pattern(ticket, is_regex=True)
        pairs = (zones or os.environ.get("NETKEEL_SITE_ZONES", "")).split(",")
        minutes = frozenset(minute for span in hours.split(",") for minute in _minutes(span))
        return cls(hours, minutes, dict(_zone(pair) for pair in pairs if pair.strip()), ticket)

    def local(self, time: datetime, site: str | None) -> datetime:
        return time.astimezone(self.zones.get((site or "").lower()))

    def is_usual(self, start: datetime, end: datetime, site: str | None) -> bool | None:
        """Of a moment somewhere in this window. None where the window has hours of both kinds."""
        seen = set()
        last = min(end, start + timedelta(weeks=1))
        # It steps through real time, not the wall clock's, so that a change of the clocks is followed.
        for step in range(int((last - start).total_seconds() // 60) + 2):
            local = self.local(min(last, start + timedelta(minutes=step)), site)
            seen.add(local.weekday() * _MINUTES_A_DAY + local.hour * 60 + local.minute in self.minutes)
            if len(seen) > 1:
                return None
        return seen.pop()


def _minutes(span: str) -> list[int]:
    if not (parts := _SPAN.fullmatch(span.strip().lower())):
        hint = "Write them as 'mon-fri 07:00-19:00', or 'mon-thu 08:00-18:00, sat 22:00-04:00'."
        raise BadInput(f"{span.strip()[:80]!r} cannot be read as days and hours.", hint=hint)
    first, last = _DAYS.index(parts[1]), _DAYS.index(parts[2] or parts[1])
    start, end = (int(parts[index]) * 60 + int(parts[index + 1]) for index in (3, 5))
    end += _MINUTES_A_DAY if end <= start else 0
    days = range(first, first + (last - first) % 7 + 1)
    return [(day * _MINUTES_A_DAY + minute) % _MINUTES_A_WEEK for day in days for minute in range(start, end)]


def _zone(pair: str) -> tuple[str, ZoneInfo]:
    site, _, name = pair.partition("=")
    try:
        return site.strip().lower(), ZoneInfo(name.strip())
    except (KeyError, ValueError, OSError):
        hint = "Write them as ams=Europe/Amsterdam,nrt=Asia/Tokyo."
        raise BadInput(f"{pair.strip()[:80]!r} does not give a site a known time zone.", hint=hint) from None
