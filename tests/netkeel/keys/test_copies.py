import shutil
import threading
import zipfile

from cmdb import versions
from netkeel.usecases.keys.rotation import rotate_key
from netkeel.usecases.manage_credentials import add_credential
from netmodel.access import Credential
from netmodel.secret import Secret
from tests.netkeel.keys.conftest import config, opened, sql


def rewrite(path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path.with_name("good")) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in (members | change(members)).items():
            if content is not None:
                archive.writestr(name, content)
    return path


def test_copies_taken_amid_writes_and_rotations_are_whole(netkeel, home, tmp_path, monkeypatch):
    stop, rounds = threading.Event(), []

    def keep_writing():
        with opened() as workspace:
            while not stop.wait(0.02):
                add_credential(workspace, Credential("default", "ops", Secret(f"p{len(rounds)}")), replace=True)
                with workspace.write() as store:
                    versions.add_version(store, "leaf2", "eos", config(10 + len(rounds)), "import")
                rounds.append(rotate_key(workspace))

    (writer := threading.Thread(target=keep_writing)).start()
    try:
        files = [netkeel.json(f"store backup copy{number}")["file"] for number in range(4)]
    finally:
        stop.set()
        writer.join()
    assert rounds
    for number, file in enumerate(files):
        monkeypatch.setenv("NETKEEL_HOME", str(tmp_path / f"other{number}"))
        assert netkeel.json("store restore", file)["damaged"] == []


def test_a_backup_is_private_and_restores_elsewhere_by_key_file_or_recovery_key(netkeel, home, tmp_path, monkeypatch):
    netkeel("key passphrase --key-file old/a.key")
    recovery_key = netkeel.json("key recovery")["recovery_key"]
    netkeel("store backup copy")
    assert (tmp_path / "copy").stat().st_mode & 0o777 == 0o600
    assert b"marker-password" not in (tmp_path / "copy").read_bytes()
    assert "never replaces" in netkeel("store backup copy", status=2).err
    assert "already holds a store" in netkeel("store restore copy", status=2).err
    shutil.rmtree(home)
    (tmp_path / "old").rename(tmp_path / "new")
    assert "cannot be read" in netkeel("store restore copy", status=2).err
    netkeel("store restore copy --key-file new/a.key")
    assert "vlan 4" in netkeel("show leaf2").out
    assert not [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077]
    shutil.rmtree(tmp_path / "new")
    monkeypatch.setenv("NETKEEL_HOME", str(tmp_path / "third"))
    netkeel("store restore copy --recover", stdin=f"{recovery_key}\n")
    assert netkeel.json("credential show default --reveal")["password"] == "marker-password"


def test_an_altered_or_foreign_file_restores_nothing(netkeel, home, tmp_path, write):
    netkeel("store backup good")
    shutil.rmtree(home)
    bad, good = tmp_path / "bad", (tmp_path / "good").read_bytes()
    cases = [
        ("altered", lambda: rewrite(bad, lambda old: {"cmdb.sqlite": old["cmdb.sqlite"].replace(b"leaf1", b"leaf9")})),
        ("altered", lambda: rewrite(bad, lambda old: {name: None for name in old if "credentials/" in name})),
        ("not those of a store", lambda: rewrite(bad, lambda _: {"../escaped": b"x"})),
        ("not those of a store", lambda: rewrite(bad, lambda _: {"vault/keyring.json": None})),
        ("compressed", lambda: rewrite(bad, lambda _: {}, zipfile.ZIP_DEFLATED)),
        ("over 1 MiB", lambda: rewrite(bad, lambda _: {"backup.json": bytes(2**20 + 1)})),
        ("newer netkeel", lambda: rewrite(bad, lambda _: {"backup.json": '{"format": 2, "digest": ""}'})),
        ("is damaged", lambda: rewrite(bad, lambda _: {"backup.json": "[]"})),
        ("cut short", lambda: write("bad", good[: len(good) // 2])),
        ("cut short", lambda: write("bad", good.replace(b"leaf1", b"leaf9"))),
        ("not a file", lambda: tmp_path / "absent"),
    ]
    for complaint, make in cases:
        assert complaint in netkeel("store restore", make(), status=2).err
        assert list(home.iterdir()) == []


def test_damage_that_was_copied_is_restored_only_on_request(netkeel, home):
    sql(home, "UPDATE version SET sealed = zeroblob(40) WHERE number = 4")
    netkeel("store backup copy")
    shutil.rmtree(home)
    assert "leaf2@4" in netkeel("store restore copy", status=2).err
    assert netkeel.json("store restore copy --despite-damage", status=1)["damaged"] == ["leaf2@4"]
