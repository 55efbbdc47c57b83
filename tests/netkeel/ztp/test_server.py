import re
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from netkeel.service import throttle
from tests.loopback import certificate
from tests.netkeel.ztp.conftest import EOS

CONFIG = "/ztp/eos/JPE12345/startup-config"


@contextmanager
def serving(*options):
    command = [Path(sys.executable).with_name("netkeel"), "ztp", "serve", "--listen", "127.0.0.1:0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.search(r"Listening on 127.0.0.1:(\d+)", process.stderr.readline())[1])
        finally:
            process.terminate()
            log = process.stderr.read()
    assert process.returncode == 0
    assert not re.search("hunter2|Traceback|\x1b", log)


@pytest.mark.skipif(not shutil.which("curl"), reason="this needs curl")
def test_a_bootstrap_trusts_only_its_server_and_refusals_look_alike(netkeel, leaf, write, tmp_path):
    netkeel("ztp register leaf1 --serial JPE12345 --config", leaf)
    cert, key = certificate(write, "a")
    trust = ssl.create_default_context(cafile=cert)
    trust.check_hostname = False
    elsewhere = httpx.HTTPTransport(local_address="127.0.0.2", verify=trust)
    with (
        serving("--allow", "127.0.0.1/32", "--cert", cert, "--key", key) as port,
        httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, trust_env=False) as http,
        httpx.Client(transport=elsewhere, trust_env=False) as outsider,
    ):
        outside = outsider.get(f"https://127.0.0.1:{port}{CONFIG}")
        script = http.get("/ztp/eos/JPE12345/bootstrap.sh", headers={"Host": "$(x)"}).text
        assert f"url=https://127.0.0.1:{port}/ztp/eos/" in script
        script = script.replace("/mnt/flash/", "./").replace("sync", "")
        assert subprocess.run(["bash", "-c", re.sub("sha256//....", "sha256//AAAA", script)]).returncode
        assert netkeel.json("ztp list")[0]["served"] is None
        assert http.get(CONFIG, headers={"X-Forwarded-For": "192.0.2.9"}).text == EOS
        subprocess.run(["bash", "-c", script], check=True)
        assert (tmp_path / "startup-config").read_text() == EOS

        netkeel("ztp close leaf1")
        refusals = [outside, *map(http.get, (CONFIG, CONFIG.replace("123", "999"), "/docs", "/%1b[2J%0a"))]
        shapes = {(r.status_code, r.content, *(h for h in r.headers.items() if h[0] != "date")) for r in refusals}
        assert [shape[:2] for shape in shapes] == [(404, b"")]
        assert http.post(CONFIG).status_code == 405
        assert http.request("GET", CONFIG, content="x").status_code == 413
        assert http.get(CONFIG, headers={"X": "x" * 9000}).status_code in (400, 413)
        with trust.wrap_socket(socket.create_connection(("127.0.0.1", port))) as raw:
            raw.sendall(b"\x1b not http\r\n\r\n")
            assert b" 400 " in raw.recv(100)
        assert 429 in (http.get(CONFIG).status_code for _ in range(100))
    log = netkeel("audit --last 200").out
    for entry in ("only 127.0.0.1 is", "1 from 127.0.0.2", "too many requests", "not a GET", "not HTTP", "/docs"):
        assert entry in log


def test_settings_that_cannot_work_are_refused(netkeel, write):
    (cert, _), (_, key) = certificate(write, "a"), certificate(write, "b")
    for options, complaint in {
        f"--cert {cert}": "go together",
        f"--cert {cert} --key {key}": "cannot be used",
        f"--cert absent --key {key}": "cannot be used",
        "--allow lan": "not a network",
        "--url 'http://a/$(x)'": "URL is not",
        "--listen nowhere": "not HOST:PORT",
    }.items():
        assert complaint in netkeel(f"ztp serve {options}", status=2).err


def test_the_throttle_refills_and_bounds_what_it_remembers():
    now = [0.0]
    gate = throttle.Throttle(lambda: now[0])
    assert sum(gate.admits("a") for _ in range(50)) == throttle.EACH_CLIENT.burst
    now[0] += 10
    assert sum(gate.admits("a") for _ in range(50)) == 2
    assert sum(gate.admits(str(client)) for client in range(5000)) == throttle.ALL_CLIENTS.burst - 2
    for client in range(5000):
        gate.turn_away(str(client), "why")
    assert gate.take_summary().endswith("1 from 19 refused: why; 4980 from other addresses refused: why")
    assert gate.take_summary() == ""
