"""`export ansible` and `export nornir`."""

import json

import pytest
import yaml

FIELDS = ("name", "site", "platform", "role", "model", "serial", "owner", "address", "port")
DEVICES = """name,site,platform,role,model,serial,owner,address,port
leaf1,ams,eos,leaf,no,12e34,Zoë O'Neil,192.0.2.1,2201
spine1,Fra 2,iosxr,spine,8201,0o17,,2001:db8::1,
edge1,ams,cumulus,,,,,edge1.example,
"""
NETWORK_OS = {
    "eos": "arista.eos.eos",
    "nxos": "cisco.nxos.nxos",
    "ios": "cisco.ios.ios",
    "iosxr": "cisco.iosxr.iosxr",
    "junos": "junipernetworks.junos.junos",
    "os10": "dellemc.os10.os10",
    "srlinux": "nokia.srlinux.srlinux",
    "frr": "frr.frr.frr",
    "vyos": "vyos.vyos.vyos",
    **dict.fromkeys(("sonic", "cumulus", "dnos", "aruba_aoscx")),
}


def described(netkeel):
    return [{field: device[field] for field in FIELDS} for device in netkeel.json("device list")]


@pytest.mark.parametrize("line", ["ansible -o out.yaml", "ansible --list -o out.json", "nornir out"])
def test_our_own_importers_read_the_same_devices_back_and_no_login(netkeel, write, tmp_path, monkeypatch, line):
    netkeel("device import", write("devices.csv", DEVICES))
    netkeel("credential add default --username marker-user --password-stdin", stdin="marker-password\n")
    before = described(netkeel)
    netkeel(f"export {line}")
    netkeel(f"export {line}")  # Its own files are replaced.
    assert not any("marker" in file.read_text() for file in (*tmp_path.glob("out.*"), *tmp_path.glob("out/*")))
    monkeypatch.setenv("NETKEEL_HOME", str(tmp_path / "second"))
    netkeel("init")
    netkeel("migrate", line.split()[0], line.split()[-1])
    assert described(netkeel) == before


def test_each_platform_has_its_network_os(netkeel, write):
    netkeel("device import", write("d.csv", "name,platform\n" + "".join(f"d-{one},{one}\n" for one in NETWORK_OS)))
    listing = netkeel.json("export ansible")
    assert {one: listing[f"platform_{one}"]["vars"].get("ansible_network_os") for one in NETWORK_OS} == NETWORK_OS
    assert listing["all"]["vars"]["netkeel_cautions"][0].endswith(": d-aruba_aoscx, d-dnos, d-vyos.")


@pytest.mark.parametrize("text", ["{{ 6 * 7 }}", "{% if x %}", "#jinja2:variable_start_string:'<'"])
def test_text_from_a_device_cannot_become_an_expression(netkeel, text):
    netkeel("device add leaf1 --model", text)
    assert netkeel.json("export ansible")["_meta"]["hostvars"]["leaf1"]["model"] == {"__ansible_unsafe": text}
    scalars = [event for event in yaml.parse(netkeel("export ansible").out) if isinstance(event, yaml.ScalarEvent)]
    assert [event.tag for event in scalars if event.value == text] == ["!unsafe"]


def test_names_that_ansible_would_misread_are_left_out_and_like_sites_stay_apart(netkeel, write):
    rows = "name,site\na,ams-1\nb,ams.1\nx[1:3],fra\n{{ x }},fra\nall,fra\n"
    netkeel("device import", write("d.csv", rows))
    assert "all, x[1:3], {{ x }}" in netkeel("export ansible", status=1).err
    listing = json.loads(netkeel("export ansible --list").out)
    assert list(listing["_meta"]["hostvars"]) == ["a", "b"]
    assert [group["hosts"] for name, group in listing.items() if name.startswith("site_")] == [["a"], ["b"]]


def test_a_port_that_is_not_for_ssh_is_not_given_as_one(netkeel):
    netkeel("device add old --platform ios --transport telnet --port 2323")
    netkeel("device add api --platform eos --transport napalm --port 8443")
    assert "ansible_port" not in netkeel("export ansible").out
    hosts = netkeel.json("export nornir out")["hosts"]
    assert (hosts["old"]["platform"], hosts["old"]["port"]) == ("cisco_ios_telnet", 2323)
    assert ("port" in hosts["api"], hosts["api"]["connection_options"]) == (False, {"napalm": {"port": 8443}})


@pytest.mark.parametrize("line", ["ansible -o mine/groups.yaml", "nornir mine", "nornir mine/groups.yaml"])
def test_an_inventory_that_somebody_wrote_is_not_overwritten(netkeel, write, line):
    mine = write("mine/groups.yaml", "core: {password: only-copy}\n")
    netkeel(f"export {line}", status=2)
    assert ([*mine.parent.iterdir()], mine.read_text()) == ([mine], "core: {password: only-copy}\n")
