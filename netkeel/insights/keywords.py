"""Chooses a query by the words of a question, where there is no model to do it."""

import re

from netkeel.insights.queries import LONGEST_TEXT, Choices, Query, Topic, arguments_of, named_in, words_in

# The first that fits wins. Each is the start of a word.
_TOPICS = {
    Topic.VULNERABILITIES: "cve|vulnerab|exploit|advisor|kev",
    Topic.DRIFT: "drift|baseline|golden|template",
    Topic.BACKUPS: "backup|back up|backed|unreachable|unsaved|startup",
    Topic.CHANGES: "chang|modif|edit|diff\\b|happened",
    Topic.INSIGHTS: "attention|insight|unusual|flap|counter|worr|priorit(?:y|ies) today",
    Topic.LOSSLESS: "lossless|lossy|roce|rdma",
    Topic.FINDINGS: "fail|finding|check|complian|violat|harden|audit|secur|wrong|problem",
    Topic.LINKS: "link|cabl|neighbo|connect|topolog|lldp",
    Topic.DEVICES: "inventory|version|model|serial|how many|list\\b",
}
_PERIODS = {
    "month": "month",
    "week": "week|days|yesterday",
    "day": "today|hours|night|morning|day",
    "hour": "hour|minute",
}
_TROUBLE = re.compile(
    r"(?i)\b(?:br(?:oke|oken|eaks?|eaking)|outage|incident|caus\w+|culprit|blame|went (?:down|wrong)|stopped|"
    r"before .{0,60}\b(?:fail|drop|down|die|los[st])\w*)\b"
)
_SOUGHT = re.compile(r'"([^"]+)"|`([^`]+)`|(?<!\w)\'([^\']+)\'(?!\w)|\b([0-9]{1,3}(?:\.[0-9]{1,3}){3})\b')


def query_by_keywords(question: str, choices: Choices) -> Query:
    words = words_in(question)
    # A device called core-edit1 does not ask for changes.
    own = {word for name in choices["device"] for word in words_in(name)}
    text = " ".join(word for word in words if word not in own)
    sought = _SOUGHT.search(question)
    singular = " ".join([*words, *(re.sub("ves$", "f", word).removesuffix("s") for word in words)])
    found = {name: _only(named_in(singular, choices[name])) for name in ("site", "device", "role", "platform")}
    found["rule"] = _only(named_in(question, choices["rule"]) or list(choices["rule"]))
    found["period"] = next((period for period, signs in _PERIODS.items() if re.search(rf"\b(?:{signs})", text)), None)
    found["text"] = sought[sought.lastindex or 0][:LONGEST_TEXT].strip() if sought else None
    topic = next((topic for topic, signs in _TOPICS.items() if re.search(rf"\b(?:{signs})", text)), None)
    if named_in(question, choices["rule"]):
        topic = Topic.FINDINGS
    elif found["text"] and topic in (None, Topic.DEVICES):
        topic = Topic.SEARCH
    elif topic in (None, Topic.LINKS) and asks_for_a_cause(question):
        topic = Topic.CHANGES
    elif topic is not None or not choices["rule"]:
        # A stray word must not narrow a general question to one rule.
        topic, found["rule"] = topic or (Topic.DEVICES if found["device"] or found["role"] else Topic.NONE), None
    else:
        topic = Topic.FINDINGS
    return Query(topic, **{name: found[name] for name in arguments_of(topic)})


def asks_for_a_cause(question: str) -> bool:
    return bool(_TROUBLE.search(question))


def _only(names: list[str]) -> str | None:
    """With two, neither is left out."""
    return names[0] if len(names) == 1 else None
