import re
from dataclasses import replace

from netkeel.usecases.jobs import list_jobs
from netkeel.usecases.manage_credentials import list_credentials
from netkeel.usecases.manage_schedules import list_schedules
from netkeel.usecases.site_workers.manage import enrol_worker
from netmodel.people import Grant, Role
from tests.netkeel.tui.driver import NARROW, WIDE
from tests.netkeel.tui.forms import paste, quietly, send
from vault.envelopes import PrivateKeys


def test_a_schedule_is_added_run_now_paused_and_its_job_cancelled(drive, demo_store, looks_right):
    console = drive(demo_store, page="schedules")
    assert "Nothing is scheduled" in console.settle()
    console.press("a")
    assert "has 3 fields, not 5" in send(console, name="night", when="30 2 *", zone="UTC", devices="site=ams")
    send(console, when="30 2 * * *")
    assert "at 30 2 * * * in UTC" in quietly(console)
    looks_right(console, "schedules")
    console.press("n enter p enter")
    assert list_schedules(demo_store)[0].paused

    console.open("jobs")
    text = quietly(console)
    assert "a backup of site=ams" in text
    assert "No service is running" in text
    looks_right(console, "jobs")
    console.press("c enter a")
    send(console, devices="fra-leaf1")
    assert [(job.state, job.selectors) for job in list_jobs(demo_store).jobs] == [
        ("queued", ("fra-leaf1",)),
        ("cancelled", ("site=ams",)),
    ]
    console.open("schedules")
    console.press("d")
    send(console, reason="unused")
    assert list_schedules(demo_store) == []


def test_a_password_is_never_on_the_screen_and_the_log_says_who_added_it(drive, demo_store, looks_right, snapshot):
    console = drive(demo_store, page="credentials")
    console.settle()
    console.press("a")
    console.press("tab tab", settle=False)
    assert "•••••••" in paste(console, "hunter2")
    text = send(console, name="spare", user="[b]ops", again="hunter3")
    assert "The two passwords differ." in text
    assert "hunter" not in text
    send(console, password="hunter2", again="hunter2", reason="CHG-7")
    assert "[b]ops" in quietly(console)
    assert [one.name for one in list_credentials(demo_store)] == ["default", "spare"]
    looks_right(console, "credentials")

    console.open("audit")
    console.press("/")
    assert "is not a time" in paste(console, "since=x")
    console.press("escape /")
    assert "CHG-7" in paste(console, "action=credential")
    assert "All 2 entries." in console.press("enter")
    for size in (WIDE, NARROW):  # The entry's number depends on all that the demo writes.
        shown = re.sub(r"(?<=entry   )\d{3}", "NNN", console.resize(size))
        assert shown == snapshot(name=f"audit {size[0]}x{size[1]}")


def test_a_site_worker_that_is_not_used_says_why(drive, demo_store):
    console = drive(demo_store, page="workers")
    assert "No site has a worker" in console.settle()
    keys = PrivateKeys.generate().public
    enrol_worker(demo_store, "fra", str(keys), keys.fingerprint)
    assert "No broker is set" in console.press("r")


def test_a_viewer_is_told_what_is_not_theirs(drive, demo_store):
    console = drive(replace(demo_store, grant=Grant(Role.VIEWER, ("ams",))), page="jobs")
    for page in ("schedules", "credentials", "audit"):
        assert "alice may not do this" in console.open(page)
    console.open("jobs")
    assert "alice may not do this" in console.press("a")
    assert list_jobs(demo_store).total == 0


def test_insights_have_evidence_and_a_question_gets_rows_without_a_model(drive, demo_store, looks_right):
    console = drive(demo_store, page="insights")
    assert "snmp-server community <redacted> RO" in console.settle()
    looks_right(console, "insights", counts_checks=True)
    console.press("a")
    paste(console, "which backups fail?")
    text = console.press("enter")
    assert "fra-spine2" in text
    assert "No model is set" in text
    looks_right(console, "ask")
