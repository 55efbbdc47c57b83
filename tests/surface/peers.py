"""Stand-ins, on loopback, for the servers that netkeel talks to. They keep what it tells them."""

import datetime
import ipaddress
import json
import socket
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.lifecycle.records import kev_file
from tests.netkeel.test_migrate_netbox import OBJECTS
from tests.surface.markers import marker

_VAULT_LOGIN = {"auth": {"client_token": marker("approletoken")}}
_VAULT_SECRET = {"data": {"data": {"username": "lab", "password": marker("vaultpassword")}}}


class _Web(BaseHTTPRequestHandler):
    """Vault, NetBox, the feeds, a model and the receivers of notices, told apart by the path."""

    def do_GET(self):
        if self.path.startswith("/netbox/"):
            found = OBJECTS[self.path.partition("?")[0].strip("/").rpartition("/")[2]]
            return self._answer({"count": len(found), "next": None, "results": found})
        if self.path.startswith("/nvd"):
            return self._answer({"totalResults": 0, "timestamp": "2026-02-01T00:00:00.000", "vulnerabilities": []})
        return self._answer(json.loads(kev_file(1)) if self.path == "/kev" else _VAULT_SECRET)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if self.path.startswith("/v1/auth/"):
            return self._answer(_VAULT_LOGIN)
        self.server.told.append((self.path.split("/")[1], body))
        return self._answer({"choices": [{"message": {"content": "{}"}}]})

    def _answer(self, document):
        body = json.dumps(document).encode()
        if "/broken/" in self.path:  # A careless server repeats the request, with its secrets.
            body = f"{self.path}\n{self.headers}".encode()
        self.send_response(403 if "/broken/" in self.path else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def web_server(told):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Web) as server:
        server.told = told
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def mail_server(told, certificate):
    class Mailbox:
        async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
            told.append(("mail", envelope.content.replace(b"=\r\n", b"")))
            return "250 OK"

    _write_certificate(certificate)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = Controller(
        Mailbox(), "127.0.0.1", port, tls_context=tls, authenticator=lambda *_: AuthResult(success=True)
    )
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop()


@contextmanager
def syslog_server(told):
    def listen():
        while True:
            try:
                connection, _ = server.accept()
            except OSError:
                return
            with connection, connection.makefile("rb") as stream:
                told.append(("syslog", stream.read()))

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=listen, daemon=True).start()
        try:
            yield f"tcp://127.0.0.1:{server.getsockname()[1]}"
        finally:
            server.shutdown(socket.SHUT_RDWR)


def _write_certificate(path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=mail")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    places = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day).add_extension(places, False)
    pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, pkcs8, serialization.NoEncryption())
    path.write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(pem) + private)


@contextmanager
def closed_port():
    """Ours, so that nothing else can listen on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
