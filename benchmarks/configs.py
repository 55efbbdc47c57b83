"""Generated configs of any length: 70% interfaces, 20% access list entries, 10% BGP neighbours."""

import random
import re
from collections.abc import Callable


def _address(number: int) -> str:
    return f"10.{number >> 16 & 255}.{number >> 8 & 255}.{number & 255}"


def eos(lines: int) -> str:
    text = ["hostname bench"]
    for port in range(lines * 7 // 10 // 7):
        text += [
            f"interface Ethernet{port // 64 + 1}/{port % 64 + 1}",
            f"   description to leaf{port} uplink",
            "   mtu 9214",
            "   no switchport",
            f"   ip address {_address(2 * port)}/31",
            "   priority-flow-control on",
            "   priority-flow-control priority 3 no-drop",
        ]
    for entry in range(lines * 2 // 10):
        text += [f"ip access-list EDGE-{entry // 100}"] if entry % 100 == 0 else []
        text.append(f"   {10 * (entry % 100 + 1)} permit tcp host {_address(entry)} any eq 9214")
    text.append("router bgp 64500")
    for peer in range(lines // 10 // 3):
        address = _address(2 * peer + 1)
        text += [
            f"   neighbor {address} remote-as {65000 + peer}",
            f"   neighbor {address} password 7 {peer:016X}",
            f"   neighbor {address} description leaf{peer} uplink",
        ]
    return "\n".join([*text, "end\n"])


def eos_of(name: str, lines: int) -> str:
    """With descriptions, addresses and passwords of its own, so that it shares only its shape with other devices."""
    chance = random.Random(name)
    text = eos(lines).replace("hostname bench", f"hostname {name}").replace(" to leaf", f" {name} to leaf")
    text = text.replace(" 10.0.", f" 10.{chance.randrange(256)}.")
    return re.sub(r"(?<=password 7 )\w+", lambda _: chance.randbytes(8).hex().upper(), text)


def junos(lines: int) -> str:
    text = ["set system host-name bench"]
    for port in range(lines * 7 // 10 // 4):
        interface = f"set interfaces et-{port // 64}/0/{port % 64}"
        text += [
            f'{interface} description "to leaf{port} uplink"',
            f"{interface} mtu 9214",
            f"{interface} ether-options no-flow-control",
            f"{interface} unit 0 family inet address {_address(2 * port)}/31",
        ]
    for entry in range(lines * 2 // 10 // 3):
        term = f"set firewall family inet filter EDGE-{entry // 100} term t{entry % 100}"
        text += [f"{term} from source-address {_address(entry)}/32", f"{term} from port 9214", f"{term} then accept"]
    for peer in range(lines // 10 // 2):
        neighbor = f"set protocols bgp group LEAVES neighbor {_address(2 * peer + 1)}"
        text += [f"{neighbor} peer-as {65000 + peer}", f'{neighbor} description "leaf{peer} uplink"']
    return "\n".join([*text, ""])


def edited(text: str) -> str:
    """The same config with one line in a hundred changed."""
    lines = text.split("\n")
    editable = [index for index, line in enumerate(lines) if "9214" in line or "uplink" in line]
    for index in random.Random(0).sample(editable, len(lines) // 100):
        lines[index] = lines[index].replace("9214", "9000").replace("uplink", "spare")
    return "\n".join(lines)


GENERATORS: dict[str, Callable[[int], str]] = {"eos": eos, "junos": junos}
