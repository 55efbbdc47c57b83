"""Works a push out: who gets what, in which batch, and what would come of it. Nothing here sends config."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fabric_model import natural_key
from fabric_model.redundancy import in_batches
from fabric_model.wording import listing
from netkeel.usecases.changing import Plan
from netkeel.usecases.changing.review import review
from netkeel.usecases.lossless.mend import mend_findings
from netkeel.usecases.pushing.partners import redundancy_of
from netkeel.usecases.pushing.planning import plan_snippets, plan_undo, refresh
from netkeel.usecases.pushing.proposal import Proposal, masked_review
from netkeel.usecases.pushing.record import idle_push
from netkeel.usecases.pushing.sources import Sources
from netkeel.usecases.rights import needs, note_refusal
from netkeel.usecases.select import no_selector, select_assets
from netkeel.usecases.survey_store import survey_store
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits
from netmodel.asset import Asset
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.procedure import Risk
from netmodel.pushing import UNTOUCHED, UNTRIED, Pace, Push

_FIXES = "fabric fix"


@needs(Right.OPERATE, per_site=True)
def propose(workspace: Workspace, sources: Sources, selectors: Sequence[str], pace: Pace, limits: Limits) -> Proposal:
    assets = _selected(workspace, selectors)
    sources.require_rights(workspace, assets)
    with workspace.read() as store:
        rendered = sources.snippets(store, assets)
    snippets = {asset.name: rendered.get(asset.name) for asset in assets}
    unread = refresh(workspace, snippets, limits)
    return _completed(workspace, plan_snippets(workspace, sources.label, pace, snippets, unread))


@needs(Right.OPERATE, per_site=True)
def propose_fixes(
    workspace: Workspace, selectors: Sequence[str], rules: Sequence[str], pace: Pace, limits: Limits
) -> Proposal:
    """The neighbours are backed up too, since a fix often gives a port the value at the link's other end."""
    names, fabric = dict.fromkeys(one.name for one in _selected(workspace, selectors)), survey_store(workspace).fabric
    cabled = {end.device for link in fabric.links for end in link.ends if {link.a.device, link.b.device} & names.keys()}
    around = [name for name in sorted(cabled - names.keys()) if fabric.nodes[name].asset.address]
    unread = refresh(workspace, [*names, *around], limits)
    mending = mend_findings(replace(survey_store(workspace), selected=frozenset(names.keys() - unread.keys())), rules)
    fixes = {fix.device: fix.snippet for fix in mending.fixes}
    draft = plan_snippets(workspace, _FIXES, pace, {name: fixes.get(name) for name in names}, unread)
    return _completed(workspace, replace(draft, unmended=mending.unmended))


@needs(Right.OPERATE, per_site=True)
def propose_rest(
    workspace: Workspace, number: int, selectors: Sequence[str], changes: Mapping[str, int | bool], limits: Limits
) -> Proposal:
    """For the devices that surely lack the change, those that failed last. `changes` are to the push's own pace."""
    push = idle_push(workspace, number)
    if push.was_taken_back:
        raise BadInput(f"Push {number} was undone, so it cannot be resumed.", hint="Start a new one.")
    steps = [push.steps[name] for name in _among(workspace, push, selectors)]
    left = [step for step in steps if step.standing in UNTOUCHED and step.snippet is not None]
    left.sort(key=lambda step: step.standing not in UNTRIED)
    snippets = {step.device: step.snippet for step in left}
    pace = replace(push.heading.pace, **changes)  # type: ignore[arg-type]
    draft = plan_snippets(workspace, push.heading.label, pace, snippets, refresh(workspace, snippets, limits))
    # A failure stays on record until the device has had its turn again.
    earlier = {name: replace(push.steps[name], before=plan.before.version) for name, plan in draft.plans.items()}
    return _completed(workspace, replace(draft, steps={**draft.steps, **earlier}, continues=push))


@needs(Right.OPERATE, per_site=True)
def propose_undo(workspace: Workspace, number: int, selectors: Sequence[str], limits: Limits) -> Proposal:
    push = idle_push(workspace, number)
    return _completed(workspace, plan_undo(workspace, push, _among(workspace, push, selectors), limits))


def _selected(workspace: Workspace, selectors: Sequence[str]) -> list[Asset]:
    if not selectors or not all(selector.partition("=")[2 if "=" in selector else 0].strip() for selector in selectors):
        raise no_selector("Nothing was sent.")
    with workspace.read() as store:
        return sorted(select_assets(store, selectors), key=lambda asset: natural_key(asset.name))


def _among(workspace: Workspace, push: Push, selectors: Sequence[str]) -> list[str]:
    if not selectors:
        return sorted(push.steps, key=natural_key)
    if names := [asset.name for asset in _selected(workspace, selectors) if asset.name in push.steps]:
        return names
    raise BadInput(f"Push {push.id} has none of those devices.", hint=f"`netkeel push show {push.id}` lists its own.")


def _completed(workspace: Workspace, draft: Proposal) -> Proposal:
    doubts = draft.doubts
    cautions = [f"Left alone, because their state is in doubt: {listing(doubts)}."] if doubts else []
    if not draft.plans:
        return replace(draft, cautions=cautions)
    survey = survey_store(workspace.unrestricted())
    configs = {name: plan.after for name, plan in draft.plans.items()}
    redundancy, pace, risks = redundancy_of(survey, configs), draft.pace, dict[Risk, list[str]]()
    for name, plan in draft.plans.items():
        undo = _risks_of_undo(plan, cautions) if pace.undo and not draft.undoing else ()
        for risk in {*plan.risks, *undo}:
            risks.setdefault(risk, []).append(name)
    if not draft.undoing:
        canaries = _canaries(draft.plans, pace.canary)
        first = in_batches(canaries, pace.batch, redundancy)
        rest = in_batches((name for name in draft.plans if name not in canaries), pace.batch, redundancy)
        draft = replace(draft, batches=[*first, *rest], canary_batches=len(first))
    if pace.batch > 1 and (loners := [name for name in draft.plans if name in redundancy.loners]):
        cautions.append(f"Changed alone in their site, because their partner cannot be told: {listing(loners)}.")
    reviewed = masked_review(review(workspace, survey, configs), draft.masks)
    if reviewed.objections and not draft.undoing:
        note_refusal(workspace, f"push:{draft.label}", f"unless overridden: {listing(reviewed.objections)}")
    return replace(
        draft,
        redundancy=redundancy,
        review=reviewed,
        risks=dict(sorted(risks.items())),
        cautions=(*cautions, *survey.cautions),
    )


def _canaries(plans: Mapping[str, Plan], count: int) -> dict[str, None]:
    """One of each platform before a second of any."""
    seen, turn = Counter[str](), {}
    for name, plan in plans.items():
        seen[plan.intent.platform] += 1
        turn[name] = seen[plan.intent.platform]
    return dict.fromkeys(sorted(plans, key=turn.__getitem__)[:count])


def _risks_of_undo(plan: Plan, cautions: list[str]) -> Iterator[Risk]:
    """Nobody may be there to ask when the time comes."""
    try:
        yield from replace(plan.intent, before=plan.intent.after, after=plan.intent.before, snippet=None).script().risks
    except BadInput:
        cautions.append(f"{plan.device} could not be undone: no sure way back to its present config was found.")
