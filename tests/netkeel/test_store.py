import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.netkeel.samples import SECRET, eos, switch


def test_the_store_is_private_to_its_owner(netkeel, serve, tmp_path):
    serve(switch("leaf1"))
    netkeel("backup")
    paths = [tmp_path / "home", *(tmp_path / "home").rglob("*"), *(tmp_path / "config").rglob("*")]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_no_secret_or_config_text_is_readable_in_the_store_or_in_any_output(netkeel, serve, tmp_path):
    lab = serve(switch("leaf1", password="marker-password", needs_enable=True, enable_secret="marker-enable"))
    secrets = "marker-password\nmarker-enable\n"
    netkeel("credential add default --username lab --password-stdin --enable-stdin --replace", stdin=secrets)
    netkeel("backup")
    lab["leaf1"].config = eos("leaf1", peer="private-words").replace(SECRET, "marker-new")
    runs = [netkeel(line) for line in ("backup", "doctor leaf1", "show leaf1", "audit", "credential list", "topology")]
    runs += [netkeel(line, status=1) for line in ("diff leaf1", "check --all", "check --json", "check --format html")]
    assert [run for run in runs if "marker-" in run.out + run.err] == []
    stored = b"".join(path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())
    assert [word for word in (b"marker-", b"private-words", b"no aaa root") if word in stored] == []
    assert "marker-new" in netkeel("show leaf1 --reveal").out


def test_a_second_init_changes_nothing(netkeel):
    netkeel("device add leaf1")
    assert "already holds a store" in netkeel("init", status=2).err
    assert len(netkeel.json("device list")) == 1


def test_init_does_not_take_over_a_shared_folder(storeless, write):
    write("home/report.txt", "someone else's").parent.chmod(0o755)
    assert "holds other files" in storeless("init", status=2).err


def test_the_key_file_cannot_be_inside_the_store(storeless):
    assert "inside the store" in storeless("init --key-file home/store.key", status=2).err


def test_a_passphrase_locks_the_store_with_no_key_file(storeless, monkeypatch, tmp_path):
    monkeypatch.setenv("NETKEEL_PASSPHRASE", "right")
    storeless("init")
    assert storeless.json("device list") == []
    assert not (tmp_path / "config").exists()
    monkeypatch.setenv("NETKEEL_PASSPHRASE", "wrong")
    assert "passphrase is wrong" in storeless("device list", status=2).err
    monkeypatch.delenv("NETKEEL_PASSPHRASE")
    assert "NETKEEL_PASSPHRASE" in storeless("device list", status=2).err


def test_without_a_store_the_next_step_is_named(storeless):
    assert "netkeel init" in storeless("backup", status=2).err


def test_replacing_and_removing_a_credential_leaves_no_old_file(netkeel, tmp_path):
    add, files = "credential add core --username netops --password-stdin", tmp_path / "home/vault/credentials"
    netkeel(add, stdin="one")
    assert "--replace" in netkeel(add, stdin="two\n", status=2).err
    netkeel(add, "--replace", stdin="two\r\n")
    assert len(list(files.iterdir())) == 1
    assert netkeel.json("credential list") == [
        {"name": "core", "username": "netops", "holds": ["password"], "devices": 0, "bound_to": [], "refers_to": None}
    ]
    netkeel("credential remove core")
    assert list(files.iterdir()) == []
    actions = [entry["action"] for entry in netkeel.json("audit core")]
    assert actions == ["credential.add", "credential.replace", "credential.remove"]


def test_an_empty_password_is_refused(netkeel):
    assert "no usable password" in netkeel("credential add a --username u --password-stdin", status=2).err


def test_verify_names_what_is_damaged(netkeel, write, tmp_path):
    netkeel("import", write("a.cfg", eos("a")), write("b.cfg", eos("b")))
    netkeel("credential add core --username netops --password-stdin", stdin="one")
    assert netkeel.json("verify")["versions"] == 2
    with closing(sqlite3.connect(tmp_path / "home/cmdb.sqlite")) as connection, connection:
        connection.execute("UPDATE version SET sealed = zeroblob(99) WHERE id = 2")
    next((tmp_path / "home/vault/credentials").iterdir()).unlink()
    assert [damage["subject"] for damage in netkeel.json("verify", status=1)["damage"]] == ["b@1", "credential core"]
    results = netkeel.json("check --pack hardening", status=1)["results"]
    assert {result["status"] for result in results if result["device"] == "b"} == {"unknown"}


def test_help_imports_no_heavy_library():
    heavy = ("sqlalchemy", "asyncssh", "netmiko", "napalm", "textual", "fastapi", "jinja2", "cryptography")
    script = f"import sys, netkeel.cli; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_an_emptied_database_is_not_taken_for_a_healthy_one(netkeel, write):
    write("home/cmdb.sqlite", "")
    assert "missing or empty" in netkeel("status", status=2).err


def test_names_that_the_system_refuses_are_bad_input(netkeel, write):
    # From Python 3.14 on, `Path.exists` answers no where it raised.
    refusal = "does not exist" if sys.version_info >= (3, 14) else "cannot be used"
    assert refusal in netkeel("import", "x" * 300, status=2).err
    assert "UTF-8" in netkeel("history", "caf\udce9", status=2).err
    write("in/caf\udce9.cfg", eos("leaf1"))
    assert [(file["device"], file["outcome"]) for file in netkeel.json("import in")] == [("leaf1", "new")]
