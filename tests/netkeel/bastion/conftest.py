import asyncio
import queue
import shutil
import socket
import threading
from contextlib import ExitStack

import pytest

from netkeel.bastion.server import serve as serve_bastion
from netkeel.bastion.settings import Settings
from netkeel.usecases.sessions.seat import Terms
from tests.netkeel.bastion.clients import PATIENCE, OpenSsh, new_key
from tests.netkeel.changing.conftest import empty_store, netkeel  # noqa: F401

QUICK = {"check_every": 0.1, "record_every": 0.1, "timeout": 30}
needs_openssh = pytest.mark.skipif(not shutil.which("ssh"), reason="the OpenSSH client is not installed")


@pytest.fixture
def user(netkeel, tmp_path):  # noqa: F811
    def user(name, role="operator", *options):
        netkeel(f"user add {name} --role {role} --ssh-key", new_key(tmp_path / name), *options)

    return user


@pytest.fixture
def audit(workspace):
    from cmdb.audit import latest_entries

    def audit(*actions):
        with workspace.read() as store:
            entries = latest_entries(store, 10_000)
        return [f"{e.actor} {e.action} {e.subject}: {e.detail}" for e in entries if not actions or e.action in actions]

    return audit


@pytest.fixture
def bastion(workspace, tmp_path):
    """Starts one in a thread, and gives a client for it."""
    with ExitStack() as stack:

        def bastion(terms=None, **settings):
            listener, ready = stack.enter_context(socket.create_server(("127.0.0.1", 0))), queue.Queue()
            port, chosen = listener.getsockname()[1], Settings(Terms(**{**QUICK, **(terms or {})}), **settings)

            async def run():
                loop, stop = asyncio.get_running_loop(), asyncio.Event()
                await serve_bastion(workspace, listener, chosen, stop, lambda *_: ready.put((loop, stop)))

            thread = threading.Thread(target=asyncio.run, args=(run(),), daemon=True)
            thread.start()
            loop, stop = ready.get(timeout=PATIENCE)
            stack.callback(thread.join, PATIENCE)
            stack.callback(loop.call_soon_threadsafe, stop.set)
            return OpenSsh(tmp_path, port)

        yield bastion
