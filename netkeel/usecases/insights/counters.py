"""PFC and drop counters that rose in the last day."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from cmdb.attempts import read_health
from cmdb.counters import COUNTER_OUTPUTS, Reading, read_readings
from cmdb.observations import unread_outputs
from cmdb.snapshot import Snapshot
from cmdb.timeline import spell_time
from netkeel.usecases.insights.results import BlindSpot, Insight, Kind
from netkeel.usecases.insights.wording import blind_spots, command, first_few, whom
from netmodel.errors import Damaged
from netmodel.history import Health
from netmodel.verdict import Evidence, Severity
from netmodel.wording import count

_RECENT = timedelta(days=1)
_FIELDS = {"dropped": "drops", "pauses_sent": "pauses sent", "pauses_received": "pauses received"}
_MANY_DROPS = 100
_MANY_PAUSES = 1000
_FASTER = 2  # A lossless fabric pauses all day, so pauses count only when they come this much faster than before.

_Counter = tuple[str, str]  # A port and a field.


@dataclass(frozen=True, slots=True)
class _Rise:
    device: str
    port: str
    field: str
    by: int
    note: str


def rising_counters(store: Snapshot, devices: Iterable[str], now: datetime) -> Iterator[Insight | BlindSpot]:
    healths, rises = read_health(store), list[_Rise]()
    unseen: dict[str, list[str]] = defaultdict(list)
    for device in devices:
        try:
            readings = read_readings(store, device)
        except Damaged:
            unseen["A stored reading is damaged"].append(device)
            continue
        if why := _why_unseen(store, device, readings, healths.get(device, Health()), now):
            unseen[why].append(device)
        recent = [pair for pair in pairwise(readings) if now - pair[1].time <= _RECENT]
        earlier = [pair for pair in pairwise(readings) if now - pair[1].time > _RECENT]
        if any(_was_reset(*pair) for pair in recent):
            unseen["Counters were cleared or wrapped, so a rise may be missed"].append(device)
        rises += _rises(device, recent, earlier)
    rises.sort(key=lambda rise: -rise.by)
    if drops := [rise for rise in rises if rise.field == "dropped"]:
        yield _insight("Drops", Severity.HIGH if drops[0].by >= _MANY_DROPS else Severity.LOW, drops)
    if pauses := [rise for rise in rises if rise.field != "dropped"]:
        yield _insight("PFC pauses", Severity.MEDIUM, pauses)
    yield from blind_spots("counters", unseen)


def _why_unseen(store: Snapshot, device: str, readings: Sequence[Reading], health: Health, now: datetime) -> str | None:
    if not readings or health.last_success is None:
        return "No backup has read any"
    if now - health.last_success > _RECENT:
        return "Not read in the last day"
    if not unread_outputs(store, device).keys().isdisjoint(COUNTER_OUTPUTS):
        return "The last backup could not read them all"
    # A later backup that found the same values stored none.
    return None if readings[1:] or health.last_success > readings[0].time else "One reading cannot show a rise"


def _steps(before: Reading, after: Reading) -> Iterator[dict[_Counter, int]]:
    """For each port in both, how far each of its counters moved."""
    old = {port.interface: port for port in before.ports}
    for port in after.ports:
        values = ((field, getattr(old.get(port.interface), field, None), getattr(port, field)) for field in _FIELDS)
        yield {(port.interface, field): now - was for field, was, now in values if was is not None and now is not None}


def _was_reset(before: Reading, after: Reading) -> bool:
    return any(step < 0 for steps in _steps(before, after) for step in steps.values())


def _growth(pairs: Sequence[tuple[Reading, Reading]]) -> tuple[Counter[_Counter], dict[_Counter, float]]:
    """With the hours that it took. Where one of a port's counters fell, none of them is believed."""
    growth: Counter[_Counter] = Counter()
    hours: dict[_Counter, float] = defaultdict(float)
    for before, after in pairs:
        for steps in _steps(before, after):
            if min(steps.values(), default=0) >= 0:
                growth.update(steps)
                for counter in steps:
                    hours[counter] += (after.time - before.time).total_seconds() / 3600
    return growth, hours


def _rises(
    device: str, recent: Sequence[tuple[Reading, Reading]], earlier: Sequence[tuple[Reading, Reading]]
) -> Iterator[_Rise]:
    growth, hours = _growth(recent)
    before, hours_before = _growth(earlier) if +growth else (Counter(), {})
    for counter, by in (+growth).items():
        usual = before[counter] / hours_before[counter] if counter in hours_before else None
        is_faster = usual is None or by / hours[counter] > _FASTER * usual
        if counter[1] == "dropped" or (by >= _MANY_PAUSES and is_faster):
            note = "no earlier rate is known" if usual is None else f"before that, {usual:,.0f} an hour"
            yield _Rise(device, *counter, by, f"since {spell_time(recent[0][0].time)}; {note}")


def _insight(what: str, severity: Severity, rises: Sequence[_Rise]) -> Insight:
    devices, ports = tuple(dict.fromkeys(one.device for one in rises)), len({(one.device, one.port) for one in rises})
    title = f"{what} are rising on {count(ports, 'port')} of {whom(devices)}"
    evidence = first_few(
        Evidence(one.device, f"{one.port}: {one.by:,} {_FIELDS[one.field]} {one.note}") for one in rises
    )
    step = command("check", *devices[:3], "--pack", "lossless")
    return Insight(Kind.COUNTERS, severity, title, devices, evidence, step, ports)
