"""The two-site fabric is lossless, and each planted fault is found at its port and mended."""

from dataclasses import replace

import pytest

import platforms
from compliance_rules import run_rules
from lab import faults
from lab.console import open_session
from lab.fabric import two_site_fabric
from lab.inventory import write_assets
from lab.switch import Switch
from netkeel.usecases.check import check
from netkeel.usecases.lossless.mend import mend_findings
from netkeel.usecases.survey_folder import survey_folder
from netkeel.usecases.what_if import with_configs
from netmodel.verdict import Pack

FABRIC = two_site_fabric()
ROCE_SWITCHES = {spec.platform: spec for spec in FABRIC.switches if FABRIC.assets[spec.name].role != "management"}


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two-site")
    for spec in FABRIC.switches:
        (folder / f"{spec.name}.cfg").write_text(spec.config)
    write_assets(FABRIC.assets.values(), folder / "devices.csv")
    FABRIC.write_links(folder / "links.csv")
    FABRIC.write_declarations(folder / "fabric.yaml")
    return survey_folder(folder)


def test_the_fabric_is_proven_with_nothing_left_unknown(healthy):
    report = check(healthy, [Pack.LOSSLESS])
    assert [(pair.verdict, pair.declared, pair.warnings) for pair in report.pairs] == [("proven", False, ())] * 3
    assert {result.status for result in report.results} == {"pass", "not-applicable"}
    assert len(ROCE_SWITCHES) == 8


def test_a_printed_nxos_config_that_lacks_its_last_sections_proves_nothing(healthy):
    spec = ROCE_SWITCHES["nxos"]
    cut = "!Time: Thu Dec 24 10:00:00 2026\n" + spec.config.partition("line vty")[0]
    survey = with_configs(healthy, {spec.name: replace(healthy.config_of(spec.name), text=cut)})
    assert [pair.verdict for pair in check(survey, [Pack.LOSSLESS]).pairs] == ["proven", "unknown", "unknown"]


def test_no_rule_that_a_fault_breaks_fails_without_it(healthy):
    failing = {result.rule for result in run_rules(healthy.fabric) if result.status == "fail"}
    assert failing
    assert failing.isdisjoint(fault.breaks for fault in faults.FAULTS)


@pytest.mark.parametrize("fault", faults.LOSSLESS_FAULTS, ids=lambda fault: fault.name)
def test_a_fault_is_found_at_its_port_alone_and_mended(healthy, fault):
    (spec,) = (spec for spec in faults.with_faults(FABRIC, [fault.name]).switches if spec.name == fault.device)
    config = platforms.extract(platforms.get(spec.platform), spec.config)
    mending = mend_findings(with_configs(healthy, {spec.name: config}))
    assert fault.breaks in {result.rule for result in mending.mended}
    assert {(result.device, result.interface) for result in mending.mended} == {(fault.device, fault.interface)}
    assert (mending.unmended, [pair.verdict for pair in mending.pairs]) == ((), ["proven"] * 3)
    assert {one.port for one in spec.traffic if one.dropped} == ({fault.interface} if fault.drops else set())


@pytest.mark.parametrize("spec", ROCE_SWITCHES.values(), ids=ROCE_SWITCHES)
def test_what_a_switch_counted_is_read_back(spec):
    platform, switch = platforms.get(spec.platform), Switch(spec)
    port = spec.traffic[1].port
    switch.traffic[port] = counted = replace(spec.traffic[1], dropped=1234)
    session = open_session(switch, interactive=False)
    outputs = {kind: session.run(platform.output_commands[kind][0]).text for kind in platform.parsers.counters}
    read = {one.interface: one for one in platforms.read_outputs(platform, outputs).counters}
    assert {name: one.dropped for name, one in read.items()} == dict.fromkeys(switch.traffic, 0) | {port: 1234}
    pauses = (None, None) if spec.platform in ("iosxr", "os10") else (counted.pauses_sent, counted.pauses_received)
    assert (read[port].pauses_sent, read[port].pauses_received) == pauses
    assert read[port].ecn_marked == (None if spec.platform == "os10" else counted.marked)


def test_cumulus_lacks_the_counters_of_all_ports_before_5_14():
    session = open_session(Switch(replace(ROCE_SWITCHES["cumulus"], version="5.9.2")), interactive=False)
    assert session.run("nv show interface qos-roce-counters").status == 2
