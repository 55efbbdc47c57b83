"""Small configs and helpers that several tests share."""

import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lab.switch import Behaviour, SwitchSpec

COMMAND = str(Path(sys.executable).with_name("netkeel"))
SECRET = "marker-community-7731"


def eos(name, *lines, peer=None, address="192.0.2.0/31", mtu=9214):
    description = f"   description to {peer} Ethernet1\n" if peer else ""
    return (
        f"no aaa root\n!\nhostname {name}\n!\nsnmp-server community {SECRET} ro\n!\n"
        + "".join(f"{line}\n" for line in lines)
        + f"interface Ethernet1\n{description}   mtu {mtu}\n   no switchport\n   ip address {address}\n!\n"
        + "interface Management1\n!\nend\n"
    )


def switch(name, **behaviour):
    return SwitchSpec(name, "eos", eos(name), behaviour=Behaviour(**behaviour))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def soon(**time):
    return datetime.now(UTC) + timedelta(**time)
