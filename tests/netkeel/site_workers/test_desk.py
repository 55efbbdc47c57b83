"""Which orders a worker obeys, with a clock that the test moves and a list in place of the broker."""

import queue
import secrets
from dataclasses import replace

import pytest

from collectors.remote import desk as desk_module
from collectors.remote import messages, sessions
from collectors.remote.desk import Desk
from collectors.remote.messages import Answer, Fault, Move, Moved, Opening, Order, Standing, pack, unpack
from collectors.remote.post import Post
from netmodel.access import Credential, Target
from netmodel.procedure import Manners, Send, Upload
from netmodel.secret import Secret
from vault.envelopes import Envelopes, PrivateKeys
from vault.worker_files import WorkerFiles

HUB, AMS = PrivateKeys.generate(), PrivateKeys.generate()
TO_WORKER, TO_HUB = Envelopes("ams", HUB, AMS.public), Envelopes("ams", AMS, HUB.public)
OPENING = Opening(Target("a1", "frr", "127.0.0.1", Credential("c", "u", Secret("p"))), {}, Manners("%"), ())
APPLY = Move("a" * 32, "send", 5, ((Send("apply"), Upload("/file", "é")),), OPENING)


class Site:
    def __init__(self, folder, monkeypatch):
        self.files, self.now, self.sent, self._answers = WorkerFiles(folder), 0.0, [], queue.SimpleQueue()
        monkeypatch.setattr(desk_module, "_clock", lambda: self.now)
        monkeypatch.setattr(sessions, "_make", lambda _link, move: self.sent.append(move) or Moved(True))
        self.restart()

    def restart(self):
        self.desk = Desk(Post("ams", AMS.public, TO_HUB, None), self, self.files.note_sending)

    def put_answer(self, _post, _mailbox, envelope):
        self._answers.put(unpack(TO_WORKER, Answer, envelope))

    def deliver(self, order):
        self.desk.take(pack(TO_WORKER, order))
        return self._answers.get(timeout=60)

    def order(self, work, job=None):
        greeting = Order("0" * 32, secrets.token_hex(16), 1, "", 0)
        answer = self.deliver(greeting)
        return replace(greeting, job=job or greeting.job, run=answer.run, not_after=answer.clock + 20, work=work)

    def pass_time(self, seconds):
        self.now += seconds
        self.desk.tick()


@pytest.fixture
def ams(tmp_path, monkeypatch):
    site = Site(tmp_path, monkeypatch)
    yield site
    monkeypatch.setattr(sessions, "_IDLE_SECONDS", 0)
    site.desk.tick()
    assert site.desk.sessions.drain()


def test_a_repeated_order_gets_the_same_answer_and_is_not_run_again(ams):
    order = ams.order(APPLY)
    assert [ams.deliver(order).items for _ in range(3)] == [(Moved(True),)] * 3
    ams.pass_time(3600)
    assert ams.deliver(order).standing is Standing.UNKNOWN
    assert ams.sent == [APPLY]


def test_an_order_is_dead_once_it_expires_or_the_worker_restarts(ams):
    waited = ams.order(APPLY)
    ams.pass_time(21)
    assert ams.deliver(waited).standing is Standing.UNKNOWN
    for_the_last_run = ams.order(APPLY)
    ams.restart()
    assert ams.deliver(for_the_last_run).standing is Standing.UNKNOWN
    assert ams.sent == []


def test_the_note_stops_a_step_that_even_the_hub_orders_again(ams):
    first = ams.order(APPLY)
    ams.deliver(first)
    ams.restart()
    (fault,) = ams.deliver(ams.order(APPLY, first.job)).items
    assert ("will not send it again" in fault.reason, ams.sent) == (True, [APPLY])


def test_nothing_is_sent_without_a_note_or_outside_its_session(ams):
    (fault,) = ams.deliver(ams.order(replace(APPLY, opening=None))).items
    assert fault == Fault("no longer has the session of this change")
    (ams.files.folder / "sent").write_text("in the folder's way")
    (fault,) = ams.deliver(ams.order(APPLY)).items
    assert ("did not send it" in fault.reason, ams.sent) == (True, [])


def test_a_worker_that_is_stopping_ends_its_change_and_begins_no_other(ams):
    ams.deliver(ams.order(APPLY))
    assert not ams.desk.sessions.drain()
    assert ams.deliver(ams.order(replace(APPLY, session="b" * 32))).items == (Fault("is being stopped"),)
    assert ams.deliver(ams.order(replace(APPLY, opening=None))).items == (Moved(True),)
    ams.deliver(ams.order(Move(APPLY.session, "close")))
    assert ams.desk.sessions.drain()


def test_a_signed_message_must_still_be_well_formed_and_small_enough(monkeypatch):
    good = messages.encode(answer := Answer("a" * 32, 1, "b" * 32, 1.5, Standing.RUNNING))
    assert unpack(TO_WORKER, Answer, TO_HUB.seal("Answer", good)) == answer
    for bad in (b"", b"[]", b"\xff", b"[" * 10_000, good.replace(b"1.5", b"NaN"), good.replace(b"aaaa", b"../a")):
        assert unpack(TO_WORKER, Answer, TO_HUB.seal("Answer", bad)) is None
    monkeypatch.setattr(messages, "LARGEST_MESSAGE", len(good))
    assert unpack(TO_WORKER, Answer, TO_HUB.seal("Answer", good)) is None
