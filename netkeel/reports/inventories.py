"""Inventories in the formats of Ansible and Nornir. Text from devices and users stays text in both."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import yaml

from netkeel.reports.json import Document

if TYPE_CHECKING:
    from netkeel.usecases.export_inventory.ansible import AnsibleInventory
    from netkeel.usecases.export_inventory.nornir import NornirInventory

HEADER = "# Written by `netkeel export`, which replaces this file. It holds no logins.\n"

# Braces are not the only way into Jinja: a `#jinja2:` header picks other delimiters.
_INERT = re.compile(r"[\w .,:;/()@+-]*")


@dataclass(frozen=True, slots=True)
class _Unsafe:
    """Ansible's word for text that it must never evaluate."""

    text: str


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # Nornir reads YAML 1.2, where a serial such as 12e34 is a number, and PyYAML would not quote it.
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, None if text[:1].isalpha() else "'")


_Dumper.add_representer(str, _text)
_Dumper.add_representer(_Unsafe, lambda dumper, unsafe: dumper.represent_scalar("!unsafe", unsafe.text, "'"))


def ansible_yaml(inventory: "AnsibleInventory") -> str:
    children = {
        name: {"hosts": dict.fromkeys(group.hosts)} | ({"vars": group.variables} if group.variables else {})
        for name, group in inventory.groups.items()
    }
    everything = {"hosts": inventory.hosts, "children": children, "vars": {"netkeel_cautions": inventory.cautions}}
    return _as_yaml({"all": _guarded(everything, _Unsafe)})


def ansible_listing(inventory: "AnsibleInventory") -> Document:
    """What an inventory script answers to `--list`."""

    def guarded(value: object) -> object:
        return _guarded(value, lambda text: {"__ansible_unsafe": text})

    grouped = {name for group in inventory.groups.values() for name in group.hosts}
    return {
        "_meta": {"hostvars": guarded(inventory.hosts)},
        "all": {
            "children": ["ungrouped", *inventory.groups],
            "vars": {"netkeel_cautions": guarded(inventory.cautions)},
        },
        "ungrouped": {"hosts": [name for name in inventory.hosts if name not in grouped]},
        **{name: {"hosts": group.hosts, "vars": group.variables} for name, group in inventory.groups.items()},
    }


def nornir_files(inventory: "NornirInventory") -> dict[str, str]:
    """defaults.yaml, where the login belongs, is the operator's own."""
    return {"hosts.yaml": _as_yaml(inventory.hosts), "groups.yaml": _as_yaml(inventory.groups)}


def _guarded(value: object, mark: Callable[[str], object]) -> object:
    if isinstance(value, Mapping):
        return {name: _guarded(inner, mark) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_guarded(inner, mark) for inner in value]
    return mark(value) if isinstance(value, str) and not _INERT.fullmatch(value) else value


def _as_yaml(document: object) -> str:
    return HEADER + yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=1000)
