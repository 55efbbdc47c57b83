"""Real processes in three network namespaces. Each site's switches listen only on that site's own loopback."""

import base64
import ctypes
import os
import re
import socket
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from cmdb.attempts import list_attempts, read_health
from lab.namespaces import join, namespace, run, unique_prefix
from lab.server import running_lab
from netmodel.errors import NetkeelError
from netmodel.history import Outcome
from tests.netkeel.changing.conftest import misbehave
from tests.netkeel.samples import COMMAND, SECRET, switch, wait_for
from tests.netkeel.site_workers.support import LOGIN, PASSWORD, Process, Redis, add_switches, enrol, needs_broker

HUB_ADDRESSES = {"ams": "192.0.2.0", "fra": "192.0.2.2"}  # Each on a /31 that leads only to that site.
SWITCHES_A_SITE = 4
_CLONE_NEWNET = 0x40000000


def _no_namespaces():
    if os.geteuid() != 0:
        return "network namespaces need root"
    try:
        run("unshare", "--net", "--mount", "ip", "link")
    except (NetkeelError, OSError):
        return "network namespaces need iproute2, and the right to make them"
    return None


pytestmark = [needs_broker, pytest.mark.skipif(_no_namespaces() is not None, reason=str(_no_namespaces()))]


@contextmanager
def inside(name):
    """For this thread, and the sockets, threads and processes that it makes meanwhile."""
    setns = ctypes.CDLL(None).setns
    with Path("/proc/thread-self/ns/net").open() as back, Path("/run/netns", name).open() as there:
        assert setns(there.fileno(), _CLONE_NEWNET) == 0
        try:
            yield
        finally:
            assert setns(back.fileno(), _CLONE_NEWNET) == 0


def reachable(spaces, name, ports):
    """By any address that the namespaces have."""
    reached = set()
    with inside(spaces[name]):
        for address in ("127.0.0.1", *(f"192.0.2.{last}" for last in range(4))):
            for port in ports:
                with suppress(OSError), socket.create_connection((address, port), 5):
                    reached.add(port)
    return reached


def make_network(stack):
    prefix = unique_prefix()
    spaces = {name: stack.enter_context(namespace(f"{prefix}-{name}")) for name in ("hub", *HUB_ADDRESSES)}
    for number, (site, address) in enumerate(HUB_ADDRESSES.items()):
        join((spaces["hub"], site), (spaces[site], "wan"))
        run("ip", "-n", spaces["hub"], "address", "add", f"{address}/31", "dev", site)
        run("ip", "-n", spaces[site], "address", "add", f"192.0.2.{2 * number + 1}/31", "dev", "wan")
    return spaces


def everything_in(folder):
    """With each layer of base64 undone."""
    layers = [b"".join(path.read_bytes() for path in folder.rglob("*.aof"))]
    for _ in range(2):
        runs = re.findall(rb"[A-Za-z0-9+/]{40,}", layers[-1])
        layers.append(b"\0".join(base64.b64decode(text[: len(text) // 4 * 4]) for text in runs))
    return layers


def test_each_device_is_backed_up_once_although_a_worker_the_broker_and_the_hub_are_killed(
    netkeel, workspace, write, tmp_path, broker_folder
):
    with ExitStack() as stack:
        spaces, labs = make_network(stack), {}

        def start(process, where):
            with inside(spaces[where]):
                process.start()
            stack.callback(process.kill)
            return process

        for site in HUB_ADDRESSES:
            specs = [switch(f"{site}{n}", password=PASSWORD, hang="before-banner") for n in range(SWITCHES_A_SITE)]
            with inside(spaces[site]):
                labs[site] = stack.enter_context(running_lab(specs))
        ports = {site: {one.port for one in lab.values()} for site, lab in labs.items()}
        every_port = ports["ams"] | ports["fra"]
        assert {name: reachable(spaces, name, every_port) for name in spaces} == {"hub": set(), **ports}
        switches = {**labs["ams"], **labs["fra"]}

        durable = ("--appendonly", "yes", "--appendfsync", "always")
        broker = start(Redis(broker_folder, "--port", 6379, "--bind", *HUB_ADDRESSES.values(), *durable), "hub")
        add_switches(netkeel, write, labs)
        for site, address in HUB_ADDRESSES.items():
            with inside(spaces[site]):
                enrol(netkeel, site, f"redis://{LOGIN}{address}")
        workers = {site: start(Process(tmp_path / site, COMMAND, "worker", "--site", site), site) for site in labs}
        stack.enter_context(inside(spaces["hub"]))
        netkeel("broker set --patience 90", stdin=f"redis://{LOGIN}{HUB_ADDRESSES['ams']}\n")
        hub = start(Process(tmp_path / "hub", COMMAND, "serve", "--listen", "127.0.0.1:0", "--timeout", 600), "hub")
        wait_for(lambda: len(broker.client.keys("*.pulse")) == 2)
        assert [(w["site"], w["state"]) for w in netkeel.json("worker list")] == [("ams", "up"), ("fra", "up")]

        def stored():
            with workspace.read() as store:
                return {name for name, health in read_health(store).items() if health.version}

        def wake(*names):
            """A connection that is hanging stays so: only a new reading of the switch gets its config."""
            for name in names:
                misbehave(switches[name], hang=None)

        def being_read(*names):
            before = {name: switches[name].connections for name in names}
            return lambda: all(switches[name].connections > count for name, count in before.items())

        wake("ams0", "fra0")
        misbehave(switches["fra1"], hang=None, latency=1.0)
        all_begun = being_read(*switches)
        job = netkeel.json("job run backup")["id"]
        wait_for(lambda: all_begun() and {"ams0", "fra0"} <= stored())

        workers["ams"].kill()
        wake("ams1")
        logins, resent = switches["ams0"].connections, being_read("ams2", "ams3")
        start(workers["ams"], "ams")
        broker.kill()
        misbehave(switches["fra1"], latency=0)
        start(broker, "hub")
        wait_for(lambda: resent() and {"ams1", "fra1"} <= stored())

        assert stored() == {"ams0", "ams1", "fra0", "fra1"}
        hub.kill()
        wake(*switches)
        start(hub, "hub")
        wait_for(lambda: stored() == switches.keys())
        wait_for(lambda: netkeel.json("job show", job)["state"] == "done")

        with workspace.read() as store:
            attempts = {name: [(a.outcome, a.version) for a in list_attempts(store, name, 9)] for name in switches}
        assert attempts == {name: [(Outcome.NEW, 1)] for name in switches}
        assert switches["ams0"].connections == logins
        assert all(f"hostname {name}\n" in netkeel("show", name).out for name in switches)
        netkeel("verify")

        _, bodies, envelopes = layers = everything_in(broker_folder)
        assert b"netkeel.order" in layers[0]
        assert len(bodies) > len(envelopes) > 1000
        logs = [process.log.read_bytes() for process in (hub, *workers.values())]
        assert not [
            text for text in (PASSWORD, SECRET, "hostname ", "Traceback") for part in logs if text.encode() in part
        ]
        assert not [
            text for text in (PASSWORD, SECRET, "hostname ", "127.0.0.1") for part in layers if text.encode() in part
        ]

        workers["fra"].running.terminate()
        assert workers["fra"].running.wait(60) == 0
        assert [w["state"] for w in netkeel.json("worker list", status=1)] == ["up", "down"]
