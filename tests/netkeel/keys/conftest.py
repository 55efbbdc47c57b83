import os
import shutil
import signal
import sqlite3
import traceback
import warnings
from contextlib import closing
from itertools import count

import pytest
from sqlalchemy import Engine, event

from cmdb import drift, retention, versions
from cmdb.records import save_record
from netkeel.usecases.manage_credentials import add_credential
from netkeel.usecases.workspace import StoreLocation, open_store
from netmodel.access import Credential
from netmodel.capture import Completeness, Config
from netmodel.drift import Acceptance, DriftKind
from netmodel.records import RecordKind
from netmodel.secret import Secret
from tests.cmdb.test_sealed import fill
from tests.netkeel.changing.conftest import empty_store, netkeel  # noqa: F401
from vault import locks


@pytest.fixture(autouse=True)
def cheap_passphrases(monkeypatch):
    monkeypatch.setattr(locks, "_ARGON2_COST", {"iterations": 1, "lanes": 1, "memory_cost": 8})
    for name in ("CREDENTIALS_DIRECTORY", "NETKEEL_TOKEN"):
        monkeypatch.delenv(name, raising=False)


def opened():
    return open_store(StoreLocation.from_environment())


def config(number):
    return Config(f"hostname leaf2\nvlan {number}\nend\n", Completeness.VERIFIED)


@pytest.fixture
def home(netkeel, tmp_path):  # noqa: F811
    """A store with a row in every sealed table, a pruned version and an accepted difference."""
    with opened() as workspace:
        add_credential(workspace, Credential("default", "ops", Secret("marker-password")))
        with workspace.write() as store:
            for name in ("leaf1", "leaf2"):
                save_record(store, RecordKind.DEVICE, {"name": name, "platform": "eos"})
            fill(store)
            for number in range(1, 5):
                versions.add_version(store, "leaf2", "eos", config(number), "import")
            retention.prune_versions(store, "leaf2", [2])
            digest = drift.digest_of(store, DriftKind.BASELINE, "vlan 4")
            drift.accept(store, "leaf2", DriftKind.BASELINE, [digest], Acceptance("me", store.time, "planned"))
    return tmp_path / "home"


def sql(home, statement):
    with closing(sqlite3.connect(home / "cmdb.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def after_each_kill(home, work, *, steps=((os, "fsync"),)):
    """Runs `work` in a child that is sent SIGKILL at its first step, then at its second, until it gets through.

    A step is just before a commit, or just before or after a call of one of `steps`.
    """
    start = shutil.copytree(home, home.with_name("start"))
    for fatal in count():
        shutil.rmtree(home)
        shutil.copytree(start, home)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()
        if not child:
            _run_until(fatal, work, steps)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        yield
        if status == 0:
            return


def _run_until(fatal, work, steps):
    passed = count()

    def step(*_):
        if next(passed) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def stepping(function):
        def call(*arguments, **options):
            if function.__name__ != "fsync":  # A kill cannot tell before from after there.
                step()
            result = function(*arguments, **options)
            step()
            return result

        return call

    try:
        event.listen(Engine, "commit", step)
        for owner, name in steps:
            setattr(owner, name, stepping(getattr(owner, name)))
        work()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
