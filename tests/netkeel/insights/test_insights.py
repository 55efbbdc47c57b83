from datetime import UTC, datetime, timedelta

import pytest

from cmdb.attempts import record_backup
from cmdb.counters import read_readings
from cmdb.observations import record_observation
from netkeel.usecases.insights.counters import rising_counters
from netkeel.usecases.insights.habits import Habits
from netkeel.usecases.insights.results import Insight
from netmodel.access import Cause
from netmodel.capture import Observation, Output
from netmodel.history import Attempt, Outcome
from netmodel.qos import PortCounters
from tests.netkeel.insights.conftest import ago
from tests.netkeel.samples import SECRET, eos

ALWAYS = ("--hours", "mon-sun 00:00-24:00")


def of_kind(found, kind):
    return [one for one in found["insights"] if one["kind"] == kind]


def not_seen(found, subject):
    return " ".join(one["reason"] for one in found["not_seen"] if one["subject"] == subject)


def test_with_nothing_new_or_shared_it_is_quiet_but_gives_no_all_clear(netkeel, seen):
    seen(ago(hours=1), "leaf1", eos("leaf1"))
    out = netkeel("insights").out
    assert "Nothing stands out on 1 device, in what could be seen." in out
    assert "other failures" in out
    assert "counters: No backup has read any: leaf1." in out


def test_the_odd_one_out_is_named_until_it_is_accepted(netkeel, seen):
    for name in ("leaf1", "leaf2", "leaf3", "leaf4"):
        seen(ago(hours=1), name, eos(name, f"ntp server 192.0.2.{9 if name == 'leaf3' else 1}"))
    (odd,) = of_kind(netkeel.json("insights", status=1), "differs-from-peers")
    assert odd["devices"] == ["leaf3"]
    assert "ntp server 192.0.2.9" in [line["text"] for line in odd["evidence"]]
    assert "192.0.2.9" in netkeel(odd["command"].removeprefix("netkeel "), status=1).out
    assert not of_kind(netkeel.json("insights leaf1"), "differs-from-peers")
    netkeel("drift accept leaf3 --kind peers --reason lab")
    assert not of_kind(netkeel.json("insights", status=1), "differs-from-peers")


def test_a_folder_needs_no_store(storeless, write):
    for name in ("leaf1", "leaf2", "leaf3"):
        write(f"my configs/{name}.cfg", eos(name))
    write("my configs/devices.csv", "name\nleaf1\nleaf2\nleaf3\nleaf4\n")
    found = storeless.json("insights", "my configs", status=1)
    (silent,) = of_kind(found, "silent-device")
    assert silent["title"].startswith("leaf4: no config can be read, which leaves")
    (shared,) = (one for one in found["insights"] if one["title"].endswith("more fail on 3 devices"))
    assert "Fix: " in storeless(shared["command"].removeprefix("netkeel "), status=1).out
    assert "Files have no past" in not_seen(found, "changes")
    assert SECRET not in str(found)
    severities = [one["severity"] for one in found["insights"]]
    assert severities == sorted(severities, key=["critical", "high", "medium", "low"].index)


# 1 March 2024 was a Friday.
@pytest.mark.parametrize(
    ("before", "after", "options", "verdict"),
    [
        ("02:00", "03:00", "", "odd"),
        ("10:00", "11:00", "", "usual"),
        ("2024-02-29T03:00", "03:00", "", "untold"),  # A nightly backup finds the day's work.
        ("02:00", "03:00", "--site-zones AMS=Asia/Tokyo", "usual"),
        ("12:00", "13:00", "--site-zones ams=Asia/Tokyo", "odd"),
        ("02:00", "03:00", "--hours 'mon-fri 07:00-19:00, thu 22:00-04:00'", "usual"),
    ],
)
def test_an_hour_is_unusual_only_if_the_whole_window_is(netkeel, seen, before, after, options, verdict):
    seen(before, "leaf1", eos("leaf1"), site="ams")
    seen(after, "leaf1", eos("leaf1", "vlan 7"), site="ams")
    found = netkeel.json(f"insights --since 2024-02-01 {options}", status=1)
    assert [one["command"] for one in of_kind(found, "unusual-hours")] == ["netkeel diff leaf1@2"] * (verdict == "odd")
    assert ("too far apart" in not_seen(found, "hours")) == (verdict == "untold")
    assert ("is assumed: ams" in not_seen(found, "hours")) == ("zones" not in options)


def test_an_import_does_not_tell_the_hour(netkeel, write):
    for line in ("vlan 6", "vlan 7"):
        netkeel("import", write("leaf1.cfg", eos("leaf1", line)))
    never = f"{datetime.now(UTC) + timedelta(days=3):%a} 01:00-02:00"
    found = netkeel.json("insights --hours", never, status=1)
    assert not of_kind(found, "unusual-hours")
    assert "imported file" in not_seen(found, "hours")


def test_usual_hours_follow_a_change_of_the_clocks():
    habits = Habits.read(zones="ams=Europe/Amsterdam")
    friday, monday = (datetime(2024, month, day, 5, 30, tzinfo=UTC) for month, day in ((3, 29), (4, 1)))
    assert [habits.is_usual(time, time, "ams") for time in (friday, monday)] == [False, True]


@pytest.mark.parametrize("option", ["--hours 9-5", "--site-zones ams=Mars/Base", "--site-zones ams", "--ticket ("])
def test_bad_habits_are_refused(storeless, option):
    assert "no store" not in storeless(f"insights {option}", status=2).err


def test_a_ticket_comes_from_the_reason_or_from_the_baseline(netkeel, seen):
    for name, minutes, reason in (("sw1", 50, "CHG0012345"), ("sw2", 40, "tidy up")):
        seen(ago(hours=3), name, eos(name))
        seen(ago(minutes=minutes), name, eos(name, "vlan 7"), reason=reason)
    assert [one["devices"] for one in netkeel.json("insights", *ALWAYS, status=1)["insights"]] == [["sw2"]]
    assert netkeel.json("insights --ticket tidy", *ALWAYS, status=1)["insights"][0]["devices"] == ["sw1"]
    netkeel("baseline set sw2 --reason NET-42")
    netkeel("insights", *ALWAYS)


@pytest.mark.parametrize(
    ("mtus", "told"),
    [
        ((9214, 9000, 9214), None),  # A change and its rollback.
        ((9214, 9000, 9214, 9000), "came or went 3 times: interface Ethernet1 > mtu 9000"),
        (range(9000, 9006), "was rewritten 5 times: interface Ethernet1 > mtu N"),
    ],
)
def test_flapping(netkeel, seen, mtus, told):
    for index, mtu in enumerate(mtus):
        seen(ago(hours=10 - index), "leaf1", eos("leaf1", mtu=mtu))
    flaps = of_kind(netkeel.json("insights", status=1), "flapping")
    assert [one["evidence"][0]["text"] for one in flaps] == ([told] if told else [])


def test_failures_are_put_down_to_the_change_that_made_them(netkeel, seen):
    lines = ["vlan 7", "management telnet\n   no shutdown", "vlan 8"]
    for count in range(4):
        seen(ago(hours=9 - 2 * count), "leaf1", eos("leaf1", *lines[:count]))
    (cause,) = of_kind(netkeel.json("insights", status=1), "one-change")
    assert cause["command"] == "netkeel diff leaf1@3"
    assert any("telnet-disabled" in line["text"] for line in cause["evidence"])


def test_devices_that_fail_alike_are_one_insight(netkeel, workspace, seen):
    for name in ("sw1", "sw2"):
        seen(ago(hours=2), name, eos(name))
        with workspace.write() as store:
            failure = Attempt(name, store.time, "backup", Outcome.FAILED, None, Cause.LOGIN_REFUSED, "[red]\x1b[2J")
            record_backup(store, failure, None)
    out = netkeel("insights", status=1).out
    assert "1. high  sw1 and sw2: the backup fails (login-refused)\n" in out
    assert "[red]^[[2J" in out


def count(workspace, hours_ago, pauses, drops, unread=()):
    with workspace.write() as store:
        store.time -= timedelta(hours=hours_ago)
        counters = (PortCounters("Ethernet1", pauses, 0, dropped=drops),)
        record_observation(
            store, "leaf1", Observation(counters=counters, unread=dict.fromkeys(unread, "?")), saved=True
        )


@pytest.mark.parametrize(
    ("readings", "rise", "gap"),
    [
        ([(3, 0, 10), (2, 0, 510)], "500 drops", ""),
        ([(3, 0, 10), (2, 0, 10)], None, ""),
        ([(0, 0, 9999)], None, "One reading"),
        ([(3, 0, 9000), (2, 0, 500)], None, "cleared or wrapped"),
        ([(3, 2**32 - 5, 0), (2, 7000, 500)], None, "cleared or wrapped"),
        ([(4, 0, 9000), (3, 0, 0), (2, 0, 300)], "300 drops", "cleared or wrapped"),
        ([(70, 0, 0), (30, 40_000, 0), (2, 70_000, 0)], None, ""),  # As many pauses an hour as ever.
        ([(70, 0, 0), (30, 40_000, 0), (2, 400_000, 0)], "360,000 pauses sent", ""),
        ([(70, 0, 0), (30, 0, 5000)], None, ""),  # Not today's.
        ([(3, 0, 5, [Output.QUEUE_COUNTERS]), (2, 0, 5000)], None, ""),  # Half a total is not compared with a whole.
    ],
)
def test_counters(workspace, seen, readings, rise, gap):
    seen(ago(hours=1), "leaf1", eos("leaf1"))
    for reading in readings:
        count(workspace, *reading)
    with workspace.read() as store:
        found = list(rising_counters(store, ["leaf1"], datetime.now(UTC)))
    told = [one.evidence[0].text.partition(" since")[0] for one in found if isinstance(one, Insight)]
    assert told == ([f"Ethernet1: {rise}"] if rise else [])
    assert [gap in one.reason for one in found if not isinstance(one, Insight)] == [True] * bool(gap)


def test_counter_history_is_bounded_and_reaches_the_report(netkeel, workspace, seen):
    seen(ago(hours=1), "leaf1", eos("leaf1"))
    for index, hours in enumerate([*range(24 * 20, 30, -12), *(half / 2 for half in range(60, 0, -1))]):
        count(workspace, hours, index, index)
    with workspace.read() as store:
        readings = read_readings(store, "leaf1")
    assert 30 <= len(readings) <= 40
    assert readings[-1].ports[0].pauses_sent == index
    assert "Drops are rising on 1 port of leaf1" in netkeel("insights", status=1).out
