import threading
from dataclasses import replace

import pytest

from netkeel.usecases import changing
from netkeel.usecases.people.approvals import require_approvals
from netmodel.journal import Stage
from tests.netkeel.changing.conftest import spec_of
from tests.netkeel.samples import SECRET, eos, switch
from tests.netkeel.tui.forms import send


@pytest.fixture
def drifted(netkeel, serve):
    """A simulated switch whose MTU was changed after its baseline."""
    leaf = serve(switch("leaf1"))["leaf1"]
    netkeel("backup")
    netkeel("baseline set leaf1")
    leaf.config = leaf.startup = eos("leaf1", mtu=1500)
    return leaf


def test_a_whole_rollback_from_a_backup_to_the_proof(netkeel, workspace, drifted, drive, looks_right, monkeypatch):
    execute, go_on = changing.execute, threading.Event()

    def held_at_verifying(*arguments, on_progress, **options):
        def progress(device, stage):
            on_progress(device, stage)
            if stage is Stage.VERIFYING:
                go_on.wait(30)

        assert options["keep_different"]
        return execute(*arguments, on_progress=progress, **options)

    monkeypatch.setattr(changing, "execute", held_at_verifying)
    console = drive(replace(workspace, actor="alice"), page="devices")
    console.settle()
    assert "1 new" in console.press("b")
    console.call(console.app.clear_notifications)
    plan = console.press("3 3 R")
    assert "+   mtu 9214" in plan
    assert SECRET not in plan
    looks_right(console, "plan")
    console.press("o")
    assert "after 60 s unless" in send(console, different="keep it", timer="60")
    assert "is kept even if" in console.press("y")
    console.press("escape")
    console.press("enter y escape")
    assert drifted.commits == 0

    console.press("y")
    console.type("INC-7")
    console.press("enter", settle=False)
    console.wait_for("▶ 4. Verifying")
    for keys, answer in (("escape 1", "the result"), ("x", "A change cannot"), ("r q", "not safe to leave")):
        console.press(keys, settle=False)
        console.wait_for(answer)
    console.press("n", settle=False)
    go_on.set()
    console.call(console.app.clear_notifications)
    assert "✓ Proof: leaf1@3" in console.text
    looks_right(console, "proof")
    assert "mtu 9214" in drifted.config == drifted.startup
    assert "✓ matches" in console.press("escape")
    assert "reason  INC-7" in console.press("3 g z")


def test_nothing_is_sent_without_approval_or_on_a_stale_plan(netkeel, workspace, drifted, drive):
    require_approvals(workspace, True)
    console = drive(workspace, page="devices")
    console.open("rollback", device="leaf1", version=1)
    assert "A second person must approve" in console.press("y enter")
    require_approvals(workspace, False)
    drifted.config = eos("leaf1", mtu=1400)
    assert "was changed after this plan" in console.press("y enter")
    assert drifted.commits == 0
    assert "-   mtu 1400" in console.press("r")


def test_a_risk_takes_the_devices_name_and_quitting_waits_for_the_end(netkeel, workspace, serve, drive):
    (router,) = serve(spec_of("os10")).values()
    netkeel("backup")
    original, router.config = router.config, router.config.replace(" description ", " description was ", 1)
    console = drive(workspace, page="devices")
    console.open("rollback", device=router.name, version=1)
    assert "That is not" in console.press("y enter z enter")
    assert router.config != original
    console.press("y enter")
    console.type(router.name)
    console.press("enter", settle=False)
    console.wait_for("being changed")
    console.press("q y", settle=False)
    console.until(lambda: False)
    assert " description was " not in router.config
    assert changing.list_pending(workspace, (), 5) == []
