"""Who gets in, and what she may then ask for."""

import socket

import pytest

from lab.switch import SwitchSpec
from netkeel.bastion.lockout import Lockout
from netkeel.bastion.picker import Picker
from netkeel.usecases.people import login_log
from netkeel.usecases.sessions.door import open_bastion
from netmodel.asset import Asset
from netmodel.recordings import Terminal
from tests.netkeel.bastion.clients import PATIENCE, new_key
from tests.netkeel.bastion.conftest import needs_openssh
from tests.netkeel.samples import SECRET, eos, switch, wait_for
from vault.public_keys import fingerprint


@pytest.fixture
def lab(netkeel, serve):
    hostile = eos("leaf1", "banner motd", "\x1b]0;title\x07\x1b[2Jhello", "EOF")
    lab = serve(SwitchSpec("leaf1", "eos", hostile), switch("leaf2"))
    netkeel("device edit leaf1 --site ams")
    netkeel("device edit leaf2 --site fra")
    return lab


@needs_openssh
def test_a_viewer_gets_redacted_read_only_commands_in_her_sites(netkeel, lab, user, bastion, audit, monkeypatch):
    user("vera", "viewer", "--site", "ams")
    ssh = bastion()
    config = ssh("vera+leaf1", "sh run").stdout
    assert "snmp-server community <redacted> ro" in config
    assert "hello" in config
    assert "\x1b" not in config
    assert ssh("vera+leaf1", f"show running-config | include {SECRET}").stdout == ""
    assert ssh("vera").stdout.split() == ["leaf1", "ams", "eos"]
    sent = list(lab["leaf1"].commands)
    for command in (
        (),
        ("reload",),
        ("show version; reload",),
        ("show version\nreload",),
        (f"enable secret {SECRET}",),
    ):
        assert "may not do this" in ssh("vera+leaf1", *command, status=2).stderr
    hidden, unknown = (ssh(f"vera+{name}", "show version", status=2).stderr for name in ("leaf2", "leaf9"))
    assert hidden == unknown.replace("leaf9", "leaf2")
    for name in ("*", "site=ams", f"127.0.0.1:{lab['leaf2'].port}"):
        assert "no such device" in ssh(f"vera+{name}", "show version", status=2).stderr
    assert (lab["leaf1"].commands, lab["leaf2"].connections) == (sent, 0)
    assert len(audit("refused")) == 10
    assert SECRET not in "".join(audit())
    for role, site, found in (("admin", "fra", []), ("admin", "ams", [1, 2])):
        token = netkeel.json(f"token add {site} --role {role} --site {site}")["token"]
        with monkeypatch.context() as patch:
            patch.setenv("NETKEEL_TOKEN", token)
            assert [one["id"] for one in netkeel.json("recording list")] == found
            netkeel("recording show 1", status=0 if found else 2)


@needs_openssh
def test_nothing_is_forwarded_or_transferred(lab, user, bastion, audit, tmp_path):
    user("alice")
    ssh, target = bastion(), f"127.0.0.1:{lab['leaf2'].port}"
    strict = ("-oExitOnForwardFailure=yes", "-N")
    assert "forwarding failed" in ssh("alice+leaf1", options=("-W", target), status=255).stderr
    ssh("alice+leaf1", options=(*strict, "-R", f"0:{target}"), status=255)
    ssh("alice+leaf1", options=(*strict, "-R", f"{tmp_path / 'socket'}:{target}"), status=255)
    assert "subsystem request failed" in ssh("alice+leaf1", "sftp", options=("-s",), status=255).stderr
    assert "not transferred" in ssh("alice+leaf1", "scp -t /tmp", status=2).stderr
    assert [switch.connections for switch in lab.values()] == [0, 0]
    wait_for(lambda: len(audit("refused")) == 5)


@needs_openssh
def test_the_picker_connects_and_a_loss_of_rights_ends_her_connections(netkeel, lab, user, bastion, tmp_path):
    ssh = bastion()
    losses = {
        "ann": ("user remove ann", "access was revoked"),
        "bea": ("user edit bea --role viewer", "rights were changed"),
        "cat": ("device edit leaf1 --site fra", "no longer within reach"),
    }
    for name, (loss, said) in losses.items():
        user(name, "operator", "--site", "ams")
        with ssh.shell(name) as shell:
            shell.expect("1 of 1")
            shell.type("eaf\r", then="leaf1#")
            shell.type(f"configure\rinterface Ethernet1\rdescription {name}\rend\r", then="end\r\nleaf1#")
            netkeel(loss)
            shell.expect(said)
            assert shell.status()
        wait_for(lambda name=name: netkeel.json("history leaf1")[-1]["author"] == name)
    with ssh.shell("bea", options=("-N", "-oPermitLocalCommand=yes", "-oLocalCommand=echo inside")) as idle:
        idle.expect("inside")
        used = fingerprint((tmp_path / "bea.pub").read_text())
        netkeel("user edit bea --ssh-key", new_key(tmp_path / "newer"), "--drop-key", used)
        assert idle.status() == 255


@needs_openssh
def test_failed_logins_lock_out_and_cannot_fill_the_log(user, bastion, audit, tmp_path, monkeypatch):
    monkeypatch.setattr(login_log, "MOST_REFUSALS", 3)
    user("alice")
    new_key(tmp_path / "stranger")
    ssh = bastion(attempts=5, login_timeout=PATIENCE)
    ssh("alice")
    assert "(publickey)" in ssh("alice", key="stranger", status=255).stderr
    wait_for(lambda: audit("login.refused"))
    for _ in range(4):
        ssh("hunter2", key="stranger", status=255)
    wait_for(lambda: len(audit("login.refused")) == 4)
    assert "Permission denied" not in ssh("alice", status=255).stderr
    assert audit("login.refused")[0] == "netkeel login.refused alice: bastion, from 127.0.0.1: no key was accepted"
    assert "hunter2" not in "".join(audit())


@needs_openssh
def test_slow_logins_and_connections_beyond_the_cap_are_dropped(user, bastion):
    user("alice")
    with socket.create_connection(("127.0.0.1", bastion(login_timeout=0.2).port), PATIENCE) as silent:
        while silent.recv(4096):
            pass
    ssh = bastion(connections=1)
    with ssh.shell("alice", options=("-N", "-oPermitLocalCommand=yes", "-oLocalCommand=echo inside")) as first:
        first.expect("inside")
        ssh("alice", status=255)


def test_the_host_key_stays_the_same_and_is_sealed(workspace):
    key = open_bastion(workspace, "127.0.0.1:1").reveal()
    assert open_bastion(workspace, "127.0.0.1:2").reveal() == key
    assert key.splitlines()[2].encode() not in b"".join(path.read_bytes() for path in workspace.home.glob("cmdb.*"))


def test_a_lock_out_ends_and_spares_her_usual_address():
    now = [0.0]
    lockout = Lockout(2, 60, lambda: now[0])
    lockout.note_success("alice", "192.0.2.1")
    locked = [lockout.note_failure("alice", f"2001:db8:{n // 2}::{n}") for n in range(6)]
    assert locked == [[], ["address"], [], ["address"], [], ["address", "user"]]
    assert lockout.bars_address("2001:db8:1::99")
    assert [lockout.bars("alice", "192.0.2.2"), lockout.bars("alice", "::ffff:192.0.2.1")] == [True, False]
    assert not lockout.bars("bob", "192.0.2.2")
    now[0] = 61
    assert not lockout.bars("alice", "2001:db8:1::2")


@pytest.mark.parametrize(
    ("keys", "chosen"),
    [
        ("\r", "leaf0"),
        ("leaf12\r", "leaf12"),
        ("fra 499\x1b[B\r", "leaf1499"),
        ("3\r", "leaf2"),
        ("zz\r\x15\x1b[A\r", "leaf4999"),
        ("leaf77\x7f\r", "leaf7"),
        ("leaf1\x03", None),
    ],
)
def test_the_picker_among_thousands(keys, chosen):
    picker = Picker([Asset(f"leaf{n}", ("ams", "fra")[n % 2], "eos", "\x1b[2J") for n in range(5000)])
    picker.press(keys)
    assert (picker.is_over, picker.chosen) == (True, chosen)
    drawn = picker.drawn(Terminal("xterm", 40, 10))
    assert drawn.count("\n") < 10
    assert "\x1b[2J" not in drawn
