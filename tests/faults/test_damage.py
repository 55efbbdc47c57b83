"""A flipped bit in one delta, and a device that never stops sending."""

import pytest

from cmdb import versions
from tests.faults.children import capped
from tests.faults.stores import add_history, config
from tests.netkeel.keys.conftest import sql
from tests.netkeel.samples import switch


def flip_a_bit(home, number):
    ((row, sealed),) = sql(home, f"SELECT min(device_id), sealed FROM version WHERE number = {number}")
    altered = sealed[:20] + bytes([sealed[20] ^ 1]) + sealed[21:]
    sql(home, f"UPDATE version SET sealed = x'{altered.hex()}' WHERE device_id = {row} AND number = {number}")


@pytest.fixture
def chains(home, monkeypatch):
    monkeypatch.setattr(versions, "CHAIN_LENGTH", 4)
    add_history(["leaf1", "leaf2"], 10)


def test_a_damaged_delta_is_named_and_costs_only_the_rest_of_its_chain(netkeel, home, chains):
    flip_a_bit(home, 7)
    report = netkeel.json("verify", status=1)
    assert [(found["subject"], found["fault"]) for found in report["damage"]] == [
        ("leaf1@7", "it fails its integrity check"),
        ("leaf1@8", "it is built on a damaged version"),
    ]
    assert report["still_good"] == {"leaf1": [1, 2, 3, 4, 5, 6, 9, 10]}
    for device, number in (("leaf1", 6), ("leaf1", 9), ("leaf2", 7)):
        assert netkeel(f"show {device}@{number} --reveal").out == config(device, number)
    assert "leaf1@8 is damaged" in netkeel("show leaf1@8", status=2).err
    assert len(netkeel.json("history leaf1")) == 10


def test_with_its_latest_version_damaged_a_device_passes_nothing_until_a_backup_starts_afresh(
    netkeel, home, chains, serve
):
    flip_a_bit(home, 9)
    results = netkeel.json("check --pack hardening", status=1)["results"]
    assert {result["status"] for result in results if result["device"] == "leaf1"} == {"unknown"}
    serve(switch("leaf1"))["leaf1"].config = config("leaf1", 10)
    assert [(row["outcome"], row["version"]) for row in netkeel.json("backup leaf1")] == [("new", 11)]
    assert [found["subject"] for found in netkeel.json("verify", status=1)["damage"]] == ["leaf1@9", "leaf1@10"]
    assert "vlan 10\n" in netkeel("show leaf1").out


@pytest.mark.parametrize(("command", "endless"), [("backup", "running-config"), ("run 'show version' '*'", "version")])
def test_a_device_that_streams_without_end_fails_alone_and_in_bounded_memory(netkeel, serve, command, endless):
    serve(switch("noisy", endless_on=(endless,)), switch("quiet"))

    def read():
        run = netkeel(command, status=1)
        assert "went on past 32 MB" in " ".join((run.out + run.err).split())
        assert "quiet" in run.out

    capped(read, megabytes=600)  # Most of it is address space that threads reserve and never touch.
