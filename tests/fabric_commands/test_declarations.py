import pytest

from tests.fabric_commands.sites import NIC, leaf, two_leaves

HEADROOM = "ports:\n  - {device: '*', interface: et1, headroom_bytes: 60000000}\n"


def between_sites(netkeel, *scope, status=0):
    [pair] = (p for p in netkeel.json("check --pack lossless", *scope, status=status)["site_pairs"] if p["a"] != p["b"])
    return pair


def failures(netkeel, *scope):
    results = netkeel.json("check --pack lossless", *scope, status=1)["results"]
    return {(one["rule"], one["device"], one["interface"]) for one in results if one["status"] == "fail"}


def test_a_long_link_is_unknown_until_its_headroom_is_declared(storeless, write):
    assert between_sites(storeless, two_leaves(write, length=83000))["verdict"] == "unknown"
    pair = between_sites(storeless, two_leaves(write, length=83000, fabric=HEADROOM))
    assert (pair["verdict"], pair["declared"]) == ("proven", True)
    assert "e <-> w: proven, as declared" in storeless("check --pack lossless net").out


@pytest.mark.parametrize("longer", ["protection_length_m: 130000", "RTT-us: 1300"])
def test_the_longer_way_counts(storeless, write, longer):
    said = f"{HEADROOM}links:\n  - device: WEST\n    interface: Ethernet1\n    {longer}\n"
    found = failures(storeless, two_leaves(write, length=83000, fabric=said))
    assert found == {("headroom-sufficient", name, "Ethernet1") for name in ("east", "west")}


def test_the_marking_is_a_setting(storeless, write):
    assert ("dscp-maps-to-lossless", "west", "Ethernet9") in failures(
        storeless, two_leaves(write, fabric="roce: {dscp: 40}")
    )


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ("roce:\n  dscp: 64\n", "line 2: dscp should be less than or equal to 63"),
        ("roce:\n  mtu: 9000\n", "RoCE's payload"),
        ("roce:\n  dscp: 26\n  cnp_dcsp: 48\n", "line 3: 'cnp_dcsp' is not a key here; did you mean cnp_dscp?"),
        ("ports:\n  - device: west\n", "line 2: interface is missing"),
        ("ports: west\n", "line 1: ports should be a list"),
        ("- roce\n", "should be lines of `key: value`"),
        ("\nports:\n  - {device: north, interface: Et1}\n", "line 3: there is no device north"),
        ("ports:\n  - {device: west, interface: Et7}\n", "west has no port Et7"),
        ("links:\n  - {device: west, interface: Et9, lossy: true}\n", "no link is known on west Et9"),
    ],
)
def test_a_mistake_is_named_with_its_line(storeless, write, said, message):
    assert message in storeless("check", two_leaves(write, fabric=said), status=2).err


def test_the_example_is_a_valid_file(storeless, write):
    example = write("fabric.yaml", storeless("fabric declare --example").out)
    assert (
        storeless.json("fabric headroom --speed 400 --length 100 --chip EX1-32D --chips", example)["chip"]["buffer_mb"]
        == 128
    )


def test_a_nic_is_found_by_its_ports_description(storeless, write):
    folder = two_leaves(write)
    write("net/hosts/west-gpu.txt", NIC.format(0))
    write("net/configs/stranger.log", NIC.format(1))
    assert failures(storeless, folder) == {("host-qos-matches", "west", "Ethernet9")}
    assert "The NIC stranger eth2 is not checked" in storeless("check --pack lossless net", status=1).err
    assert storeless.json("fabric trace net west-gpu east", status=1)["hops"][0]["first_broken"]


def test_the_store_keeps_declarations_and_proves_nothing_once_one_goes_astray(netkeel, write):
    netkeel("import", two_leaves(write, length=83000, fabric=HEADROOM))
    assert between_sites(netkeel)["verdict"] == "proven"
    stray = write("new.yaml", HEADROOM + "links:\n  - {device: north, interface: Et1}\n")
    assert "no device north" in netkeel("fabric declare", stray, status=2).err
    assert netkeel("fabric declared fabric.yaml").out == HEADROOM
    netkeel("fabric declare", write("new.yaml", HEADROOM + "links:\n  - {device: west, interface: Et1, rtt_us: 900}\n"))
    netkeel("device rename west north")
    assert "A declaration was not applied" in between_sites(netkeel)["reasons"][-1]
    assert netkeel.json("fabric withdraw fabric.yaml") == {"name": "fabric.yaml", "outcome": "removed"}
    assert netkeel.json("fabric declared") == []


def test_a_containerlab_file_is_checked_from_its_links_and_startup_configs(storeless, write):
    write("west.cfg", leaf("west", 0))
    inline = "".join(f"        {line}\n" for line in leaf("east", 1).splitlines())
    topology = f"""name: t
topology:
  defaults: {{kind: arista_ceos}}
  nodes:
    west: {{startup-config: __clabNodeName__.cfg, labels: {{site: w}}}}
    east:
      labels: {{site: e}}
      startup-config: |
{inline}
  links:
    - endpoints: [west:eth1, east:eth1]
      labels: {{speed_gbps: 400, length_m: 30}}
"""
    assert between_sites(storeless, write("t.clab.yml", topology))["verdict"] == "proven"
    remote = write("t.clab.yml", topology.replace("__clabNodeName__.cfg", "'https://192.0.2.1/west.cfg'"))
    assert "does not fetch" in between_sites(storeless, remote)["reasons"][0]
