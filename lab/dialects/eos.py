"""Arista EOS."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from lab.changes.eos import EosChanges
from lab.cli import eos_optics
from lab.cli.formats import chassis_id, dotted, is_mac, lines, port_id, rule, short_port
from lab.cli.keyword_cli import Command, number
from lab.cli.session import CommandError, Mistake, Reply
from lab.counters import eos as counters
from lab.switch import Transceiver
from netmodel.capture import Neighbor

_COMPLAINTS = {
    Mistake.INVALID: "% Invalid input",
    Mistake.AMBIGUOUS: "% Ambiguous command",
    Mistake.INCOMPLETE: "% Incomplete command",
    Mistake.UNPRIVILEGED: "% Invalid input (privileged mode required)",
    Mistake.UNAUTHORIZED: "% Authorization denied for command '{}'",
}
_MEMORY_KB, _FREE_KB = 8098984, 5871204
_BUILD_ID = "00000000-0000-4000-8000-000000001ab0"


class Eos(EosChanges):
    default_model = "DCS-7050CX3-32S"
    default_version = "4.32.2F"
    filters = (*EosChanges.filters, "json", "no-more")
    saved_message = "Copy completed successfully.\n"
    bad_secret_message = "% Bad secret\n"

    def own_commands(self) -> dict[str, Command]:
        return {
            "configure": Command(self.configure, privileged=True),
            "terminal width *": Command(lambda width: Reply(f"Width set to {number(width)} columns.\n")),
            "show running-config": Command(self._running_config, privileged=True),
            "show startup-config": Command(self._startup_config, privileged=True),
            "show version": Command(self._version),
            "show inventory": Command(self._inventory),
            "show interfaces transceiver": Command(lambda: eos_optics.readings(self._optics)),
            "show interfaces transceiver detail": Command(lambda: eos_optics.thresholds(self._optics)),
            "show interfaces counters discards": Command(lambda: counters.discards(self.switch)),
            "show priority-flow-control counters": Command(lambda: counters.pauses(self.switch)),
            "show qos interfaces ecn counters queue": Command(lambda: counters.marks(self.switch)),
            "show lldp neighbors": Command(self._neighbors),
            "show lldp neighbors detail": Command(self._neighbor_details),
        }

    @property
    def prompt(self) -> str:
        return re.sub(r"(?<=-if-)[A-Z][^)]+(?=\)#$)", lambda port: short_port(port[0]), super().prompt)

    def complain(self, error: CommandError, line: str) -> Reply:
        message = _COMPLAINTS[error.mistake].format(self.spell_out(line))
        return Reply(f"{message}\n" if self.interactive else f"\n> {line}\n{message} at line 1\n", status=1)

    def set_length(self, lines: str) -> Reply:
        super().set_length(lines)
        return Reply(f"Length set to {lines} lines.\n" if int(lines) else "Pagination disabled.\n")

    def apply_filter(self, reply: Reply, name: str, argument: str) -> Reply:
        if name != "json":
            return super().apply_filter(reply, name, argument)
        if reply.data is None:
            return Reply("% This is an unconverted command\n", status=1)
        return replace(reply, text=_indented(json.dumps(reply.data)))

    def _header(self, config: str, stamp: str) -> str:
        device = f"! device: {self.hostname} ({self.model}, EOS-{self.version})"
        return lines(f"! Command: show {config}", stamp, device, "!", "! boot system flash:/EOS.swi", "!")

    def _running_config(self) -> Reply:
        header = self._header("running-config", f"! Time: {datetime.now(UTC).ctime()}")
        return Reply(header + self.switch.config, is_running_config=True)

    def _startup_config(self) -> Reply:
        stamp = f"! Startup-config last modified at  {self.switch.saved_at.ctime()} by {self.switch.author}"
        return Reply(self._header("startup-config", stamp) + self.switch.startup)

    def _version(self) -> Reply:
        switch = self.switch
        build = f"{self.version}-10000000.{self.version.replace('.', '')}"
        days, seconds = switch.uptime.days, switch.uptime.seconds
        text = lines(
            f"Arista {self.model}",
            "Hardware version: 11.00",
            f"Serial number: {switch.serial}",
            f"Hardware MAC address: {dotted(switch.mac)}",
            f"System MAC address: {dotted(switch.mac)}",
            "",
            f"Software image version: {self.version}",
            "Architecture: x86_64",
            f"Internal build version: {build}",
            f"Internal build ID: {_BUILD_ID}",
            "",
            f"Uptime: {days // 7} weeks, {days % 7} days, {seconds // 3600} hours and {seconds // 60 % 60} minutes",
            f"Total memory: {_MEMORY_KB} kB",
            f"Free memory: {_FREE_KB} kB",
            "",
        )
        data = {
            "mfgName": "Arista",
            "modelName": self.model,
            "hardwareRevision": "11.00",
            "serialNumber": switch.serial,
            "systemMacAddress": switch.mac,
            "hwMacAddress": switch.mac,
            "version": self.version,
            "architecture": "x86_64",
            "internalVersion": build,
            "internalBuildId": _BUILD_ID,
            "bootupTimestamp": switch.booted_at.timestamp(),
            "uptime": round(switch.uptime.total_seconds(), 2),
            "memTotal": _MEMORY_KB,
            "memFree": _FREE_KB,
        }
        return Reply(text, data=data)

    @property
    def _ports(self) -> list[tuple[str, str]]:
        """The name and the cage number of each front port in the config."""
        return re.findall(r"^interface (Ethernet(\d+)(?:/1)?)$", self.switch.config, re.MULTILINE)

    @property
    def _optics(self) -> Sequence[Transceiver]:
        return self.switch.transceivers or [
            Transceiver(port, "SIMULATED-QSFP", f"{self.switch.serial}X{cage}", "Arista Networks")
            for port, cage in self._ports
        ]

    def _inventory(self) -> Reply:
        serial = self.switch.serial
        supplies = {str(slot): {"name": "PWR-511-AC-RED", "serialNum": f"{serial}P{slot}"} for slot in (1, 2)}
        ports = self._ports
        optics = {
            x.port.removeprefix("Ethernet").partition("/")[0]: {
                "mfgName": x.vendor,
                "modelName": x.model,
                "serialNum": x.serial,
            }
            for x in self._optics
        }
        text = lines(
            "System information",
            f"  {'Model':24} Description",
            _rule(24, 52),
            f"  {self.model:24} Simulated switch",
            "",
            "  HW Version  Serial Number  Mfg Date   Epoch",
            _rule(11, 14, 10, 5),
            f"  11.00       {serial:14} 2024-02-05 01.00",
            "",
            "System has 2 power supply slots",
            "  Slot Model            Serial Number",
            _rule(4, 16, 16),
            *(f"  {slot:4} {part['name']:16} {part['serialNum']}" for slot, part in supplies.items()),
            "",
            "System has 2 fan modules",
            "  Module  Number of Fans  Model            Serial Number",
            _rule(7, 15, 16, 16),
            *(f"  {slot:<7} {1:<15} {'FAN-7011M-F':16} N/A" for slot in (1, 2)),
            "",
            f"System has {len(ports) + 1} ports",
            "  Type             Count",
            _rule(16, 4),
            "  Management       1",
            f"  Switched         {len(ports)}",
            "",
            f"System has {len(ports)} transceiver slots",
            "  Port Manufacturer     Model            Serial Number    Rev",
            _rule(4, 16, 16, 16, 4),
            *(f"  {at:4} {x['mfgName']:16} {x['modelName']:16} {x['serialNum']:16} 20" for at, x in optics.items()),
            "",
        )
        data = {
            "systemInformation": {"name": self.model, "description": "Simulated switch", "serialNum": serial},
            "powerSupplySlots": supplies,
            "fanTraySlots": {slot: {"name": "FAN-7011M-F", "numFans": 1, "serialNum": "N/A"} for slot in "12"},
            "xcvrSlots": optics,
            "cardSlots": {},
        }
        return Reply(text, data=data)

    def _neighbors(self) -> Reply:
        heard = [(n.interface, n.name or dotted(chassis_id(n)), dotted(port_id(n))) for n in self.switch.neighbors]
        text = lines(
            f"Last table change time   : {self.switch.uptime.days} days, 0:00:00 ago",
            f"Number of table inserts  : {len(heard)}",
            *(f"Number of table {counter:9}: 0" for counter in ("deletes", "drops", "age-outs")),
            "",
            f"{'Port':13} {'Neighbor Device ID':30} {'Neighbor Port ID':22} TTL",
            _rule(13, 30, 22, 3).lstrip(),
            *(f"{short_port(local):13} {name:30} {port:22} 120" for local, name, port in heard),
        )
        rows = [
            {"port": local, "neighborDevice": name, "neighborPort": port, "ttl": 120} for local, name, port in heard
        ]
        return Reply(text, data={"lldpNeighbors": rows})

    def _neighbor_details(self) -> Reply:
        by_port: dict[str, list[Neighbor]] = {}
        for neighbor in self.switch.neighbors:
            by_port.setdefault(neighbor.interface, []).append(neighbor)
        text = "".join(
            f"Interface {port} detected {len(heard)} LLDP neighbors:\n\n" + "".join(map(_neighbor_text, heard))
            for port, heard in by_port.items()
        )
        data = {port: {"lldpNeighborInfo": list(map(_neighbor_data, heard))} for port, heard in by_port.items()}
        return Reply(text, data={"lldpNeighbors": data})


@lru_cache(maxsize=64)
def _indented(document: str) -> str:
    """Python writes indented JSON ten times as slowly as plain, and a big lab gives many equal answers."""
    return json.dumps(json.loads(document), indent=4) + "\n"


def _rule(*widths: int) -> str:
    return "  " + rule(*widths, gap=" ")


def _quoted_port(neighbor: Neighbor) -> str:
    port = port_id(neighbor)
    return dotted(port) if is_mac(port) else f'"{port}"'


def _neighbor_text(neighbor: Neighbor) -> str:
    chassis = dotted(chassis_id(neighbor))
    return lines(
        f"  Neighbor {_quoted_port(neighbor)}/{chassis}, age {datetime.now(UTC).second % 30} seconds",
        "  - Chassis ID type: MAC address (4)",
        f"    Chassis ID     : {chassis}",
        f"  - Port ID type: {'MAC address (3)' if is_mac(port_id(neighbor)) else 'Interface name (5)'}",
        f"    Port ID     : {_quoted_port(neighbor)}",
        "  - Time To Live: 120 seconds",
        neighbor.port_description and f'  - Port Description: "{neighbor.port_description}"',
        neighbor.name and f'  - System Name: "{neighbor.name}"',
        neighbor.description and f'  - System Description: "{neighbor.description}"',
        "  - System Capabilities : Bridge, Router",
        "    Enabled Capabilities: Bridge, Router",
        neighbor.address
        and f"  - Management Address Subtype: IPv4\n    Management Address        : {neighbor.address}",
        "",
    )


def _neighbor_data(neighbor: Neighbor) -> dict[str, Any]:
    port = {
        "interfaceIdType": "macAddress" if is_mac(port_id(neighbor)) else "interfaceName",
        "interfaceId": _quoted_port(neighbor),
        "interfaceId_v2": dotted(port_id(neighbor)),
        **({"interfaceDescription": neighbor.port_description} if neighbor.port_description else {}),
    }
    return {
        "chassisIdType": "macAddress",
        "chassisId": dotted(chassis_id(neighbor)),
        **({"systemName": neighbor.name} if neighbor.name else {}),
        **({"systemDescription": neighbor.description} if neighbor.description else {}),
        "systemCapabilities": {"bridge": True, "router": True},
        "lastContactTime": datetime.now(UTC).timestamp(),
        "ttl": 120,
        "managementAddresses": [{"addressType": "ipv4", "address": neighbor.address}] if neighbor.address else [],
        "neighborInterfaceInfo": port,
    }


SESSION = Eos
