"""Tells from a text alone whose config it is, or whether it is one at all."""

import re

from platforms import parts
from platforms.limits import MAX_CHARACTERS, MAX_LINE_LENGTH
from platforms.platform import LIKELY, Platform
from platforms.registry import discovered
from platforms.terminal import clean

# Documents, scripts and templates quote configs without being one.
_QUOTES_CONFIG = re.compile(r"\n(?:```|~~~\w|\{%|#!/|diff --git |<\?xml|<!DOCTYPE|<html)")
_STRUCTURED = re.compile(
    r"\A\s*\{[\s\S]*\"(?:DEVICE_METADATA|PORT|INTERFACE|BGP_NEIGHBOR|srl_nokia[\w:-]+)\"\s*:|^- set:[ \t]*$",
    re.MULTILINE,
)
_CONFIG_LINE = re.compile(
    r"[ \t]*(?:(?:no )?(?:(?:host|sys|switch)-?name \S+$|interfaces? \S+(?: \S+)?(?: \{)?$|vlan \d[\d,-]*(?: \{)?$"
    r"|(?:ip|ipv4|ipv6) (?:address|route|routing|access-list|prefix-list|domain)\b|router (?:bgp|ospf|isis)\b"
    r"|snmp-server \w|ntp server \S|feature [\w-]+$|switchport\b|spanning-tree \w|username \S+ (?:pass|sec|priv)"
    r"|access-list \S+ \w|neighbor [\d.:a-f]+ \w|line (?:vty|con)|iface \S+|logging (?:host|server) \S)"
    r"|nv (?:un)?set \w|net add \w|set (?:/|system|interfaces?|protocols|routing-options|groups|deviceconfig|firewall)"
    r"|(?:system|interfaces|protocols|routing-options|firewall|snmp|network-instance \S+) \{$|host-name \S+;"
    r"|config (?:system|firewall|router) \w|/(?:interface|ip|system) \w)"
)
_SENTENCE = re.compile(r"[ \t]*(?:[-*>] )?[A-Z][a-z]*,?(?: [^\s]+){5}")


def detect(text: str) -> Platform | None:
    """The platform that clearly fits best. A wrong parse gives false passes, so a tie gives none."""
    candidate = _candidate(text)
    scores = [(platform.score(candidate), platform) for platform in discovered() if platform.score]
    best = max(score for score, _ in scores)
    winners = [platform for score, platform in scores if score == best]
    return winners[0] if best >= LIKELY and len(winners) == 1 else None


def contradicted_by(platform: Platform, text: str) -> Platform | None:
    """The platform that a text plainly is, where nothing in it speaks for the stated one."""
    if platform.score is None or platform.score(_candidate(text)):
        return None
    return detect(text)


def advertised_by(description: str) -> Platform | None:
    """The platform that an LLDP system description names, if it names just one."""
    named = [p for p in discovered() if p.lldp_description and p.lldp_description.search(description)]
    return named[0] if len(named) == 1 else None


def looks_like_config(text: str) -> bool:
    """Whether this is some vendor's config, parsable or not."""
    candidate = _candidate(text)
    if _STRUCTURED.search(candidate) or detect(candidate):
        return True
    lines = [line[:MAX_LINE_LENGTH].rstrip() for line in candidate.split("\n")]
    statements = sum(1 for line in lines if _CONFIG_LINE.match(line))
    # A long legal banner can hold more sentences than a small config holds lines that we know.
    return statements >= 2 and 5 * statements > sum(1 for line in lines if _SENTENCE.match(line))


def _candidate(text: str) -> str:
    """Empty for a text that cannot be a config. The mark of a document counts only above any banner or script."""
    if len(text) > MAX_CHARACTERS:
        return ""
    cleaned = clean(text)
    for platform in discovered():
        if platform.companion:  # A second part is in another platform's syntax, and must not speak for the whole.
            cleaned = parts.split(platform.companion, cleaned).main
    quote = _QUOTES_CONFIG.search("\n" + cleaned)
    in_banner = quote and re.search(r"^banner ", cleaned[: quote.start()], re.MULTILINE)
    return "" if quote and not in_banner else cleaned
