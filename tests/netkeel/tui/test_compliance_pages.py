from dataclasses import replace

from netkeel.usecases.audits.waivers import list_waivers
from netkeel.usecases.lifecycle.feeds import import_feeds
from netmodel.people import Grant, Role
from tests.lifecycle.records import cpe, kev_file, nvd, nvd_file
from tests.netkeel.tui.forms import send


def test_a_framework_leads_to_a_finding_that_can_be_excepted_for_a_time(drive, demo_store, looks_right):
    console = drive(demo_store, page="compliance")
    console.settle()
    looks_right(console, "frameworks", counts_checks=True)
    assert "Failing: " in console.press("enter")
    looks_right(console, "controls", counts_checks=True)
    assert "fix: " in console.press("enter")

    console.press("a")
    text = send(console, reason="Mended [b]tonight", approver="alice")
    assert "alice cannot approve their own request" in text
    assert "Mended [b]tonight" in text
    assert "! 1 excepted" in send(console, approver="bob")
    [waiver] = list_waivers(demo_store)
    assert (len(waiver.devices), waiver.approver, str(waiver.expires)) == (1, "bob", "2026-12-14")

    assert f"2026-12-14  {waiver.rule}" in console.open("exceptions")
    assert "Reason is needed" in console.press("d enter")
    assert "There are no exceptions" in send(console, reason="mended")


def test_a_viewer_is_refused_before_filling_in_an_exception(drive, demo_store, looks_right):
    console = drive(replace(demo_store, grant=Grant(Role.VIEWER)), page="exceptions")
    console.settle()
    looks_right(console)
    text = console.press("a")
    assert "alice may not do this" in text
    assert "Approver" not in text


def test_without_feeds_everything_is_unknown_and_with_them_the_exploited_come_first(
    drive, demo_store, write, looks_right
):
    console = drive(demo_store, page="exceptions")
    for page in ("upgrades", "vulnerabilities"):
        text = console.open(page)
        assert "16 of 16 devices could not be judged" in text
        assert "No feed is imported" in text
    assert "software  ? 16 unknown" in console.open("end-of-life")

    eos = [cpe("arista:eos", start="4.32.0", before="4.32.5")]
    records = nvd_file(nvd(1, eos, score=9.8), nvd(2, eos, text="A [red]flaw.", score=5.0))
    import_feeds(demo_store, [write("nvd.json", records), write("kev.json", kev_file(2))])
    console.press("r")
    looks_right(console, "end of life")
    text = console.open("vulnerabilities")
    assert text.index("CVE-2099-0002  exploited") < text.index("CVE-2099-0001")
    looks_right(console, "cves")
    assert "ams-spine1" in console.press("home enter")
    assert "4.32.5 clears 2 of 2" in console.open("upgrades")
    looks_right(console, "upgrades")
