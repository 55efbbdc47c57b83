import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest

from cmdb.pins import pinned
from netkeel.usecases.manage_schedules import list_schedules, run_schedule
from netmodel.access import Limits
from netmodel.errors import BadInput
from tests.netkeel.audits.conftest import of_rule
from tests.netkeel.samples import SECRET, eos, switch

LOGGING = "logging host 192.0.2.9"


def files_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_plain_check_writes_nothing(stored):
    before = stored.json("audit")
    stored("check", status=1)
    stored("check --framework nis2 --no-keep", status=1)
    assert stored.json("audit") == before


@pytest.mark.parametrize("options", ["--framework nis2", "--keep"])
def test_a_run_is_rebuilt_byte_for_byte_after_everything_has_changed(stored, write, workspace, options):
    stored("exception add snmp-v3-only a --reason Old --approver kim --expires 30d")
    stored(f"check {options} -o then.zip", status=1)
    stored("import", write("a.cfg", eos("a", LOGGING)))
    stored("device rename a first")
    stored("policy set", write("policy.yaml", "idle_minutes: 5\n"))
    stored(f"check {options}", status=1)
    stored("runs report 1 -o now.zip", status=1)
    assert files_of("now.zip") == files_of("then.zip")
    with workspace.read() as store:
        assert [(one.version, one.holder) for one in pinned(store, "first")] == [(1, "run 1"), (2, "run 2")]
    stored("runs remove 2")
    with workspace.read() as store:
        assert {one.holder for one in pinned(store)} == {"run 1"}
    assert stored.json("check --keep", status=1)["provenance"]["run"] == 3


def test_findings_are_dated_and_one_that_drops_out_of_sight_is_not_fixed(stored, write):
    first = stored.json("check --framework iso", status=1)
    stored("check --framework iso a", status=1)
    stored("import", write("a.cfg", eos("a", LOGGING)))
    stored("device edit b --platform nxos")
    hidden = stored.json("check --framework iso", status=1)
    assert of_rule(hidden, "remote-syslog") == {"a": "pass", "b": "unknown"}
    assert [(one["rule"], one["device"], one["first_seen"], one["fixed"]) for one in hidden["fixed"]] == [
        ("remote-syslog", "a", first["time"], hidden["time"])
    ]
    stored("device edit b --platform eos")
    last = stored.json("check --framework iso -o r.html", status=1)
    assert of_rule(last, "remote-syslog", "first_seen") == {"a": None, "b": first["time"]}
    assert [run["id"] for run in last["trend"]] == [1, 3, 4]
    assert stored.json("runs report 2", status=1)["provenance"]["left_out"] == {"b": "not selected"}


def test_a_run_under_a_looser_file_fixes_nothing_and_stays_out_of_the_trend(stored, write):
    stored("import", write("a.cfg", eos("a", "ntp server 192.0.2.5")))
    first = stored.json("check a --keep --pack hardening", status=1)
    loose = stored.json("check a --keep --pack hardening --policy", write("p.yaml", "min_ntp_sources: 1"), status=1)
    last = stored.json("check a --keep --pack hardening", status=1)
    assert [of_rule(one, "ntp-redundant")["a"] for one in (first, loose, last)] == ["fail", "pass", "fail"]
    assert (loose["fixed"], last["fixed"], [run["id"] for run in last["trend"]]) == ([], [], [1, 3])


def test_a_report_that_cannot_be_written_names_its_run(stored):
    assert "runs show 1" in stored("check --keep --pack cabling --format CSV -o /dev/full", status=2).err


def test_a_run_is_sealed_and_damage_to_it_spoils_no_other(stored, workspace):
    stored("check --keep", status=1)
    with closing(sqlite3.connect(workspace.home / "cmdb.sqlite")) as database, database:
        assert b"snmp" not in b"".join(database.execute("SELECT summary, report FROM run").fetchone())
        database.execute("UPDATE run SET summary = report, report = summary")
    assert "integrity" in stored("runs report 1", status=2).err
    stored("check --keep", status=1)
    assert [damage["subject"] for damage in stored.json("verify", status=1)["damage"]] == ["run 1"]


def test_a_bundle_verifies_only_whole_and_under_a_trusted_key(stored, site, write, monkeypatch, tmp_path):
    stored("check --framework cisa -o b.zip", site, status=1)
    files = files_of("b.zip")
    assert {"report.html", "report.oscal.json", "controls.csv", "configs/a.txt"} < files.keys()
    assert not any(SECRET.encode() in content or b"compliant" in content.lower() for content in files.values())
    found = stored.json("bundle verify b.zip")
    assert (found["status"], found["about"]["scope"]) == ("verified", str(site))
    for changes, fault in [
        ({"configs/a.txt": b"other"}, "configs/a.txt was changed"),
        ({"configs/a.txt": None}, "configs/a.txt is missing"),
        ({"note.txt": b"more"}, "note.txt was added"),
        ({"manifest.json": files["manifest.json"] + b" "}, "the signature does not fit the manifest"),
        ({"manifest.sig": None}, "the manifest or its signature is missing or damaged"),
    ]:
        with zipfile.ZipFile("changed.zip", "w") as archive:
            for name, content in (files | changes).items():
                if content is not None:
                    archive.writestr(name, content)
        assert stored.json("bundle verify changed.zip", status=1)["faults"] == [fault]
    for field, value in [("external_attr", 0o120777 << 16), ("extra", b"ux\0\0up\6\0\1\0\0\0\0x")]:
        with zipfile.ZipFile("b.zip") as source, zipfile.ZipFile("changed.zip", "w") as archive:
            setattr(source.getinfo("report.csv"), field, value)
            for entry in source.infolist():
                archive.writestr(entry, files[entry.filename])
        faults = stored.json("bundle verify changed.zip", status=1)["faults"]
        assert faults == ["report.csv would unpack as something else"]
    key = write("signer.pem", stored("bundle key").out)
    assert "not a whole zip" in stored("bundle verify", key, status=2).err
    monkeypatch.setenv("NETKEEL_HOME", str(tmp_path / "elsewhere"))
    assert stored.json("bundle verify b.zip", status=1)["status"] == "unknown-signer"
    assert stored.json("bundle verify b.zip --key", key)["status"] == "verified"
    assert "signed with a store's key" in stored("check -o c.zip", site, status=2).err
    stored("init")
    stored("bundle key")
    assert stored.json("bundle verify b.zip", status=1)["status"] == "other-signer"


def test_a_schedule_writes_its_report_after_each_backup(netkeel, serve, workspace, tmp_path):
    serve(switch("a"))
    assert "Give both" in netkeel("schedule add daily --every 1d --report pci", status=2).err
    netkeel("schedule add ../daily --every 1d --report PCI-DSS --output reports --format html --format csv")
    [schedule] = list_schedules(workspace)
    assert "1 new; wrote" in run_schedule(workspace, schedule, Limits(), threading.Event())
    table, page = sorted((tmp_path / "reports").iterdir())
    assert (table.suffix, page.name[:10]) == (".csv", "daily-pci-")
    assert "schedule ../daily" in page.read_text()
    (tmp_path / "reports").rename(tmp_path / "moved")
    (tmp_path / "reports").touch()
    with pytest.raises(BadInput, match="Reports cannot be written"):
        run_schedule(workspace, schedule, Limits(), threading.Event())
    netkeel("schedule remove ../daily")
