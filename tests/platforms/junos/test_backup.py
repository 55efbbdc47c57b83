"""Backups of the lab's simulator, of recorded SRX sessions and of fakenos."""

from dataclasses import replace

import pytest
import yaml
from fakenos import FakeNOS

import platforms
from lab.fabric import all_platforms_fabric
from lab.replay import replay_switch
from lab.server import running_lab
from lab.switch import Behaviour
from netmodel.access import Target, Transport
from tests.collectors.devices.support import LAB, LOOPBACK, read, target_of
from tests.collectors.devices.test_foreign_switches import unescape
from tests.loopback import free_port
from tests.platforms.helpers import read as read_file
from tests.platforms.junos.support import JUNOS, SAMPLE

SPEC = next(spec for spec in all_platforms_fabric().switches if spec.platform == "junos")


@pytest.mark.parametrize("transport", [Transport.EXEC, Transport.NETMIKO])
def test_the_simulator(transport):
    with running_lab([SPEC]) as lab:
        switch = lab[SPEC.name]
        target = target_of(switch, transport=transport)
        first, second = read(target).capture, read(target).capture
        switch.behaviour = Behaviour(cut_config="prompt")
        cut = read(target)
    assert platforms.same_meaning(JUNOS, first.config.text, second.config.text)
    assert platforms.same_meaning(JUNOS, first.config.text, SPEC.config)
    seen = platforms.read_outputs(JUNOS, first.outputs)
    assert not {*first.missing, *seen.unread}
    assert seen.counters
    assert seen.version == SPEC.version
    assert seen.serial
    assert [(one.interface, one.name, one.address) for one in seen.neighbors] == [
        (one.interface, one.name, one.address) for one in SPEC.neighbors
    ]
    assert [optic.interface for optic in seen.transceivers] == [optic.port for optic in SPEC.transceivers]
    assert cut.capture is None
    assert "incomplete" in cut.failure.reason


def test_sections_flagged_omit_are_backed_up():
    config = SAMPLE.partition("\n")[2].replace("snmp {\n", "snmp {\n    apply-flags omit;\n")
    with running_lab([replace(SPEC, config=config)]) as lab:
        assert read(target_of(lab[SPEC.name])).capture.config.text.endswith(config)


@pytest.mark.parametrize("name", ["junos__srx300_22.4", "junos__srx300_22.4_wo_cluster"])
def test_a_recorded_session_means_what_oxidized_stored(shared_data, name):
    folder = shared_data / "corpus/transcripts"
    recording = yaml.safe_load((folder / f"{name}__simulation.yaml").read_text())
    replies = {command: unescape(reply) for command, reply in recording["commands"].items()}
    # It was recorded over an exec channel, so it has a greeting but no prompt.
    greeting = unescape(recording["init_prompt"]) + "\nlab@srx> "
    with running_lab([replay_switch("srx", "junos", greeting, replies)]) as lab:
        collected = read(target_of(lab["srx"]))
    assert collected.failure is None
    stored = platforms.extract(JUNOS, read_file(folder / f"{name}__output.txt"))
    assert platforms.same_meaning(JUNOS, collected.capture.config.text, stored.text)
    seen = platforms.read_outputs(JUNOS, collected.capture.outputs)
    assert (seen.version, seen.model, seen.serial) == ("22.4R3-S2.11", "srx300", "AA0000AA0000")


def test_fakenos_has_no_config_to_give():
    port = free_port()
    host = {"username": "lab", "password": "lab", "port": port, "platform": "juniper_junos"}
    with FakeNOS(inventory={"hosts": {"sw1": host}}):
        collected = read(Target("sw1", "junos", LOOPBACK, LAB, port), timeout=10)
    assert collected.capture is None
    assert "show configuration" in collected.failure.reason
