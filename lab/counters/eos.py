"""Arista EOS."""

from functools import lru_cache

from lab.cli.formats import short_port, table
from lab.cli.session import Reply
from lab.counters import counted_in_config
from lab.switch import Switch
from lab.traffic import QUEUES, Traffic


def _ports(switch: Switch) -> list[Traffic]:
    return counted_in_config(switch, r"^interface (Ethernet[\d/]+)$")


def pauses(switch: Switch) -> Reply:
    ports = _ports(switch)
    rows = ((short_port(p.port), str(p.pauses_received), str(p.pauses_sent)) for p in ports)
    data = {p.port: {"rxFrames": p.pauses_received, "txFrames": p.pauses_sent} for p in ports}
    return Reply(table(("Port", "RxPfc", "TxPfc"), rows), data={"interfaceCounters": data})


def discards(switch: Switch) -> Reply:
    ports = _ports(switch)
    total = sum(p.dropped for p in ports)
    rows = [*((short_port(p.port), str(p.dropped), "0") for p in ports), ("Totals", str(total), "0")]
    data = {p.port: {"inDiscards": p.dropped, "outDiscards": 0} for p in ports}
    return Reply(
        table(("Port", "InDiscards", "OutDiscards"), rows),
        data={"inDiscardsTotal": total, "outDiscardsTotal": 0, "interfaces": data},
    )


def marks(switch: Switch) -> Reply:
    return _marks(tuple(_ports(switch)))


@lru_cache(maxsize=16)
def _marks(counted: tuple[Traffic, ...]) -> Reply:
    """A queue that does not count shows a dash. The figures stand still, and laying them out is slow."""
    ports = {p.port: {str(n): str(p.in_queue(n).marked or "-") for n in QUEUES} for p in counted}
    text = "".join(
        f"{port}:\n{table(('Tx-Queue', 'Marked Packets'), queues.items())}\n" for port, queues in ports.items()
    )
    return Reply(text, data={"intfQueueCounters": {port: {"queueCounters": queues} for port, queues in ports.items()}})
