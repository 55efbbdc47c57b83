"""`insights` for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from netkeel.reports.findings import evidence_lines
from netkeel.reports.text import count, indented, plain
from netkeel.usecases.insights.results import Insight, Insights
from netmodel.verdict import Severity

_STYLES = {Severity.CRITICAL: "bold red", Severity.HIGH: "red", Severity.MEDIUM: "yellow", Severity.LOW: "dim"}


def insights_report(found: Insights, most: int | None = None) -> Iterator[RenderableType]:
    for rank, insight in enumerate(found.insights[:most], 1):
        yield from insight_detail(rank, insight)
        yield ""
    if found.not_seen:
        yield plain("Not seen", "bold")
        for spot in found.not_seen:
            yield indented(Text.assemble(plain(f"{spot.subject}: ", "yellow"), plain(spot.reason)))
        yield ""
    yield plain(_summary(found, most), "bold")


def insight_detail(rank: int, insight: Insight) -> Iterator[RenderableType]:
    yield Text.assemble(
        f"{rank}. ", plain(insight.severity, _STYLES[insight.severity]), "  ", plain(insight.title, "bold")
    )
    yield from evidence_lines(insight.evidence)
    yield indented(plain(f"next: {insight.command}", "cyan"))


def _summary(found: Insights, most: int | None) -> str:
    devices, total = count(found.devices, "device"), len(found.insights)
    if not total:
        parts = [f"Nothing stands out on {devices}{', in what could be seen' if found.not_seen else ''}."]
    else:
        parts = [f"{count(total, 'thing')} to look at on {devices}."]
    if most is not None and total > most:
        parts.append(f"These are the first {most}; --all shows the rest.")
    if found.other_failures:
        parts.append(f"`netkeel check` has {count(found.other_failures, 'other failure')}.")
    return " ".join(parts)
