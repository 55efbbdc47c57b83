"""Runs the rules over a survey."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from compliance_rules import Rule
from compliance_rules.engine import chosen_rules
from compliance_rules.frameworks import all_frameworks, with_citations
from compliance_rules.lossless import PairVerdict, SitePair, site_pairs
from compliance_rules.lossless.pairs import EXAMINING_RULE
from compliance_rules.operations.waivers import waiving
from fabric_model.roce import NO_SITE
from netkeel.usecases.audits.grounds import Basis, Grounds, gather
from netkeel.usecases.audits.provenance import as_bytes, redactor, rule_set_digest
from netkeel.usecases.own_rules import own_rules
from netkeel.usecases.results import CheckReport, Provenance
from netkeel.usecases.scaling import is_many
from netkeel.usecases.scaling.cores import few_collections
from netkeel.usecases.scaling.judging import judge_all
from netkeel.usecases.survey import Survey
from netmodel.errors import BadInput
from netmodel.verdict import Pack, Result

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace

NO_ROCE = (
    "No RoCE was found: no port has PFC, and none is declared. Only MTUs and LAGs were checked; RoCE is not proven."
)


@few_collections()
def check(
    survey: Survey,
    packs: Collection[Pack] | None = None,
    *,
    single_failures: bool = False,
    extra_rules: Sequence[Rule] = (),
    workspace: "Workspace | None" = None,
    basis: Basis | None = None,
) -> CheckReport:
    """Changes nothing. `workspace` is the store that was surveyed, for its policy, exceptions, rules and records.

    With a framework and no packs, only the rules that it cites are run. `single_failures` also looks for deadlock with
    any one link down.
    """
    basis, now = basis or Basis(), datetime.now(UTC)
    extra = (*extra_rules, *own_rules(survey, workspace, basis.rules))
    every = chosen_rules(None, extra)
    framework = with_citations(basis.framework, extra) if basis.framework else None
    rules = [one for one in chosen_rules(packs, extra) if packs or not framework or framework.citing(one.id)]
    if packs and not rules:
        raise BadInput("There are no rules of your own to run.", hint="Name a file of them with --rules.")
    grounds = gather(survey, workspace, basis, rules, {rule.id for rule in every}, now)
    fabric = grounds.fabric
    if single_failures:
        fabric = replace(
            fabric, roce=replace(fabric.roce, settings=replace(fabric.roce.settings, single_failures=True))
        )
    survey = replace(survey, fabric=fabric)
    results = judge_all(rules, fabric, survey.memo)
    is_proof = any(rule.pack is Pack.LOSSLESS for rule in rules)
    pairs = judge_pairs(survey, list(results.notable(EXAMINING_RULE))) if is_proof else None
    in_scope = results if survey.selected is None else results.within(survey.covers)
    excepted = in_scope.amended(waiving(grounds.waivers, now.date()))
    used = {result.exception for result in excepted.notable()}
    return CheckReport(
        survey.scope,
        now,
        survey.selected_fabric(),
        tuple(rules),
        excepted if is_many(len(fabric.nodes)) else tuple(excepted),
        survey.skipped,
        (*survey.cautions, *grounds.cautions, *_stray_citations(extra), *([NO_ROCE] if pairs == () else [])),
        pairs,
        framework,
        replace(_provenance(workspace, basis, grounds, rules, every), options=_options(basis, single_failures)),
        tuple(waiver for waiver in grounds.waivers if survey.covers(waiver.devices) or waiver.id in used),
        redacted=redactor(fabric, survey.config_of),
    )


def _provenance(
    workspace: "Workspace | None", basis: Basis, grounds: Grounds, rules: Sequence[Rule], every: Sequence[Rule]
) -> Provenance:
    return Provenance(
        version("netkeel"),
        workspace.actor if workspace else None,
        _from_here(basis.folder if basis.folder.is_dir() else basis.folder.parent) if basis.folder else None,
        basis.at,
        tuple(dict.fromkeys(rule.pack for rule in rules if rule.pack is not Pack.CUSTOM)),
        rule_set_digest(rules),
        tuple(rule.id for rule in every if rule not in rules),
        grounds.in_force.source,
        grounds.in_force.thresholds,
        grounds.feeds,
        grounds.left_out,
    )


def _from_here(folder: Path) -> str:
    """Pipelines often give a full path, but their viewers look for files from the top of the checkout."""
    if folder.is_absolute() and (real := folder.resolve()).is_relative_to(here := Path.cwd()):
        return str(real.relative_to(here))
    return str(folder)


def _options(basis: Basis, single_failures: bool) -> tuple[str, ...]:
    # Feeds are named anew each day, so which files they came from does not make it another question.
    given = {
        f"--policy {basis.policy}": basis.policy,
        "--feeds": basis.feeds,
        "--single-failures": single_failures,
        **{f"--rules {path}": path for path in basis.rules},
    }
    return tuple(as_bytes(option).decode() for option, value in given.items() if value)


def _stray_citations(rules: Sequence[Rule]) -> list[str]:
    return [
        f"The rule {rule.id} cites {citation}, which is not FRAMEWORK:CONTROL for a framework that netkeel has."
        for rule in rules
        for citation in rule.controls
        if not any(one.is_called(citation.partition(":")[0]) and ":" in citation for one in all_frameworks())
    ]


def judge_pairs(survey: Survey, results: Sequence[Result]) -> tuple[SitePair, ...]:
    """Those that touch a selected device's site, judged on the whole fabric."""
    sites = {node.asset.site or NO_SITE for name, node in survey.fabric.nodes.items() if survey.covers([name])}
    every = site_pairs(survey.fabric, results)
    pairs = [pair for pair in every if pair.a in sites or pair.b in sites] or every
    doubts = survey.doubts

    def doubted(pair: SitePair) -> SitePair:
        verdict = pair.verdict if pair.verdict is PairVerdict.VIOLATED else PairVerdict.UNKNOWN
        return replace(pair, verdict=verdict, reasons=(*pair.reasons, *doubts))

    return tuple(map(doubted, pairs) if doubts else pairs)
