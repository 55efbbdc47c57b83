"""A store on a disk that is full or read-only, and one that is locked, newer, or written by several programs."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import create_engine

from cmdb import database
from netkeel.usecases.import_configs import import_configs
from netkeel.usecases.keys.rotation import rotate_key
from netmodel.errors import StoreUnavailable
from tests.faults.children import Child, SmallDisk
from tests.faults.conftest import opened
from tests.faults.stores import add_history, config, files_in, verified_texts
from tests.netkeel.test_old_stores import STORES, unpack

HISTORY = {f"leaf1@{number}": config("leaf1", number) for number in (1, 2)}
READING = {"device list": 0, "history leaf1": 0, "show leaf1@1": 0, "diff leaf1": 1, "status": 1, "verify": 0}


@pytest.fixture(autouse=True)
def _history(request):
    if "home" in request.fixturenames:
        request.getfixturevalue("home")
        add_history(["leaf1"], 2)


def onto_small_disk(home):
    shutil.copytree(home, original := home.with_name("original"))
    disk = SmallDisk(home, "8m")
    shutil.copytree(original, home, dirs_exist_ok=True)
    return disk


def texts():
    with opened() as workspace:
        return verified_texts(workspace)


def read_everything(netkeel):
    for command, status in READING.items():
        assert netkeel(command, status=status).out


@pytest.mark.parametrize("command", ["import leaf1.cfg", "key rotate", "prune leaf1 --keep 1 --yes"])
def test_wherever_the_disk_fills_up_nothing_is_lost_and_the_command_can_be_run_again(netkeel, home, write, command):
    new = write("leaf1.cfg", config("leaf1", 3)).read_text()

    def fill(_):
        disk = onto_small_disk(home)
        for free in (0, 20_000, 36_000, 48_000):
            disk.leave_free(free)
            refusal = netkeel(command, status=2)
            assert "free space" in refusal.err
            assert texts() == HISTORY
        disk.resize("8m")
        netkeel(command)
        expected = {"import": HISTORY | {"leaf1@3": new}, "key": HISTORY, "prune": {"leaf1@2": HISTORY["leaf1@2"]}}
        assert texts() == expected[command.split()[0]]

    Child(fill).lines()


def test_a_rotation_with_no_room_to_erase_says_so_and_is_finished_later(home):
    def fill(_):
        disk = onto_small_disk(home)
        disk.leave_free(200_000)
        with opened() as workspace:
            assert "full" in rotate_key(workspace).not_erased
            assert shutil.disk_usage(home).free > 100_000
        assert texts() == HISTORY
        disk.resize("8m")
        with opened() as workspace:
            assert rotate_key(workspace).not_erased is None

    Child(fill).lines()


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_read_only_media_can_be_read(netkeel, home, write, mode):
    with closing(sqlite3.connect(home / "cmdb.sqlite")) as connection:
        connection.execute(f"PRAGMA journal_mode = {mode}")
    write("leaf1.cfg", config("leaf1", 3))

    def read(_):
        onto_small_disk(home).make_read_only()
        read_everything(netkeel)
        assert "read-only" in netkeel("import leaf1.cfg", status=2).err
        assert not netkeel("show leaf1 --reveal", status=2).out  # It could not be audited.

    Child(read).lines()


@pytest.mark.parametrize("has_index", [True, False])
def test_on_read_only_media_what_is_still_in_the_log_is_never_passed_over(netkeel, home, has_index):
    leave_in_log(home, "UPDATE device SET role = 'only-in-the-log'")
    if not has_index:
        (home / "cmdb.sqlite-shm").unlink()

    def read(_):
        onto_small_disk(home).make_read_only()
        run = netkeel("device list --json", status=0 if has_index else 2)
        assert "only-in-the-log" in run.out if has_index else "Copy its whole folder" in run.err

    Child(read).lines()


def test_an_old_store_on_read_only_media_says_that_it_needs_an_upgrade(storeless, tmp_path, monkeypatch):
    unpack(STORES[0], tmp_path, monkeypatch)

    def read(_):
        onto_small_disk(tmp_path / "home").make_read_only()
        assert "must be upgraded" in storeless("history leaf1", status=2).err

    Child(read).lines()


def test_a_locked_store_is_read_and_a_write_gives_up(netkeel, home, write, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    monkeypatch.setattr(database, "create_engine", create_engine)
    with closing(sqlite3.connect(home / "cmdb.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        read_everything(netkeel)
        assert "Another program" in netkeel("import", write("leaf1.cfg", config("leaf1", 3)), status=2).err
    assert netkeel.json("import leaf1.cfg")[0]["version"] == 3


def test_four_programs_write_at_once_and_every_version_keeps_its_number(home, write):
    def writer(first):
        def work(tell):
            for number in range(first, first + 5):
                with opened() as workspace:
                    (file,) = import_configs(workspace, [write(f"{number}/leaf1.cfg", config("leaf1", number))]).files
                tell(f"{file.version} {number}")

        return Child(work)

    told = [line.split() for child in [writer(first) for first in (10, 20, 30, 40)] for line in child.lines()]
    assert len(texts()) == 22
    assert texts() == HISTORY | {f"leaf1@{version}": config("leaf1", number) for version, number in told}


def leave_in_log(home, *statements):
    """As a program does that ends without closing the store."""
    held = []

    def write(_):
        held.append(connection := sqlite3.connect(home / "cmdb.sqlite", isolation_level=None))
        for statement in statements:
            connection.execute(statement)

    Child(write).lines()


@pytest.mark.parametrize("left", ["closed", "closed without a log", "killed"])
def test_a_store_from_a_newer_release_is_refused_with_its_bytes_untouched(home, left):
    ending = {"closed without a log": ["PRAGMA journal_mode = DELETE"]}.get(left, [])
    leave_in_log(home, "UPDATE alembic_version SET version_num = '9999'", *ending)
    if left == "closed":
        with closing(sqlite3.connect(home / "cmdb.sqlite")) as connection:
            connection.execute("PRAGMA wal_checkpoint")

    def kept():  # Every reader rebuilds the log's index, which holds no data.
        return {name: None if name.name.endswith("-shm") else data for name, data in files_in(home).items()}

    before = kept()
    assert any(name.name.endswith("-wal") for name in before) == (left == "killed")
    with pytest.raises(StoreUnavailable, match="newer netkeel"), opened():
        pass
    assert kept() == before
