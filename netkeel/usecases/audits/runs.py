"""Keeps the report of a check, and gives it back later as it was."""

import json
from collections import Counter
from dataclasses import replace
from datetime import timedelta

from cmdb import runs
from cmdb.devices import device_ids
from cmdb.findings import Key, fixed_since, track_findings
from cmdb.snapshot import Transaction
from cmdb.versions import read_version
from netkeel.usecases.audits.provenance import with_digests
from netkeel.usecases.audits.record import SUMMARY, pack_report, unpack_report, version_of
from netkeel.usecases.results import CheckReport, Fixed, RunSummary
from netkeel.usecases.rights import needs, require
from netkeel.usecases.workspace import Workspace
from netmodel.capture import Config
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.verdict import Result, Status

_TREND_LENGTH = 30
_FIXED_SHOWN_FOR = timedelta(days=366)
_FAILING = (Status.FAIL, Status.EXCEPTED)


def keep_run(workspace: Workspace | None, report: CheckReport) -> CheckReport:
    """Returns the report with its run's number, its trend, and the dates of its findings."""
    report = with_digests(report)
    if workspace is None or (provenance := report.provenance) is None or provenance.at:
        raise BadInput("Only a check of the store as it is now can be kept.", hint="Leave out --keep.")
    require(workspace, Right.OPERATE, "keep run", per_site=False)
    framework = report.framework.id if report.framework else ""
    # Only runs that asked the same question belong in one trend.
    series = json.dumps([sorted(report.scope.split()), framework, provenance.packs, *provenance.options])
    with workspace.write() as store:
        earlier = [SUMMARY.validate_json(one) for one in runs.read_summaries(store, series, _TREND_LENGTH - 1)]
        versions = {name: number for name, node in report.fabric.nodes.items() if (number := version_of(node))}
        run_id = runs.open_run(store, series, versions, f"{framework or 'all rules'} on {report.scope}")
        summary = _summary(run_id, report, workspace.actor)
        report = _dated(store, " ".join((framework, *provenance.options)), report)
        report = replace(report, provenance=replace(provenance, run=run_id), trend=(*earlier, summary))
        runs.fill_run(store, run_id, SUMMARY.dump_json(summary), pack_report(report, device_ids(store)))
    return report


@needs(Right.READ)
def list_runs(workspace: Workspace, limit: int) -> list[RunSummary]:
    with workspace.read() as store:
        return [SUMMARY.validate_json(one) for one in runs.read_summaries(store, None, limit)]


@needs(Right.READ)
def read_run(workspace: Workspace, run_id: int) -> CheckReport:
    with workspace.read() as store:
        packed, names = runs.read_run(store, run_id), {number: name for name, number in device_ids(store).items()}

    def pinned(device_id: int, number: int) -> tuple[str, Config]:
        with workspace.read() as store:
            stored = read_version(store, names[device_id], number)
        return stored.version.platform, stored.config

    return unpack_report(packed, pinned)


@needs(Right.ADMINISTER)
def remove_run(workspace: Workspace, run_id: int, reason: str | None = None) -> None:
    """Its configs can then be pruned."""
    with workspace.write(reason) as store:
        runs.remove_run(store, run_id)


def _summary(run_id: int, report: CheckReport, operator: str) -> RunSummary:
    checks = Counter(result.status for result in report.results)
    return RunSummary(
        run_id,
        report.time,
        operator,
        report.scope,
        report.framework.id if report.framework else None,
        len(report.fabric.nodes),
        {status: checks[status] for status in Status},
        dict(assessment.totals) if (assessment := report.assessment()) else {},
    )


def _dated(store: Transaction, yardstick: str, report: CheckReport) -> CheckReport:
    """Each framework and set of options has findings of its own: a run by a looser figure has fixed nothing."""

    def key_of(result: Result) -> Key:
        return result.rule, result.device, result.interface or ""

    nodes = report.fabric.nodes
    spoken = {(result.rule, result.device) for result in report.results if result.device in nodes}
    clouded = {key_of(result) for result in report.results if result.status is Status.UNKNOWN}

    def is_settled(key: Key) -> bool:
        # A failure that has merely dropped out of sight has not been fixed.
        return key[:2] in spoken and key not in clouded and (*key[:2], "") not in clouded

    failing = {key_of(result) for result in report.results if result.status in _FAILING}
    first_seen = track_findings(store, yardstick, report.time, failing, is_settled)
    ran = {rule.id for rule in report.rules}
    return replace(
        report,
        results=tuple(
            replace(result, first_seen=first_seen[key_of(result)]) if result.status in _FAILING else result
            for result in report.results
        ),
        fixed=tuple(
            Fixed(rule, device, interface or None, seen, fixed)
            for (rule, device, interface), seen, fixed in fixed_since(store, yardstick, report.time - _FIXED_SHOWN_FOR)
            if rule in ran and device in nodes
        ),
    )
