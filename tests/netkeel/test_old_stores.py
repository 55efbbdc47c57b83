"""Stores that releases made, which every later one must open whole. Each holds the same small network."""

import tarfile
from pathlib import Path

import pytest
import time_machine

STORES = sorted(Path(__file__).with_name("stores").glob("*.tar.xz"))


def unpack(archive, tmp_path, monkeypatch):
    with tarfile.open(archive) as store:
        store.extraction_filter = getattr(tarfile, "data_filter", None)
        store.extractall(tmp_path)
    monkeypatch.setenv("NETKEEL_PASSPHRASE", "fixture")


@pytest.mark.parametrize("archive", STORES, ids=lambda path: path.name)
def test_an_old_store_opens_whole(storeless, archive, tmp_path, monkeypatch):
    unpack(archive, tmp_path, monkeypatch)
    verified = storeless.json("verify")
    assert (verified["versions"], verified["credentials"], verified["damage"]) == (2, 1, [])
    assert "snmp-server community marker-community-7731 ro" in storeless("show leaf1@1 --reveal").out
    assert "mtu 1500" in storeless("diff leaf1", status=1).out
    devices = [(d["name"], d["site"], d["owner"], d["tags"]) for d in storeless.json("device list")]
    assert devices == [("leaf1", "ams", None, ["gpu"]), ("spine1", None, "fabric", [])]
    assert storeless.json("port list leaf1")[0]["description"] == "to spine1 Ethernet1"
    assert storeless.json("link list")[0]["length_m"] == 83000
    assert storeless.json("module list")[0]["slot"] == "Chassis"
    assert storeless.json("schedule list")[0]["selectors"] == ["site=ams"]
    assert storeless.json("hostkey list")["pinned"][0]["endpoint"].startswith("127.0.0.1:")


@pytest.mark.parametrize("archive", STORES[1:], ids=lambda path: path.name)
def test_what_later_releases_kept_beside_the_versions_opens_too(storeless, archive, tmp_path, monkeypatch):
    unpack(archive, tmp_path, monkeypatch)
    found = [(row["cve"], row["match"], row["kev"]) for row in storeless.json("vulns leaf1 --all", status=1)]
    assert found == [("CVE-2099-0001", "affected", True), ("CVE-2099-0002", "not-affected", False)]
    assert storeless.json("eol leaf1", status=1)[0]["end_of_support"] == "2020-01-31"
    assert storeless("fabric declared fabric.yaml").out == "roce: {dscp: 24}\n"
    assert "ntp server 192.0.2.2" in storeless("golden render leaf1").out
    assert storeless.json("baseline list")[0]["version"] == 1
    assert "0 wrong" in storeless("rules test").out
    assert storeless.json("exception list")[0]["approver"] == "security"
    assert "excepted" in storeless("runs report 1 --format csv", status=1).out
    assert storeless.json("plant rack list")[0]["units"] == 48
    assert storeless.json("ztp list")[0]["serial"] == "NEW0001"


@pytest.mark.parametrize("archive", STORES[2:], ids=lambda path: path.name)
def test_people_recordings_and_the_service_open_too(storeless, archive, tmp_path, monkeypatch):
    unpack(archive, tmp_path, monkeypatch)
    storeless("verify --head 58:d72a7b8616c1477adca85fe55c9e51de2454853091f16b852358beb7ad45475d")
    assert [(user["name"], user["sites"]) for user in storeless.json("user list")] == [("alice", ["ams"])]
    assert "No change waits" in storeless("approval list").out
    assert storeless.json("recording search Arista", status=1)["hits"][0]["line"] == "Arista DCS-7060DX5-32"
    assert storeless.json("credential list")[0]["bound_to"] == ["site=ams"]
    assert storeless.json("schedule list")[1]["timezone"] == "Asia/Tokyo"
    assert storeless.json("job list")["jobs"][0]["selectors"] == ["leaf1"]
    assert storeless.json("notice list")[0]["medium"] == "slack"
    assert storeless.json("syslog show")["url"] == "udp://127.0.0.1:9"
    assert storeless.json("model show")["model"] == "small"
    assert storeless.json("worker list")[0]["fingerprint"].startswith("9367a926")

    monkeypatch.setenv("NETKEEL_PASSPHRASE", "recovered fixture")
    recovery = "NCPC-KNBM-D6WS-VM4G-X7V3-F2JJ-JEND-QFDX-CI22-IDPI-WZ4P-NZYO-6RBA"
    storeless("key recover", stdin=f"{recovery}\nrecovered fixture\n")
    token = "netkeel_dashboard_da6ba0b6116f444b8e23b7af10e2cdb83eef3f8a79fda0b0e6d8b7d5363d1318"
    monkeypatch.setenv("NETKEEL_TOKEN", token)
    with time_machine.travel("2030-01-01"):
        assert storeless.json("whoami")["role"] == "viewer"
