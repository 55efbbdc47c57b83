import sqlite3
import subprocess
from contextlib import closing
from datetime import timedelta
from shutil import which

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from netkeel.usecases.people import login_log, sign_in, tokens
from netmodel.errors import Damaged, NotSignedIn
from netmodel.people import Grant, Role
from netmodel.secret import Secret
from tests.netkeel.people.conftest import public_key
from tests.netkeel.samples import SECRET, eos


def test_a_key_signs_in_only_its_own_user_and_only_while_it_is_listed(netkeel, workspace, write):
    hers, other = public_key(), public_key()
    (fingerprint,) = netkeel.json("user add Alice --role Operator --ssh-key", write("a.pub", hers + b" a@b\n"))["keys"]
    netkeel("user add bob --role admin --ssh-key", write("b.pub", other))

    alice = sign_in.by_ssh_key(workspace, "alice", hers.decode(), "test")
    assert (alice.actor, alice.grant) == ("alice", Grant(Role.OPERATOR))
    assert not sign_in.knows_key(workspace, "alice", other.decode())
    with pytest.raises(NotSignedIn):
        sign_in.by_ssh_key(workspace, "my password", hers.decode(), "test")

    netkeel("user edit alice --role viewer")
    assert sign_in.renewed(alice).grant == Grant(Role.VIEWER)
    netkeel("user edit alice --drop-key", fingerprint)
    with pytest.raises(NotSignedIn):
        sign_in.renewed(alice)
    logins = [(entry["action"], entry["subject"]) for entry in netkeel.json("audit --action login")]
    assert logins == [("login", "alice"), ("login.refused", "unknown")]


@pytest.mark.skipif(not which("ssh-keygen"), reason="needs OpenSSH")
def test_fingerprints_are_those_of_openssh(netkeel, write):
    key = write("a.pub", public_key())
    theirs = subprocess.run(["ssh-keygen", "-lf", key], capture_output=True, text=True, check=True).stdout.split()[1]
    assert netkeel.json("user add alice --role viewer --ssh-key", key)["keys"] == [theirs]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"-----BEGIN OPENSSH PRIVATE KEY-----\nc2VjcmV0\n", "is a private key"),
        (b'from="192.0.2.1" ' + public_key(), "line 1, has options"),
        (b"# none\n\n", "holds no key"),
        (public_key() + b"\nssh-ed25519 AAAA", "line 2, is not an SSH public key"),
        (public_key(rsa.generate_private_key(65537, 1024)), "under 2048 bits"),
    ],
    ids=["private", "options", "empty", "cut", "weak"],
)
def test_bad_key_files_add_nobody(netkeel, write, content, fault):
    assert fault in netkeel("user add alice --role viewer --ssh-key", write("a.pub", content), status=2).err
    assert netkeel.json("user list") == []


def test_a_token_is_kept_only_as_a_sealed_hash_and_ends_when_revoked(netkeel, workspace, acting_with):
    token = netkeel.json("token add ci --role viewer")["token"]
    with acting_with(token):
        assert netkeel.json("whoami")["name"] == "token:ci"
        assert "needs the role admin" in netkeel("token add more --role admin", status=2).err
    for wrong in (token[:-1], token + "0", "", "netkeel_ci_", "\udcff"):
        with acting_with(wrong):
            assert "not known" in netkeel("device list", status=2).err

    stored = b"".join(path.read_bytes() for path in workspace.home.rglob("*") if path.is_file())
    assert token[-32:].encode() not in stored
    assert tokens.digest_of(Secret(token)).encode() not in stored
    netkeel("token revoke ci")
    with acting_with(token):
        assert "revoked" in netkeel("device list", status=2).err


def test_an_expired_token_is_refused(netkeel, workspace):
    token, _ = tokens.add_token(workspace, "old", Grant(Role.ADMIN), lifetime=timedelta(0))
    with pytest.raises(NotSignedIn, match="expired"):
        sign_in.by_token(workspace, token, "test")
    assert netkeel.json("token list")[0]["expired"]


def test_a_users_token_never_has_more_than_its_user(netkeel, person, acting_with):
    netkeel("site add ams")
    token = person("alice", "--role operator --reveal")
    assert "more than alice has" in netkeel("token add big --user alice --role admin", status=2).err

    netkeel("user edit alice --role viewer --no-reveal --site AMS")
    netkeel("site rename ams amsterdam")
    with acting_with(token):
        me = netkeel.json("whoami")
    assert me == {"name": "alice", "role": "viewer", "sites": ["amsterdam"], "reveal": False, "token": "alice"}

    netkeel("user remove alice")
    netkeel("user add alice --role admin")
    with acting_with(token):
        netkeel("whoami", status=2)


def test_revealing_is_a_right_of_its_own(netkeel, person, acting_with, write):
    netkeel("import", write("leaf.cfg", eos("leaf")))
    admin, viewer = person("admin", "--role admin"), person("viewer", "--role viewer --reveal")
    with acting_with(viewer):
        assert SECRET in netkeel("show leaf --reveal").out
    with acting_with(admin):
        for line in (
            "show leaf --reveal",
            "diff leaf leaf --reveal",
            "export git out --reveal",
            "vars show --reveal",
            "user edit admin --reveal",
            "token add mine --role viewer --reveal",
            f"user edit viewer --ssh-key {write('mine.pub', public_key())}",
        ):
            assert "right to reveal" in netkeel(line, status=2).err
    assert [entry["actor"] for entry in netkeel.json("audit --action reveal")] == ["viewer"]
    assert [entry["actor"] for entry in netkeel.json("audit --action refused")] == ["admin"] * 7


def test_a_record_moved_in_the_database_grants_nothing(netkeel, workspace):
    token = Secret(netkeel.json("token add low --role viewer")["token"])
    netkeel("token add high --role admin")
    with closing(sqlite3.connect(workspace.home / "cmdb.sqlite")) as database, database:
        database.execute("UPDATE document SET sealed = (SELECT sealed FROM document WHERE name = 'high')")
    with pytest.raises(Damaged):
        sign_in.by_token(workspace, token, "test")


def test_neither_a_busy_program_nor_a_stranger_fills_the_log(netkeel, workspace, monkeypatch):
    monkeypatch.setattr(login_log, "MOST_REFUSALS", 3)
    token = Secret(netkeel.json("token add ci --role viewer")["token"])
    for _ in range(10):
        sign_in.by_token(workspace, token, "test")
        with pytest.raises(NotSignedIn):
            sign_in.by_token(workspace, Secret("guess"), "test")
    assert [entry["action"] for entry in netkeel.json("audit --action login")] == ["login"] + ["login.refused"] * 4

    monkeypatch.setattr(login_log, "PERIOD_SECONDS", 0)
    sign_in.by_token(workspace, token, "test")
    assert [entry["detail"] for entry in netkeel.json("audit --last 2")] == [
        "7 more were only counted.",
        "test, token ci",
    ]


def test_someone_limited_to_a_site_sees_and_changes_no_other(netkeel, two_sites, person, acting_with, write):
    snippet = write("s.cfg", "interface Ethernet1\n   mtu 1500\n")
    netkeel("push", write("far.cfg", "ntp server 192.0.2.78\n"), "far", "--yes")
    with acting_with(person("alice", "--role operator --site ams")):
        assert [device["name"] for device in netkeel.json("device list")] == ["near"]
        assert [site["name"] for site in netkeel.json("site list")] == ["ams"]
        assert [result["device"] for result in netkeel.json("backup")] == ["near"]
        assert netkeel.json("push list") == []
        assert "192.0.2.77" not in netkeel("search ntp").out
        assert "limited to ams" in netkeel("check", status=1).err
        for line in ("show far", "history far", "backup far", "rollback far@1 --yes", f"push {snippet} far --yes"):
            assert "no device named far" in netkeel(line, status=2).err
        assert "every site" in netkeel("runs list", status=2).err
        netkeel(f"push {snippet} '*' --yes --override --reason test")
    assert "mtu 1500" in two_sites["near"].config
    assert "mtu 1500" not in two_sites["far"].config
    assert len(netkeel.json("audit --actor alice --action refused --text 'outside ams'")) == 5
