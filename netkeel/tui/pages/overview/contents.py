"""What each tile says. What could not be seen is counted as unknown, or said to be, and is never a zero."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rich.text import Text

from netkeel.reports.text import count, plain
from netkeel.tui.marks import Tone, mark, tally, tone_of, when
from netkeel.tui.pages.changes import PERIODS, changes_in, gist, size_of, where
from netkeel.tui.pages.drift import drift_in, tallies_by_kind
from netkeel.tui.pages.overview.tile import Content
from netkeel.tui.shared import Shared
from netkeel.usecases.overview import Census
from netmodel.advisory import FeedKind
from netmodel.drift import DriftStatus
from netmodel.lifecycle import Match
from netmodel.source import Unread
from netmodel.verdict import Status

_BAR, _LONGEST_NAME, _CHANGES_SHOWN, _FRESH_DAYS = 16, 24, 50, 7
_VERDICTS = ("violated", "unknown", "lossy-by-design", "proven")


def sites(census: Census) -> Content:
    most = max(census.by_site.values())
    rows = [
        (plain(site or "no site"), Text.assemble(f"{n:>{len(f'{most:,}')},} ", ("━" * -(-n * _BAR // most), "cyan")))
        for site, n in census.by_site.items()
    ]
    named = sum(site is not None for site in census.by_site)
    counts = {"device" + "s" * (census.devices != 1): census.devices, "site" + "s" * (named != 1): named}
    return Content(counts, _aligned(rows), are_statuses=False, arguments={"filter": ""})


def backups(census: Census) -> Content:
    lines = [mark(f"{number:,} {cause}", tone_of(state)) for (state, cause), number in census.troubles.items()]
    note = None if lines else plain("Each was read in the last day, and is saved.", "dim")
    troubled = " ".join(f"backup={state}" for state in census.by_state)
    counts = {str(state): number for state, number in census.by_state.items()}
    return Content({**counts, "ok": census.healthy}, lines, note, arguments={"filter": troubled})


def drift(shared: Shared) -> Content:
    devices = drift_in(shared)
    statuses = Counter(device.status for device in devices)
    checks = [check for device in devices for check in device.checks]
    reasons = Counter(check.reason for check in checks if check.status is DriftStatus.UNKNOWN)
    notes = [mark(f"{number:,}: {reason}", Tone.UNKNOWN) for reason, number in reasons.most_common(3)]
    lines = [*_aligned(tallies_by_kind(devices)), *notes]
    return Content({status: statuses[status] for status in DriftStatus}, lines, arguments={"filter": ""})


def lossless(shared: Shared) -> Content:
    from netkeel.usecases.check import NO_ROCE

    pairs = sorted(shared.report().pairs or (), key=lambda pair: _VERDICTS.index(pair.verdict))
    if not pairs:
        return Content.unknown(NO_ROCE)
    verdicts = Counter(str(pair.verdict) for pair in pairs)
    rows = [(plain(f"within {p.a}" if p.a == p.b else f"{p.a} ↔ {p.b}"), mark(p.verdict)) for p in pairs]
    # A small tile shows two lines. Good news must not crowd out the doubts about it.
    doubts = [mark(caution, Tone.WARN) for caution in shared.report().cautions]
    if warnings := sum(len(pair.warnings) for pair in pairs):
        doubts.append(mark(count(warnings, "warning"), Tone.WARN))
    lines = [*_aligned(rows), *doubts] if pairs[0].verdict == "violated" else [*doubts, *_aligned(rows)]
    return Content(verdicts, lines, plain(pairs[0].reasons[0], "dim") if pairs[0].reasons else None)


def compliance(shared: Shared) -> Content:
    from compliance_rules.frameworks import all_frameworks

    report = shared.report()
    statuses, rows = report.totals(), list[tuple[Text, Text]]()
    for framework in all_frameworks():
        totals = Counter({str(status): n for status, n in report.held_to(framework).totals.items()})
        failed, passed = totals["failed"], totals["passed"]
        controls = {"failed": failed, "unknown": totals.total() - failed - passed, "passed": passed}
        rows.append((plain(framework.id), tally(controls, words=False) + plain("" if rows else "  controls", "dim")))
    return Content({one: statuses[one] for one in (Status.FAIL, Status.UNKNOWN, Status.PASS)}, _aligned(rows))


def exploited(shared: Shared) -> Content:
    from netkeel.usecases.lifecycle.vulnerabilities import assess

    assessment = shared.remember("exploited", lambda: assess(shared.workspace))
    unread = Counter(device.found.reason for device in assessment.devices if isinstance(device.found, Unread))
    if unread.total() == len(assessment.devices):
        return Content.unknown(unread.most_common(1)[0][0])
    feed = next((feed for feed in assessment.feeds if feed.kind is FeedKind.KEV), None)
    if feed is None:
        return Content.unknown("CISA's list of exploited CVEs is not imported. Run `netkeel feeds update`.")
    hits = [(device, one) for device, one in assessment.ranked() if one.kev and one.match is not Match.NOT_AFFECTED]
    worst = {device.asset.name: one.match for device, one in reversed(hits)}
    matches = Counter(worst.values())
    counts = {"affected": matches[Match.AFFECTED], "possible": matches[Match.POSSIBLE], "unknown": unread.total()}
    counts["unlisted"] = len(assessment.devices) - sum(counts.values())
    spread = Counter((one.cve, one.match) for _, one in hits)
    lines = [mark(f"{cve} on {count(n, 'device')}", tone_of(match)) for (cve, match), n in spread.items()]
    lines += [mark(f"{number:,}: {reason}", Tone.UNKNOWN) for reason, number in unread.most_common(3)]
    days = (assessment.today - feed.as_of.date()).days
    age = f"CISA's list is {count(days, 'day')} old."
    if days > _FRESH_DAYS:
        return Content(counts, [*lines[:1], mark(age, Tone.WARN), *lines[1:]], plain("Counted by device.", "dim"))
    return Content(counts, lines, plain(f"Counted by device. {age}", "dim"))


def latest_changes(shared: Shared) -> Content:
    listed = changes_in(shared, PERIODS[0])
    changes = listed.changes[::-1]
    rows = [
        (plain(when(change.time), "dim"), plain(where(change), "bold"), size_of(change), gist(change))
        for change in changes[:_CHANGES_SHOWN]
    ]
    lines = _aligned(rows) or [plain(f"None was seen in {PERIODS[0].name}.")]
    note = Text("\n").join(mark(caution, Tone.UNKNOWN) for caution in listed.cautions)
    return Content(lines=lines, note=note, arguments={"filter": ""})


def _aligned(rows: Iterable[Sequence[Text]]) -> list[Text]:
    rows = list(rows)
    for column in list(zip(*rows, strict=True))[:-1]:
        width = min(_LONGEST_NAME, max(cell.cell_len for cell in column))
        for cell in column:
            cell.truncate(width, overflow="ellipsis", pad=True)
    return [Text("  ").join(row) for row in rows]
