import subprocess
import sys
from dataclasses import replace

import pytest

from collectors.remote import line
from collectors.remote.address import read_address
from collectors.remote.queue import Sender
from netkeel.usecases.site_workers.health import list_workers
from netkeel.usecases.site_workers.manage import revoke_worker
from netkeel.usecases.site_workers.routes import remote_sites
from netmodel.errors import BadInput, BrokerDown, Forbidden
from netmodel.people import Grant, Role
from netmodel.secret import Secret
from tests.loopback import free_port
from tests.netkeel.samples import switch
from tests.netkeel.site_workers.conftest import Worker
from tests.netkeel.site_workers.support import BROKER_PASSWORD, LOGIN, Redis, enrol, needs_broker

BAD_URLS = (
    "amqp://u:marker@localhost",
    "marker",
    "redis://",
    "redis://u:marker/x@localhost",
    "redis://u:marker#x@localhost",
    "redis://localhost:marker",
    "redis://localhost/marker",
    "redis://a..marker",
    "redis://localhost?credential_provider=marker",
    "rediss://localhost?ssl_cert_reqs=none",
    "unix://marker/socket",
)


@pytest.mark.parametrize("url", BAD_URLS)
def test_a_bad_url_is_refused_and_not_quoted(url):
    with pytest.raises(BadInput) as refusal:
        read_address(Secret(url))
    assert "marker" not in refusal.value.message + refusal.value.hint


def test_enrolment_needs_the_right_fingerprint_and_a_key_of_the_sites_own(netkeel, workspace, worker_home):
    for name in ("ams", "fra"):
        netkeel("site add", name)
    assert "worker init" in netkeel("worker --site ams", status=2).err
    ams, fra = (netkeel.json("worker init --site", name) for name in ("ams", "fra"))
    assert netkeel.json("worker init --site AMS")["key"] == ams["key"]
    assert (worker_home / "ams" / "key").stat().st_mode & 0o777 == 0o600
    assert "has not joined" in netkeel("worker --site ams", status=2).err

    def approve(site, own, *more, status=2):
        return netkeel("worker enrol", site, own["key"], "--fingerprint", own["fingerprint"], *more, status=status)

    assert "not been approved" in netkeel("worker enrol ams", ams["key"], status=2).err
    assert "does not have that fingerprint" in approve("ams", {**ams, "key": fra["key"]}).err
    assert "lon" in approve("lon", ams).err
    assert "worker join --site ams nk1-" in approve("ams", ams, status=0).out
    assert "another site's" in approve("fra", ams).err
    assert "--replace" in approve("ams", fra).err
    approve("fra", fra, status=0)

    netkeel("site rename ams amsterdam")
    assert [(w["site"], w["state"]) for w in netkeel.json("worker list")] == [
        ("amsterdam", "unused"),
        ("fra", "unused"),
    ]
    limited = replace(workspace, grant=Grant(Role.ADMIN, ("fra",)))
    assert [worker.site for worker in list_workers(limited)] == ["fra"]
    with pytest.raises(Forbidden):
        revoke_worker(limited, "fra")
    netkeel("worker revoke amsterdam")
    assert [worker["site"] for worker in netkeel.json("worker list")] == ["fra"]


def test_a_worker_keeps_to_the_hub_that_it_pinned(netkeel, tmp_path, worker_home):
    url = f"unix://{tmp_path}/none\n"
    own, first, second = (netkeel.json("worker init --site", name) for name in ("ams", "one", "two"))

    def join(hub, *more, status):
        arguments = (hub["key"], "--fingerprint", hub["fingerprint"], *more)
        return netkeel("worker join --site ams", *arguments, stdin=url, status=status)

    assert "own key" in join(own, status=2).err
    assert "cannot be reached" in join(first, status=1).out
    assert "--replace" in join(second, status=2).err
    join(second, "--replace", status=1)
    (worker_home / "ams" / "hub.json").write_text("{")
    assert "is damaged" in netkeel("worker --site ams", status=2).err
    (worker_home / "ams" / "key").chmod(0o644)
    assert "chmod 600" in netkeel("worker --site ams", status=2).err


@needs_broker
def test_a_broker_that_is_down_is_a_cause_of_its_own_and_its_password_stays_sealed(
    netkeel, serve, workspace, broker, monkeypatch
):
    serve(switch("a1"))
    netkeel("device edit a1 --site ams")
    assert "refuses the login" in netkeel("broker set", stdin=f"unix://:no@{broker.socket}\n", status=1).out
    monkeypatch.setenv("NETKEEL_BROKER_URL", broker.url)
    runs = [netkeel("broker set")]
    enrol(netkeel, "ams", broker.url)
    broker.kill()
    monkeypatch.setattr(line, "_SHORTEST_WAIT", 0.2)
    assert netkeel.json("backup", status=1)[0]["cause"] == "broker-down"
    assert netkeel.json("worker list", status=1)[0]["state"] == "unknown"
    runs += [netkeel("status", status=1), netkeel("broker show --json", status=1), netkeel("audit")]
    assert "broker down" in runs[1].out
    marker = BROKER_PASSWORD.partition("@")[0]
    assert not any(marker in run.out + run.err for run in runs)
    assert not any(marker.encode() in path.read_bytes() for path in workspace.home.rglob("*") if path.is_file())


@needs_broker
def test_tls_is_verified(netkeel, serve, workspace, broker_folder):
    cert, key = broker_folder / "cert.pem", broker_folder / "key.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", cert], check=True, capture_output=True)
    port = free_port()
    files = ("--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no")
    (broker := Redis(broker_folder, "--bind", "127.0.0.1", "--tls-port", port, *files)).start()
    try:
        serve(switch("a1"))
        netkeel("device edit a1 --site ams")
        url = f"rediss://{LOGIN}127.0.0.1:{port}"
        assert "cannot be verified" in netkeel("broker set", stdin=f"{url}\n", status=1).out
        queue = enrol(netkeel, "ams", f"{url}?ssl_ca_certs={cert}")
        with workspace.read() as store, pytest.raises(BrokerDown, match="cannot be verified"):
            Sender(remote_sites(store)["ams"].post).send(b"Celery has a connection of its own.")
        netkeel("broker set", stdin=f"{url}?ssl_ca_certs={cert}\n")
        (worker := Worker("ams", queue, broker)).start()
        try:
            assert netkeel.json("backup")[0]["outcome"] == "new"
        finally:
            worker.stop()
    finally:
        broker.kill()


def test_without_a_worker_celery_is_never_imported(netkeel, serve, tmp_path):
    serve(switch("a1"))
    netkeel("broker set", stdin=f"unix://{tmp_path}/none\n", status=1)
    program = """
import sys
from netkeel.usecases import back_up, changing, report_status, workspace
with workspace.open_store(workspace.StoreLocation.from_environment()) as store:
    print(back_up.back_up(store)[0].outcome, report_status.report_status(store).healthy)
print(*{"celery", "kombu", "redis"} & sys.modules.keys())
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split() == [
        "new",
        "1",
    ]
