"""The CVEs of each device."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from netkeel.api.context import Caller, Page, Pages, Selectors
from netkeel.api.replies import Reply
from netkeel.api.snapshots import Listing
from netkeel.reports.json import Document
from netkeel.reports.lifecycle import feed_ages, vulnerability_rows
from netkeel.usecases.lifecycle.vulnerabilities import assess
from netkeel.usecases.survey_store import caution_about
from netmodel.lifecycle import Match

router = APIRouter(tags=["results"])

_ALWAYS = "A CVE that is not listed may still apply: the feeds are incomplete for network systems."
_USUAL = (Match.AFFECTED, Match.POSSIBLE, Match.UNKNOWN)
_NO_CVE = dict.fromkeys(("score", "score_source", "published", "summary"))


@dataclass(frozen=True, slots=True)
class DeviceVulnerability:
    """A device that could not be matched has one item, with no CVE and the reason."""

    device: str
    site: str | None
    platform: str | None
    version: str | None
    model: str | None
    place: str
    upgrade_to: str | None
    feed_age_days: dict[str, int | None]
    cve: str | None
    match: Match
    reason: str
    kev: bool
    score: float | None
    score_source: str | None
    published: date | None
    summary: str | None


@router.get("/vulnerabilities", response_model=Page[DeviceVulnerability])
def list_vulnerabilities(
    caller: Caller,
    selectors: Selectors,
    pages: Pages,
    match: Annotated[tuple[Match, ...], Query(description="`not-affected` are those dismissed.")] = _USUAL,
    kev: Annotated[bool, Query(description="Only those known to be exploited.")] = False,
    cve: Annotated[str | None, Query(pattern="^CVE-[0-9]{4}-[0-9]{4,19}$", description="Only this one.")] = None,
) -> Reply:
    """What `vulns` finds, exploited ones first."""

    def assessed() -> tuple[list[Document], list[str]]:
        assessment = assess(caller.workspace, selectors)
        rows = [row if row["cve"] else row | _NO_CVE for row in vulnerability_rows(assessment, dismissed=True)]
        return rows, _cautions(rows, feed_ages(assessment.feeds, assessment.today))

    def is_wanted(row: Document) -> bool:
        # A device that could not be matched may have any CVE.
        return row["match"] in match and (not row["cve"] or ((row["kev"] or not kev) and cve in (None, row["cve"])))

    def listing() -> Listing:
        rows, cautions = caller.once(("vulnerabilities", selectors), assessed)
        return Listing([row for row in rows if is_wanted(row)], cautions)

    return pages.of(listing)


def _cautions(rows: list[Document], ages: dict[str, int | None]) -> list[str]:
    unknown = defaultdict(list)
    for row in rows:
        if row["match"] is Match.UNKNOWN:
            unknown[row["reason"]].append(row["device"])
    told = (f"{kind.upper()} {'not imported' if days is None else f'{days} days old'}" for kind, days in ages.items())
    unmatched = (line for reason, names in unknown.items() for line in caution_about(names, f"Unknown, as {reason}"))
    return [*unmatched, f"Feeds: {', '.join(told)}.", _ALWAYS]
