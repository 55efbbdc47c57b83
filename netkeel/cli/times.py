"""Times as people type them. One with no zone is in the user's: `--tz`, or else TZ, or else the machine's."""

import os
import re
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from netmodel.errors import BadInput

_FORMS = "Write it as 2026-12-24T14:30Z, '2026-12-24 14:30', 14:30, 'yesterday 14:30', 2h or '2h ago'."
_UNITS = {
    name: timedelta(seconds=seconds)
    for names, seconds in {
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86400,
        "w week weeks": 7 * 86400,
        "mo month months": 30 * 86400,
        "y year years": 365 * 86400,
    }.items()
    for name in names.split()
}
_AMOUNT = re.compile(r"([0-9]{1,9}) ?([a-z]+) ?")
_AGO = re.compile(rf"(?>(?:{_AMOUNT.pattern})+)")
_WRITTEN = re.compile(
    r"(?:(?P<day>today|yesterday|[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{8}(?=t))(?:[t ](?=[0-9])|$))?"
    r"(?:(?P<clock>[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]{1,9})?)?|(?<=t)[0-9]{4}(?:[0-9]{2})?)"
    r" ?(?P<zone>[+-][0-9]{2}(?::?[0-9]{2})?|[a-z]{1,6})?)?"
)
_YEARS = range(1970, 9999)


def parse_time(text: str, now: datetime | None = None) -> datetime:
    """In UTC. A bare clock time is the last one that has passed, and a bare date is its first moment."""
    now, words = now or datetime.now(UTC), " ".join(text.lower().split())
    try:
        found = now if words == "now" else _ago(words, now) or _written(words, now)
    except (ValueError, OverflowError):
        found = None
    if found is None or found.year not in _YEARS:
        raise BadInput(f"{text[:80]!r} is not a time that netkeel can read.", hint=_FORMS)
    return found.astimezone(UTC)


def parse_age(text: str) -> datetime:
    """For what is about to be removed, where taking months for minutes would cost history."""
    if re.search(r"[0-9] ?m\b", text, re.IGNORECASE):
        raise BadInput(f"{text} could mean minutes or months.", hint="Write 6mo for months, or 6min for minutes.")
    return parse_time(text)


def _ago(words: str, now: datetime) -> datetime | None:
    span = words.removesuffix("ago")
    amounts = _AMOUNT.findall(span) if _AGO.fullmatch(span) else []
    if not amounts or any(unit not in _UNITS for _, unit in amounts):
        return None
    return now - sum((int(number) * _UNITS[unit] for number, unit in amounts), timedelta())


def _written(words: str, now: datetime) -> datetime | None:
    if not (words and (parts := _WRITTEN.fullmatch(words))):
        return None
    day, clock, zone = parts["day"], parts["clock"] or "00:00", parts["zone"] or ""
    offset = "Z" if zone in ("z", "utc", "gmt") else "" if zone.isalpha() else zone
    of_day = datetime.fromisoformat(f"2000-01-01T{'0' * (clock[1] == ':')}{clock}{offset}").timetz()
    here = now.astimezone(of_day.tzinfo)
    if day in (None, "today", "yesterday"):
        is_yesterday = day == "yesterday" or (day is None and of_day.replace(tzinfo=None) > here.time())
        written = datetime.combine(here.date() - timedelta(days=is_yesterday), of_day)
    else:
        written = datetime.combine(datetime.fromisoformat(day), of_day)
    return written if written.tzinfo else _in_local_zone(written, zone, is_whole_day=not parts["clock"])


def _in_local_zone(wall: datetime, abbreviation: str, *, is_whole_day: bool) -> datetime:
    _check_environment()
    readings = sorted({datetime.fromtimestamp(wall.replace(fold=fold).timestamp(), UTC) for fold in (0, 1)})
    real = [local for reading in readings if (local := reading.astimezone()).replace(tzinfo=None) == wall]
    if is_whole_day:  # Some zones change their clocks at midnight.
        return real[0] if real else readings[-1]
    spelt = f"{wall:%Y-%m-%d %H:%M}"
    if not real:
        hint = "Give a time before or after the gap, or add an offset such as +01:00."
        raise BadInput(f"{spelt} did not exist in {_zone_name()}: the clocks went forward over it.", hint=hint)
    meant = [local for local in real if abbreviation in ("", (local.tzname() or "").lower())]
    if not meant:
        hint = "Add an offset such as +01:00 instead, or name the zone with --tz."
        raise BadInput(f"At {spelt}, {_zone_name()} is not on {abbreviation.upper()} time.", hint=hint)
    if meant[1:]:
        hint = f"Write {meant[0].isoformat()} for the first, or {meant[1].isoformat()} for the second."
        raise BadInput(f"{spelt} is ambiguous in {_zone_name()}: the clocks went back, so it came twice.", hint=hint)
    return meant[0]


def _zone_name() -> str:
    return os.environ.get("TZ") or "this machine's time zone"


def _is_zone(name: str) -> bool:
    from zoneinfo import TZPATH

    files = [Path(folder, name) for folder in TZPATH] if re.fullmatch(r"\w[\w+/-]{0,63}", name, re.ASCII) else []
    return any(file.is_file() and file.read_bytes().startswith(b"TZif") for file in files)


def _check_environment() -> None:
    """The C library takes a zone that it does not know for UTC, without a word."""
    name = os.environ.get("TZ", "").removeprefix(":")
    if re.fullmatch(r"[A-Za-z_]+(?:/[A-Za-z_-]+){1,2}", name) and not _is_zone(name):
        raise BadInput(f"TZ is {name}, a zone that this machine does not know.", hint="Correct it, or install tzdata.")


def _set_zone(name: str | None) -> None:
    os.environ.pop("TZ", None)
    os.environ.update({} if name is None else {"TZ": name})
    time.tzset()


def _use_zone(context: typer.Context, name: str | None) -> str | None:
    """For the whole command, so that the times it prints are in the same zone as those it was given."""
    if name is not None:
        zone = "UTC0" if name.upper() in ("UTC", "Z") else name
        if zone != "UTC0" and not _is_zone(zone):
            hint = "Name one such as Europe/Amsterdam or UTC. The names come from the system's tzdata."
            raise BadInput(f"{name[:80]!r} is not a time zone that this machine knows.", hint=hint)
        before = os.environ.get("TZ")
        context.find_root().call_on_close(lambda: _set_zone(before))
        _set_zone(zone)
    return name


def time_option(name: str, meaning: str) -> object:
    return typer.Option(name, parser=parse_time, metavar="WHEN", help=meaning)


_EXAMPLES = "'2026-12-24 14:30', 14:30, 'yesterday 14:30' or 2h."
At = Annotated[datetime | None, time_option("--at", f"As it was at this time: {_EXAMPLES}")]
Since = Annotated[datetime | None, time_option("--since", f"From this time on: {_EXAMPLES}")]
Before = Annotated[datetime | None, time_option("--before", "Up to this time.")]
# A command only has to list this parameter: it takes effect before any time is read.
Zone = Annotated[
    str | None,
    typer.Option(
        "--tz", callback=_use_zone, is_eager=True, metavar="ZONE", help="The zone of times, such as Asia/Tokyo."
    ),
]
