import socket
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import platforms
from collectors import syslog_listener
from collectors.syslog_frames import LONGEST_MESSAGE, Frames
from netkeel.service.binding import bind
from netkeel.service.scheduler import Scheduler
from netkeel.service.syslog import hearing_syslog
from netkeel.usecases.jobs import list_jobs
from netkeel.usecases.jobs.senders import Senders
from netkeel.usecases.jobs.triggers import Triggers
from netmodel.access import Limits
from platforms.change_messages import ChangeMessages
from platforms.features import feature
from tests.netkeel.samples import eos, switch, wait_for

HERE = "127.0.0.1"
SUDO = "sudo:    kim : TTY=pts/2 ; PWD=/tmp ; USER=root ; COMMAND="
AUDIT = ".clish 81 - - Node.1-Unit.1:PRI [audit], User kim on /dev/pts/1 from 192.0.2.5 used cmd:"


def said(user, host="a"):
    return f"<189>Jun  1 10:00:00 {host} ConfigAgent: %SYS-5-CONFIG_I: Configured from console by {user} on vty3 (::1)"


def soon(seconds):
    return datetime.now(UTC) + timedelta(seconds=seconds)


@pytest.fixture
def triggers(workspace):
    def triggers():
        (made := Triggers(workspace)).senders.refresh()
        return made

    return triggers


@pytest.mark.parametrize(
    ("platform", "message", "user"),
    [
        ("eos", said("kim@corp.example"), "kim@corp.example"),
        ("eos", said("<script>"), ""),
        ("eos", "%SYS-5-CONFIG_SESSION_COMMIT_SUCCESS: User kim committed configuration session s1", "kim"),
        ("eos", "%SYS-5-CONFIG_E: Enter configuration mode from console by kim on vty3", None),
        ("ios", "<189>7: *Jun  1 10:00:00.1: %SYS-5-CONFIG_I: Configured from console by kim on vty0", "kim"),
        ("ios", "%SYS-5-CONFIG_I: Configured from console by console", ""),
        ("ios", "%SYS-5-CONFIG_I: Configured from console by vty0 (192.0.2.5)", ""),
        ("ios", "%DMI-5-CONFIG_I: R0/0: dmiauthd: Configured from NETCONF/RESTCONF by kim, transaction-id 9", "kim"),
        ("ios", "%PARSER-5-CFGLOG_LOGGEDCMD: User:kim  logged command:vlan 7", "kim"),
        ("ios", "%PARSER-5-CFGLOG_LOGGEDCMD: User:kim  logged command:!exec: enable", None),
        ("nxos", "%VSHD-5-VSHD_SYSLOG_CONFIG_I: Configured from vty by kim on 192.0.2.5@pts/4", "kim"),
        ("iosxr", "config[1]: %MGBL-CONFIG-6-DB_COMMIT : Configuration committed by user 'kim'. Use", "kim"),
        ("iosxr", "%MGBL-SYS-5-CONFIG_I : Configured from console by kim on vty0", None),
        ("junos", "mgd[7]: UI_COMMIT: User 'kim' requested 'commit' operation (comment: none)", "kim"),
        ("junos", 'mgd 7 UI_COMMIT [junos@2636.1.1.1.2.82 username="kim" command="commit"]', "kim"),
        ("junos", "mgd[7]: UI_COMMIT_COMPLETED: commit complete", ""),
        ("junos", "mgd[7]: UI_LOGIN_EVENT: User 'kim' login", None),
        ("srlinux", "mgmt|7|I: All changes have been committed successfully by user kim session 12.", "kim"),
        ("os10", f"{AUDIT} 'end' - completed", "kim"),
        ("os10", f"{AUDIT} 'show running-configuration' - completed", None),
        ("frr", "bgpd[7]: [M7Q4P-46WDR] vty[31]@(config-router)# no neighbor 192.0.2.1", ""),
        ("frr", "bgpd[7]: [M7Q4P-46WDR] vty[31]@# show running-config", None),
        ("sonic", f"{SUDO}/usr/local/bin/config vlan add 7", "kim"),
        ("sonic", f"{SUDO}/usr/local/bin/config vlan --help", None),
        ("sonic", f"{SUDO}/usr/local/bin/sonic-cfggen -d --print-data", None),
        ("cumulus", f"{SUDO}/usr/bin/nv config apply -y", "kim"),
        ("cumulus", f"{SUDO}/usr/bin/nv config show", None),
    ],
)
def test_each_platform_knows_its_own_messages_and_whom_they_name(platform, message, user):
    found = feature(platforms.get(platform), "syslog", ChangeMessages).read(message)
    assert (found and found.user) == user


LONG = b"<1>" + b"x" * LONGEST_MESSAGE
STREAM = b"<1>a\n6 <2>b\nc<3>d\0\n" + LONG + b"\n" + b"%d %s" % (len(LONG), LONG) + b"<4>e\n"


@settings(max_examples=25)
@given(st.lists(st.integers(0, 30) | st.integers(0, len(STREAM)), max_size=8))
def test_a_stream_gives_the_same_messages_however_it_is_cut(cuts):
    frames, ends = Frames(), [0, *sorted(cuts), len(STREAM)]
    found = [message for start, end in pairwise(ends) for message in frames.feed(STREAM[start:end])]
    assert found == [b"<1>a", b"<2>b\nc", b"<3>d", None, None, b"<4>e"]


def test_a_host_name_counts_only_for_a_shared_address_or_from_a_relay(netkeel, workspace, write):
    rows = "".join(f"{name},eos,192.0.2.{last}\n" for name, last in (("a", 1), ("b", 2), ("c.example.net", 2)))
    netkeel("device import", write("devices.csv", f"name,platform,address\n{rows}"))
    senders = Senders(workspace, ["198.51.100.0/24"])
    senders.refresh()
    cases = [
        ("192.0.2.1", said("kim", "b"), 1),
        ("192.0.2.2", said("kim", "B.example.net"), 2),
        ("192.0.2.2", "<189>1 2026-06-01T10:00:00Z c app - - - b", 3),
        ("192.0.2.2", "<189>41: b: *Jun  1 10:00:00: %SYS-5-CONFIG_I: by c", 2),
        ("192.0.2.2", said("b", "a"), None),
        ("198.51.100.9", said("kim", "a"), 1),
        ("198.51.100.9", said("kim", "192.0.2.1"), 1),
        ("198.51.100.9", said("kim", "192.0.2.2"), None),
        ("203.0.113.1", said("kim", "a"), None),
    ]
    assert [(found := senders.find(*case[:2])) and found.device_id for case in cases] == [case[2] for case in cases]


def test_a_burst_makes_one_backup_credited_to_all_even_across_a_restart(netkeel, serve, triggers, work):
    leaf, ear = serve(switch("a"))["a"], triggers()
    start = soon(0)
    for seconds, user in enumerate(["kim", "lab", *["alice"] * 28]):
        ear.hear(HERE, said(user), start + timedelta(seconds=seconds))
        ear.flush(start + timedelta(seconds=seconds + 0.5))
    assert netkeel.json("job list")["total"] == 0
    ear.flush(soon(30))
    assert [job.asked_by for job in work()] == ["syslog"]
    leaf.config = eos("a", "vlan 7")
    ear.hear(HERE, said("bob"))
    ear.flush()
    triggers().flush(soon(3))
    work()
    leaf.config = eos("a", "vlan 8")
    netkeel("backup")
    authors = [version["author"] for version in netkeel.json("history a")]
    assert authors == ["alice, kim (by syslog, unauthenticated)", "bob (by syslog, unauthenticated)", None]
    assert "bob (by syslog" in netkeel("changes", status=1).out


@pytest.mark.parametrize(("user", "backups"), [("lab", 1), ("console", 2)])
def test_a_device_that_tells_of_a_change_at_each_of_our_logins_makes_no_loop(
    netkeel, serve, triggers, work, user, backups
):
    serve(switch("a"))
    netkeel("credential add default --username other --password-stdin --replace", stdin="other\n")
    netkeel("credential add bound --username lab --password-stdin", stdin="lab\n")
    netkeel("credential bind bound platform=eos")
    ear, jobs = triggers(), []
    ear.hear(HERE, said(user))
    for _ in range(4):
        ear.flush(soon(3))
        if netkeel.json("job list --state queued")["total"]:
            ear.hear(HERE, said(user))
            jobs += work()
    assert len(jobs) == backups
    assert netkeel.json("history a")[0]["author"] is None


def test_messages_over_udp_and_tcp_reach_the_running_service(netkeel, workspace, serve):
    serve(switch("a"), switch("b"))
    scheduler, tcp = Scheduler(workspace, Limits(), tick=0.1), bind(f"{HERE}:0")
    with hearing_syslog(workspace, scheduler, tcp, ()), socket.socket(type=socket.SOCK_DGRAM) as udp:
        scheduler.start()
        try:
            udp.sendto(said("kim").encode(), tcp.getsockname())
            with socket.create_connection(tcp.getsockname()) as stream:
                stream.sendall(b"\xff\n" + said("bob", "b").encode())
            wait_for(lambda: sum(job.progress.stored for job in list_jobs(workspace).jobs) == 2)
        finally:
            scheduler.stop()
    assert scheduler.health().counts["syslog_change"] == 2
    assert [netkeel.json(f"history {name}")[0]["author"][:3] for name in "ab"] == ["kim", "bob"]


@pytest.mark.parametrize(
    ("is_known", "message", "dropped"),
    [(False, b"x", "syslog_unknown_sender"), (True, LONG, "syslog_too_long"), (True, b"x", "syslog_too_many")],
    ids=["stranger", "long", "flood"],
)
def test_strangers_long_lines_and_floods_are_only_counted(monkeypatch, is_known, message, dropped):
    monkeypatch.setattr(syslog_listener, "MOST_A_SECOND", 2)
    tcp, heard, counts = bind(f"{HERE}:0"), [], Counter()
    listener = syslog_listener.SyslogListener(tcp, lambda _: is_known, lambda *one: heard.append(one), counts)
    with closing(listener), socket.socket(type=socket.SOCK_DGRAM) as udp:
        for _ in range(10):
            udp.sendto(message, tcp.getsockname())
        wait_for(lambda: listener.poll() or counts.total() + len(heard) == 10)
    assert list(counts) == [dropped]
    assert len(heard) <= (4 if dropped == "syslog_too_many" else 0)
