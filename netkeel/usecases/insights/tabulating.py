"""Turns results into rows of redacted text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice

from cmdb.timeline import spell_time
from netkeel.insights.rows import Found, Row
from netkeel.usecases.results import CheckReport
from netmodel.change import DiffLine
from netmodel.verdict import WORST_FIRST, Result, Status, worst_first
from netmodel.wording import count
from platforms.redaction import redact_prose

_MOST_ROWS = 200


def tabulate(
    summary: str, rows: Sequence[Mapping[str, object]], gaps: Iterable[str] = (), *, is_listing: bool = False
) -> Found:
    kept = tuple(map(_row, islice(rows, _MOST_ROWS)))
    return Found(summary, kept, len(rows), bool(rows) and not is_listing, tuple(map(redact_prose, gaps)), is_listing)


def spell_line(line: DiffLine) -> str:
    return f"{line.mark} {line.text.strip()}{f' ({line.note})' if line.note else ''}".strip()


def findings_in(report: CheckReport, rule: str | None) -> Found:
    results = [result for result in report.results if rule in (None, result.rule)]
    by_status = {status: [one for one in results if one.status is status] for status in WORST_FIRST}
    failing, unknown = by_status[Status.FAIL], by_status[Status.UNKNOWN]
    listed = sorted([*failing, *unknown, *by_status[Status.EXCEPTED]], key=worst_first)
    tally = ", ".join(f"{len(found):,} {status}" for status, found in by_status.items() if found)
    summary = (
        f"{count(len(results), 'check')} on {count(len(report.fabric.nodes), 'device')}: {tally or 'none applies'}."
    )
    gaps = [*report.cautions, *(f"{one.file} was not used: {one.reason}" for one in report.skipped if one.failed)]
    gaps += [f"{count(len(unknown), 'check')} could not be judged."] if unknown else []
    rows = [
        {"status": one.status, "severity": one.severity, "rule": one.rule, "device": one.device}
        | {"port": one.interface, "message": one.message}
        | ({"evidence": _evidence(one), "fix": one.fix if one.status is Status.FAIL else None} if rule else {})
        for one in listed
    ]
    return replace(tabulate(summary, rows, gaps), has_findings=bool(failing))


def _evidence(result: Result) -> str:
    return "; ".join(
        f"line {one.line}: {one.text.strip()}"
        for one in result.evidence[:2]
        if one.line and one.device == result.device
    )


def _row(values: Mapping[str, object]) -> Row:
    return {
        name: spell_time(value) if isinstance(value, datetime) else redact_prose(str(value))
        for name, value in values.items()
        if value not in (None, "")
    }
