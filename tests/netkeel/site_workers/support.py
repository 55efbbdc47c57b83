"""A real broker, and the exchange that enrols a worker."""

import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest
import redis

from tests.netkeel.samples import wait_for

REDIS = shutil.which("redis-server") or shutil.which("valkey-server")
needs_broker = pytest.mark.skipif(REDIS is None, reason="site workers need redis-server or valkey-server")

BROKER_PASSWORD = "marker-broker@pass"
LOGIN = f":{BROKER_PASSWORD.replace('@', '%40')}@"
PASSWORD = "marker-device-password"


class Process:
    """One that can be killed and started again. Its output is kept in a file."""

    def __init__(self, log, *command):
        self.log, self._command = log, [str(part) for part in command]

    def start(self):
        with self.log.open("ab") as log:
            self.running = subprocess.Popen(self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def kill(self):
        self.running.kill()
        self.running.wait()


class Redis(Process):
    def __init__(self, folder, *options):
        self.socket = folder / "s"
        usual = ("--dir", folder, "--save", "", "--port", 0, "--unixsocket", self.socket)
        super().__init__(folder / "redis.log", REDIS, *usual, "--requirepass", BROKER_PASSWORD, *options)
        self.client = redis.Redis(unix_socket_path=str(self.socket), password=BROKER_PASSWORD, retry=None)
        self.url = f"unix://{LOGIN}{self.socket}"

    def start(self):
        super().start()
        wait_for(self._answers)

    def _answers(self):
        with suppress(redis.RedisError):
            return self.client.ping()

    @contextmanager
    def watched(self, on_command):
        """Calls back with the text of every command that any client gives."""
        with self.client.monitor() as monitor:

            def watch():
                while (command := monitor.next_command()["command"]) != "ECHO enough":
                    on_command(command)

            thread = threading.Thread(target=watch, daemon=True)
            thread.start()
            try:
                yield
            finally:
                self.client.echo("enough")
                thread.join()


def enrol(netkeel, site, url):
    """Returns the name of the site's queue."""
    own = netkeel.json("worker init --site", site)
    hub = netkeel.json("worker enrol", site, own["key"], "--fingerprint", own["fingerprint"])
    netkeel("worker join --site", site, hub["hub_key"], "--fingerprint", hub["hub_fingerprint"], stdin=f"{url}\n")
    return f"netkeel.{site}.{own['fingerprint'][:8]}"


def add_switches(netkeel, write, labs):
    rows = [
        f"{name},{site},{switch.spec.platform},127.0.0.1,{switch.port}\n"
        for site, lab in labs.items()
        for name, switch in lab.items()
    ]
    netkeel("device import", write("lab.csv", "".join(["name,site,platform,address,port\n", *rows])))
    netkeel("credential add default --username lab --password-stdin --replace", stdin=f"{PASSWORD}\n")
