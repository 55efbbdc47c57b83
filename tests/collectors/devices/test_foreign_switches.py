"""Switches that we did not write: fakenos, and recordings of real ones."""

import pytest
import yaml
from fakenos import FakeNOS

from lab.replay import replay_switch
from lab.server import running_lab
from netmodel.access import Target, Transport
from netmodel.capture import Output
from tests.collectors.devices.support import LAB, LOOPBACK, read, target_of
from tests.loopback import free_port

TRANSCRIPTS = [
    "eos__DCS-7050SX3-48YC8_4.29.2F",
    "ios__C9200L-24P-4G_17.09.04a",
    "ios__C9800-L-F-K9_17.06.05",
    "ios__asr920_16.8.1b",
]


@pytest.mark.parametrize(("platform", "their_name"), [("eos", "arista_eos"), ("ios", "cisco_ios")])
def test_fakenos(platform, their_name):
    port = free_port()
    host = {"username": "lab", "password": "lab", "port": port, "platform": their_name}
    with FakeNOS(inventory={"hosts": {"sw1": host}}):
        collected = read(Target("sw1", platform, LOOPBACK, LAB, port), timeout=60)
    assert collected.failure is None
    assert collected.transport is Transport.NETMIKO
    assert "\nhostname " in collected.capture.config.text
    assert collected.capture.config.text.rstrip().endswith("\nend")
    assert Output.VERSION in collected.capture.outputs


def unescape(text):
    return text.replace("\\e", "\\x1b").encode("latin-1", "backslashreplace").decode("unicode_escape")


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_transcript(shared_data, name):
    recording = yaml.safe_load((shared_data / "corpus" / "transcripts" / f"{name}__simulation.yaml").read_text())
    entries = recording["commands"] if isinstance(recording["commands"], list) else [recording["commands"]]
    # Our command names have none of the recorder's pipes, so its echo goes too.
    replies = {
        command.partition("|")[0].strip(): unescape(reply).partition("\n")[2]
        for entry in entries
        for command, reply in entry.items()
    }
    platform = name.partition("__")[0]
    with running_lab([replay_switch("sw1", platform, unescape(recording["init_prompt"]), replies)]) as lab:
        collected = read(target_of(lab["sw1"]))
    assert collected.failure is None
    recorded = replies["show running-config"].splitlines()
    last = max(number for number, line in enumerate(recorded) if line == "end")
    assert collected.capture.config.text.strip() == "\n".join(recorded[: last + 1]).strip()
    assert Output.INVENTORY in collected.capture.outputs
