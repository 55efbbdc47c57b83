import hashlib
import hmac
import json
import re
import ssl
import threading
from base64 import b64decode, b64encode
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from cmdb import outbox
from cmdb.attempts import record_backup
from compliance_rules.lossless import PairVerdict, SitePair
from netkeel.reports.notice_forms import as_body
from netkeel.usecases import check
from netkeel.usecases.jobs.dispatch import prune_old
from netkeel.usecases.notices import watch, wording
from netkeel.usecases.notices.sending import MOST_TRIES, send_due
from netkeel.usecases.notices.watch import Watcher, look
from netmodel.access import Cause
from netmodel.history import Attempt, Outcome
from netmodel.notices import Medium
from tests.lifecycle.records import cpe, kev_file, nvd, nvd_file
from tests.loopback import certificate, free_port
from tests.netkeel.samples import SECRET, eos, soon, wait_for

PATH = "/hooks/marker-path-5512"
HOSTILE = "x\r\nBcc: a@b.example =?utf-8?q?=0ABcc:_c?= <!channel> [x](https://evil.example) {{DATE(0)}} \x1b[2J"


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status, f"about {self.path}")
        self.send_header("Location", self.server.url)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.status, server.url = [], 204, f"http://127.0.0.1:{server.server_port}{PATH}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def news(netkeel, workspace, hook, write):
    """The notices that reach the hook at a time."""
    rows = "".join(f"d{number},{'fra' if number else 'ams'},eos,4.28.1F\n" for number in range(30))
    netkeel("device import", write("devices.csv", f"name,site,platform,version\n{rows}"))

    def news(**time):
        hook.posts.clear()
        assert look(workspace, soon(**time)) == {}
        send_due(workspace)
        return [json.loads(body)["data"] for _, body in hook.posts]

    return news


@pytest.fixture
def add(netkeel, hook):
    return lambda options: netkeel(f"notice add ops --webhook {options}", stdin=hook.url)


def record(workspace, numbers, cause=None, when=None):
    with workspace.write() as store:
        for number in numbers:
            outcome = Outcome.FAILED if cause else Outcome.UNCHANGED
            record_backup(store, Attempt(f"d{number}", when or store.time, "backup", outcome, None, cause, "why"), None)


def test_a_change_is_told_once_with_a_redacted_diff_and_history_is_not(netkeel, news, add, write):
    def store(name, *lines):
        netkeel("import", write(f"{name}.cfg", eos(name, *lines)))

    for name in ("d0", "d1", "d2"):
        store(name)
    store("d1", "vlan 2")
    store("d1")
    add("--kind change site=fra")
    assert news() == []
    for name in ("d0", "d1", "d2"):
        store(name, f"snmp-server community {SECRET}2 rw")
    add("--kind change --kind backup site=fra --replace")
    [told] = news()
    assert told["devices"] == ["d1", "d2"]
    assert told["diff"][0].startswith("+ snmp-server community")
    assert SECRET not in str(told)
    assert news() == []


def test_one_cause_is_one_notice_until_it_clears_and_recurs(workspace, news, add):
    record(workspace, [0], Cause.LOGIN_REFUSED)
    add("--kind backup")
    record(workspace, range(1, 4), Cause.LOGIN_REFUSED)
    record(workspace, range(4, 29), Cause.CREDENTIAL_SUSPENDED)
    assert [len(told["devices"]) for told in news()] == [28]
    record(workspace, range(30), Cause.LOGIN_REFUSED)
    assert news() == []
    assert [told["devices"] for told in news(minutes=61)] == [["d29"]]
    record(workspace, range(30))
    assert news() == []
    record(workspace, [5], Cause.LOGIN_REFUSED)
    record(workspace, [6], when=soon(days=-2))
    assert [told["title"] for told in news()] == [
        "Backups are failing (login-refused): d5",
        "Backups are stale (not-backed-up-lately): d6",
    ]


def test_a_lossless_path_is_told_when_it_breaks_or_loses_its_proof(news, add, monkeypatch):
    verdicts = [PairVerdict.PROVEN]
    monkeypatch.setattr(
        check, "judge_pairs", lambda *_: tuple(SitePair("ams", "fra", one, False, (), (), ()) for one in verdicts)
    )
    add("--kind lossless d0")
    steps = [
        ("violated", "is broken"),
        ("unknown", None),
        ("violated", None),
        ("proven", None),
        ("unknown", "is no longer proven"),
        ("proven", None),
        (None, "is no longer proven"),
    ]
    for verdict, expected in steps:
        verdicts[:] = [PairVerdict(verdict)] if verdict else []
        assert [told["title"] for told in news()] == ([f"A lossless path {expected}: ams <-> fra"] if expected else [])


def test_the_service_tells_of_an_exploited_cve_and_a_lapsing_exception(netkeel, workspace, news, add, write, hook):
    old = [cpe("arista:eos", before="4.29.0")]
    netkeel("feeds import", write("nvd", nvd_file(nvd(1, old), nvd(2, old))))
    netkeel("exception add snmp-v3-only d1 --reason Old --approver kim --expires 30d")
    add("--kind cve --kind exception")
    (watcher := Watcher(workspace))()
    netkeel("feeds import", write("kev", kev_file(2)))
    wait_for(lambda: watcher() or send_due(workspace))
    assert [json.loads(body)["data"]["title"][:32] for _, body in hook.posts] == ["CVE-2099-0002 is being exploited"]
    titles = [[told["title"] for told in news(days=days)] for days in (20, 21, 32)]
    assert titles == [["An exception is about to lapse: snmp-v3-only"], [], ["An exception has lapsed: snmp-v3-only"]]


def test_the_digest_comes_once_a_day_with_all_that_stands(netkeel, workspace, news, add, work):
    record(workspace, [3], Cause.UNREACHABLE)
    record(workspace, [4])
    add(f"--kind digest --digest-at {soon(hours=2):%H:%M} --tz UTC")
    assert news(hours=1) == []
    [digest] = news(days=3)
    assert "Backups are failing (unreachable): d3" in digest["lines"]
    assert any(line.startswith("Exposure to CVEs is unknown") for line in digest["lines"])
    assert "It is unknown whether the config is saved: d4" in digest["lines"]
    assert any("the KEV catalogue is not imported" in line for line in digest["lines"])
    assert news(days=3, hours=1) == []
    assert len(news()) == 1  # The clock was wrong by days, and has been set.
    assert news() == []


def test_a_digest_of_no_device_is_no_all_clear(netkeel, news, add):
    add("--kind digest site=ams")
    netkeel("device edit d0 --site fra")
    assert "No device in service is selected, so nothing is being watched." in news(days=1)[0]["lines"]


def test_the_whole_estate_is_judged_again_for_new_cabling_but_not_for_backups_that_changed_nothing(
    workspace, news, monkeypatch
):
    looked, watcher = [], Watcher(workspace)
    monkeypatch.setattr(watch, "look", lambda _workspace, _now, kinds: looked.append(set(kinds)) or {})
    watcher._look(0)
    record(workspace, range(3))
    watcher._look(3600)
    with workspace.write() as store:
        store.audit("device.observe", "d0")
    watcher._look(3601)
    assert looked[1:] == [{"backup", "job", "exception"}, {"lossless", "cve"}]


def test_notices_do_not_pile_up_behind_a_dead_receiver(netkeel, workspace):
    with workspace.write() as store:
        outbox.post(store, "dead", wording.notice("change", store.time, "A title"))
    prune_old(workspace, soon(days=31))
    assert [letter["state"] for letter in netkeel.json("notice outbox", status=1)] == ["given-up"]


def test_a_webhook_is_signed_retried_in_order_and_never_shows_its_url(netkeel, workspace, news, add, hook):
    key = re.search(r"whsec_(\S+)", add("--kind backup").out)[1]
    hook.status = 307
    record(workspace, [1], Cause.UNREACHABLE)
    record(workspace, [2], Cause.TIMED_OUT)
    shown = [netkeel(f"notice {line}", status=1) for line in ("send", "send", "outbox", "outbox --json")]
    assert len(hook.posts) == 1
    assert [len(send_due(workspace, soon(seconds=seconds))) for seconds in (10, 20, 40, 60)] == [0, 1, 0, 1]
    for hours in range(MOST_TRIES - 3):
        last = send_due(workspace, soon(hours=2 * hours + 1), most=1)
    assert [(one.number, one.state) for one in last] == [(1, "given-up")]
    hook.status = 200
    assert netkeel.json("notice retry")["sent"] == 2
    headers, body = hook.posts[-2]
    assert headers["webhook-id"] == hook.posts[0][0]["webhook-id"] != hook.posts[-1][0]["webhook-id"]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    assert (
        headers["webhook-signature"] == f"v1,{b64encode(hmac.digest(b64decode(key), signed, hashlib.sha256)).decode()}"
    )
    shown += [netkeel(line) for line in ("notice list", "notice list --json", "audit", "verify")]
    kept = b"".join(path.read_bytes() for path in workspace.home.glob("cmdb.sqlite*"))
    assert not any(secret in str(shown) or secret.encode() in kept for secret in (PATH, key))
    assert b"Backups are failing" not in kept
    netkeel("notice remove ops")
    assert netkeel.json("notice outbox --all") == []


def test_a_channel_that_cannot_work_safely_is_refused(netkeel):
    cases = [
        ("", "", "one medium"),
        ("--slack", "", "no usable url"),
        ("--teams", f"ftp://example.net{PATH}", "not an HTTP"),
        ("--webhook", f"http://example.net{PATH}", "in the clear"),
        ("--slack site=nowhere", f"https://example.net{PATH}", "No device"),
        ("--slack --digest-at 25:00", "", "time of day"),
        ("--email a@example.net", "", "go together"),
        ("--email 'a@example.net,b' --from n@example.net --smtp localhost", "", "not an e-mail"),
        ("--email a@example.net --from n@example.net --smtp localhost --username u --security none", "p", "clear"),
    ]
    for options, stdin, message in cases:
        error = netkeel(f"notice add ops {options}", stdin=stdin, status=2).err
        assert message in error
        assert PATH not in error


def test_device_text_is_no_markup_in_chat_and_fits_its_limits():
    notice = wording.notice("change", soon(), HOSTILE * 9, [HOSTILE] * 200, diff=["\U0001f600" * 900] * 900)
    slack, teams = (as_body(medium, notice) for medium in (Medium.SLACK, Medium.TEAMS))
    assert not re.search(rb'<!|://|"type": "mrkdwn"|\\u001b|\\r', slack)
    assert [
        len(block["text"]["text"]) <= most
        for block, most in zip(json.loads(slack)["blocks"], (150, 3000), strict=False)
    ] == [True] * 2
    assert not re.search(rb'{{|://|"TextBlock"', teams)
    assert len(teams) < 28_000


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(envelope)
        return "250 OK"


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_goes_through_a_real_server_only_with_trust_and_a_login(netkeel, workspace, write, security):
    context, mailbox = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Mailbox()
    context.load_cert_chain(*certificate(write, "mail"))
    port = free_port()
    tls = {"ssl_context": context, "auth_require_tls": False} if security == "tls" else {"tls_context": context}

    def admit(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"hunter2", handled=False)

    server = Controller(mailbox, "127.0.0.1", port, authenticator=admit, auth_required=True, **tls)
    server.start()
    line = f"notice add m --email noc@example.net --from nk@example.net --smtp 127.0.0.1:{port} --username u --replace"
    try:
        for options, password, error in (("", "hunter2", "not trusted"), ("--ca-file mail.pem", "wrong", "login")):
            netkeel(f"{line} --security {security} {options}", stdin=password)
            assert error in netkeel("notice test m", status=1).out
        with workspace.write() as store:
            outbox.post(store, "m", wording.notice("change", store.time, HOSTILE, ["\u00e9"], diff=[".", HOSTILE]))
        netkeel(f"{line} --security {security} --ca-file mail.pem", stdin="hunter2")
        assert netkeel.json("notice send")["sent"] == 1
    finally:
        server.stop()
    [envelope] = mailbox
    message = message_from_bytes(envelope.content, policy=policy.default)
    assert (envelope.rcpt_tos, message["Bcc"], message.get_content_type()) == (["noc@example.net"], None, "text/plain")
    assert "\n" not in message["Subject"]
    assert "\u00e9" in message.get_content()
    assert "https://" not in message.get_content()
