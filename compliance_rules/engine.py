"""Finds the rules and runs them."""

import importlib
import pkgutil
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from compliance_rules.rules import ByDevice, Rule
from compliance_rules.verdicts import Verdict, crash_reason, if_unread, unknown, unread_devices
from fabric_model import Fabric, natural_key
from netmodel.link import Endpoint
from netmodel.source import Unread
from netmodel.verdict import Pack, Result, Severity, Status

# Lossless rules may have declarations in place of a config, or no RoCE to judge. Users' rules have selectors,
# and the others need no config.
_ANSWER_FOR_UNREAD = (Pack.LOSSLESS, Pack.LIFECYCLE, Pack.OPERATIONS, Pack.CUSTOM)


@cache
def all_rules() -> tuple[Rule, ...]:
    """Every rule in the pack folders: by pack, then worst first, then by id."""
    rules: dict[str, Rule] = {}
    for found in _discover():
        if rules.setdefault(found.id, found) is not found:
            raise ValueError(f"Two rules have the id {found.id!r}.")
    packs, severities = list(Pack), list(Severity)
    return tuple(
        sorted(rules.values(), key=lambda one: (packs.index(one.pack), severities.index(one.severity), one.id))
    )


def _discover() -> Iterator[Rule]:
    for pack in (pack for pack in Pack if pack is not Pack.CUSTOM):
        folder = importlib.import_module(f"compliance_rules.{pack}")
        for module in pkgutil.iter_modules(folder.__path__, f"{folder.__name__}."):
            members = vars(importlib.import_module(module.name)).values()
            yield from (member for member in members if isinstance(member, Rule))


def chosen_rules(packs: Collection[Pack] | None = None, extra: Sequence[Rule] = ()) -> tuple[Rule, ...]:
    return tuple(rule for rule in (*all_rules(), *extra) if packs is None or rule.pack in packs)


def run_rules(fabric: Fabric, packs: Collection[Pack] | None = None, extra: Sequence[Rule] = ()) -> tuple[Result, ...]:
    """The results of the chosen packs, or of all: in the order of the rules, then by device and port."""
    return tuple(result for rule in chosen_rules(packs, extra) for result in run_rule(rule, fabric))


def run_rule(rule: Rule, fabric: Fabric) -> list[Result]:
    verdicts: list[Verdict] = []
    crash = None
    try:
        verdicts.extend(rule.check(fabric))
    except Exception as error:  # A faulty rule spoils only its own results, and keeps the failures that it had found.
        crash = crash_reason(error)
        verdicts = [verdict for verdict in verdicts if verdict.status is Status.FAIL]
        verdicts += (unknown(name, crash) for name, node in fabric.nodes.items() if not isinstance(node.facts, Unread))
    if crash or rule.pack not in _ANSWER_FOR_UNREAD:
        verdicts += unread_devices(fabric)
    return [_result(rule, verdict) for verdict in sorted(verdicts, key=_place)]


def judge_device(rule: Rule, fabric: Fabric, name: str) -> list[Verdict] | None:
    """One device's share of `run_rule`, in the same order. None where only `run_rule` can say, as after a crash."""
    if not isinstance(rule.check, ByDevice):
        return None
    try:
        verdicts = list(rule.check.of_device(fabric, name))
    except Exception:
        return None
    if rule.pack not in _ANSWER_FOR_UNREAD:
        verdicts += if_unread(fabric.nodes[name])
    return sorted(verdicts, key=_place) if all(verdict.device == name for verdict in verdicts) else None


def _place(verdict: Verdict) -> tuple[tuple[str, str], tuple[str, str], str]:
    subject = verdict.subject
    if isinstance(subject, Endpoint):
        return natural_key(subject.device), natural_key(subject.interface), verdict.message
    return natural_key(subject), natural_key(""), verdict.message


def _result(rule: Rule, verdict: Verdict) -> Result:
    subject = verdict.subject
    device, interface = (subject.device, subject.interface) if isinstance(subject, Endpoint) else (subject, None)
    return Result(
        rule.id,
        verdict.status,
        verdict.severity or rule.severity,
        device,
        interface,
        verdict.message,
        verdict.evidence,
        verdict.fix or rule.fix,
        verdict.declared,
        verdict.hurts,
        verdict.remedy,
    )
