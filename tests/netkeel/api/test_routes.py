"""What the routes answer on a filled store, and to whom."""

import json
import re
from base64 import b64encode
from hashlib import sha256

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from netkeel.api.app import create_app
from netkeel.api.openapi import operations
from netmodel.jobs import ServiceHealth
from tests.netkeel.api.conftest import bearer
from tests.netkeel.samples import SECRET

SITE_SAFE = ["devices", "links", "results", "drift", "changes", "exports/ansible", "exports/nornir"]


@pytest.mark.parametrize(
    ("path", "key", "line", "status", "their_key"),
    [
        ("devices?site=ams&role=leaf", "items", "device list site=ams role=leaf", 0, None),
        ("devices/ams-leaf1", "health", "device show ams-leaf1", 0, "health"),
        ("devices/ams-leaf1", "ports", "port list ams-leaf1", 0, None),
        ("devices/ams-leaf1/versions", "items", "history ams-leaf1", 0, None),
        ("devices/ams-leaf1/versions/1", "text", "show ams-leaf1@1", 0, "text"),
        ("diffs?a=ams-leaf1", "lines", "diff ams-leaf1", 1, "lines"),
        ("changes", "items", "changes", 1, "changes"),
        ("drift?status=drifted", "items", "drift", 1, None),
        ("links?select=ams-spine1", "items", "topology ams-spine1", 0, "links"),
        ("results?select=ams-spine1&pack=lossless", "items", "check ams-spine1 --pack lossless", 0, "results"),
        ("runs", "items", "runs list", 0, None),
        ("runs/1/results?limit=5000", "items", "runs report 1", 1, "results"),
        ("vulnerabilities?select=ams-leaf1", "items", "vulns ams-leaf1", 1, None),
        ("traces?source=ams-leaf1&target=fra-leaf1", "hops", "fabric trace ams-leaf1 fra-leaf1", 1, "hops"),
        ("exports/ansible", "_meta", "export ansible", 0, "_meta"),
    ],
)
def test_it_agrees_with_the_command_line(estate, command, path, key, line, status, their_key):
    theirs = command.json(line, status=status)
    assert estate.get(path)[key] == (theirs[their_key] if their_key else theirs) != []


@pytest.mark.parametrize(
    ("path", "caution"),
    [
        ("results?select=blank&status=fail&pack=hardening", "No config could be read: blank"),
        ("results?select=blank&status=fail&pack=hardening", "unknown result"),
        ("drift?select=blank&status=drifted", "unknown, baseline"),
        ("changes?select=blank", "nothing is known of changes"),
        ("links?select=blank", "LLDP was not read"),
        ("vulnerabilities?select=blank&match=affected", "Unknown, as"),
        ("devices/blank/versions", "no backup has been tried"),
    ],
)
def test_an_empty_list_says_what_is_not_known(estate, path, caution):
    page = estate.get(path)
    assert page["items"] == []
    assert caution in " ".join(page["cautions"])


def test_filters_narrow_and_a_device_that_could_not_be_matched_stays(estate):
    page = estate.get("results?rule=dscp-trusted&status=fail&severity=critical&severity=high")
    assert [(one["device"], one["interface"]) for one in page["items"]] == [("ams-leaf1", "Ethernet3/1")]
    assert page["summary"]["pass"] > page["summary"]["fail"] == 1
    exploited = estate.get("vulnerabilities?kev=true&select=ams-leaf1&select=blank")["items"]
    assert [(one["device"], one["cve"]) for one in exploited] == [("ams-leaf1", "CVE-2099-0002"), ("blank", None)]


def test_secrets_need_the_right_and_are_audited(estate, command):
    path = "devices/filed/versions/latest"
    for hidden in (path, "diffs?a=ams-leaf1&b=filed", "results?select=filed"):
        assert SECRET not in json.dumps(estate.get(hidden, "admin"))
    assert SECRET not in json.dumps(estate.get(f"{path}?reveal=true", "operator", 403))
    estate.get("diffs?a=ams-leaf1&b=filed&reveal=true", "operator", 403)
    assert SECRET in estate.get(f"{path}?reveal=true&reason=restore", "admin")["text"]
    reveals = [one for one in command.json("audit filed") if one["action"] == "version.reveal"]
    assert ("token:admin", "restore") in [(one["actor"], one["reason"]) for one in reveals]


def test_a_token_for_one_site_sees_no_other_even_after_others_have_asked(estate):
    for path in SITE_SAFE:
        estate.get(path)
        assert not re.search("fra-(leaf|spine)|filed|blank", json.dumps(estate.get(path, "ams"))), path
    assert "ams" in estate.get("devices", "ams")["cautions"][0]
    assert estate.get("me", "ams") == {"actor": "token:ams", "role": "operator", "sites": ["ams"], "reveal": False}
    for path in (
        *("devices/fra-leaf1", "devices/fra-leaf1/versions", "devices/fra-leaf1/versions/1", "jobs/1"),
        *("diffs?a=ams-leaf1&b=fra-leaf1@1", "results?site=fra", "traces?source=ams-leaf1&target=fra-leaf1"),
    ):
        estate.get(path, "ams", 404)
    for path in ("runs", "runs/1/results", "/metrics"):
        estate.send("GET", path)
        estate.get(path, "ams", 403)
    estate.get(estate.get("devices?limit=1")["next"], "ams", 409)


def test_a_token_for_one_site_sees_its_own_vulnerabilities(estate):
    assert {one["site"] for one in estate.get("vulnerabilities", "ams")["items"]} == {"ams"}


def test_jobs_are_submitted_followed_and_cancelled(estate):
    asked = {"kind": "backup", "selectors": ["ams-leaf2"]}
    estate.send("POST", "jobs", "viewer", 403, json=asked)
    estate.send("POST", "jobs", "ams", 404, json=asked | {"selectors": ["fra-leaf1"]})
    estate.send("POST", "jobs", "admin", 422, json=asked | {"report": {"folder": "out"}})
    estate.send("POST", "jobs", "admin", 404, json={"kind": "check", "framework": str(estate.folder / "fabric.yaml")})
    place = estate.send("POST", "jobs", "ams", 202, json=asked).headers["location"]
    assert estate.get("jobs?state=queued", "ams")["items"] == [estate.get(place, "ams")]
    estate.send("POST", f"{place}/cancel", "operator", 403)
    assert estate.send("POST", f"{place}/cancel", "ams").json()["state"] == "cancelled"
    estate.send("POST", f"{place}/cancel", "ams", 409)


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "nothing", None, 404),
        ("DELETE", "devices", None, 405),
        ("GET", "devices?stie=ams", None, 422),
        ("GET", "devices?limit=0", None, 422),
        ("GET", "devices?select=a%00b", None, 422),
        ("GET", "devices?select=colour=red", None, 422),
        ("GET", "devices?snapshot=gone", None, 409),
        ("GET", "devices/ams-leaf1/versions/9", None, 404),
        ("GET", "results?rule=misspelt", None, 404),
        ("GET", "runs/1/results?site=nowhere", None, 404),
        ("GET", "changes?before=0001-01-01T00:00:00Z", None, 422),
        ("GET", "devices?select=" + "a" * 20_000, None, 431),
        ("POST", "jobs", b"\xff\xfe{", 422),
        ("POST", "jobs", b"[" * 50_000, 422),
        ("POST", "jobs", b'{"kind": "backup", "reason": "\\ud800"}', 422),
        ("POST", "jobs", b'{"kind": "%s"}' % SECRET.encode(), 422),
        ("POST", "jobs", b" " * 70_000, 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_error_has_one_shape_and_a_hint(estate, method, path, body, status):
    headers = bearer(estate.tokens["admin"]) | {"Content-Type": "application/json"}
    answer = estate.client.request(method, f"/api/v1/{path}", content=body, headers=headers)
    assert (answer.status_code, list(answer.json())) == (status, ["error", "message", "state", "hint"])
    assert answer.json()["hint"]
    assert SECRET not in answer.text


def test_every_route_but_healthz_needs_a_token(estate):
    for method, path, _ in operations(estate.client.get("/api/v1/openapi.json").json()):
        answer = estate.client.request(method, re.sub(r"{\w+}", "1", path))
        expected = (200, None) if path == "/healthz" else (401, "Bearer")
        assert (answer.status_code, answer.headers.get("www-authenticate")) == expected, path


def test_the_document_gives_every_list_the_type_of_its_items(estate):
    document = estate.client.get("/api/v1/openapi.json").json()
    assert '"items": {}' not in json.dumps(document)
    assert document["components"]["schemas"]["ResultPage"]["properties"]["items"]["items"]["$ref"].endswith("/Result")


def test_the_reference_has_every_route_and_loads_nothing(estate):
    page = estate.client.get("/api/v1/docs")
    assert all(path in page.text for path in estate.client.get("/api/v1/openapi.json").json()["paths"])
    targets = set(re.findall(r'(?:href|src)="([^"]*)"', page.text))
    assert targets - {f"#{name}" for name in re.findall(r'id="([^"]*)"', page.text)} == {"openapi.json"}
    style = b64encode(sha256(re.search("(?s)<style>(.*)</style>", page.text)[1].encode()).digest()).decode()
    assert re.match(f"default-src 'none'.*'sha256-{re.escape(style)}'$", page.headers["content-security-policy"])


def test_metrics_count_what_is_unknown_and_name_no_device(estate):
    health = ServiceHealth({"store": "/srv is full"}, {"scheduler": 2.0}, 1, {"syslog-dropped": 3})
    client = TestClient(create_app(lambda: False, estate.workspace, service_health=lambda: health))
    text = client.get("/metrics", headers=bearer(estate.tokens["viewer"])).text
    families = text_string_to_metric_families(text)
    values = {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}
    checks = estate.get("runs")["items"][0]["checks"]
    assert values["netkeel_check_results", "(none)", "all devices", "unknown"] == checks["unknown"] > 0
    assert values["netkeel_backup_devices", "fra", "stale"] == values["netkeel_never_backed_up_devices", "fra"] == 2
    assert values["netkeel_devices", "ams"] == estate.get("devices?site=ams")["total"]
    assert values["netkeel_jobs", "backup", "queued"] >= 1
    assert values["netkeel_scheduler_healthy",] == 0
    assert values["netkeel_service_events_total", "syslog-dropped"] == 3
    assert not re.search("leaf|/srv", text)
