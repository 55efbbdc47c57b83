"""The shape of an IOS-like config within a terminal session."""

import re

from netmodel.capture import Completeness
from platforms.indented.reader import Dialect
from platforms.platform import Framing

END = re.compile(r"end\s*$")
# `%SYS-5-CONFIG_I` and its like are log messages, not errors.
PERCENT_ERROR = r"% ?(?![A-Z0-9_]+-(?:[A-Z0-9_]+-)?\d-)(?!Warning|WARNING)[A-Za-z]"

_STATEMENT = re.compile(
    r"\s*(?:no |default )?(?:aaa|access-list|agent|alias|archive|arp|banner|bfd|bgp|boot|class-map|clock|control-plane"
    r"|crypto|daemon|description|dot1x|enable|errdisable|event|event-handler|feature|flow|frr|hardware|hostname|int"
    r"|interface|ip|ipv6|key|lacp|license|line|lldp|load-interval|log|logging|mac|management|mlag|monitor|mpls|mtu"
    r"|neighbor|ntp|password|platform|policy-map|priority-flow-control|ptp|qos|queue-monitor|radius|radius-server"
    r"|route-map|router|service|sflow|snmp-server|spanning-tree|switchport|system|tacacs|tacacs-server|track"
    r"|transceiver|username|version|vlan|vrf|vtp)(?: +[^\s:]|(?<=archive)\s*$|(?<=control-plane)\s*$)"
)


def framing(
    dialect: Dialect,
    *,
    header: str,
    refusal: str = PERCENT_ERROR,
    author: str | None = None,
    unmarked: Completeness = Completeness.UNVERIFIED,
    statements: str | None = None,
) -> Framing:
    """`unmarked` is what a text with neither header nor end marker counts as. `statements` adds to the family's."""
    comment = rf"\s*[{re.escape(dialect.comments)}]"
    return Framing(
        statement=re.compile(f"{_STATEMENT.pattern}|{statements}") if statements else _STATEMENT,
        plausible=re.compile(rf"{comment}|\s*[a-z0-9][\w./-]*(?:\s|$)"),
        comment=re.compile(comment),
        refusal=re.compile(refusal),
        completeness=lambda _: unmarked,
        text_end=dialect.text_end,
        header=re.compile(header),
        author=re.compile(author) if author else None,
    )
