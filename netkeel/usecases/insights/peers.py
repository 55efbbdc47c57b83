"""Settings in which a few devices differ from the rest of their role."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from netkeel.usecases.drift.peers import compare_peers
from netkeel.usecases.insights.results import BlindSpot, Insight, Kind
from netkeel.usecases.insights.wording import blind_spots, command, first_few, whom
from netkeel.usecases.survey import Survey
from netmodel.drift import DriftStatus, Oddity
from netmodel.verdict import Evidence, Severity
from netmodel.wording import count


def odd_ones_out(
    survey: Survey, folder: str | None, is_accepted: Callable[[str, str], bool]
) -> Iterator[Insight | BlindSpot]:
    """`is_accepted` is given a device and one exact difference."""
    odd: dict[tuple[str, str, bool], dict[str, Oddity]] = defaultdict(dict)
    unknown: dict[str, list[str]] = defaultdict(list)
    for device, finding in compare_peers(survey.fabric).items():
        if not survey.covers([device]):
            continue
        if finding.drift.status is DriftStatus.UNKNOWN:
            unknown[f"Unknown ({finding.drift.reason})"].append(device)
        elif finding.drift.reason:
            unknown["Some settings could not be read, and were not compared"].append(device)
        for oddity, exact in zip(finding.drift.oddities, finding.exact, strict=True):
            if not is_accepted(device, exact):
                odd[oddity.setting, oddity.among, oddity.majority is not None][device] = oddity
    # The settings in which the very same devices stand out are told together.
    together: dict[tuple[tuple[str, ...], bool], list[tuple[str, Oddity]]] = defaultdict(list)
    for (_, _, has_majority), members in odd.items():
        together[tuple(members), has_majority] += members.items()
    for (devices, has_majority), oddities in together.items():
        settings = list(dict.fromkeys(oddity.setting for _, oddity in oddities))
        what = count(len(settings), "setting") if settings[1:] else settings[0]
        if has_majority:
            title = f"{whom(devices)}: unlike most {oddities[0][1].among} in {what}"
        else:
            title = f"{whom(devices)}: the {oddities[0][1].among} disagree on {what}, with no majority"
        severity = Severity.MEDIUM if has_majority else Severity.LOW
        step = command("drift", *([folder] if folder else devices[:3]), "--kind", "peers")
        yield Insight(Kind.PEERS, severity, title, devices, first_few(_evidence(oddities)), step, len(oddities))
    yield from blind_spots("peers", unknown)


def _evidence(oddities: Sequence[tuple[str, Oddity]]) -> Iterator[Evidence]:
    for device, oddity in oddities:
        usual = oddity.majority
        others = f" ({usual.count} of {oddity.peers} have {usual.value})" if usual else ""
        yield Evidence(device, f"{oddity.setting}: {oddity.value}{others}")
        yield from (Evidence(device, source.text, source.line) for source in oddity.lines[:1] if source.line)
