"""What the tests of NX-OS and IOS XR share."""

import json
import random
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from fakenos import FakeNOS
from netmiko import ConnectHandler, NetmikoTimeoutException

import platforms
from compliance_rules import run_rules
from fabric_model import Node, build_fabric
from lab.fabric import all_platforms_fabric
from lab.server import running_lab
from netmodel.asset import Asset
from netmodel.capture import Output
from netmodel.source import Unread
from tests.collectors.devices.support import LOOPBACK, read, target_of
from tests.loopback import free_port
from tests.platforms.helpers import facts


def verdicts(platform, text):
    fabric = build_fabric([Node(Asset("sw1"), facts(platform, text), ())], [])
    return {result.rule: str(result.status) for result in run_rules(fabric)}


def assert_published_verdicts(shared_data, platform):
    entries = json.loads((shared_data / "checks/expected.json").read_text())
    own = {name: entry["verdicts"] for name, entry in entries.items() if entry["platform"] == platform.id}
    assert own
    for name, want in own.items():
        assert want.items() <= verdicts(platform, (shared_data / "checks" / name).read_text()).items(), name


def ip_mtus(device):
    ports = device.interfaces
    return {name: None if isinstance(port.ip_mtu, Unread) else port.ip_mtu.value for name, port in ports.items()}


def assert_only_markers_hidden(platform, text):
    hidden = platforms.redact(platform, text)
    assert hidden == text.replace("MARKER", "<redacted>"), hidden


def simulated(platform):
    return next(spec for spec in all_platforms_fabric().switches if spec.platform == platform.id)


def assert_backs_up(platform, transport):
    """Returns what was captured the second time."""
    spec = simulated(platform)
    with running_lab([spec]) as lab:
        first, second = (read(target_of(lab[spec.name], transport=transport)) for _ in range(2))
        serial = lab[spec.name].serial
    assert (first.failure, second.failure, second.transport) == (None, None, transport)
    capture = second.capture
    assert set(capture.outputs) == set(platform.output_commands)
    assert platforms.same_meaning(platform, first.capture.config.text, capture.config.text)
    assert platforms.same_meaning(platform, spec.config, capture.config.text)
    seen = platforms.read_outputs(platform, capture.outputs)
    assert not seen.unread
    assert {one.interface for one in seen.counters} <= {one.port for one in spec.traffic}
    assert seen.version == spec.version
    assert serial in {module.serial for module in seen.modules}
    assert [(one.name, one.address) for one in seen.neighbors] == [(one.name, one.address) for one in spec.neighbors]
    assert seen.transceivers
    return capture


def assert_refuses(platform, transport, **behaviour):
    spec = simulated(platform)
    with running_lab([replace(spec, behaviour=replace(spec.behaviour, **behaviour))]) as lab:
        collected = read(target_of(lab[spec.name], transport=transport))
    assert collected.capture is None
    assert collected.failure.reason


def connect(driver, login):
    """fakenos starts to listen in a thread, so the first attempts may come too early."""
    for _ in range(20):
        with suppress(NetmikoTimeoutException):
            return ConnectHandler(device_type=driver, host=LOOPBACK, **login)
        time.sleep(0.1)
    pytest.fail("fakenos did not start")


def assert_reads_fakenos(platform):
    """It has no config for these platforms, so only the other outputs can be tried."""
    login = {"username": "lab", "password": "lab", "port": free_port()}
    driver = platform.drivers.netmiko
    wanted = {Output.VERSION: "show version", Output.NEIGHBORS: "show lldp neighbors detail"}
    with FakeNOS(inventory={"hosts": {"sw1": {**login, "platform": driver}}}), connect(driver, login) as shell:
        outputs = {output: shell.send_command(command) for output, command in wanted.items()}
    seen = platforms.read_outputs(platform, outputs)
    assert seen.version in outputs[Output.VERSION]
    assert len(seen.neighbors) == outputs[Output.NEIGHBORS].count("Chassis id:")


def rewritten(blocks, seed):
    """The same config with its blocks in another order, other indentation, comments and blank lines."""
    chance = random.Random(seed)
    width = chance.randint(1, 4)
    return "".join(
        chance.choice(["", "!\n", "\n", "! a note\n"])
        + "".join(" " * width * (len(line) - len(line.lstrip())) + line.lstrip() + "\n" for line in block)
        for block in chance.sample(blocks, len(blocks))
    )
