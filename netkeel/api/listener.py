"""The HTTP server around the application: TLS, and limits on connections and on slow clients."""

import asyncio
import socket
import ssl
from collections import Counter
from ipaddress import ip_address
from typing import ClassVar

import h11
import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from netkeel.api.gate import LARGEST_HEAD
from netkeel.api.replies import log
from netkeel.api.settings import HttpSettings
from netmodel.errors import BadInput

PATIENCE_SECONDS = 15  # For a whole request to arrive, and for a client that has stopped reading.
MOST_CONNECTIONS = 512
MOST_FROM_ONE_ADDRESS = 128


def http_server(app: FastAPI, settings: HttpSettings, patience: float = PATIENCE_SECONDS) -> uvicorn.Server:
    tls = _tls(settings)
    config = uvicorn.Config(
        app,
        http=type("Protocol", (_Impatient,), {"patience": patience, "connected": Counter()}),
        ws="none",
        lifespan="off",
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,  # Or a client on this host could choose the address that is limited and audited.
        limit_concurrency=MOST_CONNECTIONS,
        h11_max_incomplete_event_size=2 * LARGEST_HEAD,
        timeout_graceful_shutdown=10,
        ssl_context_factory=(lambda *_: tls) if tls else None,
    )
    return uvicorn.Server(config)


def warn_if_exposed(listener: socket.socket, settings: HttpSettings) -> None:
    if not settings.tls_cert and not ip_address(listener.getsockname()[0]).is_loopback:
        log.warning("Without --tls-cert and --tls-key, tokens and configs cross the network in the clear.")


def _tls(settings: HttpSettings) -> ssl.SSLContext | None:
    cert, key = settings.tls_cert, settings.tls_key
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise BadInput("--tls-cert and --tls-key go together.", hint="Give both, or neither.")
    for path in (cert, key):
        try:
            path.open("rb").close()
        except OSError as error:
            raise BadInput(f"{path} cannot be read: {error.strerror}.", hint="Check the path and its owner.") from None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        context.load_cert_chain(cert, key, password="")  # Without a password, OpenSSL would ask the terminal for one.
    except OSError as error:
        is_foreign = getattr(error, "reason", "") == "KEY_VALUES_MISMATCH"
        message = f"{key} is not the key of {cert}." if is_foreign else f"{cert} and {key} cannot be used for TLS."
        hint = "Give a certificate and its own key as PEM files, the key without a passphrase."
        raise BadInput(message, hint=hint) from None
    return context


class _Impatient(H11Protocol):
    """uvicorn would wait without end for the rest of a request, or for a client to read."""

    patience: ClassVar[float]
    connected: ClassVar[Counter[str]]  # By address.
    _arrival: asyncio.TimerHandle | None = None
    _stall: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._address = self.client[0] if self.client else ""
        self.connected[self._address] += 1
        self._await_request()
        if self.connected[self._address] > MOST_FROM_ONE_ADDRESS:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.connected[self._address] -= 1
        if not self.connected[self._address]:
            del self.connected[self._address]
        for timer in filter(None, (self._arrival, self._stall)):
            timer.cancel()
        super().connection_lost(exc)

    def handle_events(self) -> None:
        super().handle_events()
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self._await_request()
        elif self._arrival:
            self._arrival.cancel()
            self._arrival = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_reader(float("inf"))

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall:
            self._stall.cancel()

    def _await_request(self) -> None:
        self._arrival = self._arrival or self.loop.call_later(self.patience, self.transport.abort)

    def _watch_reader(self, unsent_before: float) -> None:
        if (unsent := self.transport.get_write_buffer_size()) < unsent_before:
            self._stall = self.loop.call_later(self.patience, self._watch_reader, unsent)
        else:
            self.transport.abort()
