from datetime import UTC, datetime, timedelta

import pytest

from netkeel.usecases.jobs.timing import next_match, next_run
from netmodel.errors import BadInput
from netmodel.history import Schedule


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("line", "zone", "after", "expected"),
    [
        # The first of June 2026 is a Monday.
        ("0 0 * * 0", "UTC", "2026-06-01", "06-07 00:00, 06-14 00:00"),
        ("0 0 * * 7", "UTC", "2026-06-01", "06-07 00:00"),
        ("0 0 * * 1-5", "UTC", "2026-06-04", "06-05 00:00, 06-08 00:00"),
        ("0 0 * * FRI-sun", "UTC", "2026-06-05", "06-06 00:00, 06-07 00:00, 06-12 00:00"),
        ("0 0 * * */3", "UTC", "2026-06-01", "06-03 00:00, 06-06 00:00, 06-07 00:00"),
        ("0 0 10 * mon", "UTC", "2026-06-02", "06-08 00:00, 06-10 00:00, 06-15 00:00"),
        ("0 0 */2 * mon", "UTC", "2026-06-02", "06-15 00:00, 06-29 00:00"),
        ("10-50/20 3 1 jan,jul *", "UTC", "2026-06-02", "07-01 03:10, 07-01 03:30, 07-01 03:50, 01-01 03:10"),
        ("@weekly", "Asia/Kolkata", "2026-06-01", "06-06 18:30"),
        ("0 0 29 2 *", "UTC", "2026-06-01", "02-29 00:00"),
        # Amsterdam skips 02:00-03:00 at 01:00 UTC on 29 March, and repeats it from 01:00 UTC on 25 October.
        ("15,30 2 * * *", "Europe/Amsterdam", "2026-03-28T12:00", "03-29 01:00, 03-30 00:15"),
        ("30 2 * * *", "Europe/Amsterdam", "2026-10-24T12:00", "10-25 00:30, 10-26 01:30"),
        ("30 * * * *", "Europe/Amsterdam", "2026-03-29T00:00", "03-29 00:30, 03-29 01:30, 03-29 02:30"),
        ("*/30 * * * *", "Europe/Amsterdam", "2026-10-25T00:10", "10-25 00:30, 10-25 01:00, 10-25 01:30, 10-25 02:00"),
    ],
)
def test_a_cron_line_means_what_it_does_in_cron(line, zone, after, expected):
    time, found = utc(after), []
    for _ in expected.split(", "):
        time = next_match(line, zone, time)
        found.append(f"{time:%m-%d %H:%M}")
    assert ", ".join(found) == expected


@pytest.mark.parametrize(
    "line", ["* * * *", "60 * * * *", "* * 0 * *", "* * * * 8", "*/0 * * * *", "5-1 * * * *", "0 0 30 2 *", "* * L * *"]
)
def test_a_cron_line_that_means_nothing_is_refused(line):
    with pytest.raises(BadInput, match="cron line"):
        next_match(line, "UTC", utc("2026-06-01"))


def test_a_clock_that_steps_back_does_not_stall_a_schedule():
    now = utc("2026-06-01")
    later = now + timedelta(days=400)
    assert next_run(Schedule("a", 60), later, now) == now
    hourly = Schedule("a", 0, cron="@hourly")
    assert next_run(hourly, later, now) == now
    assert next_run(hourly, now, now - timedelta(seconds=5)) == now + timedelta(hours=1)
