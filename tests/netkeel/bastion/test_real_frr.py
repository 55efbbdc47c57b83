"""The bastion as a process of its own, between real OpenSSH and real FRR, in the routers' client namespace."""

import re
import subprocess

import pytest

from lab import frr
from tests.netkeel.bastion.clients import PATIENCE, OpenSsh
from tests.netkeel.samples import COMMAND

pytestmark = pytest.mark.skipif(frr.unavailable() is not None, reason=str(frr.unavailable()))

ROUTE = "ip route 203.0.113.128/25 blackhole"
TYPED = "marker-typed-6104"


@pytest.fixture
def server(ring):
    line = [*ring.client_prefix, COMMAND, "bastion", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        yield process
        process.kill()


def test_a_shell_and_commands_on_a_real_router(ring, server, netkeel, user, tmp_path):
    user("alice")
    user("vera", "viewer")
    port, fingerprint = re.search(r":(\d+), with the host key (\S+)", server.stderr.readline()).groups()
    ssh = OpenSsh(tmp_path, int(port), ring.client_prefix)

    assert "FRRouting" in ssh("vera+r1", "show version").stdout
    assert fingerprint in subprocess.check_output(["ssh-keygen", "-lf", tmp_path / "known_hosts"], text=True)
    done = ssh("alice+r1", 'echo "out$LC_X"; echo err >&2; exit 7', options=("-oSetEnv=LC_X=1",), status=7)
    assert (done.stdout, done.stderr) == ("out\n", "err\n")
    with ssh.shell("alice+r2") as shell:
        shell.expect("$ ")
        shell.type("exit 3\r")
        assert shell.status() == 3

    with ssh.shell("alice+r1") as shell:
        shell.expect("$ ")
        shell.type("stty size\r", then="30 100")
        shell.type("echo $((40+1)); until [ $(stty size | tr -d ' ') = 2040 ]; do sleep 0.05; done\r", then="41\r\n")
        shell.resize(40, 20)
        shell.type("sh -c 'echo $((50+1)); exec sleep 600'\r", then="51\r\n")
        shell.type("\x03", then="$ ")
        shell.type("read -rs -p 'Word'$((60+1))\r", then="Word61")
        shell.type(f"{TYPED}\r", then="$ ")
        shell.type("vtysh\r", then="r1# ")
        shell.type("configure\r", then="(config)# ")
        shell.type(f"{ROUTE}\r", then="\nr1(config)# ")
        for key in f"enable password {TYPED}-long-enough-to-wrapx\x7f":
            shell.type(key, then="" if key == "\x7f" else key)
        shell.type("\rend\r", then="r1# ")
        server.terminate()
        shell.expect("the bastion is stopping")
        shell.expect("Stored as r1@2, by alice.")
    assert server.wait(PATIENCE) == 0

    assert ROUTE in ring.routers["r1"].vtysh("show running-config")
    assert [version["author"] for version in netkeel.json("history r1")] == [None, "alice"]
    shown = netkeel("recording show 4").out
    assert f"r1(config)# {ROUTE}\n" in shown
    assert "enable password <redacted>\n" in shown
    assert [piece for piece in ("marker", "6104", "wrap", "\x1b") if piece in shown] == []
