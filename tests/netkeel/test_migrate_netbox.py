import json
import ssl
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from collectors.sources import netbox_api
from tests.loopback import certificate

TOKEN = "0123456789abcdef"


def device(number, name, site="ams", platform="arista-eos", status="active"):
    return {
        "id": number,
        "name": name,
        "site": {"id": 1, "name": site.upper(), "slug": site},
        "role": {"id": 1, "name": "Leaf", "slug": "leaf"},
        "device_type": {"id": 1, "model": "DCS-7060", "manufacturer": {"slug": "arista"}},
        "platform": platform and {"id": 1, "name": platform.title(), "slug": platform},
        "tenant": None,
        "serial": "",
        "status": {"value": status, "label": status.title()},
        "primary_ip": platform and {"id": number, "address": f"192.0.2.{number}/24"},
        "tags": [{"id": 1, "name": "GPU", "slug": "gpu"}],
    }


def port(owner, number):
    return {"id": owner * 100 + number, "device": {"id": owner}, "name": f"Ethernet{number}"}


def cable(number, a, b, b_type="dcim.interface", length=None):
    return {
        "id": number,
        "a_terminations": [{"object_type": "dcim.interface", "object_id": a["id"], "object": a}],
        "b_terminations": [{"object_type": b_type, "object_id": end["id"], "object": end} for end in b],
        "status": {"value": "connected"},
        "length": length,
        "length_unit": length and {"value": "km", "label": "Kilometers"},
    }


def traced(near, far):
    return near | {
        "connected_endpoints": [far],
        "connected_endpoints_type": "dcim.interface",
        "connected_endpoints_reachable": True,
    }


OBJECTS = {
    "sites": [{"id": 1, "name": "Amsterdam", "slug": "ams"}, {"id": 2, "name": "Frankfurt", "slug": "fra"}],
    "devices": [
        device(1, "leaf1"),
        device(2, "core", platform="our-image"),
        device(3, "Core", "fra"),
        device(4, None),
        device(5, "panel", platform=None),
        device(6, "leaf1", "fra", status="planned"),
    ],
    "cables": [
        cable(1, port(1, 1), [port(3, 1)], length=83.5),
        cable(2, port(1, 2), [port(5, 1)], "dcim.frontport"),
        cable(3, port(2, 2), [port(5, 2)], "dcim.frontport"),
        cable(4, port(1, 3), [port(2, 3), port(2, 4)]),
        cable(5, port(1, 4), []),
    ],
    "interfaces": [traced(port(1, 2), port(2, 2)), traced(port(2, 2), port(1, 2))],
}


class NetBox(BaseHTTPRequestHandler):
    """Pages of two objects, whose `next` names whatever origin the test sets, as a proxy can make it."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        status, headers, body = self.server.scripted.pop(0) if self.server.scripted else self.answer()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def answer(self):
        if self.headers["Authorization"] not in (f"Token {TOKEN}", f"Bearer nbt_key.{TOKEN}"):
            return 403, {}, '{"detail": "Invalid token"}'
        url = urlsplit(self.path)
        query, endpoint = parse_qs(url.query), url.path.removeprefix("/netbox/api/dcim/").strip("/")
        found = [each for each in OBJECTS[endpoint] if each.get("slug") in query.get("slug", [each.get("slug")])]
        for field, key in (("site", "slug"), ("status", "value")):
            found = [
                each for each in found if field not in each or field not in query or each[field][key] in query[field]
            ]
        start = int(query.get("offset", [0])[0])
        rest = urlencode(query | {"limit": 2, "offset": start + 2}, doseq=True)
        following = f"{self.server.next_origin}/api/dcim/{endpoint}/?{rest}" if found[start + 2 :] else None
        return 200, {}, json.dumps({"count": len(found), "next": following, "results": found[start : start + 2]})

    def log_message(self, *_):
        pass


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setenv("NETBOX_TOKEN", TOKEN)
    monkeypatch.setattr(netbox_api, "RETRY_PAUSES", (0, 0))
    with ExitStack() as stack:

        def start(*scripted, tls=None):
            server = stack.enter_context(HTTPServer(("127.0.0.1", 0), NetBox))
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.next_origin = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
            server.url, server.requests, server.scripted = f"{server.next_origin}/netbox", [], list(scripted)
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


def test_sites_devices_and_cables_are_imported_from_the_configured_origin(netkeel, start):
    server, elsewhere = start(), start()
    server.next_origin = elsewhere.next_origin
    run = netkeel(f"migrate netbox {server.url}/api/ --map-platform our-image=ios")
    assert {row["name"]: (row["site"], row["platform"], row["address"]) for row in netkeel.json("device list")} == {
        "leaf1": ("ams", "eos", "192.0.2.1"),
        "core.ams": ("ams", "ios", "192.0.2.2"),
        "Core.fra": ("fra", "eos", "192.0.2.3"),
        "panel": ("ams", None, None),
    }
    assert [[*list(link.values())[:4], link["length_m"]] for link in netkeel.json("link list")] == [
        ["leaf1", "Ethernet1", "Core.fra", "Ethernet1", 83500],
        ["leaf1", "Ethernet2", "core.ams", "Ethernet2", None],
    ]
    assert netkeel.json("site list")[0]["description"] == "Amsterdam"
    assert "cannot use: device 4." in run.err
    assert "ports were left out: 4, 5." in run.err
    assert not elsewhere.requests
    assert TOKEN not in run.out + run.err + netkeel("audit --json").out
    again = netkeel.json(f"migrate netbox {server.url} --map-platform our-image=ios")
    assert {change["outcome"] for change in again} == {"unchanged"}


def test_one_site_gets_the_same_names_and_a_dry_run_stores_nothing(netkeel, start):
    server = start()
    run = netkeel(f"migrate netbox {server.url} --site ams --dry-run --token-stdin", stdin=f"nbt_key.{TOKEN}\n")
    assert "added device core.ams" in run.out
    assert "fra" not in run.out
    assert "no platform 'our-image'" in run.err
    assert {token for _, token in server.requests} == {f"Bearer nbt_key.{TOKEN}"}
    assert netkeel.json("device list") == []
    assert "no site lon" in netkeel(f"migrate netbox {server.url} --site lon", status=2).err


def test_passing_failures_and_local_redirects_are_ridden_out(netkeel, start):
    server = start((429, {"Retry-After": "0"}, ""), (502, {}, ""), (301, {"Location": "/netbox/api/dcim/sites/"}, ""))
    netkeel(f"migrate netbox {server.url}")
    assert len(netkeel.json("device list")) == 4


def test_the_token_does_not_follow_a_redirect_to_another_origin(netkeel, start):
    elsewhere = start()
    server = start((302, {"Location": elsewhere.url}, ""))
    assert f"redirects to {elsewhere.next_origin}" in netkeel(f"migrate netbox {server.url}", status=2).err
    assert not elsewhere.requests


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((503, {}, ""), "503 Service Unavailable"),
        ((403, {}, TOKEN), "NETBOX_TOKEN"),
        ((302, {"Location": "/netbox/"}, ""), "in a circle"),
        ((200, {}, "<html>Sign in</html>"), "not what NetBox sends"),
        ((200, {}, " " * (2 << 20)), "over the limit of 1 MiB"),
        ((200, {}, '{"count": 2, "next": "?offset=1", "results": [{"id": 1}]}'), "do not add up"),
        ((200, {}, '{"count": 2, "next": null, "results": [{"id": 1}]}'), "do not add up"),
        ((200, {}, '{"count": 9000000, "next": "?offset=1", "results": [{"id": 1}]}'), "500,000 objects"),
    ],
    ids=range(8),
)
def test_a_bad_answer_stops_the_import_with_its_cause(netkeel, start, monkeypatch, answer, cause):
    monkeypatch.setattr(netbox_api, "MAX_PAGE_BYTES", 1 << 20)
    error = netkeel(f"migrate netbox {start(*[answer] * 9).url}", status=2).err
    assert cause in error
    assert TOKEN not in error


def test_a_login_in_the_url_is_refused_without_repeating_it(netkeel, start):
    server = start()
    assert TOKEN not in netkeel("migrate netbox", server.url.replace("//", f"//me:{TOKEN}@"), status=2).err
    assert not server.requests


def test_the_certificate_is_verified(netkeel, start, write):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificate(write, "ca"))
    server = start(tls=tls)
    assert "certificate is not trusted" in netkeel(f"migrate netbox {server.url}", status=2).err
    assert not server.requests
    assert "unencrypted" not in netkeel(f"migrate netbox {server.url} --ca-file ca.pem").err
