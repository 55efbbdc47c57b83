"""Real routers, which can be reached only from a process in their client's namespace."""

import shutil
import subprocess
import sys

import pytest

from lab import frr
from tests.netkeel.samples import COMMAND, wait_for

pytestmark = pytest.mark.skipif(frr.unavailable() is not None, reason=str(frr.unavailable()))

ROUTE = "ip route 203.0.113.128/25 blackhole"
# One process for all of it, since starting each takes seconds.
OPERATOR = """
import os, sys
from concurrent.futures import ThreadPoolExecutor
from netkeel.cli import app
from netkeel.usecases.changing import execute, prepare_version
from netkeel.usecases.workspace import StoreLocation, open_store

def netkeel(line, status=0):
    assert (app(line.split(), standalone_mode=False) or 0) == status, line

with open_store(StoreLocation.from_environment()) as workspace, ThreadPoolExecutor() as pool:
    cut_off = pool.submit(execute, workspace, prepare_version(workspace, "r1", 1, confirm_within=10), timeout=8)
    netkeel("backup r3")
    netkeel("baseline set r3")
    netkeel("push refused.cfg r3 --yes", 1)
    netkeel("push route.cfg r3 --yes")
    netkeel("drift r3", 1)
    netkeel("rollback r3@1 --yes")
    netkeel("drift r3")
    print("r1", cut_off.result().outcome, cut_off.result().message)
os.environ["NETKEEL_HOME"] = sys.stdin.read()
netkeel("pending r2 --undo")
"""


def start(ring, *command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*ring.client_prefix, *command], text=True, **pipes)


def configs(router):
    return router.vtysh("show running-config"), router.run("cat", "/etc/frr/frr.conf")


def staged(router):
    return [name for name in router.run("ls", "/var/tmp").split() if name.startswith("netkeel")]


def test_changes_are_made_and_those_that_cut_us_off_revert_even_if_we_are_killed(ring, netkeel, write, tmp_path):
    before = {name: configs(router) for name, router in ring.routers.items()}
    watched, abandoned = ring.routers["r1"], ring.routers["r2"]
    for router in (watched, abandoned):
        netkeel(
            "import",
            write(f"{router.name}.cfg", before[router.name][0].replace(f" ip address {router.address}/31\n", "")),
        )
    write("refused.cfg", "ip prefix-list P seq 5 permit 192.0.2.0/24\nip route 203.0.113.0/33 blackhole\n")
    write("route.cfg", ROUTE)
    # In one store, each of the operator's commands would first wait for the abandoned router to answer.
    other_store = shutil.copytree(tmp_path / "home", tmp_path / "other")
    cut_off = (COMMAND, "rollback", "r2@1", "--yes", "--confirm-within", "10s")

    with start(ring, sys.executable, "-c", OPERATOR) as operator:
        with start(ring, "env", f"NETKEEL_HOME={other_store}", *cut_off) as victim:
            wait_for(lambda: abandoned.address not in abandoned.run("ip", "-brief", "address"))
            victim.kill()
        assert configs(abandoned)[1] == before["r2"][1], "an unconfirmed change was saved"
        wait_for(lambda: not staged(abandoned))
        assert configs(abandoned) == before["r2"]
        out, err = operator.communicate(str(other_store), timeout=120)
    assert operator.returncode == 0, out + err

    told = ("r3 not-applied", "r3 changed", f"baseline r3@1\n  + {ROUTE}", "r1 reverted", "by itself", "r2 reverted")
    assert [words for words in told if words not in out] == [], out
    assert {name: configs(router) for name, router in ring.routers.items()} == before
    assert not any(map(staged, ring.routers.values()))
