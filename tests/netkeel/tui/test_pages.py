import re
from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine

from netkeel.tui import watch
from netkeel.tui.pages.overview.tile import Content
from netkeel.usecases.drift.baselines import list_baselines
from netkeel.usecases.drift.find import find_drift
from netkeel.usecases.lifecycle.feeds import import_feeds
from netkeel.usecases.overview import take_census
from netkeel.usecases.report_status import report_status
from netmodel.people import Grant, Role
from tests.lifecycle.records import cpe, kev_file, nvd, nvd_file
from tests.netkeel.samples import eos
from tests.netkeel.tui.conftest import NOW


def test_the_overview_leads_to_each_detail(drive, demo_store, looks_right):
    console = drive(demo_store)
    assert re.search(r"✗ \d+ fail +\? \d+ unknown", console.settle())
    # Its large figures would change with every new rule.
    console.call(console.app.page.query_one("#compliance").show, Content({"fail": 83, "unknown": 194, "pass": 1494}))
    looks_right(console)
    assert "? unknown  no vulnerability feed" in console.text
    assert "3 of 16" in console.press("right enter")
    assert "▸ Backups" in console.press("escape")
    for tile, page in (("Drift", "drift"), ("Lossless RoCE", "lossless"), ("Latest changes", "changes")):
        console.click(tile)
        assert page == console.app.page.NAME
        console.click("esc Back")
    assert "RULE" in console.open("findings", filter="mtu")
    assert "line 86: mtu 1514;" in console.text
    looks_right(console, "findings", counts_checks=True)
    assert "▸Findings   CVEs" in console.press("enter")
    assert "mtu-fits-roce" in console.text


def test_a_page_that_is_left_open_does_not_stay_green(demo_store, drive, monkeypatch):
    console = drive(demo_store, page="devices")
    assert "✓ ok" in console.settle()
    with time_machine.travel(NOW + timedelta(days=2), tick=False):
        assert "✓ ok" not in console.call(console.app.look_at_store)
    monkeypatch.setattr(watch, "store_revision", lambda workspace: 1 / 0)
    assert "✗ cannot read the store" in console.call(console.app.look_at_store)


def test_exploited_cves_are_unknown_until_both_feeds_are_there(netkeel, workspace, drive, write):
    netkeel("device import", write("all.csv", "name,platform,version\nold,eos,4.30.1F\nnew,eos,4.41.0F\nodd,eos,\n"))
    import_feeds(workspace, [write("nvd.json", nvd_file(nvd(1, [cpe("arista:eos", before="4.40.0")])))])
    console = drive(workspace)
    assert "? unknown  CISA's list" in console.settle()
    import_feeds(workspace, [write("kev.json", kev_file(1))])
    assert "✗ 1 affected  ? 1  · 1 unlisted" in console.call(console.app.look_at_store)
    assert "✗ CVE-2099-0001 on 1 device" in console.text
    assert "✗ affected  ✗ exploited" in console.open("device", device="old", tab="cves")


@pytest.mark.parametrize(("days", "sites"), [(0, ()), (2, ()), (0, ("fra",))])
def test_the_census_agrees_with_status(demo_store, days, sites):
    workspace = replace(demo_store, grant=Grant(Role.VIEWER, sites))
    with time_machine.travel(NOW + timedelta(days=days), tick=False):
        census, status = take_census(workspace), report_status(workspace)
    worst = {one.device: (group.state, group.cause) for group in reversed(status.groups) for one in group.devices}
    assert census.troubles == {trouble: list(worst.values()).count(trouble) for trouble in worst.values()}
    assert (census.devices, census.healthy) == (status.devices, status.healthy)
    assert list(census.by_site) == list(sites or ("ams", "fra"))


def test_from_the_filter_to_each_tab_of_a_device(drive, demo_store, looks_right):
    console = drive(demo_store, page="devices")
    looks_right(console, "devices")
    assert "has an unknown key" in console.press("/ z =")
    console.press("escape /")
    assert "3 of 16" in console.type("site=fra role=l")
    console.call(console.app.page.query_one("Browser").filter_by, "ams-leaf1")
    assert "DCS-7060DX5-32" in console.press("enter enter")
    assert "to ams-gpu1 eth1" in console.press("right")
    assert "ams-spine2.lab.example" in console.press("right")
    assert "Power supply 1" in console.press("right")
    assert "secret sha512 <redacted>" in console.press("right")
    console.press("/")
    console.type("MTU 9")
    assert "match 2 of 4" in console.press("enter n")
    looks_right(console, "config")
    assert "+   qos trust cos" in console.click("History")
    looks_right(console, "history")
    assert "? unknown  no vulnerability feed" in console.click("CVEs")
    assert "▸Devices" in console.press("escape")


def test_from_the_timeline_to_versions_side_by_side(drive, demo_store, looks_right):
    console = drive(demo_store, page="changes")
    console.settle()
    console.press("/")
    assert "1 of 11" in console.type("bleach")
    console.press("enter")
    looks_right(console, "timeline")
    assert "change 2 of 2" in console.press("enter n")
    looks_right(console, "changes")
    assert "change 3 of 3" in console.press("w p")
    looks_right(console, "whole")
    console.press("o")
    console.type("ams-leaf1@1")
    console.press("enter")
    console.type("fra-leaf1")
    assert "hostname fra-leaf1" in console.press("enter w")
    console.press("o")
    console.type("ams-leaf1@9")
    assert "? unknown" in console.press("enter enter")


def test_drift_is_accepted_with_a_reason_reopened_and_approved(drive, demo_store, looks_right):
    console = drive(demo_store, page="drift")
    looks_right(console)
    assert "Reason is needed" in console.press("a enter")
    console.type("CHG-1")
    assert "✗ 10 drifted" in console.press("enter")
    assert "accepted by alice" in console.text
    assert "✗ 11 drifted" in console.press("u y")
    assert "✗ 10 drifted" in console.press("s enter")
    assert [one.version for one in list_baselines(demo_store, ["ams-border1"])] == [2]


def test_drift_that_was_not_shown_is_not_accepted(netkeel, workspace, write, drive):
    netkeel("import", write("leaf1.cfg", eos("leaf1")))
    netkeel("baseline set leaf1")
    netkeel("import", write("leaf1.cfg", eos("leaf1", mtu=1500)))
    console = drive(workspace)
    console.press("3 3 a y")
    netkeel("import", write("leaf1.cfg", eos("leaf1", mtu=1400)))
    assert "leaf1 has changed since" in console.press("enter")
    assert find_drift(workspace)[0].status == "drifted"
