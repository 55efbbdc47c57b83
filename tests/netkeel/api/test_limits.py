"""Paging, kept results, rates and failures."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from netkeel.api import memo, snapshots
from netkeel.api.admission import BAD_TOKENS_A_MINUTE, Admission
from netkeel.api.app import create_app
from netkeel.api.replies import Declined
from netkeel.api.routes import results
from netkeel.usecases import list_inventory, measure
from netmodel.errors import NotSignedIn, StoreUnavailable
from netmodel.secret import Secret
from tests.netkeel.api.conftest import bearer, token_for
from tests.netkeel.samples import SECRET


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.mark.parametrize(("is_healthy", "status", "word"), [(True, 200, "ok"), (False, 503, "failing")])
def test_without_a_store_there_is_only_healthz(is_healthy, status, word):
    client = TestClient(create_app(lambda: is_healthy))
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()) == (status, {"status": word})
    assert client.get("/api/v1/devices").status_code == 404


def test_pages_skip_nothing_while_the_store_changes(client, netkeel):
    page = client.get("/api/v1/devices?limit=1&select=leaf*").json()
    names = [page["items"][0]["name"]]
    netkeel("device retire leaf1")
    while page["next"]:
        page = client.get(page["next"]).json()
        names += [one["name"] for one in page["items"]]
    assert names == ["leaf1", "leaf2", "leaf3"]
    assert client.get("/api/v1/devices").json()["total"] == 2


def test_snapshots_lapse_and_the_oldest_make_room(monkeypatch):
    monkeypatch.setattr(snapshots, "_MOST_ITEMS", 5)
    held = snapshots.Snapshots(clock := Clock())
    first, second, third = (held.hold("ann", snapshots.Listing([number] * 2)) for number in range(3))
    assert held.find("ann", second).items == [1, 1]
    with pytest.raises(Declined):
        held.find("ann", first)
    clock.now += snapshots.HELD_SECONDS
    with pytest.raises(Declined):
        held.find("ann", third)


def test_the_rules_run_once_for_a_state_of_the_store(client, netkeel, workspace, monkeypatch):
    checks, check = [], results.check
    monkeypatch.setattr(results, "check", lambda *given, **more: checks.append(1) or check(*given, **more))
    before = client.get("/api/v1/results").json()["total"]
    assert client.post("/api/v1/jobs", json={"kind": "backup"}).status_code == 403  # Audited, but no change.
    for query in ("limit=1&offset=1", "status=unknown", "select=leaf2"):
        assert client.get(f"/api/v1/results?{query}").json()["items"]
    assert len(checks) == 1
    netkeel("device add leaf4 --platform eos")
    assert client.get("/api/v1/results").json()["total"] > before


def test_a_result_in_the_making_is_not_begun_twice_and_does_not_last(workspace, monkeypatch):
    monkeypatch.setattr(memo, "_PATIENCE_SECONDS", 0.01)
    kept, began, may_end = memo.Memo(clock := Clock()), threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(kept.once, workspace, "q", lambda: began.set() or (may_end.wait(30) and "first"))
        began.wait(30)
        with pytest.raises(Declined, match="still being worked out"):
            kept.once(workspace, "q", lambda: "second")
        may_end.set()
    assert first.result() == kept.once(workspace, "q", lambda: "second") == "first"
    clock.now += memo.FRESH_SECONDS
    with pytest.raises(ZeroDivisionError):
        kept.once(workspace, "q", lambda: 1 / 0)
    assert kept.once(workspace, "q", lambda: "third") == "third"


def test_a_revoked_token_stops_working_at_once(client, netkeel):
    following = client.get("/api/v1/devices?limit=1").json()["next"]
    netkeel("token revoke viewer")
    assert client.get(following).status_code == 401


def test_each_token_has_its_own_rate(workspace):
    client = TestClient(create_app(lambda: True, workspace, rate_limit=2))
    busy, other = (bearer(token_for(workspace, name)) for name in ("viewer", "operator"))
    answers = [client.get("/api/v1/me", headers=headers) for headers in (busy, busy, busy, other)]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]
    assert 0 < int(answers[2].headers["retry-after"]) <= 30


def test_bad_tokens_slow_their_address_but_not_a_client_at_work(workspace, netkeel):
    admission, good = Admission(workspace, 100, clock := Clock()), Secret(token_for(workspace))
    admission.sign_in(good, "2001:db8::1")
    for number in range(3 * BAD_TOKENS_A_MINUTE):
        with pytest.raises(NotSignedIn if number < BAD_TOKENS_A_MINUTE else Declined):
            admission.sign_in(Secret(f"{SECRET}{number}"), f"2001:db8::{number}")
    assert admission.sign_in(good, "2001:db8::1").actor == "token:viewer"
    log = netkeel("audit --json").out
    assert (log.count("login.refused"), SECRET in log, good.reveal() in log) == (BAD_TOKENS_A_MINUTE, False, False)
    with pytest.raises(NotSignedIn):
        admission.sign_in(Secret("wrong"), "192.0.2.1")
    clock.now += 60
    with pytest.raises(NotSignedIn):
        admission.sign_in(Secret("wrong"), "2001:db8::1")


def test_a_failure_tells_neither_a_secret_nor_a_path(client, workspace, monkeypatch, caplog):
    for error, status in ((KeyError(SECRET), 500), (StoreUnavailable(f"{workspace.home}/cmdb.sqlite is full."), 503)):

        def fail(*_, error=error, **__):
            raise error

        monkeypatch.setattr(list_inventory, "list_devices", fail)
        answer = client.get("/api/v1/devices")
        assert (answer.status_code, str(workspace.home) in answer.text) == (status, False)
        assert SECRET not in answer.text + caplog.text


def test_metrics_tell_the_state_of_each_worker(client, netkeel, monkeypatch, tmp_path):
    monkeypatch.setenv("NETKEEL_WORKER_HOME", str(tmp_path / "worker"))
    netkeel("device edit leaf1 --site ams")
    made = netkeel.json("worker init --site ams")
    netkeel("worker enrol ams", made["key"], "--fingerprint", made["fingerprint"])
    text = client.get("/metrics").text
    assert 'netkeel_site_worker{site="ams",state="unused"} 1.0' in text
    assert 'netkeel_site_worker{site="ams",state="up"} 0.0' in text


def test_sites_past_the_limit_share_one_series(estate, monkeypatch):
    monkeypatch.setattr(measure, "MOST_SITES", 1)
    sites = measure.measure(estate.workspace).sites
    assert set(sites) == {"fra", "(other)"}
    assert sum(site.states.total() for site in sites.values()) == estate.get("devices")["total"]
