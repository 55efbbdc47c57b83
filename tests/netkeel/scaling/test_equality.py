"""Whatever changes, a check that uses the cache says what a check without it says."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from benchmarks.estates import Shape, clos
from lab.fabric import simulate
from lab.faults import FAULTS, with_faults
from lab.inventory import write_assets
from netmodel.errors import NetkeelError
from netmodel.people import Grant, Role
from netmodel.verdict import Pack
from tests.lifecycle.records import cpe, nvd, nvd_file
from tests.netkeel.scaling.conftest import lab


def fault(name):
    return lambda estate: estate.keep({spec.name: spec.config for spec in with_faults(lab(), [name]).switches})


def command(line):
    return lambda estate: estate.netkeel(line)


def given(line, name, text):
    return lambda estate: estate.netkeel(line, estate.write(name, text))


def declared(text):
    return given("fabric declare", "fabric.yaml", text)


def own_rule(estate):
    estate.netkeel("rules add", estate.write("ours.yaml", estate.netkeel("rules add --example").out))


def time_passes(estate):
    estate.now += timedelta(days=100)


def one_site_only(estate):
    estate.user = replace(estate.workspace, grant=Grant(Role.VIEWER, ("ams",)))


def two_selected(estate):
    estate.selectors = ("ams-spine1", "ams-leaf4")


def damage(estate):
    with closing(sqlite3.connect(estate.workspace.home / "cmdb.sqlite")) as database, database:
        owner = "(SELECT id FROM device WHERE name = 'ams-spine2')"
        database.execute(f"UPDATE version SET sealed = x'0102' WHERE device_id = {owner}")


def cable(verb, *more):
    link = next(
        link for link in lab().cables if link.a.device == "ams-border1" and link.b.device.startswith("fra-border")
    )
    ends = [word for end in link.ends for word in (end.device, end.interface)]
    return lambda estate: estate.netkeel(f"link {verb}", *ends, *more)


CHANGES = {
    **{one.name: fault(one.name) for one in FAULTS},
    "a longer link": cable("edit", "--length", "400km"),
    "a link retired": cable("retire"),
    "a leaf retired": command("device retire fra-leaf3"),
    "a device with no config": command("device add ams-leaf9 --site ams --role leaf --platform eos"),
    "another role": command("device edit fra-leaf4 --role management"),
    "another model": command("device edit fra-border1 --model SN2700"),
    "another site": command("device edit ams-border2 --site fra"),
    "another platform": command("device edit fra-leaf1 --platform frr"),
    "a site renamed": command("site rename fra par"),
    "another marking": declared("roce: {dscp: 24, priority: 4}"),
    "lossy long haul": declared("links: [{device: '*-border*', interface: '*', lossy: true}]"),
    "a cluster": declared("clusters: [{name: core, members: [ams-spine*]}]"),
    "a NIC": declared("hosts: [{host: gpu1, device: ams-leaf1, interface: Ethernet3/1, tos: 0, ip_mtu: 1500}]"),
    "a policy": given("policy set", "policy.yaml", "idle_minutes: 1\nmin_ntp_sources: 5"),
    "an exception": command("exception add backup-recent site=ams --reason new --approver kim --expires 90d"),
    "an excepted fault": command("exception add pfc-enabled '*' --reason new --approver kim --expires 90d"),
    "a baseline": command("baseline set 'ams-leaf[12]' --reason review"),
    "a feed": given("feeds import", "nvd.json", nvd_file(nvd(1, [cpe("arista:eos", before="9.0")]))),
    "an own rule": own_rule,
    "time passing": time_passes,
    "one site only": one_site_only,
    "two selected": two_selected,
    "a damaged version": damage,
}
_LAST = ("a site renamed", "one site only", "two selected", "a damaged version")  # They hide or hinder others.


def apply_each(estate, names):
    """Returns the names of those that changed no result."""
    before, idle = estate.check().results, []
    for name in names:
        CHANGES[name](estate)
        after = estate.agrees(name).results
        idle += [name] if after == before else []
        before = after
    return idle


def test_a_few_changes_of_each_kind(estate):
    assert apply_each(estate, ("pfc-off", "a leaf retired", "a longer link", "a policy", "two selected")) == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_every_change_in_any_order(estate, seed):
    names = [name for name in CHANGES if name not in _LAST]
    random.Random(seed).shuffle(names)
    assert len(apply_each(estate, (*names, *_LAST))) < len(names) / 4
    estate.agrees(packs=[Pack.LOSSLESS], single_failures=True)


@pytest.mark.slow
def test_lines_lost_at_random(estate):
    chance, whole = random.Random(0), dict(estate.texts)
    for step in range(40):
        name = chance.choice(sorted(whole))
        lines = whole[name].splitlines(keepends=True)
        try:
            estate.keep({name: "".join(line for line in lines if chance.random() > 0.02)})
        except NetkeelError:  # It would not have been stored.
            continue
        estate.agrees(f"step {step}, on {name}")


def test_a_change_is_followed_beyond_the_neighbours(empty_estate, tmp_path):
    """A leaf's tunnel makes packets larger on switches whose own neighbours have not changed."""
    estate, fabric, leaf = empty_estate, simulate(clos(2, Shape(1, 1, 1, 1))), "ams-pod1-leaf1"
    write_assets(fabric.assets.values(), tmp_path / "clos.csv")
    estate.netkeel("device import", tmp_path / "clos.csv")
    estate.keep({spec.name: spec.config for spec in fabric.switches})
    before = estate.check()
    tunnel = "interface Vxlan1\n   vxlan source-interface Loopback0\n   vxlan vrf default vni 1\n!\nend\n"
    estate.keep({leaf: estate.texts[leaf].rstrip().removesuffix("end") + tunnel})
    assert "fra-plane1-core1" in {result.device for result in set(estate.agrees().results) - set(before.results)}
