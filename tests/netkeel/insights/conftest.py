import json
import os
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.netkeel.investigation.conftest import seen, zone

__all__ = ["seen", "zone"]


def ago(**span):
    """As the `seen` fixture takes it."""
    return f"{datetime.now(UTC) - timedelta(**span):%Y-%m-%dT%H:%M:%S}"


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("NETKEEL_MODEL", "NETKEEL_HOURS", "NETKEEL_TICKET", "NETKEEL_SITE_ZONES")):
            monkeypatch.delenv(name)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append((self.path, self.headers, body))
        reply = self.server.replies.pop(0)
        if callable(reply):
            return reply(self)
        return self.send(json.dumps({"choices": [{"message": {"content": json.dumps(reply)}}]}).encode())

    def send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    """A server that gives its `replies` in turn: each is the model's JSON, or a function of the handler."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.url = [], [], f"http://127.0.0.1:{server.server_port}/v1"
        server.handle_error = lambda *_: None  # The client hangs up on purpose.
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
