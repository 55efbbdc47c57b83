"""`feeds`, `vulns`, `cve` and `eol`."""

import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import CaFile, Json, Reason, RequiredSelectors, Selectors, one_line
from netkeel.cli.output import finish, notify, present, say
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.advisory import FeedKind, FeedSources
from netmodel.errors import BadInput
from netmodel.secret import Secret

if TYPE_CHECKING:
    from rich.console import RenderableType

    from netkeel.usecases.lifecycle.feeds import Imported

feeds = typer.Typer(name="feeds", help="Vulnerability and end-of-life data.")
cve = typer.Typer(name="cve", help="One CVE: whom it hits, and where it does not apply.")

_PUBLISHERS = FeedSources()
_DAYS = {"d": 1, "w": 7, "m": 365.25 / 12, "y": 365.25}
Cve = Annotated[str, typer.Argument(metavar="CVE", help="Such as CVE-2023-20198.")]


def _url(name: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        envvar=f"NETKEEL_{name}_URL", metavar="URL", show_default=False, help=f"A mirror of the {name} feed."
    )
    return option


def _horizon(text: str) -> timedelta:
    if not (found := re.fullmatch(r"(\d{1,3}) ?([dwmy])", text.strip().lower())):
        raise typer.BadParameter(f"{text!r} is not a period; write it as 90d, 12w, 18m (months) or 2y")
    return timedelta(days=round(int(found[1]) * _DAYS[found[2]]))


@feeds.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, plain or packed, or folders of them.")],
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Read NVD 2.0, CVE JSON 5, CISA KEV, endoflife.date files, or your own table of support dates."""
    from netkeel.usecases.lifecycle.feeds import import_feeds

    with unlocked_store() as workspace:
        _show_imported(import_feeds(workspace, paths, reason), as_json)


@feeds.command()
def update(
    only: Annotated[list[FeedKind] | None, typer.Option(metavar="FEED", help="Only this feed.")] = None,
    full: Annotated[bool, typer.Option("--full", help="All of NVD again, not only what changed.")] = False,
    nvd_url: Annotated[str, _url("NVD")] = _PUBLISHERS.nvd,
    kev_url: Annotated[str, _url("KEV")] = _PUBLISHERS.kev,
    cve_url: Annotated[str, _url("CVE")] = _PUBLISHERS.cve,
    eol_url: Annotated[str, _url("EOL")] = _PUBLISHERS.eol,
    pause: Annotated[
        float | None, typer.Option(min=0, max=600, metavar="SECONDS", help="Between requests to NVD.")
    ] = None,
    ca_file: CaFile = None,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Download the feeds. Nothing else in netkeel reaches the internet. Set NVD_API_KEY to go faster."""
    from netkeel.usecases.lifecycle.feeds import update_feeds

    key = os.environ.get("NVD_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise BadInput("NVD_API_KEY holds a character that no key has.", hint="Copy it again.")
    if only and FeedKind.CVE in only and FeedKind.NVD not in only:
        raise BadInput("CVE records are fetched for what NVD has not analysed.", hint="Add --only nvd.")
    pause = _PUBLISHERS.pause / (10 if key else 1) if pause is None else pause
    sources = FeedSources(nvd_url, kev_url, cve_url, eol_url, Secret(key) if key else None, pause, ca_file)
    with unlocked_store() as workspace:
        done = update_feeds(
            workspace,
            sources,
            only or list(FeedKind),
            full=full,
            report=lambda line: say(line, stderr=True),
            reason=reason,
        )
    _show_imported(done, as_json)


@feeds.command("list")
def list_(as_json: Json = False) -> None:
    """Show how old each feed is."""
    from netkeel.reports.lifecycle import NVD_NOTICE
    from netkeel.reports.text import plain, table
    from netkeel.usecases.lifecycle.feeds import feed_status

    with unlocked_store() as workspace:
        found = feed_status(workspace)
    rows = ((one.kind, one.as_of, (datetime.now(UTC) - one.as_of).days, one.records, one.origin) for one in found)
    listing: list[RenderableType] = [
        table(("feed", "as of", "days old", "kept", "from"), rows),
        plain(NVD_NOTICE, "dim"),
    ]
    present(as_json, found, listing if found else [])
    notify(*([] if found else ["No feed yet. Run `netkeel feeds import FILE` or `netkeel feeds update`."]))


def vulns(
    selectors: Selectors = None,
    everything: Annotated[bool, typer.Option("--all", help="Include those dismissed as not affected.")] = False,
    as_json: Json = False,
) -> None:
    """List the CVEs of each device, exploited ones first, and the release that clears the most."""
    from netkeel.reports.lifecycle import vulnerability_report, vulnerability_rows
    from netkeel.usecases.lifecycle.vulnerabilities import assess

    with unlocked_store() as workspace:
        assessment = assess(workspace, selectors or [])
    rows = vulnerability_rows(assessment, dismissed=everything) if as_json else []
    present(as_json, rows, vulnerability_report(assessment, dismissed=everything))
    finish(findings=assessment.has_findings())


@cve.command()
def show(name: Cve, selectors: Selectors = None, as_json: Json = False) -> None:
    """Show a CVE's text, and each device that it matches."""
    from netkeel.reports.lifecycle import cve_report, vulnerability_rows
    from netkeel.usecases.lifecycle.vulnerabilities import assess

    with unlocked_store() as workspace:
        assessment = assess(workspace, selectors or [])
    assessment = assessment.about(name.upper())
    present(as_json, vulnerability_rows(assessment, dismissed=True), cve_report(assessment, name.upper()))


@cve.command()
def dismiss(
    name: Cve,
    selectors: RequiredSelectors,
    reason: Annotated[str, typer.Option(callback=one_line, help="Why it does not apply, such as a hotfix.")],
    until: Annotated[
        datetime | None,
        typer.Option(
            "--expires", "--until", formats=["%Y-%m-%d"], metavar="DATE", help="The last day on which it holds."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Record that devices are not affected. That lapses when their version changes."""
    from netkeel.reports.text import plain, some
    from netkeel.usecases.lifecycle.vulnerabilities import dismiss

    with unlocked_store() as workspace:
        names = dismiss(workspace, name, selectors, reason, until.date() if until else None)
    message = f"{name.upper()} is recorded as not affecting {some(names)}."
    present(as_json, {"cve": name.upper(), "devices": names, "outcome": "dismissed"}, [plain(message)])


@cve.command()
def reopen(name: Cve, selectors: RequiredSelectors, reason: Reason = None, as_json: Json = False) -> None:
    """Take a dismissal back."""
    from netkeel.reports.text import plain, some
    from netkeel.usecases.lifecycle.vulnerabilities import reopen

    with unlocked_store() as workspace:
        names = reopen(workspace, name, selectors, reason)
    message = f"{name.upper()} counts again on {some(names)}."
    present(as_json, {"cve": name.upper(), "devices": names, "outcome": "reopened"}, [plain(message)])


def eol(
    selectors: Selectors = None,
    within: Annotated[str, typer.Option(metavar="TIME", help="How far to look ahead: 90d, 18m (months), 2y.")] = "12m",
    everything: Annotated[bool, typer.Option("--all", help="Include what stays supported.")] = False,
    as_json: Json = False,
) -> None:
    """List software and hardware whose support has ended, ends soon, or is not known."""
    from netkeel.reports.lifecycle import life_report
    from netkeel.usecases.lifecycle.end_of_life import Stage, end_of_life

    horizon = _horizon(within)
    with unlocked_store() as workspace:
        lives = end_of_life(workspace, selectors or [], horizon)
    listed = [life for life in lives if everything or life.status is not Stage.SUPPORTED]
    present(as_json, listed, life_report(lives, everything=everything))
    finish(findings=any(life.status in (Stage.ENDED, Stage.ENDING) for life in lives))


def _show_imported(done: Sequence["Imported"], as_json: bool) -> None:
    from netkeel.reports.text import table

    rows = ((one.feed, one.origin, one.as_of, one.records, one.changed) for one in done)
    present(as_json, done, [table(("feed", "from", "as of", "records read", "kept as new"), rows)])
    notify(*(notice for one in done for notice in one.notices))


COMMANDS: Commands = {Panel.COMPLY: (vulns, eol, feeds, cve)}
