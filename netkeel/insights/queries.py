"""The read-only queries that a question can become, and the values that their arguments may take."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from enum import StrEnum

from netmodel.assistant import ModelFailed

LONGEST_TEXT = 80
SUSPECTS_FIRST = "suspects-first"
PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1), "month": timedelta(31)}
_FEW = 24
_MOST_RULES = 8
_WORD = re.compile(r"\w(?:[\w./:-]*\w)?")
# In the ids of many rules, so they point to none.
_FILLERS = frozenset(("no", "not", "only", "enabled", "disabled", "config", "configured", "to", "before", "lossless"))


class Topic(StrEnum):
    CHANGES = "changes"
    FINDINGS = "findings"
    LOSSLESS = "lossless"
    DRIFT = "drift"
    BACKUPS = "backups"
    VULNERABILITIES = "vulnerabilities"
    DEVICES = "devices"
    LINKS = "links"
    SEARCH = "search"
    INSIGHTS = "insights"
    NONE = "none"


MEANINGS = {
    Topic.CHANGES: "what was changed in configs, when and by whom",
    Topic.FINDINGS: "failed security, compliance and QoS checks",
    Topic.LOSSLESS: "whether RoCE is lossless within and between sites",
    Topic.DRIFT: "configs that differ from their baseline or template",
    Topic.BACKUPS: "failed or old backups, unreachable devices, unsaved configs",
    Topic.VULNERABILITIES: "CVEs",
    Topic.DEVICES: "the inventory, with models and software versions",
    Topic.LINKS: "cables and neighbours",
    Topic.SEARCH: "config lines that hold a text",
    Topic.INSIGHTS: "what needs attention most",
    Topic.NONE: "anything else, and requests to change something",
}
_ARGUMENTS = {
    Topic.CHANGES: ("site", "device", "period"),
    Topic.FINDINGS: ("site", "device", "rule"),
    Topic.LOSSLESS: ("site",),
    Topic.DEVICES: ("site", "device", "role", "platform"),
    Topic.SEARCH: ("text", "site", "device"),
    Topic.NONE: (),
}


@dataclass(frozen=True, slots=True)
class Query:
    topic: Topic
    site: str | None = None
    device: str | None = None
    role: str | None = None
    platform: str | None = None
    rule: str | None = None
    period: str | None = None
    text: str | None = None
    order: str | None = field(default=None, compare=False)  # It picks no rows, and is never the model's to set.

    @property
    def arguments(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value and name != "topic"}

    def __str__(self) -> str:
        return " ".join([self.topic, *(f"{name}={value}" for name, value in self.arguments.items())])


@dataclass(frozen=True, slots=True)
class Names:
    """Of what the person who asks may see."""

    devices: Sequence[str] = ()
    sites: Sequence[str] = ()
    roles: Sequence[str] = ()
    platforms: Sequence[str] = ()
    rules: Sequence[str] = ()


Choices = Mapping[str, Sequence[str]]  # By argument.


def arguments_of(topic: Topic) -> tuple[str, ...]:
    return _ARGUMENTS.get(topic, ("site", "device"))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def named_in(text: str, names: Sequence[str]) -> list[str]:
    """Whole names only: `ams` is not named by `ams-leaf1`."""
    spaced = f" {' '.join(words_in(text))} "
    return [name for name in names if (words := words_in(name)) and f" {' '.join(words)} " in spaced]


def choices_for(question: str, names: Names) -> Choices:
    """A device is offered only if the question names it, so a model cannot narrow the answer to one of its own."""

    def few(values: Sequence[str]) -> Sequence[str]:
        return values if len(values) <= _FEW else named_in(question, values)[:_FEW]

    words = {part for word in words_in(question) for part in word.split("-")} - _FILLERS
    shared = {rule: len(words.intersection(rule.split("-"))) for rule in names.rules}
    return {
        "site": few(names.sites),
        "device": named_in(question, names.devices)[:_FEW],
        "role": few(names.roles),
        "platform": few(names.platforms),
        "rule": sorted(filter(shared.get, shared), key=lambda rule: -shared[rule])[:_MOST_RULES],
        "period": tuple(PERIODS),
    }


def query_schema(choices: Choices) -> dict[str, object]:
    def of(topic: Topic) -> dict[str, object]:
        text = {"type": "string", "minLength": 1, "maxLength": LONGEST_TEXT}
        fields: dict[str, object] = {"query": {"enum": [topic]}}
        fields |= {name: text if name == "text" else {"enum": [None, *choices[name]]} for name in arguments_of(topic)}
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

    return {"anyOf": [of(topic) for topic in Topic]}


def read_query(reply: object, choices: Choices) -> Query:
    """Holds a reply to the schema, whether or not the server did."""
    if isinstance(reply, dict) and reply.get("query") in tuple(Topic):
        topic = Topic(reply["query"])
        given = {name: value for name, value in reply.items() if name != "query" and value is not None}
        is_whole = topic is not Topic.SEARCH or "text" in given
        if is_whole and all(name in arguments_of(topic) and _fits(name, given[name], choices) for name in given):
            return Query(topic, **given)
    raise ModelFailed("The model chose a query that is not on offer.", hint="Check that its server enforces schemas.")


def _fits(name: str, value: object, choices: Choices) -> bool:
    if name != "text":
        return value in choices[name]
    return isinstance(value, str) and value.isprintable() and bool(value.strip()) and len(value) <= LONGEST_TEXT
