import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from celery.worker import state

from collectors.remote import line, serving
from lab.server import running_lab
from netkeel.usecases.site_workers.at_site import work_for
from tests.netkeel.changing.conftest import empty_store, netkeel  # noqa: F401
from tests.netkeel.site_workers.support import Redis, add_switches, enrol


@pytest.fixture(autouse=True)
def worker_home(tmp_path, monkeypatch):
    monkeypatch.setenv("NETKEEL_WORKER_HOME", str(tmp_path / "workers"))
    monkeypatch.delenv("NETKEEL_BROKER_URL", raising=False)
    return tmp_path / "workers"


@pytest.fixture
def broker_folder():
    """A socket's path must be short."""
    with tempfile.TemporaryDirectory(prefix="nk-") as folder:
        yield Path(folder)


@pytest.fixture
def broker(broker_folder):
    (broker := Redis(broker_folder)).start()
    yield broker
    broker.kill()


class Worker:
    """In a thread, which costs far less than a process. Only one can run at a time."""

    def __init__(self, site, queue, broker):
        self.site, self.queue, self._broker = site, queue, broker

    def start(self):
        state.should_stop, self._stop = None, threading.Event()
        self._thread = threading.Thread(target=work_for, args=(self.site, self._stop), daemon=True)
        self._thread.start()
        self._broker.client.lpush(self.queue, "is anybody there?")
        self._broker.client.delete(f"{self.queue}.pulse")
        while self._broker.client.llen(self.queue) or not self._broker.client.exists(f"{self.queue}.pulse"):
            self._thread.join(0.02)
            assert self._thread.is_alive()

    def stop(self):
        """At once, whatever it is doing."""
        state.should_stop = 0
        self._broker.client.lpush(self.queue, "wake up")
        self._thread.join()


@pytest.fixture
def site(netkeel, write, broker, monkeypatch):  # noqa: F811
    """Serves switches as site ams, through a running worker. `others` are sites that have no worker yet."""
    monkeypatch.setattr(serving, "_BEAT_SECONDS", 0.1)
    monkeypatch.setattr(line, "_AGAIN_SECONDS", 0.5)
    with ExitStack() as stack:

        def site(*specs, **others):
            labs = {name: stack.enter_context(running_lab(some)) for name, some in {"ams": specs, **others}.items()}
            add_switches(netkeel, write, labs)
            netkeel("broker set", stdin=f"{broker.url}\n")
            (worker := Worker("ams", enrol(netkeel, "ams", broker.url), broker)).start()
            stack.callback(worker.stop)
            return {name: switch for lab in labs.values() for name, switch in lab.items()}, worker

        yield site
