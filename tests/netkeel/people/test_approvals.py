from datetime import timedelta

import pytest

from netkeel.usecases.people import approvals
from tests.netkeel.samples import SECRET


@pytest.fixture
def ask(netkeel, two_sites, write):
    """Tries a push that is not approved, and returns the id of its request."""
    netkeel("approval require")

    def ask(line="ntp server 192.0.2.9", devices="near"):
        refusal = netkeel(f"push {write('s.cfg', line)} {devices} --yes", status=2).err
        return refusal.partition("waits as ")[2].partition(".")[0]

    return ask


def test_a_push_is_sent_once_a_second_person_has_approved_it(netkeel, two_sites, ask, person, acting_with):
    alice, bob = person("alice", "--role operator"), person("bob", "--role operator")
    with acting_with(alice):
        request = ask(f"snmp-server community {SECRET}-2 ro")
        assert ask(f"snmp-server community {SECRET}-2 ro") == request
        assert "second person" in netkeel("approval grant", request, status=2).err
    assert two_sites["near"].config == two_sites["near"].spec.config
    with acting_with(bob):
        shown = netkeel("approval show", request).out
        netkeel("approval grant", request)
        assert ask(f"snmp-server community {SECRET}-2 ro") != request
    assert "snmp-server community" in shown
    assert SECRET not in shown

    with acting_with(alice):
        assert ask(f"snmp-server community {SECRET}-3 ro") != request
        assert ask(f"snmp-server community {SECRET}-2 ro", "near far") != request
        netkeel("push s.cfg near --yes")
        assert f"{SECRET}-2" in two_sites["near"].config
        assert "must approve" in netkeel("rollback near@1 --yes", status=2).err
    assert request not in netkeel("approval list").out
    assert "approved by bob" in netkeel.json("audit --action approval.use")[0]["detail"]


def test_who_cannot_approve(netkeel, ask, person, acting_with):
    request = ask(devices="near far")
    assert "signs in as a user" in netkeel("approval grant", request, status=2).err
    for token, why in (
        (netkeel.json("token add robot --role admin")["token"], "signs in as a user"),
        (person("viewer", "--role viewer"), "needs the role operator"),
        (person("local", "--role operator --site ams"), "No request"),
    ):
        with acting_with(token):
            assert why in netkeel("approval grant", request, status=2).err
    assert netkeel.json("approval list")[0]["approver"] is None


def test_an_approval_lapses_and_can_be_taken_back(netkeel, ask, person, acting_with, monkeypatch):
    bob, first = person("bob", "--role operator"), ask()
    with acting_with(bob):
        netkeel("approval grant", first)
        netkeel("approval reject", first)
    second = ask()
    with acting_with(bob), monkeypatch.context() as patch:
        patch.setattr(approvals, "LIFETIME", timedelta(0))
        netkeel("approval grant", second)
    assert len({first, second, ask()}) == 3
