import hashlib
import json
import socket
import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.loopback import certificate
from tests.netkeel.samples import eos


@pytest.fixture
def tamper(netkeel, tmp_path):
    for name in ("ams", "fra", "lon"):
        netkeel(f"site add {name} --reason 'CHG-1 100%'")

    def tamper(script):
        with closing(sqlite3.connect(tmp_path / "home" / "cmdb.sqlite")) as database:
            database.executescript(script)

    return tamper


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE audit SET actor = 'other' WHERE number = 2",
        "DELETE FROM audit WHERE number = 2",
        "UPDATE audit SET number = -number WHERE number IN (2, 3);"
        " UPDATE audit SET number = 5 + number WHERE number < 0",
    ],
    ids=["edited", "removed", "reordered"],
)
def test_a_damaged_log_is_found_and_gets_no_head(netkeel, tamper, script):
    tamper(script)
    assert netkeel.json("verify", status=1)["damage"][0]["subject"] in ("audit entry 2", "audit entry 3")
    assert "damaged at entry" in netkeel("audit --head", status=2).err


def test_a_cut_tail_shows_against_an_exported_head(netkeel, tamper, write):
    netkeel("audit --output log.jsonl")
    head = netkeel("audit --head").out
    heads = ("log.jsonl", head.strip(), write("head.txt", head.encode("utf-16")))
    for given in heads:
        netkeel("verify --head", given)

    tamper("DELETE FROM audit WHERE number > 3")
    assert "cut tail" in netkeel("verify").out
    for given in heads:
        assert "entries 4 to 5 were cut off" in netkeel("verify --head", given, status=1).out
    for name in ("one", "two", "three"):
        netkeel(f"site add {name}")
    assert "not those that the head was taken of" in netkeel("verify --head log.jsonl", status=1).out
    assert "neither a head" in netkeel("verify --head ''", status=2).err


def test_an_export_can_be_checked_without_netkeel(netkeel, tamper, tmp_path):
    printed, digest = netkeel.json("audit --output log.jsonl")["head"], ""
    for entry in map(json.loads, (tmp_path / "log.jsonl").read_text().splitlines()):
        head = entry.pop("head")
        digest = hashlib.sha256(json.dumps([digest, *entry.values()], separators=(",", ":")).encode()).hexdigest()
        assert head == f"{entry['number']}:{digest}"
    assert head == printed
    assert "exists" in netkeel("audit --output log.jsonl", status=2).err


def test_searching(netkeel, tamper):
    def subjects(options):
        return [entry["subject"] for entry in netkeel.json(f"audit {options}")]

    assert subjects("--action site --last 2") == ["fra", "lon"]
    assert subjects("--text chg-1 --since 1h") == subjects("--text 0%") == ["ams", "fra", "lon"]
    assert subjects("--text 1%0") == subjects("--before 1h") == subjects("--actor nobody") == []


def test_verify_says_which_versions_are_still_good(netkeel, tamper, write):
    for number in range(4):
        netkeel("import", write("leaf.cfg", eos("leaf", f"vlan {number + 10}")))
    tamper("UPDATE version SET author = 'other' WHERE number = 4")
    assert netkeel.json("verify", status=1)["still_good"] == {"leaf": [1, 2, 3]}
    assert "Still good for leaf: versions 1-3." in netkeel("verify", status=1).out


def test_verify_finds_rights_that_were_put_back_or_deleted(netkeel, tamper):
    for line in ("user add gone --role admin", "user add demoted --role admin", "user add same --role viewer"):
        netkeel(line)
    tamper("CREATE TABLE earlier AS SELECT * FROM document")
    for line in ("user remove gone", "user edit demoted --role viewer", "approval require", "verify"):
        netkeel(line)
    tamper("DELETE FROM document; INSERT INTO document SELECT * FROM earlier; DROP TABLE earlier")
    found = {damage["subject"] for damage in netkeel.json("verify", status=1)["damage"]}
    assert found == {"user gone", "user demoted", "setting second person"}


def _received(listener, context=None):
    """The messages of one connection, framed by their lengths."""
    listener.settimeout(30)
    stream, _ = listener.accept()
    with context.wrap_socket(stream, server_side=True) if context else stream as stream, stream.makefile("rb") as file:
        data, messages = file.read(), []
    while data:
        length, _, rest = data.partition(b" ")
        messages.append(rest[: int(length)].decode())
        data = rest[int(length) :]
    return messages


def test_syslog_gets_each_entry_once_and_what_it_missed_while_down(netkeel, tamper):
    with socket.socket() as listener, ThreadPoolExecutor() as pool:
        listener.bind(("127.0.0.1", 0))
        netkeel(f"syslog set tcp://127.0.0.1:{listener.getsockname()[1]}")
        assert "cannot be reached" in netkeel("syslog send", status=2).err
        assert netkeel.json("syslog show")["waiting"] == 5

        listener.listen()
        batches = []
        for name in ("oslo", "zürich"):
            netkeel("site add", name)
            arriving = pool.submit(_received, listener)
            netkeel("syslog send")
            batches.append(arriving.result())
    entries = [[json.loads(message[message.index("{") :]) for message in batch] for batch in batches]
    assert [[entry["number"] for entry in batch] for batch in entries] == [[1, 2, 3, 4, 5, 6], [7]]
    assert batches[1][0].startswith("<109>1 20")
    assert (entries[1][0]["subject"], entries[1][0]["head"]) == ("zürich", netkeel.json("audit --head")["head"])

    tamper("DELETE FROM audit WHERE number > 6")
    assert "7 were sent" in netkeel("syslog send", status=2).err


def test_syslog_over_udp_learns_who_turned_it_off(netkeel):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(30)
        netkeel(f"syslog set udp://127.0.0.1:{listener.getsockname()[1]}")
        netkeel("syslog remove")
        assert [listener.recv(9000).split()[5] for _ in range(3)] == [b"store.init", b"setting.add", b"setting.remove"]


def test_syslog_over_tls_checks_the_certificate(netkeel, write):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate(write, "cert"))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        url = f"tls://127.0.0.1:{listener.getsockname()[1]}"
        netkeel("syslog set", url)
        arriving = pool.submit(_received, listener, context)
        assert "self-signed" in netkeel("syslog send", status=2).err
        assert arriving.exception()

        netkeel("syslog set", url, "--ca-file", "cert.pem")
        arriving = pool.submit(_received, listener, context)
        netkeel("syslog send")
        assert len(arriving.result()) == 3
