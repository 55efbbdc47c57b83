"""A small lab in two sites, and the files that the walk is given. Every secret in them is a marker."""

import re
from dataclasses import replace

from lab.design import Design
from lab.fabric import HARDWARE, all_platforms_fabric, simulate
from tests.lifecycle.records import cpe, kev_file, nvd, nvd_file
from tests.netkeel.bastion.clients import new_key
from tests.netkeel.migration.conftest import Repository, ios
from tests.surface.markers import marker

# Only the site `fra` has these: its devices behind the border, their serials, addresses and AS, and a line of config.
OF_FRA_ALONE = re.compile(
    r"fra-leaf1|fra-mgmt1|FRASERIAL|203\.0\.113\.[45]\b|192\.0\.2\.1[45]\b|\b6520[12]\b|onlyinfra"
)

_SWITCHES = {
    "ams-leaf1": ("leaf", "eos", 65101),
    "ams-border1": ("border", "junos", 65190),
    "fra-border1": ("border", "eos", 65290),
    "fra-leaf1": ("leaf", "eos", 65201),
    "fra-mgmt1": ("management", "ios-classic", 65202),
}
_HASH = re.compile(r"(\$FakeLabSalt0*\$)[\w./]{20}")
_SHARED_KEY = re.compile(r"\b[0-9a-f]{64}\b|fake-(?:bgp|tacacs)-key|'\*'")

_FILES = {
    "sites.csv": "name,description\nams,Amsterdam\nfra,Frankfurt\n",
    "ports.csv": "device,name\nspare,Ethernet1\n",
    "modules.csv": "device,slot,model\nspare,PSU 1,PWR-1\n",
    "vars.yaml": f"all: {{snmp_key: {marker('variable')}, ntp: 192.0.2.9}}\nsites:\n  fra: {{motto: onlyinfra}}\n",
    "broken-vars.yaml": f"all:\n  snmp_key: [{marker('brokenyaml')}\n",
    "golden.j2": f"snmp-server community {{{{ snmp_key }}}} ro\nsnmp-server community {marker('golden')} ro\n",
    "broken.j2": f"snmp-server community {{{{ {marker('brokenjinja')} {marker('brokenjinja')} }}}} ro\n",
    "snippet.cfg": f"ntp server 192.0.2.8\nsnmp-server community {marker('snippet')} ro\n",
    "snippet.j2": "ntp server {{ ntp }}\nsnmp-server community {{ snmp_key }} ro\n",
    "refused.cfg": f"snmp-server community {marker('refused')} ro\nnonsense {marker('refused')}\n",
    "harmless.cfg": "ntp server 192.0.2.7\n",
    "fra.cfg": "vlan 77\n   name onlyinfra\n",
    "first-boot.cfg": f"hostname fresh\n!\nusername admin secret 0 {marker('ztp')}\n!\ninterface Management1\n!\nend\n",
    "ansible.yml": f"all:\n  hosts:\n    an1: {{ansible_network_os: eos, ansible_password: {marker('ansible')}}}\n",
    "nornir/hosts.yaml": f"no1: {{platform: eos, username: ops, password: {marker('nornir')}}}\n",
    "dc.clab.yml": f"name: dc\ntopology:\n  nodes:\n    cl1: {{kind: ceos, env: {{PASSWORD: {marker('clab')}}}}}\n",
    "oxidized/router.db": f"ox1:ios:{marker('oxidizednode')}\nox2:ios\n",
    "oxidized/config": f"username: ops\npassword: {marker('oxidized')}\nvars: {{enable: {marker('oxidizedenable')}}}\n"
    "source: {default: csv, csv: {file: router.db, delimiter: ':', map: {name: 0, model: 1, password: 2}}}\n"
    "output: {default: git, git: {repo: oxidized.git}}\n",
    "rancid/lon/router.db": "ra1;cisco;up\n",
    "rancid/lon/configs/ra1": ios("ra1", f"snmp-server community {marker('rancidconfig')} RO"),
    "rancid/.cloginrc": f"add user * ops\nadd password * {marker('rancid')} {marker('rancidenable')}\n",
    "nvd.json": nvd_file(*(nvd(number, [cpe("arista:eos", before="4.40.0")]) for number in (1, 2))),
    "kev.json": kev_file(2),
    "eol.csv": "platform,train,end_of_support\neos,4.32,2020-01-01\n",
    "declared.yaml": "links:\n  - {device: fra-border1, interface: Ethernet2/1, protection_length_m: 90}\n",
    "hall.ibnetdiscover": 'Switch\t8 "S-00000000000000a1"\t\t# "ib1" enhanced port 0 lid 1 lmc 0\n'
    '[1]\t"H-00000000000000b1"[1](b1) \t\t# "ams-gpu1 mlx5_0" lid 2 4xNDR\n\n'
    'Ca\t1 "H-00000000000000b1"\t\t# "ams-gpu1 mlx5_0"\n'
    '[1](b1) \t"S-00000000000000a1"[1]\t\t# lid 2 lmc 0 "ib1" lid 1 4xNDR\n',
    "plant.yaml": """
sites: [{site: ams, power_kw: 200, units: 96}, {site: fra, power_kw: 200, units: 96}]
racks: [{site: ams, name: r1, units: 48, power_kw: 100}, {site: fra, name: r2, units: 48, power_kw: 100}]
mounts: [{device: ams-leaf1, rack: r1, ports: 32, port_speed_gbps: 400}, {device: fra-leaf1, rack: r2, ports: 32}]
server_types: [{name: tray, gpus: 4, units: 1, power_kw: 6, nics: 1, nic_speed_gbps: 400, price: 1000}]
servers: [{name: ams-gpu1, site: ams, rack: r1, type: tray}, {name: fra-gpu1, site: fra, rack: r2, type: tray}]
storage: [{name: disks, capacity_tb: 10}]
nics:
  - {host: ams-gpu1, name: eth1, speed_gbps: 400, device: ams-leaf1, interface: Ethernet2/1}
  - {host: fra-gpu1, name: eth1, speed_gbps: 400, device: fra-leaf1, interface: Ethernet2/1}
circuits: [{name: north, length_km: 83, ducts: [river], links: ["fra-border1:Ethernet1/1"]}]
workloads: [{name: pretrain, hosts: ["*-gpu*"]}]
""",
}


def lab_fabric(public_key):
    """ams-leaf1, ams-border1, fra-border1 and fra-leaf1 in a row. fra-mgmt1 needs a shell and `enable`."""
    design = Design()
    ams_leaf, ams_border, fra_border, fra_leaf, _ = (
        design.add(name, name[:3], role, HARDWARE[kind], asn, lossless=role != "management")
        for name, (role, kind, asn) in _SWITCHES.items()
    )
    design.connect(ams_leaf, ams_border, 30)
    design.connect(ams_border, fra_border, 83_000)
    design.connect(fra_border, fra_leaf, 30)
    design.attach(ams_leaf, "ams-gpu1")
    design.attach(fra_leaf, "fra-gpu1")
    fabric = simulate(design)
    return replace(fabric, switches=tuple(_marked_switch(spec, public_key) for spec in fabric.switches))


def _marked_switch(spec, public_key):
    password = marker("vaultpassword" if spec.name == "fra-border1" else "password")
    logins = {"password": password, "enable_secret": marker("enable"), "authorized_keys": (public_key,)}
    serial = f"{spec.name[:3].upper()}SERIAL{spec.name[4].upper()}"
    config = _marked(spec.config, spec.platform)
    if spec.name == "fra-leaf1":  # A fault, for `fabric fix` and the reports.
        config = config.replace("qos trust dscp", "qos trust cos", 1)
    return replace(spec, config=config, serial=serial, behaviour=replace(spec.behaviour, **logins))


def _marked(config, platform):
    config = _HASH.sub(lambda found: found[1] + marker("hash").ljust(20, "0"), config)
    return _SHARED_KEY.sub(marker(platform), config)


def write_given(folder):
    files = {f"ten/{spec.name}.cfg": _marked(spec.config, spec.platform) for spec in all_platforms_fabric().switches}
    for name, text in (_FILES | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for name in ("login", "alice"):
        new_key(folder / name)
    history = ({"ox1": ios("ox1", f"snmp-server community {marker('history')}{age} RO")} for age in range(2))
    Repository(folder / "oxidized/oxidized.git", "--bare").commit(*history)
