"""Runs a query through the use cases that the commands use, so with the rights of whoever asks. None writes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from glob import escape

from compliance_rules.lossless import PairVerdict
from netkeel.insights.queries import PERIODS, Query, Topic
from netkeel.insights.rows import Found
from netkeel.usecases.check import check
from netkeel.usecases.drift.find import find_drift
from netkeel.usecases.insights.find import failures_by_change, find_insights
from netkeel.usecases.insights.prose import without_secrets
from netkeel.usecases.insights.tabulating import findings_in, spell_line, tabulate
from netkeel.usecases.insights.wording import whom
from netkeel.usecases.investigate import search
from netkeel.usecases.investigate.changes import Change, list_changes
from netkeel.usecases.lifecycle.vulnerabilities import assess
from netkeel.usecases.list_inventory import list_devices
from netkeel.usecases.report_status import report_status
from netkeel.usecases.survey_store import caution_about, survey_store
from netkeel.usecases.workspace import Workspace
from netmodel.drift import DriftStatus
from netmodel.lifecycle import Match
from netmodel.source import Unread
from netmodel.verdict import Pack, Result, Severity
from netmodel.wording import count, some

_Selectors = Sequence[str]
_NO_TIME = "The time and path of the trouble. `netkeel incident` takes them."


def look_up(workspace: Workspace, query: Query) -> Found:
    wanted = {"name": query.device, "site": query.site, "role": query.role, "platform": query.platform}
    return _LOOKUPS[query.topic](workspace, [f"{key}={escape(value)}" for key, value in wanted.items() if value], query)


def _changes(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    period = query.period or "week"
    listed = list_changes(workspace, selectors, datetime.now(UTC) - PERIODS[period])
    changes, gaps, order = listed.changes[::-1], [*listed.cautions], ", newest first"
    broken: Mapping[Change, Sequence[Result]] = {}
    if query.order and changes:
        broken, doubts = failures_by_change(workspace, selectors, listed.changes)
        suspects = sorted(broken, key=lambda change: _suspicion(broken[change]))
        changes = (*suspects, *(change for change in changes if change not in broken))
        blamed = sum(len(change.devices) for change in suspects)
        order = ". None could be blamed for a failure"
        if suspects:
            culprit, failed = whom([one.device for one in suspects[0].devices]), _spell_failures(broken[suspects[0]])
            order = f". {blamed} made checks fail. The first suspect is the change to {culprit}, which broke {failed}"
        gaps += [*doubts, _NO_TIME]
    rows = [
        {"seen": one.time, "device": one.device, "version": one.version, "by": one.author}
        | {"reason": without_secrets(one.reason or ""), "change": text, "made fail": failures}
        for change in changes
        for text in [change.unknown or "; ".join(map(spell_line, change.lines))]
        for failures in [_spell_failures(broken.get(change, ()))]
        for one in change.devices
    ]
    devices = count(len({row["device"] for row in rows}), "device")
    return tabulate(f"{count(len(rows), 'change')} on {devices} in the last {period}{order}.", rows, gaps)


def _suspicion(failures: Sequence[Result]) -> tuple[bool, bool, int, int]:
    """A weak SNMP community is critical, but breaks no traffic. What has reached another site is felt the most."""
    on_ports = [one for one in failures if one.interface]
    sites = max((len(one.hurts.sites) for one in failures if one.hurts), default=0)
    return not on_ports, sites < 2, list(Severity).index((on_ports or failures)[0].severity), -len(failures)


def _spell_failures(failures: Sequence[Result]) -> str:
    return some([f"{one.rule} on {one.device} {one.interface or ''}".strip() for one in failures], 3)


def _findings(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    return findings_in(check(survey_store(workspace, selectors), workspace=workspace), query.rule)


def _lossless(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    report = check(survey_store(workspace, selectors), [Pack.LOSSLESS], workspace=workspace)
    pairs = report.pairs or ()
    rows = [
        {"sites": f"{pair.a} to {pair.b}", "verdict": pair.verdict, "why": " ".join(pair.reasons)}
        | {"warnings": len(pair.warnings) or None}
        for pair in pairs
    ]
    proven = [pair for pair in pairs if pair.verdict is PairVerdict.PROVEN]
    summary = f"RoCE is proven lossless for {len(proven)} of {count(len(pairs), 'site pair')}."
    is_sound = len(proven) == len(pairs) and not any(pair.warnings for pair in pairs)
    return replace(tabulate(summary, rows, report.cautions), has_findings=not is_sound)


def _drift(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    devices = find_drift(workspace, selectors)
    checks = [one for device in devices for one in device.checks]
    rows = [
        {"device": one.device, "differs from": one.kind, "lines": "; ".join(map(spell_line, one.diff))}
        for one in checks
        if one.status is DriftStatus.DRIFTED
    ]
    gaps = _gaps((f"{one.kind}: {one.reason}", one.device) for one in checks if one.status is DriftStatus.UNKNOWN)
    return tabulate(f"{len({row['device'] for row in rows})} of {count(len(devices), 'device')} drifted.", rows, gaps)


def _backups(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    status = report_status(workspace, selectors)
    rows = [
        {"device": one.device, "state": group.state, "reason": one.reason, "last good backup": one.last_success}
        for group in status.groups
        for one in group.devices
    ]
    return tabulate(f"{status.healthy} of {count(status.devices, 'device')} are backed up and saved.", rows)


def _vulnerabilities(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    found = assess(workspace, selectors)
    rows = [
        {"device": device.asset.name, "cve": one.cve, "match": one.match, "score": one.score}
        | {"exploited": "yes" if one.kev else "not known to be"}
        for device, one in found.ranked()
        if one.match is not Match.NOT_AFFECTED
    ]
    gaps = _gaps((one.found.reason, one.asset.name) for one in found.devices if isinstance(one.found, Unread))
    judged = sum(not isinstance(one.found, Unread) for one in found.devices)
    cves = count(len({row["cve"] for row in rows}), "CVE")
    return tabulate(f"{judged} of {count(len(found.devices), 'device')} could be assessed, with {cves}.", rows, gaps)


def _devices(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    rows = [
        {"device": asset.name}
        | {name: getattr(asset, name) for name in ("site", "role", "platform", "model", "version")}
        for asset in list_devices(workspace, selectors)
    ]
    return tabulate(f"{count(len(rows), 'device')}.", rows, is_listing=True)


def _links(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    survey = survey_store(workspace, selectors)
    fabric = survey.selected_fabric()
    rows = [{"from": link.a, "to": link.b, "known by": ", ".join(link.sources)} for link in fabric.links]
    unread = (
        (node.neighbors.reason, name) for name, node in fabric.nodes.items() if isinstance(node.neighbors, Unread)
    )
    gaps = [*survey.cautions, *_gaps(unread)]
    if doubts := len(fabric.conflicts) + len(fabric.open_questions):
        gaps.append(f"The cabling is in doubt in {count(doubts, 'place')}. `netkeel topology` lists them.")
    return tabulate(f"{count(len(rows), 'link')}.", rows, gaps, is_listing=True)


def _search(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    found = search.search(workspace, search.Query(query.text or "", ignore_case=True), selectors)
    rows = [{"device": hit.device, "line": hit.line, "in": hit.parent, "text": hit.text} for hit in found.hits]
    devices = f"{len({hit.device for hit in found.hits})} of {count(found.devices, 'device')}"
    gaps = _gaps((one.reason, one.device) for one in found.unknown)
    return tabulate(f"{count(len(rows), 'line')} on {devices}.", rows, gaps, is_listing=True)


def _insights(workspace: Workspace, selectors: _Selectors, query: Query) -> Found:
    found = find_insights(workspace, selectors)
    rows = [{"severity": one.severity, "insight": one.title, "next": one.command} for one in found.insights]
    summary = f"{count(len(rows), 'thing')} to look at, and {count(found.other_failures, 'other failure')}."
    listed = tabulate(summary, rows, (f"{spot.subject}: {spot.reason}" for spot in found.not_seen))
    return replace(listed, has_findings=bool(rows or found.other_failures))


def _gaps(unknown: Iterable[tuple[str, str]]) -> list[str]:
    """Given each reason with its device."""
    devices: dict[str, list[str]] = defaultdict(list)
    for reason, device in unknown:
        devices[reason].append(device)
    return [gap for reason, names in devices.items() for gap in caution_about(names, f"Unknown ({reason})")]


_LOOKUPS: Mapping[Topic, Callable[[Workspace, _Selectors, Query], Found]] = {
    Topic.CHANGES: _changes,
    Topic.FINDINGS: _findings,
    Topic.LOSSLESS: _lossless,
    Topic.DRIFT: _drift,
    Topic.BACKUPS: _backups,
    Topic.VULNERABILITIES: _vulnerabilities,
    Topic.DEVICES: _devices,
    Topic.LINKS: _links,
    Topic.SEARCH: _search,
    Topic.INSIGHTS: _insights,
}
