"""Answers a question: one read-only query is chosen and run, and a model may put its rows into words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from compliance_rules.engine import all_rules
from netkeel.insights.keywords import asks_for_a_cause, query_by_keywords
from netkeel.insights.queries import SUSPECTS_FIRST, Names, Query, Topic, choices_for, words_in
from netkeel.usecases.insights.consulting import Answer, Consultation
from netkeel.usecases.insights.lookups import look_up
from netkeel.usecases.insights.models import Given
from netkeel.usecases.insights.prose import without_secrets
from netkeel.usecases.insights.tabulating import tabulate
from netkeel.usecases.investigate.devices import select_some
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right

LONGEST_QUESTION = 500


@needs(Right.READ, per_site=True)
def ask(workspace: Workspace, question: str, given: Given | None = None) -> Answer:
    question = " ".join(question.split())
    if not question or len(question) > LONGEST_QUESTION or not question.isprintable():
        hint = 'Try `netkeel ask "what changed today?"`.'
        raise BadInput(f"A question is plain text of 1 to {LONGEST_QUESTION} characters.", hint=hint)
    question = without_secrets(question)
    with workspace.read() as store:
        names = names_of(select_some(store, ()))
    _refuse_strangers(question, names.devices)
    consultation, choices = Consultation(workspace, given, question), choices_for(question, names)
    query, chosen_by = consultation.choose(choices), "model"
    if query is None or query.topic is Topic.NONE:
        query, chosen_by = query_by_keywords(question, choices), "keywords"
    if query.topic is Topic.NONE:
        topics = ", ".join(topic for topic in Topic if topic is not Topic.NONE)
        hint = f"`ask` only reads, and knows of: {topics}. Put a text to search for in double quotes."
        raise BadInput("No query fits that question.", state=consultation.failure or "", hint=hint)
    query = settled(query)
    if query.topic is Topic.CHANGES and asks_for_a_cause(question):
        query = replace(query, order=SUSPECTS_FIRST)
    try:
        found = look_up(workspace, query)
    except NotFound as error:
        found = tabulate("Nothing was looked at.", (), [error.message])
    return consultation.answer(found, names, query, chosen_by)


def names_of(assets: Iterable[Asset]) -> Names:
    assets = list(assets)
    fields = ("name", "site", "role", "platform")
    devices, sites, roles, platforms = (sorted({getattr(one, field) for one in assets} - {None}) for field in fields)
    return Names(devices, sites, roles, platforms, [rule.id for rule in all_rules()])


def settled(query: Query) -> Query:
    """A device needs no narrowing, and a wrong guess at its site would find nothing."""
    return replace(query, site=None, role=None, platform=None) if query.device else query


def _refuse_strangers(question: str, devices: Sequence[str]) -> None:
    """A question about leaf9, where there are only leaf1 to leaf4, must not be answered for those."""
    known = {word for device in devices for word in words_in(device)}
    shapes = {re.sub(r"\d+", "0", word) for word in known if not word[0].isdigit()}
    for word in words_in(re.sub(r'"[^"]*"', "", question)):
        if word not in known and re.sub(r"\d+", "0", word) in shapes:
            hint = "`netkeel device list` shows the devices. To search configs for it, put it in double quotes."
            raise NotFound(f"There is no device named {word}.", hint=hint)
