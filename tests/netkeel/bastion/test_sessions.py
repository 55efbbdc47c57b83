"""Shells and commands on lab switches, through the real OpenSSH client."""

import json
import sqlite3
import termios
from contextlib import closing
from dataclasses import replace

import pytest

from lab.server import running_jump_host
from netkeel.usecases import leases
from netkeel.usecases.sessions import recorder
from netmodel.errors import StoreUnavailable
from netmodel.journal import Ending
from tests.netkeel.bastion.clients import Keyboard
from tests.netkeel.bastion.conftest import needs_openssh
from tests.netkeel.samples import COMMAND, SECRET, switch, wait_for

pytestmark = needs_openssh

PASSWORD, ENABLE, TYPED = "marker-login-5512", "marker-enable-9043", "marker-typed-2287"
DESCRIBE = "configure\ninterface Ethernet1\ndescription {}\nend\n"


def authors(netkeel, device="leaf1"):
    return [version["author"] for version in netkeel.json(f"history {device}")]


def change(shell, description):
    shell.type(DESCRIBE.format(description).replace("\n", "\r"), then="end\r\nleaf1#")


def test_a_shell_is_enabled_and_recorded_and_only_her_change_bears_her_name(
    netkeel, serve, user, bastion, audit, write, tmp_path
):
    (leaf,) = serve(switch("leaf1", password=PASSWORD, needs_enable=True, enable_secret=ENABLE)).values()
    netkeel(
        "credential add default --username lab --password-stdin --enable-stdin --replace",
        stdin=f"{PASSWORD}\n{ENABLE}\n",
    )
    netkeel("import", write("leaf1.cfg", leaf.config.replace("mtu 9214", "mtu 1500")))
    user("alice")
    with bastion().shell("alice+leaf1") as shell:
        shell.expect("leaf1#")
        shell.resize(120, 40)
        shell.type("show running-config\r", then="community <redacted>")
        shell.expect("leaf1#")
        shell.type("reload\x03", then="^C")
        shell.type("configure\r", then="(config)#")
        for key in f"username bob secret {TYPED}x\x7f":
            shell.type(key, then=key.replace("\x7f", "\b"))
        shell.type("\rend\r", then="leaf1#")
        change(shell, "by-alice")
        wait_for(lambda: netkeel.json("recording list")[0]["parts"])
        assert netkeel.json("recording list")[0]["state"] == "open"
        shell.type("exit\r", then="Stored as leaf1@3, by alice.")
        assert shell.status() == 0

    assert TYPED in leaf.config
    assert "reload" not in leaf.commands
    assert authors(netkeel) == [None, None, "alice"]
    assert "by alice" in netkeel("changes --since 1h", status=1).out
    blamed = netkeel("blame leaf1").out.splitlines()
    assert [
        "alice" in line.partition(text)[0] for text in ("by-alice", "mtu 9214") for line in blamed if text in line
    ] == [True, False]
    netkeel("verify")

    header, *events = map(json.loads, (cast := netkeel("recording export 1").out).splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 100, 30)
    assert ["r", "120x40"] in [event[1:] for event in events]
    assert [event[0] for event in events] == sorted(event[0] for event in events)
    assert "leaf1(config)#username bob secret <redacted>\n" in netkeel("recording play 1 --longest-pause 0").out
    assert [hit["user"] for hit in netkeel.json("recording search BY-ALICE", status=1)["hits"]] == ["alice"]
    stored = b"".join(path.read_bytes() for path in (tmp_path / "home").glob("cmdb.*")).decode("latin-1")
    assert [mark for mark in ("marker-", TYPED[-6:], "by-alice") if mark in stored] == []
    assert "marker-" not in cast + netkeel("recording show 1").out
    assert [secret for secret in (PASSWORD, ENABLE, SECRET) if secret in shell.seen] == []
    actions = {entry.split()[1] for entry in audit()}
    assert {
        "login",
        "session.open",
        "session.close",
        "recording.export",
        "recording.play",
        "recording.search",
    } < actions


def test_commands_pass_on_status_with_or_without_an_exec_channel(netkeel, serve, user, bastion, audit):
    lab = serve(switch("leaf1"), switch("leaf2", exec_channel=False, legacy_ssh="group14-sha1"))
    user("alice")
    user("rita", "operator", "--reveal")
    ssh = bastion()
    with running_jump_host(lab) as jump:
        netkeel(f"device edit leaf2 --legacy-ssh --jump-host 127.0.0.1:{jump.port}")
        for name in lab:
            assert "Invalid input" in ssh(f"alice+{name}", "frobnicate", status=1).stdout
            done = ssh(f"alice+{name}", f"configure\nsnmp-server community {TYPED} ro\nend\nshow running-config")
            assert "snmp-server community <redacted>" in done.stdout
            assert "marker-" not in done.stdout + done.stderr
            assert authors(netkeel, name) == [None, "alice"]
            assert lab[name].commands.count("frobnicate") == 1
        assert jump.commands
    assert SECRET in ssh("rita+leaf1", "show running-config").stdout
    assert [entry.split(":")[0] for entry in audit("session.reveal")] == ["rita session.reveal leaf1"]
    assert "marker-" not in "".join(audit()) + netkeel("recording list").out + netkeel("recording show 5").out


@pytest.mark.slow
def test_a_script_reaches_a_telnet_device_and_ends_with_its_input(netkeel, serve, user, bastion):
    (leaf,) = serve(replace(switch("leaf1"), telnet=True)).values()
    netkeel(f"device edit leaf1 --transport telnet --port {leaf.telnet_port}")
    user("alice")
    assert "Stored as leaf1@2, by alice." in bastion()("alice+leaf1", stdin=DESCRIBE.format("by-telnet")).stderr


def test_a_hidden_password_is_not_recorded_and_a_change_of_unknown_age_bears_no_name(netkeel, serve, user, bastion):
    (leaf,) = serve(switch("leaf1", needs_enable=True, enable_secret=TYPED)).values()
    user("alice")
    with bastion().shell("alice+leaf1") as shell:
        shell.expect("will bear no name")
        shell.expect("leaf1>")
        shell.type("enable\r", then="Password:")
        shell.type(f"{TYPED}\r", then="leaf1#")
        leaf.behaviour = replace(leaf.behaviour, needs_enable=False)
        shell.type("show clock\rexit\r")
        assert shell.status() == 0
    assert authors(netkeel) == [None]
    shown = netkeel("recording show 1").out
    assert "leaf1#show clock" in shown
    assert TYPED not in shown


def test_changes_found_meanwhile_are_hers_and_shared_ones_name_both(netkeel, serve, user, bastion):
    serve(switch("leaf1"))
    user("alice")
    user("bob")
    ssh = bastion()
    with ssh.shell("alice+leaf1") as alice:
        alice.expect("leaf1#")
        change(alice, "first")
        netkeel("backup leaf1")
        ssh("bob+leaf1", DESCRIBE.format("second"))
        alice.process.kill()
        wait_for(lambda: netkeel.json("recording list")[0]["state"] == "the client hung up")
    assert authors(netkeel) == [None, "alice", "alice or bob"]
    netkeel("verify")


def test_a_push_keeps_her_out_and_her_backup_waits_for_it(netkeel, serve, user, bastion, workspace, audit):
    serve(switch("leaf1"))
    user("alice")
    ssh = bastion()
    with ssh.shell("alice+leaf1") as shell:
        shell.expect("leaf1#")
        change(shell, "during")
        with leases.new_lease(workspace, "change-1", "leaf1", "push", 1, b"", None) as lease:
            assert "is being changed" in ssh("alice+leaf1", status=1).stderr
            shell.type("exit\r")
            wait_for(lambda: any("under way" in entry for entry in audit("backup")))
            assert authors(netkeel) == [None]
            lease.end(Ending.NOT_APPLIED, "")
        shell.expect("Stored as leaf1@2, by alice.")


def test_a_session_ends_when_idle_too_large_or_not_recorded(netkeel, serve, user, bastion, monkeypatch):
    serve(switch("leaf1", endless_on=("show tech",)))
    user("alice", "operator", "--reveal")
    with bastion({"idle": 0.5}).shell("alice+leaf1") as shell:
        shell.expect("it was idle for 0.5 s")
        assert shell.status() == 1
    ssh = bastion({"largest_recording": 100_000})
    assert "reached the size limit" in ssh("alice+leaf1", "show tech", status=1).stderr
    assert netkeel.json("recording list")[1]["size"] < 110_000

    def full(*_):
        raise StoreUnavailable("The disk is full.")

    with ssh.shell("alice+leaf1") as shell:
        shell.expect("leaf1#")
        monkeypatch.setattr(recorder, "update_recording", full)
        shell.type("\r", then="it could not be recorded")
    monkeypatch.setattr(recorder, "add_recording", full)
    assert "The disk is full." in ssh("alice+leaf1", "reload", status=2).stderr


def test_a_changed_host_key_or_a_refused_login_is_tried_once(netkeel, serve, user, bastion):
    lab = serve(switch("leaf1"), switch("leaf2", password="other"))
    netkeel("backup leaf1")
    lab["leaf1"].key_generation += 1
    user("alice")
    ssh = bastion()
    assert "not its pinned host key" in ssh("alice+leaf1", status=1).stderr
    assert "refused the login" in ssh("alice+leaf2", status=1).stderr
    assert lab["leaf2"].connections == 1


def test_the_same_from_this_terminal_and_recordings_that_are_damaged(netkeel, serve, tmp_path):
    serve(switch("leaf1"))
    with Keyboard([COMMAND, "ssh", "leaf1"]) as shell:
        modes = termios.tcgetattr(shell.theirs)
        shell.expect("leaf1#")
        shell.resize(90, 20)
        shell.type("x\x03", then="^C")
        change(shell, "local")
        shell.type("\x1d", then="Stored as leaf1@2")
        assert shell.status() == 1
        assert termios.tcgetattr(shell.theirs) == modes
    assert '"r", "90x20"' in netkeel("recording export 1").out
    assert "Arista" in netkeel("ssh leaf1 show version").out
    netkeel("ssh leaf1 frobnicate", status=1)
    netkeel("ssh leaf9", status=2)

    with closing(sqlite3.connect(tmp_path / "home" / "cmdb.sqlite")) as database, database:
        database.execute("DELETE FROM recording_part WHERE recording_id = 2")
        database.execute("UPDATE recording SET user = 'mallory' WHERE id = 3")
    assert "missing or damaged" in netkeel("recording show 2", status=1).err
    assert netkeel.json("recording search nothing-like-it", status=1)["damaged"] == [3, 2]
    assert netkeel.json("recording list", status=1)[-1] == {"id": 3, "state": "damaged"}
    assert netkeel.json("recording prune --before 1s --yes")["recordings"] == []  # They may still be open.
    with closing(sqlite3.connect(tmp_path / "home" / "cmdb.sqlite")) as database, database:
        database.execute("UPDATE recording SET updated = '2020-01-01T00:00:00.000000+00:00' WHERE id != 2")
    assert netkeel.json("recording prune --before 1d")["recordings"] == [1, 3]
    netkeel("recording prune --before 1d --yes")
    assert [one["id"] for one in netkeel.json("recording list")] == [2]
