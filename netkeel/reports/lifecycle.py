"""Feeds, vulnerabilities and support dates, for the terminal and as JSON."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from netkeel.reports.json import Document
from netkeel.reports.text import count, indented, plain, some, table
from netmodel.advisory import Feed, FeedKind
from netmodel.lifecycle import Match, Vulnerability
from netmodel.source import Unread

if TYPE_CHECKING:
    from netkeel.usecases.lifecycle.end_of_life import Life
    from netkeel.usecases.lifecycle.vulnerabilities import Assessed, Assessment

NVD_NOTICE = "This product uses data from the NVD API but is not endorsed or certified by the NVD."
_STYLES = {"affected": "bold red", "ended": "bold red", "possible": "yellow", "ending": "yellow", "unknown": "yellow"}


def feed_ages(feeds: Sequence[Feed], today: date) -> dict[str, int | None]:
    """In days. None for a feed that was never imported."""
    ages = {feed.kind: (today - feed.as_of.date()).days for feed in feeds}
    return {kind: ages.get(kind) for kind in (FeedKind.NVD, FeedKind.CVE, FeedKind.KEV)}


def vulnerability_rows(assessment: "Assessment", *, dismissed: bool) -> list[Document]:
    """A device that could not be matched has one row, with no CVE."""
    ages = feed_ages(assessment.feeds, assessment.today)

    def about(device: "Assessed") -> Document:
        asset = device.asset
        return {
            "device": asset.name,
            **{field: getattr(asset, field) for field in ("site", "platform", "version", "model")},
            "place": device.place,
            "upgrade_to": device.upgrade.release if device.upgrade else None,
            "feed_age_days": ages,
        }

    described = cache(asdict)
    rows = [about(device) | described(one) for device, one in _shown(assessment, dismissed)]
    return rows + [
        about(device) | {"cve": None, "match": Match.UNKNOWN, "kev": False, "reason": device.found.reason}
        for device in assessment.devices
        if isinstance(device.found, Unread)
    ]


def vulnerability_report(assessment: "Assessment", *, dismissed: bool) -> Iterator[RenderableType]:
    alike: defaultdict[Vulnerability, list[str]] = defaultdict(list)
    for device, found in _shown(assessment, dismissed):
        alike[found].append(device.asset.name)
    if alike:
        rows = (
            (
                one.cve,
                plain("KEV", "bold red") if one.kev else "",
                one.score,
                _word(one.match),
                some(names, 3),
                one.reason,
            )
            for one, names in alike.items()
        )
        yield table(("cve", "exploited", "score", "match", "devices", "why"), rows)
        yield ""
    yield table(
        ("release", "devices", "affected", "possible", "records", "upgrade to"), _by_release(assessment.devices)
    )
    unknown: defaultdict[str, list[str]] = defaultdict(list)
    for device in assessment.devices:
        if isinstance(device.found, Unread):
            unknown[device.found.reason].append(device.asset.name)
    for reason, names in unknown.items():
        yield Text.assemble(_word("unknown"), plain(f" {some(names)}: {reason}."))
    yield ""
    yield feeds_line(assessment)
    yield plain("A CVE that is not listed may still apply: the feeds are incomplete for network systems.", "dim")


def cve_report(assessment: "Assessment", cve: str) -> Iterator[RenderableType]:
    hits = [(device, found) for device, found in assessment.ranked() if found.cve == cve]
    if hits:
        first = hits[0][1]
        score = f"score {first.score} ({first.score_source})" if first.score is not None else "no score"
        yield plain(
            f"{cve}: {score}{', exploited' if first.kev else ''}, published {first.published or 'unknown'}", "bold"
        )
        yield indented(plain(first.summary))
        rows = (
            (d.asset.name, d.place, d.asset.version, d.asset.model, _word(one.match), one.reason) for d, one in hits
        )
        yield table(("device", "place", "version", "model", "match", "why"), rows)
    else:
        yield plain(f"{cve} is listed for none of these devices, or was not imported.")
    if unknown := [device.asset.name for device in assessment.devices if isinstance(device.found, Unread)]:
        yield Text.assemble(_word("unknown"), plain(f" {some(unknown)}: `netkeel vulns` says why."))
    yield feeds_line(assessment)


def life_report(lives: Sequence["Life"], *, everything: bool) -> Iterator[RenderableType]:
    alike: defaultdict[tuple[object, ...], list[str]] = defaultdict(list)
    for life in lives:
        if everything or life.status != "supported":
            alike[life.status, life.part, life.subject, life.end_of_support, life.reason or life.source].append(
                life.device
            )
    if alike:
        rows = (
            (_word(str(status)), part, what, end, some(names, 3), note)
            for (status, part, what, end, note), names in alike.items()
        )
        yield table(("status", "part", "what", "support ends", "devices", "source or reason"), rows)
    statuses = [life.status for life in lives]
    yield plain(
        ", ".join(f"{statuses.count(status):,} {status}" for status in dict.fromkeys(statuses)) or "No devices."
    )


def _shown(assessment: "Assessment", dismissed: bool) -> list[tuple["Assessed", Vulnerability]]:
    return [pair for pair in assessment.ranked() if dismissed or pair[1].match is not Match.NOT_AFFECTED]


def _by_release(devices: Sequence["Assessed"]) -> Iterator[tuple[object, ...]]:
    alike: defaultdict[tuple[object, ...], list[str]] = defaultdict(list)
    for device in devices:
        if isinstance(found := device.found, tuple):
            advice = ""
            if upgrade := device.upgrade:
                brings = f", brings {upgrade.brings}" if upgrade.brings else ""
                advice = f"{upgrade.release} (clears {upgrade.clears} of {upgrade.of}{brings})"
            counts = (sum(one.match is match for one in found) for match in (Match.AFFECTED, Match.POSSIBLE))
            release = f"{device.asset.platform} {device.asset.version}"
            alike[release, *counts, device.records, advice].append(device.asset.name)
    return ((release, some(names, 3), *rest) for (release, *rest), names in alike.items())


def feeds_line(assessment: "Assessment") -> Text:
    ages = feed_ages(assessment.feeds, assessment.today)
    told = (
        f"{kind.upper()} {'not imported' if days is None else count(days, 'day') + ' old'}"
        for kind, days in ages.items()
    )
    return plain(f"Feeds: {', '.join(told)}.", "bold")


def _word(word: str) -> Text:
    return plain(word, _STYLES.get(word, ""))
