"""The server itself, on loopback: TLS, and clients that are too slow or send too much."""

import socket
import ssl
import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest
from fastapi import Response

from netkeel.api import listener
from netkeel.api.app import create_app
from netkeel.api.settings import HttpSettings
from netmodel.errors import BadInput
from tests.loopback import certificate
from tests.netkeel.samples import wait_for

HEALTHZ = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"


@contextmanager
def serving(settings=None, patience=60):
    app = create_app(lambda: True)
    app.get("/large")(lambda: Response(bytes(20_000_000)))
    server = listener.http_server(app, settings or HttpSettings(), patience)
    with socket.create_server(("127.0.0.1", 0)) as bound:
        thread = threading.Thread(target=server.run, args=([bound],))
        thread.start()
        try:
            wait_for(lambda: server.started)
            yield bound.getsockname(), server
        finally:
            server.should_exit = True
            thread.join()


def until_closed(connection):
    heard = b""
    try:
        while part := connection.recv(65536):
            heard += part
    except ConnectionResetError:
        pass
    return heard


def test_it_serves_https(write):
    cert, key = certificate(write, "a")
    trust = ssl.create_default_context(cafile=cert)
    trust.check_hostname = False
    with serving(HttpSettings(cert, key)) as ((host, port), _):
        assert httpx.get(f"https://{host}:{port}/healthz", verify=trust, trust_env=False).status_code == 200


def test_files_that_cannot_serve_tls_are_explained(write, tmp_path):
    (cert, key), (_, other) = certificate(write, "a"), certificate(write, "b")
    for pair, message in (
        ((cert, None), "go together"),
        ((cert, tmp_path / "absent"), "absent cannot be read"),
        ((tmp_path, key), "cannot be read"),
        ((cert, other), "is not the key of"),
        ((key, cert), "cannot be used for TLS"),
        ((write("empty", ""), key), "cannot be used for TLS"),
    ):
        with pytest.raises(BadInput, match=message):
            listener.http_server(create_app(lambda: True), HttpSettings(*pair))


@pytest.mark.parametrize(
    ("host", "cert", "warns"), [("0.0.0.0", None, True), ("0.0.0.0", "a.pem", False), ("::1", None, False)]
)
def test_plain_http_beyond_loopback_is_warned_of(caplog, host, cert, warns):
    listener.warn_if_exposed(SimpleNamespace(getsockname=lambda: (host, 8420)), HttpSettings(cert))
    assert ("in the clear" in caplog.text) is warns


def test_clients_that_stall_are_dropped():
    stalls = (b"", HEALTHZ[:20], HEALTHZ + HEALTHZ[:20], HEALTHZ.replace(b"Host", b"Content-Length: 9\r\nHost"))
    with serving(patience=0.5) as (address, server), ExitStack() as stack:
        for sent in (*stalls, HEALTHZ.replace(b"healthz", b"large")):
            stack.enter_context(socket.create_connection(address)).sendall(sent)
        wait_for(lambda: server.server_state.total_requests == 2)
        wait_for(lambda: not server.server_state.connections, 20)


def test_a_chunked_body_and_endless_headers_are_cut_off():
    chunked = b"POST /healthz HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n10001\r\n" + bytes(0x10001)
    with serving() as (address, _):
        for sent, status in ((chunked, b"413"), (b"GET / HTTP/1.1\r\nLong: " + b"a" * 33_000, b"400")):
            with socket.create_connection(address, timeout=20) as connection:
                connection.sendall(sent)
                assert until_closed(connection).split()[1] == status


def test_one_address_cannot_take_every_connection(monkeypatch):
    monkeypatch.setattr(listener, "MOST_FROM_ONE_ADDRESS", 1)
    with serving() as (address, server), socket.create_connection(address):
        wait_for(lambda: server.server_state.connections)
        with socket.create_connection(address, timeout=20) as second:
            assert until_closed(second) == b""
        with socket.create_connection(address, 20, ("127.0.0.2", 0)) as other:
            other.sendall(HEALTHZ)
            assert other.recv(12) == b"HTTP/1.1 200"
