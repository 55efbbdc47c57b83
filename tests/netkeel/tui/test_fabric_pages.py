from dataclasses import replace

from netmodel.people import Grant, Role
from tests.netkeel.tui.forms import paste, send


def test_the_map_opens_groups_finds_switches_and_leads_on(drive, demo_store, looks_right):
    console = drive(demo_store, page="topology")
    assert "83 km · 400 Gb/s" in console.settle()
    looks_right(console)
    assert "4 switches: ams-leaf1 to ams-leaf4" in console.press("down down")
    assert "≠ miscabled  Two cables look swapped" in console.press("enter")
    assert "≠ leaf1…4 [4]" in console.press("minus")
    console.press("/")
    assert "No switch matches" in console.type("z")
    console.press("backspace")
    assert "4 matches" in paste(console, "FRA-leaf")
    assert "─ fra-leaf2 ─" in console.press("enter n")
    assert "Without device fra-leaf2" in console.press("f")
    console.press("escape escape")
    assert "? unknown  Judged on an older config" in console.click("? spine2")
    console.click("? spine2")
    assert (console.app.page.NAME, console.app.page.arguments["device"]) == ("device", "fra-spine2")


def test_a_pair_of_sites_leads_to_the_broken_hop_and_its_fix(drive, demo_store, looks_right):
    console = drive(demo_store, page="lossless")
    assert "✗ 3 violated" in console.settle()
    looks_right(console, "pairs")
    text = console.press("down enter")
    assert "ams-leaf1 → fra-leaf3  ✗ violated" in text
    assert "ams-leaf1 line 91: qos trust cos" in text
    looks_right(console, "trace")
    assert "fix: " in console.press("z")
    assert "fra-leaf3 → ams-leaf1" in console.press("z b")
    console.press("e")
    assert "There is no switch or host named [b]nowhere." in send(console, source="[b]nowhere")


def test_a_simulation_is_plotted_and_bad_figures_are_messages(drive, demo_store, looks_right):
    console = drive(demo_store, page="workers")
    text = console.open("simulate", a="ams", b="fra", source="ams-leaf1", target="fra-leaf3", duration="2")
    assert "Gb/s┤" in text
    assert "! This is not the path asked for. The link at ams-spine1" in text
    looks_right(console)
    console.press("e")
    assert "The senders must be from 1 to 100,000, not nan." in send(console, senders="nan")


def test_failures_are_picked_and_tried_and_capacity_allows_for_maintenance(drive, demo_store, looks_right):
    console = drive(demo_store, page="failures")
    assert "At least 5 single points of failure" in console.settle()
    looks_right(console, "failures")
    console.press("/")
    paste(console, "device ams-border")
    assert "Picked: ams-border1, ams-border2." in console.press("enter space space")
    assert "Without device ams-border1, device ams-border2" in console.press("enter")
    looks_right(console, "aftermath")
    console.open("capacity")
    looks_right(console, "capacity")
    console.press("m")
    assert "With ams-border1 in maintenance." in send(console, devices="ams-border1")


def test_someone_limited_to_a_site_sees_only_it_and_is_refused_the_plans(drive, demo_store):
    console = drive(replace(demo_store, grant=Grant(Role.VIEWER, ("fra",))), page="topology")
    text = console.settle()
    assert "8 switches" in text
    assert "─ ams" not in text
    for page in ("capacity", "failures"):
        assert "alice may not do this" in console.open(page)


def test_with_no_roce_nothing_is_called_lossless(drive, workspace, netkeel, write):
    console = drive(workspace, page="topology")
    assert "The store has no devices." in console.settle()
    netkeel("import --platform eos", write("sw1.cfg", "hostname sw1\ninterface Ethernet1\n   mtu 9000\nend\n"))
    assert "No link to another switch is known." in console.press("r")
    for page in ("lossless", "trace", "simulate"):
        assert "? unknown  No RoCE was found" in console.open(page)
