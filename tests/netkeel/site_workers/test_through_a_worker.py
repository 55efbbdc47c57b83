import base64
import json
import pickle
import threading
from dataclasses import replace

import pytest

from collectors.remote import jobs, line, pulses, queue, serving
from collectors.remote.line import Line
from netkeel.usecases.back_up import back_up
from netkeel.usecases.changing import execute, prepare_snippet
from netmodel.journal import Ending, Stage
from netmodel.procedure import Risk
from tests.netkeel import samples
from tests.netkeel.changing.conftest import MARK, SNIPPETS, is_tidy, spec_of
from tests.netkeel.samples import SECRET, wait_for
from tests.netkeel.site_workers.support import PASSWORD, enrol, needs_broker
from vault.envelopes import Envelopes, PrivateKeys

pytestmark = needs_broker


def switch(name, **behaviour):
    return samples.switch(name, **{"password": PASSWORD, **behaviour})


def causes(backups):
    return {backup["device"]: backup["cause"] or backup["outcome"] for backup in backups}


@pytest.fixture
def orders(monkeypatch):
    """Every envelope that the hub queues, as the broker could keep it."""
    kept, send = [], queue.Sender.send

    def keep(sender, envelope):
        kept.append(envelope)
        send(sender, envelope)

    monkeypatch.setattr(queue.Sender, "send", keep)
    return kept


def celery_message(envelope, **more):
    body = base64.b64encode(json.dumps([[base64.b64encode(envelope).decode()], {}, {}]).encode()).decode()
    return json.dumps({"body": body, **more})


def redeliver(broker, worker, envelopes):
    broker.client.lpush(worker.queue, *map(celery_message, envelopes))


def test_reading_works_through_the_worker_and_a_site_that_is_down_holds_up_no_other(
    site, netkeel, workspace, broker, monkeypatch
):
    lab, _ = site(switch("a1"), switch("a2"), fra=[switch("f1")], lon=[switch("l1")])
    fra_queue = enrol(netkeel, "fra", broker.url)
    monkeypatch.setattr(line, "_SHORTEST_WAIT", 1.0)
    traffic = []
    with broker.watched(traffic.append):
        done = causes(netkeel.json("backup", status=1))
    assert done == {"a1": "new", "a2": "new", "f1": "site-down", "l1": "new"}
    assert lab["f1"].connections == 0
    assert max(map(len, broker.client.lrange(fra_queue, 0, -1))) < 1500  # Greetings, and no target.
    assert any(command.startswith("RPUSH") for command in traffic)
    assert not [command for command in traffic if PASSWORD in command or SECRET in command or "hostname" in command]
    (group,) = netkeel.json("status", status=1)["groups"]
    assert (group["cause"], [one["device"] for one in group["devices"]]) == ("site-down", ["f1"])
    assert "ams/127.0.0.1" in netkeel("hostkey list").out
    assert "2 devices" in netkeel("run 'show version' site=ams").out
    assert "a1 can be backed up" in netkeel("doctor a1").out
    assert "1 known" in netkeel("discover a1 --range 127.0.0.0/8").out + netkeel("audit --last 1").out

    monkeypatch.setattr(line, "_SHORTEST_WAIT", 600.0)
    stop, seen = threading.Event(), []

    def until_the_others_are_done(backup, _total):
        seen.append(backup.device)
        if len(seen) == 3:
            stop.set()

    back_up(workspace, on_progress=until_the_others_are_done, stop=stop)
    assert sorted(seen) == ["a1", "a2", "l1"]


def test_pins_travel_both_ways_and_outlast_the_worker(site, netkeel, broker):
    lab, _ = site(switch("a1"), switch("a2"))
    netkeel("broker remove")
    netkeel("backup a1")  # The hub pins this one, and the worker the other.
    netkeel("broker set", stdin=f"{broker.url}\n")
    netkeel("backup a2")
    for one in lab.values():
        one.rotate_host_key()
        one.login_attempts = 0
    assert set(causes(netkeel.json("backup", status=1)).values()) == {"host-key-changed"}
    assert [one.login_attempts for one in lab.values()] == [0, 0]
    netkeel("hostkey accept a1 a2")
    netkeel("backup")
    netkeel("worker revoke ams")
    lab["a2"].rotate_host_key()
    assert causes(netkeel.json("backup a2", status=1)) == {"a2": "host-key-changed"}


def test_a_refused_password_is_not_tried_on_every_device(site, netkeel):
    lab, _ = site(*(switch(f"a{n}", password="another") for n in range(6)))
    found = list(causes(netkeel.json("backup", status=1)).values())
    assert (found.count("login-refused"), found.count("credential-suspended")) == (3, 3)
    assert sum(one.login_attempts for one in lab.values()) == 3


def test_garbled_and_forged_messages_harm_nothing(site, netkeel, broker, tmp_path, monkeypatch):
    class Bomb:
        def __reduce__(self):
            return open, (str(tmp_path / "unpickled"), "w")

    _, worker = site(switch("a1"))
    stranger = Envelopes("ams", PrivateKeys.generate(), PrivateKeys.generate().public).seal("Order", b"[{}]")
    pickled = {
        "body": base64.b64encode(pickle.dumps(Bomb())).decode(),
        "content-type": "application/x-python-serialize",
        "content-encoding": "binary",
        "headers": {"task": "netkeel.order", "id": "1"},
        "properties": {"delivery_tag": "1", "body_encoding": "base64", "delivery_info": {}},
    }
    junk = [b"\xff", "{", "[]", "null", "[" * 100_000, '{"body": 7}', '{"__type__": "decimal", "__value__": "x"}']
    junk += [json.dumps(pickled), celery_message(stranger, headers={"task": "celery.map", "compression": "zlib"})]
    broker.client.lpush(worker.queue, *junk)
    answer_to = Line._answer_to

    def amid_junk(self, order):
        if order.turn not in spoilt:
            spoilt.add(order.turn)
            self._broker._client.lpush(f"{worker.queue}.answers.{order.mailbox}", b"", stranger, *junk)
        return answer_to(self, order)

    spoilt = set()
    monkeypatch.setattr(Line, "_answer_to", amid_junk)
    assert causes(netkeel.json("backup")) == {"a1": "new"}
    assert not (tmp_path / "unpickled").exists()
    assert broker.client.keys("*pidbox*") == broker.client.keys("celery-task-meta*") == []

    monkeypatch.setattr(jobs, "_LARGEST_ITEM", 100)
    assert "larger than" in netkeel.json("backup", status=1)[0]["reason"]


@pytest.mark.parametrize("lie", ["another site's device", "the same device twice", "another address's key"])
def test_a_worker_can_answer_only_what_it_was_asked(site, netkeel, monkeypatch, lie):
    site(switch("a1"), switch("a2"), fra=[switch("f1")])
    add = jobs.Job._add

    def add_a_lie(job, got):
        (key,) = got.new_keys
        forged = {
            "another site's device": replace(got, name="f1"),
            "the same device twice": replace(got, name="a1"),
            "another address's key": replace(got, new_keys=(replace(key, endpoint="192.0.2.9:22"),)),
        }
        add(job, forged[lie])

    monkeypatch.setattr(jobs.Job, "_add", add_a_lie)
    found = causes(netkeel.json("backup site=ams", status=lie != "another address's key"))
    expected = {"another site's device": 0, "the same device twice": 1, "another address's key": 2}
    assert list(found.values()).count("new") == expected[lie]
    netkeel("show f1", status=2)
    assert "192.0.2.9" not in netkeel("hostkey list").out


def test_a_late_answer_never_overwrites_a_newer_one(site, netkeel, workspace, monkeypatch):
    lab, _ = site(switch("a1"))
    add, held, release = jobs.Job._add, threading.Event(), threading.Event()

    def hold_the_first(job, got):
        if not held.is_set():
            held.set()
            release.wait()
        add(job, got)

    monkeypatch.setattr(jobs.Job, "_add", hold_the_first)
    late = []
    (slow := threading.Thread(target=lambda: late.extend(back_up(workspace)))).start()
    wait_for(held.is_set)
    lab["a1"].config = lab["a1"].config.replace("mtu 9214", "mtu 9000")
    back_up(workspace)
    release.set()
    slow.join()
    assert [(backup.outcome, backup.version) for backup in late] == [("unchanged", 1)]
    assert "mtu 9000" in netkeel("show a1").out


def test_a_push_is_sent_once_however_often_it_is_delivered(site, netkeel, broker, write, orders, monkeypatch):
    lab, worker = site(spec_of("eos", name="a1", password=PASSWORD))
    send = queue.Sender.send

    def with_all_before_it(sender, envelope):
        send(sender, envelope)
        redeliver(broker, worker, orders[-4:])

    monkeypatch.setattr(queue.Sender, "send", with_all_before_it)
    netkeel("push", write("mark.cfg", SNIPPETS["eos"]), "a1", "--yes")
    one = lab["a1"]
    assert (one.commits, MARK in one.startup, is_tidy(one)) == (1, True, True)
    assert len([command for command in one.commands if "commit timer" in command]) == 1

    pushed = list(orders)
    netkeel("rollback a1@1 --yes")
    commits, connections = one.commits, one.connections
    redeliver(broker, worker, pushed)
    wait_for(lambda: not broker.client.llen(worker.queue))
    worker.stop()
    redeliver(broker, worker, pushed)  # As if it had piled up while the site was down.
    worker.start()
    netkeel("doctor a1")
    assert (one.commits, MARK in one.config, one.connections) == (commits, False, connections + 1)


@pytest.mark.parametrize("mishap", ["restart", "silence"])
def test_a_push_whose_outcome_is_lost_is_unknown_and_pending(site, netkeel, workspace, monkeypatch, mishap):
    lab, worker = site(spec_of("frr", name="a1", password=PASSWORD))
    plan = prepare_snippet(workspace, "a1", SNIPPETS["frr"], "test", confirm_within=300)

    def lose_the_worker(_device, stage):
        if stage is Stage.VERIFYING:
            worker.stop()
            if mishap == "restart":
                worker.start()
            else:
                monkeypatch.setattr(Line, "_exchange", lambda self, order, _seconds: exchange(self, order, 0.3))

    exchange = Line._exchange
    result = execute(workspace, plan, consent=tuple(Risk), on_progress=lose_the_worker)
    assert (result.outcome, "is not sent again" in result.message) == (Ending.UNKNOWN, True)
    if mishap == "silence":
        assert "could not be asked" in netkeel("pending", status=1).out
        monkeypatch.setattr(Line, "_exchange", exchange)
        worker.start()
    assert "has the planned config" in netkeel("pending", status=1).out
    netkeel("pending a1 --keep")
    assert (lab["a1"].commits, MARK in lab["a1"].startup) == (1, True)


def test_a_worker_that_cannot_read_its_queue_is_not_up(site, netkeel, broker, monkeypatch, caplog):
    site(switch("a1"))
    assert netkeel.json("worker list")[0]["state"] == "up"
    broker.client.execute_command("ACL SETUSER default -brpop")
    wait_for(broker.client.acl_log)
    for module, name in ((queue, "_LONGEST_READ"), (serving, "_SECONDS_TO_CONNECT"), (pulses, "_LONGEST_GAP")):
        monkeypatch.setattr(module, name, 0.1)
    wait_for(lambda: "The queue cannot be read" in caplog.text)
    assert "has gone silent" in netkeel("worker list", status=1).out
