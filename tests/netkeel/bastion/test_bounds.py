"""What holds a session back besides a person's role, and what the audit log gets of it."""

import socket

from tests.netkeel.bastion.conftest import needs_openssh
from tests.netkeel.samples import switch, wait_for

pytestmark = needs_openssh


def test_where_a_second_person_is_required_only_admins_change_devices_here(netkeel, serve, user, bastion, audit):
    (leaf,) = serve(switch("leaf1")).values()
    user("alice", "operator", "--reveal")
    user("root", "admin")
    ssh = bastion()
    with ssh.shell("alice+leaf1") as shell:
        shell.expect("leaf1#")
        wait_for(lambda: netkeel.json("recording list")[0]["parts"] or shell.type("\r"))
        netkeel("approval require")
        shell.expect("changes now need a second person")
    for command in ((), ("configure\nvlan 77",)):
        assert "need a second person" in ssh("alice+leaf1", *command, status=2).stderr
    assert "<redacted>" in ssh("alice+leaf1", "show running-config", options=("-tt",)).stdout
    assert (len(audit("refused")), "vlan 77" in leaf.config) == (2, False)
    assert "by root" in ssh("root+leaf1", "configure\nvlan 77").stderr
    assert not [entry for entry in audit() if "recording.add" in entry]


def test_the_bastion_sends_the_audit_log_to_syslog_by_itself(netkeel, bastion):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(30)
        netkeel(f"syslog set udp://127.0.0.1:{listener.getsockname()[1]}")
        bastion()
        assert [listener.recv(9000).split()[5] for _ in range(3)] == [b"store.init", b"setting.add", b"host-key.add"]
