"""A trace, a hop a row."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from fabric_model.optics.judge import spell_length
from netkeel.reports.findings import evidence_lines, place_of
from netkeel.reports.json import Document
from netkeel.reports.text import indented, marked, plain, size, some, table
from netmodel.qos import PfcMode, PortCounters
from netmodel.source import Unread
from netmodel.verdict import Status

if TYPE_CHECKING:
    from fabric_model.roce import Entry
    from netkeel.usecases.lossless.follow import Counted, Followed, JudgedHop

Counters = Mapping[str, "Counted"]

_FINDINGS_SHOWN = 6
_COUNTERS = {"pauses_sent": "pauses sent", "pauses_received": "received", "ecn_marked": "marked", "dropped": "dropped"}


def trace_document(followed: "Followed", counters: Counters) -> Document:
    first = followed.first_broken
    return {
        "source": followed.source,
        "target": followed.target,
        "verdict": followed.verdict,
        "hops": [
            {
                "hop": one.number,
                "device": one.hop.device,
                "status": one.status,
                "first_broken": one is first,
                "declared": one.declared,
                "entries": one.hop.entries,
                "exits": one.hop.exits,
                "counters": list(_counters_of(one, counters)),
                "findings": one.findings,
            }
            for one in followed.hops
        ],
        "reasons": followed.reasons,
        "assumptions": followed.assumptions,
    }


def trace_report(followed: "Followed", counters: Counters) -> Iterator[RenderableType]:
    first = followed.first_broken
    if followed.hops:
        headings = ("hop", "device", "in / out", "dscp", "queue", "pfc", "ecn", "mtu", "headroom", "verdict")
        yield table(headings, (hop_row(one, counters, is_first=one is first) for one in followed.hops))
        yield ""
    shown = [(one, finding) for one in followed.hops for finding in one.findings]
    shown.sort(key=lambda pair: (pair[0] is not first, pair[1].status is not Status.FAIL))
    for one, finding in shown[:_FINDINGS_SHOWN]:
        title = plain(f" {finding.severity} {finding.rule}, hop {one.number}, {place_of(finding)}: ", "bold")
        yield Text.assemble(marked(finding.status), title, plain(finding.message))
        yield from evidence_lines(finding.evidence, most=6)
    if shown[_FINDINGS_SHOWN:]:
        yield plain(
            f"...and {len(shown) - _FINDINGS_SHOWN} more; `netkeel check --pack lossless` lists them all.", "dim"
        )
    yield from (Text.assemble(marked("unknown"), plain(f" {reason}")) for reason in followed.reasons)
    yield from counter_notes(counters)
    yield from (plain(f"assumed: {assumption}", "dim") for assumption in followed.assumptions)
    declared = ", as declared" if followed.verdict == "proven" and any(one.declared for one in followed.hops) else ""
    yield Text.assemble(plain(f"{followed.source} -> {followed.target}: ", "bold"), marked(followed.verdict), declared)
    if any(finding.remedy for _, finding in shown):
        yield indented(plain("`netkeel fabric fix` gives the commands.", "cyan"))


def hop_row(one: "JudgedHop", counters: Counters, *, is_first: bool) -> tuple[object, ...]:
    """The first line of a cell is about the way in, and the second about the way out."""
    entries, exits = one.hop.entries, one.hop.exits

    def both(inward: Iterable[object], outward: Iterable[object]) -> str:
        return "\n".join(
            "/".join(dict.fromkeys("?" if v is None else str(v) for v in side)) for side in (inward, outward)
        )

    ports = ([*dict.fromkeys(side.port.interface for side in sides)] for sides in (entries, exits))
    has_warning = one.status is Status.PASS and one.findings
    word = "broken" if one.status is Status.FAIL else "warning" if has_warning else one.status
    notes = [" <- first"] if is_first else [" (declared)"] if one.declared else []
    return (
        one.number,
        one.hop.device,
        "\n".join(names[0] + (f" +{len(names) - 1}" if names[1:] else "") if names else "" for names in ports),
        both((entry.dscp for entry in entries), (exit_.dscp for exit_ in exits)),
        both((), (exit_.queue for exit_ in exits)),
        both(
            (_pfc(entry.pfc, () if entry.priority is None else (entry.priority,)) for entry in entries),
            (_pfc(exit_.pfc, exit_.paused_by) for exit_ in exits),
        ),
        both((), (None if exit_.ecn is None else "on" if exit_.ecn else "off" for exit_ in exits)),
        both((entry.ip_mtu for entry in entries), (exit_.ip_mtu for exit_ in exits)),
        _headroom(max(entries, key=lambda entry: entry.needed_bytes or 0)) if entries else "",
        Text.assemble(marked(word), *notes, plain(_totals(_counters_of(one, counters)), "dim")),
    )


def _pfc(mode: PfcMode | None, priorities: tuple[int, ...] | None) -> str | None:
    if mode is None or priorities is None:
        return None
    return "off" if mode is PfcMode.OFF or not priorities else ",".join(map(str, priorities))


def _headroom(entry: "Entry") -> str:
    if entry.lossy:
        return "lossy"
    if entry.headroom_bytes is not None:
        return size(entry.headroom_bytes) + (f"\nneed {size(entry.needed_bytes)}" if entry.needed_bytes else "")
    sized = f"for {spell_length(entry.headroom_length_m)}" if entry.headroom_length_m else "not shown"
    return sized + (f"\nlink {spell_length(entry.length_m)}" if entry.length_m else "")


def _counters_of(one: "JudgedHop", counters: Counters) -> Iterator[PortCounters]:
    for end in one.hop.ports:
        ports = counters[end.device].ports if end.device in counters else {}
        if not isinstance(ports, Unread) and end.interface in ports:
            yield ports[end.interface]


def _totals(ports: Iterable[PortCounters]) -> str:
    rows = [asdict(port) for port in ports]
    read = {label: [row[name] for row in rows if row[name] is not None] for name, label in _COUNTERS.items()}
    told = [f"{sum(values):,} {label}" for label, values in read.items() if any(values)]
    return "".join(f"\n{line}" for line in told or (["counters 0"] if any(read.values()) else []))


def counter_notes(counters: Counters) -> Iterator[RenderableType]:
    if times := [
        counted.time for counted in counters.values() if counted.time and not isinstance(counted.ports, Unread)
    ]:
        yield Text.assemble(
            "Counters are totals on the ports shown, from backups no older than ", plain(min(times)), style="dim"
        )
    if unread := sorted(name for name, counted in counters.items() if isinstance(counted.ports, Unread)):
        yield plain(f"No counters were read from {some(unread)}.", "dim")
