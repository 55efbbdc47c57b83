"""Runs the provisioning server, and beside it the checks of the devices that it has served."""

import signal
import ssl
import threading
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path

import uvicorn
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from netkeel.logs import log_to_stderr
from netkeel.reports.text import printable
from netkeel.service.binding import bind
from netkeel.service.scheduler import log
from netkeel.service.ztp_app import LARGEST_REQUEST, ZtpApp, guarded_protocol
from netkeel.usecases.workspace import Workspace
from netkeel.usecases.ztp.answer import note_refusal
from netkeel.usecases.ztp.terms import read_url
from netkeel.usecases.ztp.verify import verify_due
from netmodel.access import Limits
from netmodel.errors import BadInput, safe_reason

_MOST_CONNECTIONS = 500
_SUMMARY_SECONDS = 10
_LONGEST_TICK = 10


@dataclass(frozen=True, slots=True)
class Settings:
    listen: str
    every: timedelta
    settle: timedelta
    limits: Limits
    url: str | None = None
    cert: Path | None = None
    key: Path | None = None
    allow: Sequence[str] = ()


def run_ztp(workspace: Workspace, settings: Settings) -> None:
    url = None if settings.url is None else read_url(settings.url)
    app = ZtpApp(workspace, url, _key_pin(settings.cert, settings.key), [_network(text) for text in settings.allow])
    server = uvicorn.Server(_config(app, settings))
    stop = threading.Event()

    def audit_unread() -> None:
        if summary := app.throttle.take_summary():
            log.warning("%s", summary)
            note_refusal(workspace, summary)

    def verify() -> None:
        for one in verify_due(workspace, settings.limits, settings.every, settings.settle, stop):
            checks = "".join(f"\n  {check.name} {check.status}: {check.reason}" for check in one.checks)
            log.info("%s", printable(f"{one.device}: {'closed' if one.closed else 'to be checked again'}{checks}"))

    with bind(settings.listen) as listener:
        log_to_stderr()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        host, port = listener.getsockname()[:2]
        log.info("Listening on %s:%d", host, port)
        if ip_address(host).is_loopback:
            log.warning("Devices cannot reach this address. Give --listen the one on their management network.")
        elif not settings.cert:
            log.warning("Without --tls-cert, configs and their secrets cross the network in the clear.")
        tick = min(settings.every.total_seconds(), _LONGEST_TICK)
        with _repeating(verify, tick, stop), _repeating(audit_unread, _SUMMARY_SECONDS, stop):
            server.run([listener])
    audit_unread()
    log.info("Stopped")


def _config(app: ZtpApp, settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        interface="asgi3",
        http=guarded_protocol(app.throttle),
        ws="none",
        lifespan="off",
        log_level="error",
        server_header=False,
        proxy_headers=False,  # Or a client on this host could choose the address that is audited.
        limit_concurrency=_MOST_CONNECTIONS,
        h11_max_incomplete_event_size=LARGEST_REQUEST,
        timeout_graceful_shutdown=10,
        ssl_certfile=settings.cert,
        ssl_keyfile=settings.key,
    )


@contextmanager
def _repeating(job: Callable[[], None], seconds: float, stop: threading.Event) -> Iterator[None]:
    def run() -> None:
        while not stop.wait(seconds):
            try:
                job()
            except Exception as error:
                log.error("%s", printable(safe_reason(error)))

    thread = threading.Thread(target=run, name=job.__name__)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _key_pin(cert: Path | None, key: Path | None) -> str | None:
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise BadInput("--tls-cert and --tls-key go together.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        public = x509.load_pem_x509_certificate(cert.read_bytes()).public_key()
    except (OSError, ValueError):
        hint = "Give a certificate and its own key as readable PEM files, the key without a passphrase."
        raise BadInput(f"{cert} and {key} cannot be used for HTTPS.", hint=hint) from None
    digest = sha256(public.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    return f"sha256//{b64encode(digest).decode()}"


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text)
    except ValueError:
        raise BadInput(f"{text} is not a network.", hint="Write it as 192.0.2.0/24.") from None
