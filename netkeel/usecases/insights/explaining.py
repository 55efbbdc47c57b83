"""Explains a diff or a finding: in netkeel's own words, and in a model's if there is one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path

from cmdb.devices import find_asset
from compliance_rules.engine import all_rules, chosen_rules
from netkeel.usecases.audits.grounds import Basis
from netkeel.usecases.check import check
from netkeel.usecases.insights.asking import names_of
from netkeel.usecases.insights.consulting import Answer, Consultation
from netkeel.usecases.insights.models import Given
from netkeel.usecases.insights.tabulating import findings_in, spell_line, tabulate
from netkeel.usecases.list_inventory import list_devices
from netkeel.usecases.own_rules import own_rules
from netkeel.usecases.read_history import diff_configs
from netkeel.usecases.rights import needs
from netkeel.usecases.survey import Survey
from netkeel.usecases.survey_store import survey_store
from netkeel.usecases.workspace import Workspace
from netmodel.change import DiffLine, Mark
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right
from netmodel.wording import count, some

_SECTIONS_NAMED = 5


@needs(Right.READ, per_site=True)
def explain(workspace: Workspace, subject: str, more: Sequence[str] = (), given: Given | None = None) -> Answer:
    """A rule and selectors, or one or two versions as `diff` takes them."""
    with workspace.read() as store:
        is_device = "@" in subject or find_asset(store, subject) is not None
    if not is_device or any(rule.id == subject for rule in all_rules()):
        return _explain_finding(workspace, survey_store(workspace, more), subject, Basis(), given)
    if more[1:]:
        raise BadInput("A diff is between two versions at most.", hint="Write `netkeel explain leaf1@3 leaf1@5`.")
    difference = diff_configs(workspace, subject, more[0] if more else None)
    if difference.before is None:
        raise BadInput(f"{difference.after} is the first version, so it has no diff.", hint="Name two versions.")
    rows = [{"line": line.line, "text": spell_line(line)} for line in difference.lines]
    found = tabulate(f"From {difference.before} to {difference.after}: {_summary(difference.lines)}.", rows)
    question = "What does this config change do, and what could it affect? Lines with + were added, and - removed."
    return Consultation(workspace, given, question).answer(found, names_of(list_devices(workspace)))


def explain_in_files(survey: Survey, folder: Path, rule: str, given: Given | None = None) -> Answer:
    return _explain_finding(None, survey, rule, Basis(folder=folder), given)


def _explain_finding(
    workspace: Workspace | None, survey: Survey, name: str, basis: Basis, given: Given | None
) -> Answer:
    rules = {rule.id: rule for rule in chosen_rules(None, own_rules(survey, workspace))}
    if (rule := rules.get(name)) is None:
        close = get_close_matches(name, [*rules, *survey.fabric.nodes], n=1)
        hint = f"Did you mean {close[0]}?" if close else "`netkeel rules list` shows the rules."
        raise NotFound(f"There is no {'rule or device' if workspace else 'rule'} named {name}.", hint=hint)
    found = findings_in(check(survey, [rule.pack], workspace=workspace, basis=basis), rule.id)
    found = replace(found, summary=f"{rule.id}: {rule.title}\nWhy: {rule.rationale}\nFix: {rule.fix}\n{found.summary}")
    question = "What does this finding mean here, why does it matter, and how is it fixed?"
    names = names_of(node.asset for node in survey.fabric.nodes.values())
    return Consultation(workspace, given, question).answer(found, names)


def _summary(lines: Sequence[DiffLine]) -> str:
    if not lines:
        return "they do not differ"
    marks = Counter(line.mark for line in lines)
    tops = (
        line.text.rstrip(" {:") for line, below in pairwise(lines) if line.text[:1].strip() and below.text[:1] == " "
    )
    sections = list(dict.fromkeys(tops))
    where = f"; it touches {some(sections, _SECTIONS_NAMED)}" if sections else ""
    return f"{count(marks[Mark.ADDED], 'line')} added and {marks[Mark.REMOVED]:,} removed{where}"
