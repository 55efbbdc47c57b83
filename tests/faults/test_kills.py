"""SIGKILL at 200 seeded points. A point is an SQL statement that writes, a stretch inside one, or a file operation."""

import os
import shutil
import signal
import sqlite3
import sys
from dataclasses import dataclass, field
from itertools import count
from random import Random
from unittest.mock import Mock

import pytest
from sqlalchemy import text

from cmdb import migrations, versions
from netkeel.usecases import migrate_history, workspace
from netkeel.usecases.back_up import back_up
from netkeel.usecases.import_configs import import_configs
from netkeel.usecases.investigate.prune import prune
from netkeel.usecases.keys.rotation import rotate_key
from netkeel.usecases.site_workers import routes
from tests.faults.children import Child
from tests.faults.conftest import opened
from tests.faults.stores import add_history, config, verified_texts
from tests.netkeel.migration.conftest import ios, oxidized  # noqa: F401
from tests.netkeel.samples import switch
from tests.netkeel.test_old_stores import STORES, unpack

KILLS = {"backup": 50, "import": 45, "prune": 30, "rotation": 30, "schema": 15, "oxidized": 30}
DEVICES = ("leaf1", "leaf2", "leaf3")
_FILE_EVENTS = {"os.rename", "os.remove", "os.link", "os.mkdir", "tempfile.mkstemp"}
_INSTRUCTIONS_A_POINT = 2000


@dataclass(frozen=True)
class State:
    texts: dict[str, str]
    derived: tuple[int, ...]  # What is written after the versions, in transactions of its own.
    keys: tuple[int, bool]  # How many there are, and whether they are being rotated.
    # A rerun adds audit entries, and a kill can leave a sealed file that nothing names.
    entries: int = field(compare=False)
    vault_files: int = field(compare=False)


def state_of(workspace):
    with workspace.read() as store:
        counts = (text(f"SELECT count(*) FROM {table}") for table in ("audit", "port", "output"))
        entries, *derived = (store.session.exec(query).one()[0] for query in counts)
    keys = len(workspace.keyring.keys()), workspace.keyring.is_rotating()
    return State(verified_texts(workspace), tuple(derived), keys, entries, len([*workspace.home.glob("vault/**/*")]))


def at_each_point(step):
    """For a child: none of this can be undone."""
    connect, fsync = sqlite3.connect, os.fsync

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda sql: sql.startswith(("SELECT", "PRAGMA", "ROLLBACK")) or step())
        connection.set_progress_handler(step, _INSTRUCTIONS_A_POINT)
        return connection

    sqlite3.connect = sqlite3.dbapi2.connect = traced
    os.fsync = lambda handle: step() or fsync(handle)
    sys.addaudithook(lambda event, _: event in _FILE_EVENTS and step())


def run_until(fatal, work):
    """Without a fatal point, its last line is how many points there were."""

    def run(tell):
        points = count()
        at_each_point(lambda: os.kill(os.getpid(), signal.SIGKILL) if next(points) == fatal else None)
        with opened() as workspace:
            work(workspace, tell)
        tell(next(points))

    return Child(run).lines(killed=fatal is not None)


def spread(kills, points):
    """One in each of that many equal stretches."""
    random = Random(kills)
    return [random.randrange(points * n // kills, points * (n + 1) // kills) for n in range(kills)]


def kill_throughout(home, kills, work):
    """`work` tells each version that it acknowledges. Returns the states before, after each kill, and at the end."""
    start = shutil.copytree(home, home.with_name("start"))

    def reset():
        shutil.rmtree(home)
        shutil.copytree(start, home)

    with opened() as workspace:
        first = state_of(workspace)
        work(workspace, lambda _: None)
        last = state_of(workspace)
    reset()
    states, resumed = [], set()
    for fatal in spread(kills, int(run_until(None, work)[-1])):
        reset()
        acknowledged = run_until(fatal, work)
        with opened() as workspace:
            states.append(state := state_of(workspace))
            assert state.texts.items() <= first.texts.items() | last.texts.items(), fatal
            assert state.texts.keys() >= (first.texts.keys() & last.texts.keys()) | {*acknowledged}, fatal
            if repr(state) not in resumed:  # All the kills within one transaction leave the same store.
                resumed.add(repr(state))
                work(workspace, lambda _: None)
                assert state_of(workspace) == last, fatal
    return first, states, last


def sizes(states):
    return {len(state.texts) for state in states}


def test_backup(home, netkeel, serve, monkeypatch):
    lab, answers, collect = serve(*map(switch, DEVICES)), [], routes.collect
    netkeel("backup leaf1")
    for name, simulated in lab.items():
        simulated.config = config(name, 7)

    def read_once(targets, *arguments):
        """Logging in each time would take most of the time, and writes nothing."""
        answers[:] = answers or sorted(collect(targets, *arguments), key=lambda answer: answer.name)
        yield from answers

    def work(workspace, tell):
        back_up(workspace, on_progress=lambda backup, _: tell(f"{backup.device}@{backup.version}"))

    monkeypatch.setattr(routes, "collect", read_once)
    _, states, last = kill_throughout(home, KILLS["backup"], work)
    assert all(config(name, 7) in last.texts[f"{name}@{2 if name == 'leaf1' else 1}"] for name in DEVICES)
    assert sizes(states) >= {1, 2, 3}


def test_import(home, write):
    add_history(["leaf1"], 2)
    paths = [write(f"{'ab'[name == 'leaf3']}/{name}.cfg", config(name, 7)) for name in (*DEVICES, "leaf4")]

    def work(workspace, tell):
        for path in (paths[0].parent, paths[2]):
            for file in import_configs(workspace, [path]).files:
                tell(f"{file.device}@{file.version}")

    _, states, last = kill_throughout(home, KILLS["import"], work)
    stored = ("leaf1@3", "leaf2@1", "leaf3@1", "leaf4@1")
    assert [last.texts[name] for name in stored] == [path.read_text() for path in paths]
    assert sizes(states) >= {2, 4}


def test_prune(home, monkeypatch):
    monkeypatch.setattr(versions, "CHAIN_LENGTH", 4)
    add_history(DEVICES, 5)
    _, states, last = kill_throughout(home, KILLS["prune"], lambda it, _: prune(it, ["*"], keep=3, dry_run=False))
    assert last.texts == {f"{name}@{n}": config(name, n) for name in DEVICES for n in (3, 4, 5)}
    assert sizes(states) == {15, 13, 11, 9}


def test_rotation(home, netkeel):
    add_history(DEVICES[:2], 2)
    netkeel("credential add default --username ops --password-stdin", stdin="secret\n")

    def work(workspace, _):
        rotate_key(workspace)
        assert len([*home.glob("vault/credentials/*")]) == 1

    first, states, last = kill_throughout(home, KILLS["rotation"], work)
    assert first == last
    assert {state.keys for state in states} >= {(1, False), (2, True), (1, True)}


def test_the_upgrade_of_a_released_store(storeless, tmp_path, monkeypatch):
    unpack(STORES[0], tmp_path, monkeypatch)
    with opened() as unlocked:  # Stretching the passphrase is slow on purpose.
        monkeypatch.setattr(workspace, "open_keyring", lambda *_, **__: unlocked.keyring)
    shutil.rmtree(home := tmp_path / "home")
    unpack(STORES[0], tmp_path, monkeypatch)
    monkeypatch.setattr(migrations, "upgrade", upgrade := Mock(wraps=migrations.upgrade))
    first, states, _ = kill_throughout(home, KILLS["schema"], lambda *_: None)
    assert first.texts.keys() == {"leaf1@1", "leaf1@2"}
    assert all(state == first for state in states)
    assert upgrade.call_count >= KILLS["schema"]  # The kills had left the old schema, and it was upgraded again.


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_move_from_oxidized(home, oxidized, tmp_path, monkeypatch):  # noqa: F811
    oxidized("r1:ios\nr2:ios\n").commit(*({name: ios(name, f"vlan {n}") for name in ("r1", "r2")} for n in (2, 3, 4)))
    monkeypatch.setattr(migrate_history, "BATCH_VERSIONS", 2)

    def work(workspace, _):
        migrate_history.migrate_history(workspace, "oxidized", tmp_path / "ox")

    _, states, last = kill_throughout(home, KILLS["oxidized"], work)
    assert all(f"vlan {n + 1}\n" in last.texts[f"{name}@{n}"] for name in ("r1", "r2") for n in (1, 2, 3))
    assert sizes(states) >= {0, 2, 3, 5}
