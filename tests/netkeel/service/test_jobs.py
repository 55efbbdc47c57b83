import threading
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import pytest

from cmdb import jobs
from cmdb.attempts import list_attempts, record_backup
from cmdb.timeline import read_timeline
from collectors import secret_manager
from netkeel.service.chores import Chore
from netkeel.service.scheduler import Scheduler
from netkeel.usecases.jobs import cancel_job, get_job, list_jobs, submit_job
from netkeel.usecases.jobs.back_off import held_back
from netkeel.usecases.jobs.claims import Claims
from netkeel.usecases.jobs.dispatch import prune_old, queue_due, run_job
from netkeel.usecases.jobs.logins import own_users
from netkeel.usecases.jobs.presence import sole_service
from netkeel.usecases.measure import measure
from netkeel.usecases.people.sign_in import by_token
from netkeel.usecases.select import select_assets
from netmodel.access import Cause, Limits
from netmodel.errors import Forbidden, NotFound, StoreUnavailable
from netmodel.history import Attempt, Outcome
from netmodel.jobs import JobKind, JobProgress, JobState
from netmodel.people import Grant, Role
from netmodel.secret import Secret
from tests.lifecycle.test_commands import publisher  # noqa: F401
from tests.netkeel.samples import eos, soon, switch, wait_for

BACKUP = JobKind.BACKUP


def blocks(path):
    with suppress(FileExistsError):
        path.mkdir()
    return path.is_dir()


def attempts(netkeel, device):
    return [entry for entry in netkeel.json(f"audit {device}") if entry["action"] == "backup"]


def test_missed_runs_are_made_up_once_and_never_overlap(netkeel, workspace, work):
    netkeel("schedule add nightly --cron '0 2 * * *' --tz Europe/Amsterdam")
    assert work() == []
    assert len(queue_due(workspace, soon(days=9))) == 1
    assert len(queue_due(workspace, soon(days=20))) == 1
    assert [job.state for job in work(soon(days=9))] == ["done"]
    assert work(soon(days=9)) == []
    assert netkeel.json("schedule pause nightly")["next_run"] is None
    assert work(soon(days=30)) == []
    assert datetime.fromisoformat(netkeel.json("schedule resume nightly")["next_run"]) > soon()


def test_a_schedule_that_makes_no_sense_is_refused(netkeel):
    cases = [
        ("", "either"),
        ("--every 1h --cron @daily", "either"),
        ("--cron @daily --tz ../Mars", "time zone"),
        ("--every 1h --tz UTC", "time zone"),
        ("--every 1h --kind report", "framework and a folder"),
        ("--every 1h --kind feeds site=a", "same for all"),
    ]
    for options, message in cases:
        assert message in netkeel(f"schedule add a {options}", status=2).err


def test_checks_reports_and_feed_updates_run_as_jobs(netkeel, serve, work, tmp_path, monkeypatch):
    serve(switch("a"))
    for feed in ("NVD", "KEV", "CVE", "EOL"):
        monkeypatch.setenv(f"NETKEEL_{feed}_URL", "no-url")
    for line in ("backup", "check --framework pci", "report --report nis2 -o out --format csv", "feeds"):
        assert "is not running" in netkeel(f"job run {line}").err
    assert [job.state for job in work()] == ["done", "done", "done", "failed"]
    assert sorted(run["framework"] for run in netkeel.json("runs list")) == ["nis2", "pci"]
    assert [path.name[:10] for path in (tmp_path / "out").iterdir()] == ["job-3-nis2"]
    assert "URL cannot be used" in netkeel("job show 4", status=1).out
    page = netkeel.json("job list --state done --limit 1 --offset 1")
    assert (page["total"], [job["id"] for job in page["jobs"]]) == (3, [2])


def test_a_job_has_its_submitters_rights_as_they_are_when_it_runs(netkeel, workspace, serve, work):
    lab = serve(switch("a"), switch("b"))
    netkeel("device edit a --site ams")
    token = netkeel.json("token add ci --role operator --site ams")["token"]
    limited, others = by_token(workspace, Secret(token), "test"), submit_job(workspace, BACKUP, ["a"])
    with pytest.raises(Forbidden):
        submit_job(limited, JobKind.CHECK)
    with pytest.raises(NotFound):
        get_job(limited, others.id)
    with pytest.raises(Forbidden):
        cancel_job(replace(workspace, actor="kim", grant=Grant(Role.OPERATOR)), others.id)
    assert cancel_job(workspace, others.id).state == "cancelled"
    own = submit_job(limited, BACKUP)
    assert submit_job(limited, BACKUP) == own
    assert list_jobs(limited).jobs == (own,)
    assert [job.progress for job in work()] == [JobProgress(1, 1)]
    assert not lab["b"].login_attempts
    submit_job(limited, BACKUP)
    netkeel("token revoke ci")
    assert "revoked" in work()[0].error
    prune_old(workspace, soon(days=31))
    assert list_jobs(workspace).total == 0


def test_a_refused_password_is_not_tried_again_until_it_is_changed(netkeel, serve, work):
    locked = serve(switch("a", password="other"))["a"]
    netkeel("schedule add often --every 1s")
    assert work()[0].summary == "1 failed"
    tries = locked.login_attempts
    [job] = work(soon(seconds=5))
    assert (job.state, job.summary, locked.login_attempts) == ("failed", "1 held back", tries)
    assert netkeel.json("status", status=1)["groups"][0]["cause"] == "login-refused"
    netkeel("credential add default --username lab --password-stdin --replace", stdin="other\n")
    assert work(soon(seconds=10))[0].summary == "1 new"


def test_a_new_binding_or_a_new_password_in_vault_ends_the_wait(netkeel, workspace, serve, work, monkeypatch):
    serve(switch("a", password="right"))
    secret = {"username": "lab", "password": "wrong"}
    monkeypatch.setattr(secret_manager, "read_secret", lambda _: secret)
    netkeel("credential refer kept --address http://127.0.0.1:1 --path net", stdin="token\n")
    netkeel("schedule add often --every 1s")
    assert work()[0].summary == "1 failed"
    netkeel("credential bind kept platform=eos")
    assert [work(soon(minutes=later))[0].summary for later in (1, 2)] == ["1 failed", "1 held back"]
    secret["password"] = "right"
    assert work(soon(minutes=3))[0].summary == "1 new"
    secret["username"] = "Robot"
    workspace.fetched.clear()
    with workspace.read() as store:
        assert own_users(workspace, store, ["a"]) == {"a": "robot"}


def test_a_scheduled_feed_update_is_stored_and_then_asks_only_for_changes(netkeel, work, write, publisher):  # noqa: F811
    netkeel("device import", write("devices.csv", "name,platform,version\nleaf,eos,4.28.1F\n"))
    netkeel("schedule add feeds --kind feeds --every 1d")
    assert [job.state for job in (*work(), *work(soon(days=2)))] == ["done", "done"]
    assert ["lastModStartDate" in query for path, query, _ in publisher.asked if path == "/nvd"][::2] == [False, True]
    assert [row["cve"] for row in netkeel.json("vulns", status=1) if row["kev"]] == ["CVE-2099-0001"]


def test_old_backups_are_thinned_but_still_say_how_long_each_version_was_seen(netkeel, workspace, write):
    for vlan in (1, 2):
        netkeel("import", write("a.cfg", eos("a", f"vlan {vlan}")))
    with workspace.write() as store:
        for day in range(1, 10):
            record_backup(store, Attempt("a", soon(days=day), "backup:exec", Outcome.UNCHANGED, 1 + (day > 4)), None)
        before = read_timeline(store, "a")
    prune_old(workspace, soon(days=37.5))
    with workspace.read() as store:
        assert [one.version for one in list_attempts(store, "a", 99) if one.source == "backup:exec"] == [1, 2, 2, 2]
        assert read_timeline(store, "a") == before


def test_the_metrics_call_a_backup_stale_when_the_policy_does(netkeel, workspace, write):
    netkeel("device add a --site ams")
    with workspace.write() as store:
        record_backup(store, Attempt("a", soon(hours=-3), "backup", Outcome.UNCHANGED), None)
    assert not measure(workspace).sites["ams"].states["stale"]
    netkeel("policy set", write("policy.yaml", "backup_max_hours: 2\n"))
    assert measure(workspace).sites["ams"].states["stale"] == 1


@pytest.mark.parametrize(
    ("cause", "failed_minutes_ago", "is_held"),
    [
        (Cause.UNREACHABLE, [0], False),
        (Cause.UNREACHABLE, [30, 10], True),
        (Cause.UNREACHABLE, [30, 16], False),
        (Cause.UNREACHABLE, [9000, 241], False),
        (Cause.SITE_DOWN, [30, 10], False),
        (Cause.BROKER_DOWN, [30, 10], False),
        (Cause.SECRET_UNAVAILABLE, [30, 10], False),
        (Cause.LOGIN_REFUSED, [59], True),
        (Cause.LOGIN_REFUSED, [61], False),
        (Cause.CREDENTIAL_SUSPENDED, [1500, 1400], True),
    ],
)
def test_the_wait_grows_with_the_time_that_a_device_has_been_failing(
    netkeel, workspace, cause, failed_minutes_ago, is_held
):
    netkeel("device add a")
    with workspace.write() as store:
        # An outage of its site comes first, and must not count against it.
        record_backup(store, Attempt("a", soon(days=-9), "backup", Outcome.FAILED, None, Cause.SITE_DOWN), None)
        for minutes in failed_minutes_ago:
            record_backup(store, Attempt("a", soon(minutes=-minutes), "backup", Outcome.FAILED, None, cause), None)
        assert bool(held_back(store, select_assets(store, ()), soon())) is is_held


def test_a_job_waits_for_a_device_that_another_is_reading(netkeel, workspace, serve):
    lab, claims = serve(switch("a"), switch("b")), Claims()
    claims.take_free(99, [1])
    job = submit_job(workspace, BACKUP)
    thread = threading.Thread(target=run_job, args=(workspace, job, Limits(), claims, threading.Event()))
    thread.start()
    wait_for(lambda: get_job(workspace, job.id).progress.stored)
    assert not lab["a"].login_attempts
    claims.release(99, [1])
    thread.join()
    assert get_job(workspace, job.id).summary == "2 new"


def test_after_a_kill_only_the_devices_that_were_not_stored_are_read(netkeel, workspace, serve, work, monkeypatch):
    """A job that never records its end leaves what a kill does. The test of site workers kills a real process."""
    serve(switch("quick"), switch("slow", hang="after-login"))
    job = submit_job(workspace, BACKUP)
    with monkeypatch.context() as patch, sole_service(workspace):
        patch.setattr(jobs, "end_job", lambda *_: None)
        stop = threading.Event()
        (thread := threading.Thread(target=run_job, args=(workspace, job, Limits(), Claims(), stop))).start()
        wait_for(lambda: get_job(workspace, job.id).progress.stored)
        with pytest.raises(StoreUnavailable, match="already running"):
            Scheduler(workspace, Limits()).start()
        stop.set()
        thread.join()
        assert get_job(workspace, job.id).state == "running"
    assert get_job(workspace, job.id).state == "interrupted"
    serve(switch("slow"))
    assert [(one.id, one.state, one.summary) for one in work()] == [(job.id, "done", "2 new")]
    assert [len(attempts(netkeel, name)) for name in ("quick", "slow")] == [1, 1]


def test_a_running_backup_can_be_cancelled(workspace, serve):
    hung = serve(switch("hung", hang="after-login"))["hung"]
    job, scheduler = submit_job(workspace, BACKUP), Scheduler(workspace, Limits(), tick=0.05)
    scheduler.start()
    try:
        wait_for(lambda: hung.login_attempts)
        cancel_job(workspace, job.id)
        wait_for(lambda: get_job(workspace, job.id).state is JobState.CANCELLED)
    finally:
        scheduler.stop()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_health_shows_a_stuck_chore_a_dead_one_a_broken_schedule_and_an_unwritable_store(netkeel, workspace):
    trouble, release = threading.Event(), threading.Event()

    def die():
        if trouble.is_set():
            raise SystemExit

    chores = [Chore("stuck", lambda: trouble.is_set() and release.wait(), 0.05, patience=0.5), Chore("dead", die, 0.05)]
    scheduler = Scheduler(workspace, Limits(), chores, tick=0.03)
    assert not scheduler.is_healthy()
    scheduler.start()
    try:
        wait_for(scheduler.is_healthy)
        trouble.set()
        netkeel("schedule add empty --every 1d --kind check")
        wait_for(lambda: blocks(workspace.home / "leases/probe"))
        wait_for(lambda: scheduler.health().faults.keys() == {"stuck", "dead", "store", "schedule empty"})
        release.set()
        (workspace.home / "leases/probe").rmdir()
        netkeel("schedule remove empty")
        wait_for(lambda: scheduler.health().faults.keys() == {"dead"})
    finally:
        release.set()
        scheduler.stop()
