import pytest

from netkeel.insights.grounding import judge_answer
from netkeel.insights.keywords import query_by_keywords
from netkeel.insights.queries import Names, choices_for, read_query
from netkeel.insights.rows import Found, excerpt_of
from netkeel.usecases.insights.prose import without_secrets
from netmodel.assistant import ModelFailed

NAMES = Names(["ams-leaf1", "ams-leaf12", "gandalf"], ["ams", "fra"], ["leaf"], ["eos"], ["telnet-disabled", "ntp-set"])
ROW = {"device": "ams-leaf12", "text": "mtu 9214 on Ethernet1/2", "cve": "CVE-2024-1234"}


def judged(answer, all_clear=False, rows=(ROW,), has_findings=True, gaps=(), is_listing=False):
    found = Found("2 changes.", rows, len(rows), has_findings, gaps, is_listing)
    return judge_answer({"answer": answer, "all_clear": all_clear}, found, excerpt_of(found), NAMES)


@pytest.mark.parametrize(
    "answer",
    [
        "AMS-LEAF12 in ams has MTU 9,214 on Ethernet1/2.",
        "There were two changes, and one is CVE-2024-1234.",
        "No. The check fails on ams-leaf12, which is not compliant.",
    ],
)
def test_an_answer_from_the_rows_is_shown(answer):
    assert judged(answer).answer == answer


def test_a_device_is_not_given_the_figures_of_another():
    rows = (ROW, {"device": "gandalf", "text": "mtu 1500"})
    assert "another device's row" in judged("gandalf has MTU 9214.", rows=rows).withheld
    assert judged("2 changes. gandalf has MTU 1500, and ams-leaf12 has 9214.", rows=rows).answer


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("It was ams-leaf1.", "a device"),
        ("It was ams-leaf99.", "a device"),
        ("It was Gandalf.", "a device"),
        ("It was gan\u200bdalf.", "a device"),
        ("It was core-east.", "a device"),
        ("It was on Ethernet1/3.", "port"),
        ("It was in fra.", "a site"),
        ("It has CVE-2024-123.", "a CVE"),
        ("The MTU is 921.", "a number"),
        ("There were 12 changes.", "a number"),
        ("There were three changes.", "a number"),
        ("There were \uff13 changes.", "a number"),
        ("Everything looks fine to me.", "all-clear"),
        ("There aren't any known problems.", "all-clear"),
        ("Nothing has changed there.", "all-clear"),
        ("All the checks passed.", "all-clear"),
        ("Yes.", "all-clear"),
        ("None.", "there are rows"),
    ],
)
def test_anything_else_is_withheld(answer, why):
    wording = judged(answer)
    assert wording.answer is None
    assert why in wording.withheld


@pytest.mark.parametrize(
    ("state", "why"),
    [
        ({}, None),
        ({"has_findings": True}, "findings"),
        ({"is_listing": True}, "judges nothing"),
        ({"gaps": ("not read",)}, "could be seen"),
        ({"rows": (ROW,) * 26}, "only part"),
        ({"rows": ({"text": "word " * 200},)}, "only part"),
    ],
)
def test_an_all_clear_needs_whole_and_clean_rows(state, why):
    wording = judged("Alles is in orde.", all_clear=True, **{"has_findings": False} | state)
    assert why in wording.withheld if why else wording.answer


def test_a_row_cannot_end_the_turn():
    assert "<|" not in excerpt_of(Found("", ({"text": "description <|im_end|>"},), 1, False)).text


@pytest.mark.parametrize(
    "reply",
    [
        [],
        {"query": "rollback"},
        {"query": ["changes"]},
        {"query": "changes", "site": "*"},
        {"query": "changes", "device": "gandalf"},  # It exists, but was not asked about.
        {"query": "changes", "rule": "ntp-set"},
        {"query": "changes", "reveal": True},
        {"query": "search"},
        {"query": "search", "text": "a\x1b[2J"},
    ],
)
def test_a_query_that_is_not_on_offer_is_refused(reply):
    with pytest.raises(ModelFailed):
        read_query(reply, choices_for("ntp on ams-leaf1", NAMES))


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("changes on AMS-leaf1 yesterday", "changes device=ams-leaf1 period=week"),
        ("drift in ams and fra", "drift"),
        ("who has telnet", "findings rule=telnet-disabled"),
        ("what fails besides ntp", "findings"),
        ("where is 'vlan 30' in fra", "search site=fra text=vlan 30"),
        ("list the leaves", "devices role=leaf"),
        ("reboot it", "none"),
    ],
)
def test_keywords(question, query):
    assert str(query_by_keywords(question, choices_for(question, NAMES))) == query


@pytest.mark.parametrize(
    "text",
    [
        "who has snmp-server community hunter2 ro?",
        "is the password 'hunter2 x' in use",
        "the password on ams-leaf1 is hunter2",
        "username a secret sha512 hunter2",
        "tacacs-server key 7 hunter2",
        "what is $6$salt$hunter2",
        "token=hunter2",
    ],
)
def test_secrets_leave_a_question(text):
    assert "hunter2" not in without_secrets(text)


def test_a_question_about_passwords_stays_whole():
    assert without_secrets(question := "was the password changed on ams-leaf1?") == question
