import json
import os
import shutil

import pytest

from cmdb import drift, versions
from cmdb.sealed import SEALED
from netkeel.usecases.keys import rotation
from netkeel.usecases.keys.locks import change_lock, key_status, recover_store
from netkeel.usecases.keys.rotation import rotate_key
from netkeel.usecases.manage_credentials import add_credential, reveal_credential
from netkeel.usecases.verify_store import verify_store
from netkeel.usecases.workspace import StoreLocation, open_store
from netmodel.access import Credential
from netmodel.drift import DriftKind
from netmodel.errors import Locked
from netmodel.secret import Secret
from tests.netkeel.keys.conftest import after_each_kill, config, opened, sql
from tests.netkeel.test_old_stores import STORES, unpack
from vault.keyring import recover_keyring
from vault.locks import RecoveryKey


def keyed_bytes(home):
    columns = [(table, column) for table, sealed in SEALED.items() for column in sealed.labels]
    columns += [("version", "sealed")]
    columns += [(table, "digest") for table in ("version", "output", "audit", "pruned_version", "accepted_drift")]
    found = [value for table, column in columns for (value,) in sql(home, f"SELECT {column} FROM {table}") if value]
    return [value[:24] for value in found + [path.read_bytes() for path in home.glob("vault/credentials/*")]]


def still_there(home, pieces):
    content = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    return [piece for piece in pieces if piece in content]


def assert_whole(workspace):
    assert verify_store(workspace).damage == ()
    with workspace.read() as store:
        assert versions.read_version(store, "leaf2", 3).config.text == config(3).text
        assert ("leaf2", drift.digest_of(store, DriftKind.BASELINE, "vlan 4")) in drift.read_acceptances(store)


def test_rotation_keeps_everything_and_leaves_nothing_of_the_old_key(netkeel, home):
    log, head = netkeel.json("audit"), sql(home, "SELECT max(number) FROM audit")[0][0]
    with opened() as watcher:  # It keeps the write-ahead log from being removed.
        store_id = watcher.database.key.store_id("export")
        for number in (1, 2):
            before = keyed_bytes(home)
            assert netkeel.json("key rotate")["rotations"] == number
            assert still_there(home, before) == []
            assert_whole(watcher)
        assert watcher.database.key.store_id("export") == store_id
        assert reveal_credential(watcher, "default") == {"password": "marker-password"}
    assert netkeel.json("audit")[:head] == log
    assert netkeel.json("key show")["faults"] == []


def test_rotation_survives_a_kill_at_every_step(netkeel, home):
    recovery_key, before = Secret(netkeel.json("key recovery")["recovery_key"]), keyed_bytes(home)
    seen = set()

    def rotate():
        with opened() as workspace:
            rotate_key(workspace)

    for _ in after_each_kill(home, rotate, steps=((os, "fsync"), (rotation, "rekey"), (rotation, "erase_free_space"))):
        with opened() as workspace:
            assert_whole(workspace)
            key, status = workspace.database.key, key_status(workspace)
            assert (
                recover_keyring(home / "vault/keyring.json", recovery_key).key_marked(key.mark).material == key.material
            )
            assert status.faults or not status.rotations or not still_there(home, before)
            if (state := (status.rotations, bool(status.faults))) not in seen:
                seen.add(state)
                rotate_key(workspace)
                assert_whole(workspace)
                assert still_there(home, before) == []
    assert seen == {(0, False), (0, True), (1, True), (1, False)}


def test_a_change_of_lock_survives_a_kill_at_every_step(home):
    def change():
        with opened() as workspace:
            change_lock(workspace, Secret("new horse"))

    seen = []
    for _ in after_each_kill(home, change):
        for passphrase in (None, Secret("new horse")):
            try:
                with open_store(StoreLocation(home, passphrase)) as workspace:
                    assert_whole(workspace)
                seen.append(bool(passphrase))
            except Locked:
                continue
            break
        else:
            pytest.fail("neither lock opens it")
    assert seen == sorted(seen)
    assert set(seen) == {False, True}


def test_a_running_program_follows_a_rotation_and_stops_after_a_new_lock(netkeel, home, monkeypatch):
    with opened() as running:
        netkeel("key rotate")
        add_credential(running, Credential("late", "ops", Secret("x")))
        with running.write() as store:
            versions.add_version(store, "leaf2", "eos", config(5), "import")
        netkeel("key passphrase", stdin="new horse\n")
        monkeypatch.setenv("NETKEEL_PASSPHRASE", "new horse")
        with pytest.raises(Locked, match="changed after this program opened it"):
            rotate_key(running)
        netkeel("key rotate")
        with pytest.raises(Locked, match="changed after this program opened it"):
            add_credential(running, Credential("later", "ops", Secret("x")))
    assert netkeel.json("verify")["credentials"] == 2


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE audit SET actor = 'another' WHERE number = 3",
        "DELETE FROM audit WHERE number = 3",
        "UPDATE version SET author = 'another' WHERE number = 3",
        "UPDATE pruned_version SET time = '2020-01-01T00:00:00.000000+00:00'",
        "UPDATE output SET sealed = zeroblob(40)",
        "UPDATE credential SET file_id = '../keyring.json'",
    ],
)
def test_rotation_never_makes_damage_look_sound(netkeel, home, tampering):
    sql(home, tampering)
    damage = netkeel.json("verify", status=1)["damage"]
    assert damage[0]["subject"] in netkeel("key rotate", status=2).err
    assert netkeel.json("key rotate --despite-damage", status=1)["rotations"] == 1
    assert netkeel.json("verify", status=1)["damage"] == damage


def test_rotation_says_when_a_reader_keeps_it_from_erasing(netkeel, home, monkeypatch):
    monkeypatch.setattr("cmdb.retention.BUSY_SECONDS", 0.01)
    with opened() as workspace, workspace.read() as store:
        assert "reading" in netkeel.json("key rotate", status=1)["not_erased"]
        assert versions.read_version(store, "leaf2").config.text == config(4).text
    assert "did not finish" in netkeel("key show", status=1).out


@pytest.mark.parametrize("archive", STORES, ids=lambda path: path.name)
def test_a_released_store_rotates(storeless, archive, tmp_path, monkeypatch):
    unpack(archive, tmp_path, monkeypatch)
    assert storeless.json("key rotate")["credentials"] == 1
    with opened() as workspace:
        assert verify_store(workspace).damage == ()
        with workspace.read() as store:
            assert "marker-community-7731" in versions.read_version(store, "leaf1", 1).config.text


def test_a_keyring_from_before_a_rotation_is_refused(netkeel, home):
    old = (home / "vault/keyring.json").read_bytes()
    netkeel("key rotate")
    (home / "vault/keyring.json").write_bytes(old)
    assert "different times" in netkeel("device add leaf3", status=2).err


def test_the_recovery_key_sets_a_new_lock_also_after_rotations(storeless, tmp_path, monkeypatch):
    made = storeless.json("init --recovery-key")
    storeless("key rotate")
    assert not still_there(tmp_path / "home", [made["recovery_key"].encode()])
    shutil.rmtree(tmp_path / "config")
    assert "key recover" in storeless("key show", status=2).err
    assert "not this store's" in storeless("key recover", stdin=f"{RecoveryKey().text.reveal()}\n", status=2).err
    assert "not a recovery key" in storeless("key recover", stdin="ABCD-EFGH\n", status=2).err
    storeless("key recover", stdin=f"{made['recovery_key'].lower().replace('-', ' ')}\nnew horse\n")
    monkeypatch.setenv("NETKEEL_PASSPHRASE", "new horse")
    assert storeless.json("key show")["recovery_key"] == made["recovery_key_id"]
    storeless("key recovery")
    with pytest.raises(Locked):
        recover_store(StoreLocation.from_environment(), Secret(made["recovery_key"]), lambda: Secret("other"))
    storeless("key recovery --remove")
    assert "no recovery key" in storeless("key recover", stdin="x\n", status=2).err


def test_a_planted_recovery_key_is_never_sent_the_next_key(netkeel, tmp_path):
    netkeel("key recovery")
    keyring = json.loads((path := tmp_path / "home/vault/keyring.json").read_text())
    keyring["slots"][1]["public"] = RecoveryKey().public
    path.write_text(json.dumps(keyring))
    assert "altered" in netkeel("key show", status=1).out
    assert "altered" in netkeel("key rotate", status=2).err
    netkeel("key recovery")
    netkeel("key rotate")


def test_systemd_credentials_open_either_kind_of_lock(netkeel, tmp_path, write, monkeypatch):
    assert "inside the store" in netkeel("key passphrase --key-file home/a.key", status=2).err
    netkeel("key passphrase --key-file a.key")
    loaded = write("run/netkeel-key", (tmp_path / "a.key").read_bytes())
    (tmp_path / "a.key").unlink()
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(loaded.parent))
    netkeel("key rotate")
    assert netkeel.json("key show")["key_file"] == str(tmp_path / "a.key")
    netkeel("key passphrase", stdin="new horse\n")
    write("run/netkeel-passphrase", "new horse\r\n")
    assert "both" in netkeel("key show", status=2).err
    loaded.unlink()
    assert netkeel.json("key show")["lock"] == "passphrase"
