import importlib
import pkgutil
import re
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import LargeBinary
from sqlmodel import SQLModel

from cmdb import documents, enrolments, journal, observations, pins, ports, pushes, recordings, runs, tables, versions
from cmdb.devices import device_row
from cmdb.outbox import post
from cmdb.sealed import SEALED, reseal
from cmdb.snapshot import Snapshot
from netmodel.capture import Completeness, Config, Observation, Output
from netmodel.journal import Ending, Entry, Stage
from netmodel.notices import Notice
from netmodel.pushing import Heading, Pace, Step
from netmodel.qos import PortCounters
from netmodel.recordings import Recording
from netmodel.ztp import Enrolment
from platforms import get, read_facts
from vault.data_key import DataKey

CONFIG = Config("interface Ethernet1\n   description up\nend\n", Completeness.VERIFIED)
# Rotation has code of its own for each of these.
RECOMPUTED = {
    "version.sealed",
    *(f"{t}.digest" for t in ("version", "output", "audit", "pruned_version", "accepted_drift")),
}


def sealed_columns():
    """Any bytes that are not known to be something else."""
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    return [
        (table.name, column.name)
        for table in SQLModel.metadata.tables.values()
        for column in table.columns
        if isinstance(column.type, LargeBinary) and f"{table.name}.{column.name}" not in RECOMPUTED
    ]


def change(store, name, before):
    entry = Entry(name, "leaf1", "push", "me", None, "holder", Stage.CHECKING, store.time, store.time, None, before)
    journal.open_entry(store, entry, b"intent")
    return entry


def fill(store):
    """A row in every table that holds sealed values."""
    versions.add_version(store, "leaf1", "eos", CONFIG, "import")
    ports.index_config(store, "leaf1", 1, read_facts(get("eos"), CONFIG, brief=True))
    observations.keep_outputs(store, "leaf1", {Output.VERSION: "4.32"})
    observations.record_observation(store, "leaf1", Observation(counters=(PortCounters("Et1", 1),)), saved=None)
    documents.put_document(store, "golden", "leaf", "text")
    post(store, "noc", Notice("id", "test", store.time, "title"))
    enrolment = Enrolment("leaf1", "eos", "SN123", None, "file", store.time, store.time + timedelta(1))
    enrolments.save_enrolment(store, enrolment, "register", "", CONFIG.text)
    journal.close_entry(store, change(store, "ended", 1), Ending.CHANGED, "")
    change(store, "open", 1)
    session = Recording(0, "me", "leaf1", "bastion", None, None, store.time, store.time)
    recordings.update_recording(store, recordings.add_recording(store, device_row(store, "leaf1").id, session), "[]")
    runs.fill_run(store, runs.open_run(store, "series", {}, ""), b"summary", b"report")
    pushes.put_step(store, pushes.add_push(store, Heading("file", "me", None, Pace())), Step("leaf1", "vlan 2"))


def damaged(database):
    with database.read() as store:
        return {table: names for table, sealed in SEALED.items() if (names := list(sealed.damaged(store)))}


@pytest.mark.parametrize(("table", "column"), sealed_columns())
def test_damage_to_any_sealed_column_is_found(database, sql, table, column):
    assert (table, column) in {(name, listed) for name, sealed in SEALED.items() for listed in sealed.labels}, (
        "List it in cmdb/sealed.py, so that `verify` checks it and rotation reseals it, and give it a row in `fill`."
    )
    with database.write("tester") as store:
        fill(store)
    assert damaged(database) == {}
    sql(f"UPDATE {table} SET {column} = zeroblob(40)")
    assert {name: len(found) for name, found in damaged(database).items()} == {table: 1}


def test_every_sealed_column_is_resealed_under_its_own_label(database):
    new = DataKey.generate()
    with database.write("tester") as store:
        fill(store)
        store.session.flush()
        assert reseal(store, new) >= len(sealed_columns())
        store.session.expire_all()
        assert [table for table, sealed in SEALED.items() if list(sealed.damaged(Snapshot(store.session, new)))] == []
        assert [table for table, sealed in SEALED.items() if not list(sealed.damaged(store))] == []


def test_rotation_knows_of_every_keyed_digest():
    """A digest that is kept anywhere else would stop matching at the next `key rotate`."""
    root = Path(tables.__file__).parents[2]
    sources = [path for package in ("cmdb", "netkeel", "vault") for path in (root / package).rglob("*.py")]
    users = {path.stem for path in sources if re.search(r"key\.(?:lasting_)?digest\(", path.read_text())}
    assert users == {"audit", "chains", "drift", "observations", "retention"} | {"locks", "archive", "cache"}


def test_a_change_pins_the_version_that_would_undo_it(database):
    def held(store):
        return {pin.holder: pin.version for pin in pins.pinned(store, "leaf1")}

    with database.write("tester") as store:
        for _ in range(3):
            versions.add_version(store, "leaf1", "eos", CONFIG, "import")
        journal.close_entry(store, change(store, "first", 1), Ending.CHANGED, "")
        second = change(store, "second", 2)
        assert held(store) == {"last change": 1, "pending change": 2}
        journal.close_entry(store, second, Ending.REVERTED, "")
        assert held(store) == {"last change": 1}
        journal.close_entry(store, change(store, "third", 3), Ending.FORGOTTEN, "")
        assert held(store) == {"last change": 3}
