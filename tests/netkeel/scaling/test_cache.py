import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

import netmodel
from cmdb.cache import FILE_NAME, open_cache
from compliance_rules.lossless import pfc
from netkeel.reports.json import check_document, to_json
from netkeel.usecases import scaling
from netkeel.usecases.check import check
from netkeel.usecases.config_files import read_config_file
from netkeel.usecases.scaling import memo
from netkeel.usecases.scaling.facts import FactsUnpacker, opened, pack_facts
from netkeel.usecases.scaling.packing import unpack
from netkeel.usecases.survey_folder import survey_folder
from netmodel.device import Device
from netmodel.management import Management
from netmodel.source import Unread
from netmodel.verdict import Pack, Status
from tests.netkeel.scaling.conftest import as_json, lab
from vault.data_key import DataKey


def test_only_the_changed_device_is_parsed_and_only_its_neighbourhood_judged(estate):
    report = estate.check()
    assert len(estate.parsed) == len(estate.judged) == len(lab().switches)
    assert b"ams-leaf1" not in (estate.workspace.home / FILE_NAME).read_bytes()
    estate.keep({"ams-leaf1": estate.texts["ams-leaf1"].replace("qos trust dscp", "qos trust cos", 1)})
    assert estate.check().results != report.results
    assert (len(estate.parsed), estate.judged) == (1, {"ams-leaf1", "ams-spine1", "ams-spine2"})

    survey = estate.survey(many=True)
    nodes = dict(survey.fabric.nodes)
    nodes["fra-leaf1"] = replace(nodes["fra-leaf1"], facts=replace(nodes["fra-leaf1"].facts, qos=Unread("what if")))
    what_if = check(replace(survey, fabric=replace(survey.fabric, nodes=nodes)), [Pack.LOSSLESS])
    assert "Cannot tell: what if." in {result.message for result in what_if.results}

    estate.netkeel("key rotate")
    assert not (estate.workspace.home / FILE_NAME).exists()


def test_a_crash_is_reported_as_without_a_cache_and_is_not_remembered(estate, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(pfc, "_obeys", None)
        assert estate.agrees(packs=[Pack.LOSSLESS]).totals()[Status.UNKNOWN]
    assert not estate.check(packs=[Pack.LOSSLESS]).totals()[Status.UNKNOWN]


def test_packed_results_read_as_a_tuple_and_stream_as_the_same_json(estate):
    estate.keep({"ams-leaf1": estate.texts["ams-leaf1"].replace("qos trust dscp", "qos trust cos")})
    report = estate.check()
    packed, plain = report.results, tuple(report.results)
    assert (len(packed), packed[-1], packed[5::97], packed + plain[:1]) == (
        len(plain),
        plain[-1],
        plain[5::97],
        plain + plain[:1],
    )
    assert plain == packed != plain[1:]
    with pytest.raises(IndexError):
        packed[len(plain)]
    for one in (report, replace(report, results=())):
        assert as_json(one) == to_json(check_document(one))


def test_a_large_folder_is_read_as_a_small_one_is(write, tmp_path, monkeypatch):
    for spec in lab().switches[::2]:
        write(f"net/{spec.name}.cfg", spec.config)
    write("net/cut.cfg", "")
    plain = survey_folder(tmp_path / "net")
    monkeypatch.setattr(scaling, "MANY_DEVICES", 1)
    packed = survey_folder(tmp_path / "net")
    assert (packed.fabric, packed.skipped) == (plain.fabric, plain.skipped)


def spoil(statement):
    def run(path):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(statement)

    return run


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.write_bytes(b"no database" * 100),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: (path.unlink(), path.mkdir()),
        spoil("UPDATE entry SET sealed = substr(sealed, 2)"),
        spoil("UPDATE entry SET sealed = 7"),
        spoil("UPDATE entry SET sealed = (SELECT sealed FROM entry ORDER BY rowid DESC)"),
        spoil("ALTER TABLE entry DROP COLUMN sealed"),
    ],
)
def test_a_damaged_cache_is_an_empty_one_and_mends_itself(tmp_path, harm):
    key = DataKey.generate()

    def fill():
        with open_cache(tmp_path, key, b"code") as cache:
            found = cache.get("leaf1", b"basis")
            cache.put("leaf1", b"basis", b"facts")
            cache.put("leaf2", b"basis", b"others")
        return found

    assert (fill(), fill()) == (None, b"facts")
    harm(tmp_path / FILE_NAME)
    assert fill() is None
    fill()
    assert fill() == (b"facts" if (tmp_path / FILE_NAME).is_file() else None)


def test_an_entry_opens_only_with_its_own_key_code_and_basis(tmp_path):
    key = DataKey.generate()
    with open_cache(tmp_path, key, b"code") as cache:
        cache.put("leaf1", b"basis", b"facts")
    for other_key, code, basis in (
        (DataKey.generate(), b"code", b"basis"),
        (key, b"new", b"basis"),
        (key, b"code", b""),
    ):
        with open_cache(tmp_path, other_key, code) as cache:
            assert cache.get("leaf1", basis) is None
    with open_cache(tmp_path / "absent", key, b"code") as cache:
        cache.put("leaf1", b"basis", b"facts")
        assert cache.get("leaf1", b"basis") is None


def test_the_digest_of_the_code_follows_each_file_and_is_withheld_after_an_upgrade(write, tmp_path, monkeypatch):
    monkeypatch.setattr(memo, "_ROOT", tmp_path)
    monkeypatch.setattr(netmodel, "LOADED_AT", float("inf"))
    for folder in memo._CODE:
        write(f"{folder}/code.py", "")
    before = memo.code_digest()
    write("platforms/eos/table.yaml", "new")
    assert None is not before != memo.code_digest()
    monkeypatch.setattr(netmodel, "LOADED_AT", 0)
    assert memo.code_digest() is None


@pytest.mark.parametrize("value", [print, subprocess.Popen, netmodel.time.time])
def test_only_plain_values_are_unpacked(value):
    with pytest.raises(pickle.UnpicklingError):
        unpack(pickle.dumps(value))
    assert pack_facts(Device("eos", Management.unread("no matter"), vlans=(value,))) is None


@pytest.mark.slow
def test_the_facts_of_real_configs_are_the_same_after_packing(shared_data):
    files = (read_config_file(path, lambda name: None) for path in sorted(shared_data.rglob("*")) if path.is_file())
    devices = [facts for file in files if isinstance(facts := getattr(file, "facts", None), Device)]
    assert devices
    unpacker = FactsUnpacker()
    for facts in devices:
        assert opened(unpacker.unpack(pack_facts(facts))) == facts


WORKERS = """
import os, threading
from netkeel.usecases.scaling.cores import on_all_cores

os.sched_getaffinity, parent = lambda process: range(3), os.getpid()

def work(number):
    if number == 100 and os.getpid() != parent:
        os._exit(1)
    return 1 / number, os.getpid()

found = dict(on_all_cores(work, range(1, 300)))
assert {number: one[0] for number, one in found.items()} == {number: 1 / number for number in range(1, 300)}
assert found[100][1] == parent != found[200][1]
try:
    list(on_all_cores(work, range(-200, 1)))
except ZeroDivisionError:
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    print({one[1] for _, one in on_all_cores(work, range(1, 300))} == {parent})
"""


@pytest.mark.skipif(sys.platform != "linux", reason="workers are for Linux")
def test_workers_that_die_or_fail_lose_nothing_and_none_is_started_beside_a_thread():
    run = subprocess.run([sys.executable, "-c", WORKERS], capture_output=True, text=True, check=False)
    assert (run.stdout, run.stderr) == ("True\n", "")
