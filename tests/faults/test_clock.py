"""The clock steps back."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from netkeel.usecases.jobs.triggers import Debounce, _Burst
from netkeel.usecases.leases import is_held, new_lease
from netkeel.usecases.overview import take_census
from netmodel.errors import DeviceBusy
from netmodel.journal import Ending
from tests.faults.stores import add_history, config
from tests.netkeel.samples import switch

NOON = datetime(2030, 6, 10, 12, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.fixture
def clock(netkeel):
    with time_machine.travel(NOON) as clock:
        yield clock


@pytest.fixture
def seen_at(netkeel, clock, write):
    def seen_at(*times):
        for number, time in enumerate(times, 1):
            clock.move_to(time)
            netkeel("import", write("leaf1.cfg", config("leaf1", number)))

    return seen_at


def test_versions_keep_their_order_and_a_time_that_came_twice_is_doubted(netkeel, seen_at):
    seen_at(NOON - DAY, NOON, NOON - 2 * HOUR)
    assert [row["version"] for row in netkeel.json("history leaf1")] == [1, 2, 3]
    assert "vlan 3" in netkeel("show leaf1").out
    twice, later = (netkeel("show leaf1 --at", f"{time:%FT%TZ}") for time in (NOON - HOUR, NOON + HOUR))
    assert "vlan 3" in twice.out
    assert "clock stepped back" in twice.err
    assert ("vlan 3" in later.out, later.err) == (True, "This is leaf1@3.\n")
    netkeel("verify")


def test_a_clock_that_was_reset_does_not_make_yesterdays_version_old_enough_to_prune(netkeel, clock, seen_at):
    seen_at(NOON - DAY, NOON - 9000 * DAY)
    clock.move_to(NOON)
    netkeel("prune leaf1 --older-than 365d --yes")
    assert "vlan 1" in netkeel("show leaf1@1").out


def test_changes_that_are_dated_in_the_future_are_not_passed_over_in_silence(netkeel, clock, seen_at):
    seen_at(NOON - HOUR, NOON)
    clock.move_to(NOON - DAY)
    assert "dated in the future" in str(netkeel.json("changes"))


def test_a_backup_that_is_dated_in_the_future_is_not_taken_for_a_fresh_one(netkeel, clock, serve, workspace):
    serve(switch("leaf1"))
    netkeel("backup")
    clock.move_to(NOON - timedelta(seconds=30))
    netkeel("status")
    clock.move_to(NOON - 30 * DAY)
    assert [group["cause"] for group in netkeel.json("status", status=1)["groups"]] == ["clock-stepped-back"]
    assert "clock-stepped-back" in repr(take_census(workspace))
    netkeel("backup")
    netkeel("status")


def test_a_change_that_ended_before_the_step_does_not_hold_backups_back(netkeel, clock, serve, workspace):
    serve(switch("leaf1"))
    add_history(["leaf1"], 1)
    with new_lease(workspace, "change", "leaf1", "push", 1, b"", None) as lease:
        lease.end(Ending.CHANGED, "")
    clock.move_to(NOON - DAY)
    assert netkeel.json("backup")[0]["outcome"] == "new"


def test_a_lease_still_keeps_others_out_and_still_ends_with_its_holder(clock, workspace):
    add_history(["leaf1"], 1)
    with new_lease(workspace, "first", "leaf1", "push", 1, b"", None) as lease:
        clock.move_to(NOON - DAY)
        with pytest.raises(DeviceBusy), new_lease(workspace, "second", "leaf1", "push", 1, b"", None):
            pass
        assert is_held(workspace, lease.entry)
    assert not is_held(workspace, lease.entry)


def test_a_clock_that_was_reset_revives_no_token(netkeel, clock, monkeypatch):
    monkeypatch.setenv("NETKEEL_TOKEN", netkeel.json("token add script --role viewer")["token"])
    for time, status in ((NOON - 2 * HOUR, 0), (NOON + 100 * DAY, 2), (NOON - 9000 * DAY, 2)):
        clock.move_to(time)
        netkeel("device list", status=status)


def test_a_change_that_syslog_announced_does_not_wait_for_the_clock_to_catch_up():
    heard = _Burst(NOON, NOON, False, frozenset())
    assert [heard.is_due(Debounce(), now) for now in (NOON, NOON - HOUR)] == [False, True]
