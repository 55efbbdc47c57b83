import os
import shutil
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import httpx
import pytest

from collectors import secret_manager
from netmodel.credentials import Reference, SecretUnavailable
from netmodel.errors import BadInput
from netmodel.secret import Secret
from tests.loopback import free_port
from tests.netkeel.changing.conftest import spec_of
from tests.netkeel.samples import wait_for

ROOT_TOKEN = "marker-root-token"
PASSWORD = "marker-kv-password"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The real thing, in memory, with a certificate of its own."""
    if not (program := shutil.which("vault") or shutil.which("bao")):
        pytest.skip("neither `vault` nor `bao` is on PATH")
    folder = tmp_path_factory.mktemp("kv")
    address = f"127.0.0.1:{free_port()}"
    options = ["-dev-tls", f"-dev-tls-cert-dir={folder}", "-dev-no-store-token", f"-dev-listen-address={address}"]
    command = [program, "server", *options, f"-dev-root-token-id={ROOT_TOKEN}"]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env={"HOME": str(folder), "PATH": os.defpath})
    try:
        wait_for(lambda: "Root Token" in (folder / "log").read_text())
        url, ca_file = f"https://{address}", folder / "vault-ca.pem"
        trust, headers = ssl.create_default_context(cafile=ca_file), {"X-Vault-Token": ROOT_TOKEN}
        with httpx.Client(base_url=f"{url}/v1/", headers=headers, verify=trust, trust_env=False) as api:
            secret = {"data": {"username": "lab", "pw": PASSWORD}}
            wait_for(lambda: api.post("secret/data/net/a b", json=secret).is_success)
            refer = f"credential refer default --replace --address {url} --path 'net/a b' --ca-file {ca_file}"
            yield SimpleNamespace(api=api, refer=refer, secret=secret)
    finally:
        process.kill()
        process.wait()


def test_a_login_is_fetched_once_a_run_and_never_stored(netkeel, serve, server, tmp_path, monkeypatch):
    serve(*(spec_of("frr", name=name, password=PASSWORD) for name in "ab"))
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:1")
    netkeel(f"{server.refer} --field password=pw", stdin=f"{ROOT_TOKEN}\n")
    read_secret, fetches = secret_manager.read_secret, []
    monkeypatch.setattr(secret_manager, "read_secret", lambda place: fetches.append(1) or read_secret(place))
    netkeel("key rotate")
    netkeel("backup")
    assert len(fetches) == 1
    assert "password" not in netkeel.json("credential show default --reveal")
    assert "only reads" in netkeel("credential rotate default --yes", status=2).err
    server.api.delete("secret/data/net/a b").raise_for_status()
    failures = netkeel.json("backup", status=1)
    server.api.post("secret/data/net/a b", json=server.secret).raise_for_status()
    assert [(one["cause"], "no such secret" in one["reason"]) for one in failures] == [("secret-unavailable", True)] * 2
    assert len(fetches) == 2
    assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file() and b"marker-" in path.read_bytes()]


def test_an_approle_logs_in_and_leaves_no_token_behind(netkeel, server):
    def ask(path, method="POST", **body):
        return server.api.request(method, path, json=body).raise_for_status()

    ask("sys/auth/approle", type="approle")
    ask("sys/policies/acl/net", "PUT", policy='path "secret/data/net/*" { capabilities = ["read"] }')
    ask("auth/approle/role/net", token_policies=["net"])
    role_id = ask("auth/approle/role/net/role-id", "GET").json()["data"]["role_id"]
    secret_id = ask("auth/approle/role/net/secret-id").json()["data"]["secret_id"]
    refer = f"{server.refer} --field password=pw --role-id {role_id}"
    netkeel(refer, stdin=f"{secret_id}\n")
    assert len(ask("auth/token/accessors", "LIST").json()["data"]["keys"]) == 1
    assert "HTTP 40" in netkeel(refer, stdin="wrong\n", status=2).err
    assert "denied" in netkeel(f"{refer} --path other", stdin=f"{secret_id}\n", status=2).err


def test_what_is_wrong_with_a_reference_is_said_and_nothing_is_stored(netkeel, server, write):
    cases = [
        (server.refer, ROOT_TOKEN, "no field named password"),
        (f"{server.refer} --field password=absent", ROOT_TOKEN, "field absent is missing"),
        (f"{server.refer} --field colour=pw", ROOT_TOKEN, "no part named colour"),
        (f"{server.refer} --field private_key=pw", ROOT_TOKEN, "not an SSH private key"),
        (server.refer, "marker-wrong", "denied access"),
        (server.refer.partition(" --ca-file")[0], ROOT_TOKEN, "not trusted"),
        (f"{server.refer} --ca-file {write('empty.pem', 'text')}", ROOT_TOKEN, "no usable certificate"),
    ]
    for command, token, complaint in cases:
        said = netkeel(command, stdin=f"{token}\n", status=2).err
        assert (complaint in said, "marker-" in said) == (True, False), said
    assert netkeel.json("credential list") == []


@pytest.mark.parametrize(
    "change",
    [
        {"address": "http://vault.example.com"},
        {"address": "http://127.0.0.1.example.com"},
        {"address": "https://user:word@vault.example.com"},
        {"address": "vault.example.com"},
        {"path": "a/../../sys"},
        {"namespace": "a\r\nb"},
    ],
)
def test_an_unsafe_reference_is_refused_unsent(change):
    with pytest.raises(BadInput):
        secret_manager.check_reference(
            Reference(**{"address": "https://127.0.0.1", "path": "a", "secret": Secret("t"), **change})
        )


@pytest.mark.parametrize(
    ("status", "body", "complaint"),
    [(307, b"", "redirects"), (503, b"", "sealed"), (200, b"<html>", "not that of"), (200, bytes(2**21), "over 1 MiB")],
    ids=["redirect", "sealed", "page", "large"],
)
def test_a_strange_answer_is_named_and_never_followed(status, body, complaint):
    namespaces = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            namespaces.append(self.headers["X-Vault-Namespace"])
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as stub:
        threading.Thread(target=stub.handle_request).start()
        with pytest.raises(SecretUnavailable, match=complaint):
            secret_manager.read_secret(
                Reference(f"http://127.0.0.1:{stub.server_port}", "a", Secret("t"), namespace="n")
            )
    assert namespaces == ["n"]
