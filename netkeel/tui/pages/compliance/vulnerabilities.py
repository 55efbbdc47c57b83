"""CVEs, exploited ones first; the devices of each; and the release that clears the most."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult

from netkeel.reports.text import count, indented, plain, some
from netkeel.tui.browser import Browser
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.shared import Shared
from netkeel.tui.table import Column
from netmodel.lifecycle import Match, Vulnerability
from netmodel.source import Unread

if TYPE_CHECKING:
    from netkeel.usecases.lifecycle.vulnerabilities import Assessed, Assessment

Hit = tuple["Assessed", Vulnerability]

_TONES = {
    Match.AFFECTED: Tone.BAD,
    Match.POSSIBLE: Tone.WARN,
    Match.UNKNOWN: Tone.UNKNOWN,
    Match.NOT_AFFECTED: Tone.QUIET,
}
_INCOMPLETE = "A CVE that is not listed may still apply: the feeds are incomplete for network systems."
_NO_FEEDS = "No feed is imported. Run `netkeel feeds import FILE` or `netkeel feeds update`."


@dataclass(frozen=True, slots=True)
class _Row:
    """A CVE with its worst match, or with none the devices that could not be judged."""

    cve: Vulnerability | None
    devices: Sequence["Assessed"]

    @property
    def text(self) -> str:
        return self.cve.summary if self.cve else f"Not judged: {'; '.join(_why_unjudged(self.devices))}"


def _why_unjudged(devices: Sequence["Assessed"]) -> dict[str, list[str]]:
    names: defaultdict[str, list[str]] = defaultdict(list)
    for device in devices:
        if isinstance(device.found, Unread):
            names[device.found.reason].append(device.asset.name)
    return names


def _unjudged(devices: Sequence["Assessed"]) -> Iterator[RenderableType]:
    for why, names in _why_unjudged(devices).items():
        yield from (mark(f"Not judged: {why}.", Tone.UNKNOWN), indented(plain(some(names, 100))))


def _assessment(shared: Shared) -> "Assessment":
    from netkeel.usecases.lifecycle.vulnerabilities import assess

    return shared.remember("vulnerabilities", lambda: assess(shared.workspace))


def _rows(assessment: "Assessment") -> list[_Row]:
    """What is unknown comes after the exploited, and before the rest."""
    hits: defaultdict[str, list[Hit]] = defaultdict(list)
    for device, found in assessment.ranked():
        hits[found.cve].append((device, found))
    unjudged = [device for device in assessment.devices if isinstance(device.found, Unread)]
    rows = [_Row(None, unjudged)] if unjudged else []
    for ones in hits.values():
        live = [device for device, found in ones if found.match is not Match.NOT_AFFECTED]
        rows.append(_Row(ones[0][1], live or [device for device, _ in ones]))
    return sorted(rows, key=lambda row: not _is_exploited(row.cve))


def _is_exploited(cve: Vulnerability | None) -> bool:
    return bool(cve and cve.kev and cve.match is not Match.NOT_AFFECTED)


def _match(match: Match) -> Text:
    return mark("dismissed" if match is Match.NOT_AFFECTED else match, _TONES[match])


def _standing(assessment: "Assessment") -> Iterator[Text]:
    from netkeel.reports.lifecycle import feeds_line

    unjudged = sum(isinstance(device.found, Unread) for device in assessment.devices)
    if unjudged:
        yield mark(f"{unjudged:,} of {count(len(assessment.devices), 'device')} could not be judged.", Tone.UNKNOWN)
    yield plain(feeds_line(assessment).plain, "dim") if assessment.feeds else mark(_NO_FEEDS, Tone.UNKNOWN)


def _advice(device: "Assessed") -> str:
    if not (upgrade := device.upgrade):
        return ""
    brings = f", brings {upgrade.brings}" if upgrade.brings else ""
    return f"{upgrade.release} clears {upgrade.clears} of {upgrade.of}{brings}"


def _release(device: "Assessed") -> str:
    return f"{device.asset.platform or 'no platform'} {device.asset.version or 'no version'}"


def _about(cve: Vulnerability) -> Text:
    score = f"score {cve.score} ({cve.score_source})" if cve.score is not None else "no score"
    facts = plain(score + (f", published {cve.published}" if cve.published else ""), "dim")
    return Text("  ").join([plain(cve.cve, "bold"), *([mark("exploited")] if cve.kev else []), facts])


class VulnerabilitiesPage(Page):
    NAME, TITLE, SECTION, ORDER = "vulnerabilities", "CVEs", Section.COMPLIANCE, 30
    HELP = f"The CVEs that match the devices, exploited ones first. Enter lists a CVE's devices. {_INCOMPLETE}"

    def compose(self) -> ComposeResult:
        columns = [
            Column[_Row]("Match", lambda row: _match(row.cve.match if row.cve else Match.UNKNOWN)),
            Column[_Row]("CVE", lambda row: row.cve and row.cve.cve),
            Column[_Row](
                "In the wild", lambda row: plain("exploited", "bold red") if row.cve and row.cve.kev else None
            ),
            Column[_Row](
                "Score",
                lambda row: f"{row.cve.score:.1f}" if row.cve and row.cve.score is not None else None,
                right=True,
            ),
            Column[_Row]("Devices", lambda row: len(row.devices), right=True),
            Column[_Row]("About", lambda row: row.text, prose=True),
        ]
        self._list = Browser(
            columns,
            title="Vulnerabilities",
            key=lambda row: row.cve and row.cve.cve,
            detail=_detail,
            choose=self._choose,
            empty=f"No CVE in the feeds matches these devices. {_INCOMPLETE}",
        )
        yield self._list

    def arrive(self) -> None:
        self._list.filter_by(self.arguments["filter"])

    def load(self) -> None:
        def read() -> tuple[list[_Row], list[Text]]:
            assessment = _assessment(self.shared)
            return _rows(assessment), list(_standing(assessment))

        self.work(
            "Matching CVEs", lambda task: read(), lambda found: self._list.show(found[0], *found[1]), self._list.fail
        )

    def _choose(self, row: _Row) -> None:
        if row.cve:
            self.open("cve", cve=row.cve.cve)
        else:
            self._list.action_zoom()


def _detail(row: _Row) -> Iterator[RenderableType]:
    if not row.cve:
        yield from _unjudged(row.devices)
        return
    yield _about(row.cve)
    yield Text.assemble(("devices  ", "dim"), plain(some([device.asset.name for device in row.devices], 8)))
    advised = dict.fromkeys((_release(device), _advice(device)) for device in row.devices if device.upgrade)
    yield from (plain(f"upgrade: from {release}, {advice}", "cyan") for release, advice in advised)
    yield from (Text.assemble(("why      ", "dim"), plain(row.cve.reason)), "", plain(row.text))


class CvePage(Page):
    NAME, TITLE = "cve", "CVE"
    HELP = "Each device that this CVE matches, the most exposed first, and why. Enter opens the device."

    @property
    def heading(self) -> str:
        return str(self.arguments["cve"])

    def compose(self) -> ComposeResult:
        columns = [
            Column[Hit]("Match", lambda hit: _match(hit[1].match)),
            Column[Hit]("Device", lambda hit: hit[0].asset.name),
            Column[Hit]("Place", lambda hit: hit[0].place, optional=True),
            Column[Hit]("Runs", lambda hit: hit[0].asset.version),
            Column[Hit]("Upgrade", lambda hit: _advice(hit[0]), prose=True),
        ]
        self._list = Browser(
            columns,
            title="Devices",
            key=lambda hit: hit[0].asset.name,
            detail=lambda hit: (Text.assemble(("why  ", "dim"), plain(hit[1].reason)), "", hit[1].summary),
            choose=lambda hit: self.open("device", device=hit[0].asset.name, tab="cves"),
            empty="It is listed for none of the devices that could be judged.",
        )
        yield self._list

    def load(self) -> None:
        def fill(assessment: "Assessment") -> None:
            hits = assessment.ranked()
            self._list.show(hits, *(_about(found) for _, found in hits[:1]), *_standing(assessment))

        self.work("Matching CVEs", lambda task: _assessment(self.shared).about(self.heading), fill, self._list.fail)


class UpgradesPage(Page):
    NAME, TITLE, SECTION, ORDER = "upgrades", "Upgrades", Section.COMPLIANCE, 40
    HELP = "For each release in use, its CVEs and the later release that clears the most of them."

    def compose(self) -> ComposeResult:
        columns = [
            Column[list["Assessed"]]("Release", lambda alike: _release(alike[0])),
            Column[list["Assessed"]]("Devices", len, right=True),
            Column[list["Assessed"]]("Upgrade", lambda alike: _advice(alike[0])),
            Column[list["Assessed"]]("CVEs", lambda alike: _exposure(alike[0]), prose=True),
        ]
        self._list = Browser(columns, title="Releases", key=lambda alike: alike[0].asset.name, detail=_about_release)
        yield self._list

    def load(self) -> None:
        def read() -> tuple[list[list["Assessed"]], list[Text]]:
            assessment = _assessment(self.shared)
            alike: defaultdict[tuple[str, ...], list[Assessed]] = defaultdict(list)
            worst_first = (*(device for device, _ in assessment.ranked()), *assessment.devices)
            for device in {device.asset.name: device for device in worst_first}.values():
                alike[_release(device), _exposure(device).plain, _advice(device)].append(device)
            return list(alike.values()), list(_standing(assessment))

        self.work(
            "Matching CVEs", lambda task: read(), lambda found: self._list.show(found[0], *found[1]), self._list.fail
        )


def _exposure(device: "Assessed") -> Text:
    if isinstance(device.found, Unread):
        return mark("unknown")
    matches: Counter[Match] = Counter(one.match for one in device.found if one.match is not Match.NOT_AFFECTED)
    parts = [mark(f"{matches[match]} {match}", _TONES[match]) for match in Match if matches[match]]
    return Text(" ").join(parts) if parts else mark("none listed", Tone.QUIET)


def _about_release(alike: list["Assessed"]) -> Iterator[RenderableType]:
    first = alike[0]
    yield Text.assemble(plain(f"{_release(first)}  ", "bold"), _exposure(first))
    if isinstance(first.found, Unread):
        yield from _unjudged(alike)
        return
    if exploited := [one.cve for one in first.found if _is_exploited(one)]:
        yield mark(f"exploited: {some(exploited)}", Tone.BAD)
    yield plain(f"upgrade: {_advice(first) or 'the feeds name no later release that clears any'}", "cyan")
    yield Text.assemble(("devices  ", "dim"), plain(some([device.asset.name for device in alike], 200)))
    records = count(first.records, "advisory names", "advisories name")
    yield plain(f"{records} this operating system. {_INCOMPLETE}", "dim")
