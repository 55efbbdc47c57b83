"""Runs the shell blocks of the README and the guides, in order, as a reader with the lab for a network would."""

import shlex
import shutil
import socket
from pathlib import Path

import pytest

from lab.fabric import two_site_fabric
from lab.server import running_lab
from lab.switch import PASSWORD, USERNAME
from tests.manual import pages

# Each tour has a store of its own.
TOURS = {
    "new": ("../README", "first-steps", "lossless", "planning", "compliance", "changes", "platforms"),
    "moving": ("migrating",),
    "reading": ("deployment", "security", "architecture", "adding-a-platform"),
}
BLOCKS_NOT_RUN = {
    "make demo": "CI runs `make test`, whose own tests run the demo.",
    "python3 -m venv /opt/netkeel": "It installs a user and a service. test_deploy.py parses its commands.",
    "openssl pkeyutl": "It checks a bundle without netkeel.",
}
LINES_NOT_RUN = {"netkeel serve": "It runs until it is stopped, on a fixed port."}
# What is in neither of the next two tables exits with 0.
FINDINGS = {
    "check configs/": "The lab has weak settings to look at.",
    "check configs/ -o report.html": "The same",
    "check site=ams": "The same",
    "check --framework nis2 -o nis2.html": "The same",
    "check site=ams --framework pci -o evidence.zip": "The same",
    "runs show 1 -o nis2-again.html": "The same",
    "diff ams-leaf1 fra-leaf1": "They differ.",
    "check proposed/ --against current/": "The proposal lowers an MTU.",
    "fabric place --gpus 216": "No power budget is known.",
    "fabric risks": "Both long links share a duct.",
    "changes --since 2h": "An MTU was changed by hand.",
    "drift": "The same",
}
REFUSED = {"rollback ams-leaf1@1 --yes": "It waits for approval."}
STATUSES = dict.fromkeys(FINDINGS, 1) | dict.fromkeys(REFUSED, 2)
PLANT = """
server_types: [{name: gpu8, gpus: 8, units: 8, power_kw: 10, nics: 8, nic_speed_gbps: 400}]
circuits: [{name: north, length_m: 83000, ducts: [river-crossing], links: ["ams-border1:et-0/0/2"]}]
"""
OXIDIZED = """
source: {default: csv, csv: {file: router.db, map: {name: 0, ip: 1, model: 2}, vars_map: {ssh_port: 3}}}
output: {default: file, file: {directory: configs}}
"""


def page_of(guide):
    return f"docs/{guide}.md"


def with_small_mtu(config):
    assert "mtu 9100" in config
    return config.replace("mtu 9100", "mtu 1500", 1)


@pytest.fixture
def only_loopback(monkeypatch):
    """An address that a page names is never contacted, whatever a later edit makes of the page."""
    connect, others = socket.socket.connect, []

    def guarded(self, address):
        if address[0] != "127.0.0.1":
            others.append(address)
            raise ConnectionRefusedError(address)
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)
    yield
    assert not others


@pytest.fixture
def lab(storeless, write, tmp_path, monkeypatch, only_loopback):
    """The switches, with the files that the guides take the reader to have."""
    monkeypatch.setenv("HOME", str(tmp_path))
    fabric = two_site_fabric()
    with running_lab(fabric.switches) as lab:
        fabric.write_devices(lab, tmp_path / "devices.csv")
        fabric.write_links(tmp_path / "links.csv")
        write("plant.yaml", PLANT)
        for name in ("ams-leaf1", "ams-spine1", "fra-leaf1"):
            write(f"configs/{name}.cfg", lab[name].config)
        for copy in ("current", "proposed", ".config/oxidized/configs"):
            shutil.copytree(tmp_path / "configs", tmp_path / copy)
        write("proposed/ams-leaf1.cfg", with_small_mtu(lab["ams-leaf1"].config))
        write(".config/oxidized/config", f"username: {USERNAME}\npassword: {PASSWORD}{OXIDIZED}")
        write(".config/oxidized/router.db", f"ams-leaf1:127.0.0.1:eos:{lab['ams-leaf1'].port}\n")
        write("rancid/ams/router.db", "old-core;cisco;down\n")
        yield lab


def run(netkeel, line):
    line, _, output = line.partition(" > ")
    program, *words = [str(Path(word).expanduser()) if word[0] == "~" else word for word in shlex.split(line)]
    if program == "echo":
        printed = " ".join(words) + "\n"
    else:
        assert Path(program).name == "netkeel", f"Give a reason not to run `{line}`."
        # The lab has one user, and there is no terminal in which to ask for its password.
        asks = ["--username", USERNAME, "--password-stdin"] if words[:2] == ["credential", "add"] else []
        printed = netkeel("", *words, *asks, status=STATUSES.get(" ".join(words), 0), stdin=f"{PASSWORD}\n").out
    if output:
        Path(output).write_text(printed)


def lines_to_run(guides):
    blocks = [block for guide in guides for block in pages.shell_blocks(page_of(guide))]
    kept = [block for block in blocks if not block[0].startswith(tuple(BLOCKS_NOT_RUN))]
    return [line for block in kept for line in block if line not in LINES_NOT_RUN]


def test_a_new_user_can_follow_the_guides(storeless, lab):
    leaf = lab["ams-leaf1"]
    for line in lines_to_run(TOURS["new"]):
        if line == "netkeel backup ams-leaf1":
            leaf.config = with_small_mtu(leaf.config)
        run(storeless, line)
    assert "mtu 1500" not in leaf.config
    assert "ntp server 192.0.2.123" in leaf.config


def test_a_user_of_oxidized_can_move(storeless, lab):
    storeless("init")
    for line in lines_to_run(TOURS["moving"]):
        if line.startswith("netkeel export git history"):
            storeless("device edit ams-leaf1 --site ams")
        run(storeless, line)
    assert "hostname ams-leaf1" in Path("history/ams/ams-leaf1.cfg").read_text()


def test_every_block_is_accounted_for():
    guides = [guide for tour in TOURS.values() for guide in tour]
    index = (pages.PROJECT / "docs/README.md").read_text().partition("## Reference")[0]
    listed = {link for link in pages.links("docs/README.md") if f"({link})" in index}
    assert {f"{guide}.md" for guide in guides} == {"../README.md", *listed}
    assert lines_to_run(TOURS["reading"]) == []
    lines = [line for guide in guides for block in pages.shell_blocks(page_of(guide)) for line in block]
    for known in (*BLOCKS_NOT_RUN, *LINES_NOT_RUN, *(f"netkeel {one}" for one in STATUSES)):
        assert any(line.startswith(known) for line in lines), f"No guide has `{known}` any more."
