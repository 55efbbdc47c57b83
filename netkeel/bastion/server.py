"""Listens for SSH clients, and on SIGTERM or Ctrl-C ends their sessions and waits for the backups."""

import asyncio
import signal
import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import asyncssh

from netkeel.bastion.connection import Connection, House
from netkeel.bastion.settings import Settings
from netkeel.reports.text import printable
from netkeel.service.chores import Chore, Routine, log
from netkeel.usecases.audit_log.forward import forward_audit_log
from netkeel.usecases.sessions.door import open_bastion
from netkeel.usecases.workspace import Workspace
from netmodel.errors import NetkeelError

_LAST_ENTRIES = 5.0  # Seconds that a syslog server may delay the end.
_OPTIONS: dict[str, object] = {
    "config": None,
    "server_version": "netkeel",
    "kex_algs": "-*-sha1,rsa*",
    "encryption_algs": "aes*-gcm@openssh.com,chacha20-poly1305@openssh.com,aes*-ctr",
    "mac_algs": "hmac-sha2-256-etm@openssh.com,hmac-sha2-512-etm@openssh.com,hmac-sha2-256,hmac-sha2-512",
    "signature_algs": "*ssh-ed25519,sk-ssh-ed25519@openssh.com,*ecdsa-sha2-nistp???,sk-ecdsa-*256@*,rsa-sha2-???",
    "compression_algs": None,
    "password_auth": False,
    "kbdint_auth": False,
    "host_based_auth": False,
    "gss_host": None,
    "x509_trusted_certs": None,
    "agent_forwarding": False,
    "x11_forwarding": False,
    "line_editor": False,
    "encoding": None,
    "keepalive_interval": 30,
}


def run_bastion(workspace: Workspace, listener: socket.socket, settings: Settings) -> None:
    async def serve_until_signalled() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await serve(workspace, listener, settings, stop, announce)

    def announce(address: str, fingerprint: str) -> None:
        log.info("Listening on %s, with the host key %s (ED25519)", address, fingerprint)

    asyncio.run(serve_until_signalled())
    log.info("Stopped")


async def serve(
    workspace: Workspace,
    listener: socket.socket,
    settings: Settings,
    stop: asyncio.Event,
    on_ready: Callable[[str, str], None],
) -> None:
    """`on_ready` is given the address and the host key's fingerprint."""
    asyncio.get_running_loop().set_exception_handler(_log_stray)
    host, port = listener.getsockname()[:2]
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    key = asyncssh.import_private_key((await asyncio.to_thread(open_bastion, workspace, address)).reveal())
    house = House(workspace, settings)
    acceptor = await asyncssh.listen(
        sock=listener,
        server_factory=partial(Connection, house),
        server_host_keys=[key],
        login_timeout=settings.login_timeout,
        **_OPTIONS,
    )
    async with _forwarding_audit_log(workspace, settings.terms.check_every):
        on_ready(address, key.get_fingerprint())
        await stop.wait()
        acceptor.close()
        await house.close()


@asynccontextmanager
async def _forwarding_audit_log(workspace: Workspace, seconds: float) -> AsyncIterator[None]:
    """`serve` may not be running. If it is, a lock keeps the two from sending an entry twice."""
    ending, ended = threading.Event(), threading.Event()

    def forward() -> None:
        if ending.is_set():  # One more round, for the entries of the last sessions.
            ended.set()
        forward_audit_log(workspace)

    routine = Routine(Chore("audit to syslog", forward, seconds), ended)
    routine.thread.start()
    try:
        yield
    finally:
        ending.set()
        await asyncio.to_thread(routine.thread.join, seconds + _LAST_ENTRIES)


def _log_stray(_loop: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
    """Another library's message might quote a device."""
    if isinstance(error := context.get("exception"), NetkeelError):
        log.error("%s", printable(error.message))
    else:
        log.warning("An unexpected %s was ignored", type(error).__name__)
