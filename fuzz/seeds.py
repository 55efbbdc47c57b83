"""Sound inputs to start from: the lab's configs and outputs, the product's examples, and a few small files."""

import json
from functools import cache
from pathlib import Path

import platforms
from lab.dialects import session_class
from lab.fabric import all_platforms_fabric, two_site_fabric
from lab.switch import Switch, SwitchSpec
from netmodel.capture import Output
from netmodel.errors import BadInput
from platforms.editing import plan
from platforms.platform import Platform

_ROOT = Path(__file__).parents[1]
_DAY = "2030-01-02T03:04:05.000"
_MATCH = {
    "vulnerable": True,
    "criteria": "cpe:2.3:o:arista:eos:*:*:*:*:*:*:*:*",
    "versionStartIncluding": "4.30.0",
    "versionEndExcluding": "4.32.3",
}
_TEXTS = [{"lang": "en", "value": "A made-up flaw."}]
_SCORE = {"baseScore": 7.5, "baseSeverity": "HIGH"}
_NVD = {
    "id": "CVE-2099-0001",
    "published": _DAY,
    "lastModified": _DAY,
    "vulnStatus": "Analyzed",
    "descriptions": _TEXTS,
    "metrics": {"cvssMetricV31": [{"type": "Primary", "cvssData": _SCORE}]},
    "configurations": [{"operator": "AND", "nodes": [{"operator": "OR", "cpeMatch": [_MATCH]}]}],
}
_VERSIONS = [{"version": "4.30.0", "lessThan": "4.32.3", "status": "affected"}]
_CNA = {
    "descriptions": _TEXTS,
    "metrics": [{"cvssV3_1": _SCORE}],
    "affected": [{"vendor": "Arista", "product": "EOS", "defaultStatus": "unaffected", "versions": _VERSIONS}],
}
_METADATA = {"cveId": "CVE-2099-0002", "state": "PUBLISHED", "datePublished": _DAY, "dateUpdated": _DAY}
_KEV = {"cveID": "CVE-2099-0001", "vendorProject": "Arista", "product": "EOS", "dateAdded": "2030-01-02"}
_FEEDS = (
    {"format": "NVD_CVE", "totalResults": 1, "timestamp": _DAY, "vulnerabilities": [{"cve": _NVD}]},
    {"dataType": "CVE_RECORD", "cveMetadata": _METADATA, "containers": {"cna": _CNA}},
    {"catalogVersion": "2030.01.02", "dateReleased": f"{_DAY}Z", "count": 1, "vulnerabilities": [_KEV]},
    {"generated_at": _DAY, "result": {"name": "cisco-ios-xe", "releases": [{"name": "17.9", "eolFrom": "2031-01-01"}]}},
)
FEEDS = [*map(json.dumps, _FEEDS), "platform,train,end_of_support\neos,4.32,2031-04-09\nnxos,10.3,2031-04-10\n"]
LINKS = "a_device,a_interface,b_device,b_interface,speed_gbps,length_m\nleaf1,Et1,spine1,Et2,400G,83 km\n"
VARIABLES = ["all:\n  ntp: [192.0.2.1]\nsites:\n  ams: {asn: 65001, on: true}\n", "device,asn,mtu\nleaf1,65001,9100\n"]
TIMES = ["2030-01-02 03:04:05+02:00", "2030-01-02T03:04Z", "2030-01-02", "9:30", "yesterday 23:59", "90d", "2h ago"]
SYSLOG = [
    "<189>7: leaf1: Jan  2 03:04:05: %SYS-5-CONFIG_I: Configured from console by ops on vty0 (192.0.2.9)",
    "61 <189>1 2030-01-02T03:04:05Z leaf2 mgd 1 UI_COMMIT - User 'ops'",
    "<85>Jan  2 03:04:05 leaf3 sudo: ops : TTY=pts/0 ; PWD=/ ; USER=root ; COMMAND=/usr/local/bin/config save",
]


@cache
def _specs() -> tuple[SwitchSpec, ...]:
    return *all_platforms_fabric().switches, *two_site_fabric().switches


@cache
def lab_platforms() -> list[Platform]:
    return [platforms.get(name) for name in sorted({spec.platform for spec in _specs()})]


def configs(platform: Platform) -> list[str]:
    samples = sorted((_ROOT / "tests").glob(f"*/*/{platform.id}.cfg"))
    return [*(spec.config for spec in _specs() if spec.platform == platform.id), *map(Path.read_text, samples)]


def snippets(platform: Platform) -> list[str]:
    """Pieces of the commands that turn its first config into the others."""
    base, *others = configs(platform)
    found = others.copy()
    for other in others:
        try:
            commands = plan(platform, base, other).commands
        except BadInput:
            continue
        found += ["\n".join(commands[at : at + 20]) + "\n" for at in range(0, len(commands), 20)]
    return found


def outputs(platform: Platform) -> dict[Output, list[str]]:
    """What a simulated switch answers to each command of a backup."""
    switch = Switch(next(spec for spec in reversed(_specs()) if spec.platform == platform.id))
    session = session_class(platform.id)(switch, interactive=False)
    asked = {output: commands for output, commands in platform.output_commands.items() if output is not Output.STARTUP}
    return {output: [session.run(command).text for command in commands] for output, commands in asked.items()}


def inventories() -> list[str]:
    return [
        "name,site,platform,address,port,tags\nleaf1,ams,eos,192.0.2.1,22,gpu\nleaf2,fra,nxos,leaf2.example.net,,\n",
        "devices:\n  - &first {name: leaf1, site: ams, platform: eos}\n  - {<<: *first, name: leaf2, port: 22}\n",
        "[leaves]\nleaf[01:04] ansible_network_os=eos ansible_port=22\n[ams:children]\nleaves\n[ams:vars]\nsite=ams\n",
        "all:\n  children:\n    leaves:\n      vars: {ansible_network_os: eos}\n      hosts:\n        leaf[a:c]: {}\n",
        "leaf1:\n  hostname: 192.0.2.1\n  platform: eos\n  port: 22\n  groups: []\n  data: {site: ams}\n",
        (_ROOT / "lab/containerlab/two-site.clab.yml").read_text(),
    ]


def example(family: str) -> str:
    return (_ROOT / "netkeel/usecases" / family / "example.yaml").read_text()
