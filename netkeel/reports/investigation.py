"""Timelines, suspects, blame, search results, answers and pruning, for the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from netkeel.reports.history import diff_line, runs_of
from netkeel.reports.text import count, indented, marked, plain, some, table

if TYPE_CHECKING:
    from netkeel.usecases.investigate.blame import Blame
    from netkeel.usecases.investigate.changes import Change, Changes
    from netkeel.usecases.investigate.incident import Incident
    from netkeel.usecases.investigate.prune import Pruning
    from netkeel.usecases.investigate.run_command import Answers
    from netkeel.usecases.investigate.search import Query, Search

_MOST_LINES = 40
_MOST_NAMES = 12
_MOST_VERDICTS = 3


def changes_report(listed: "Changes", *, full: bool) -> Iterator[RenderableType]:
    for change in listed.changes:
        yield plain(f"{plain(change.time)}  {_where(change)}", "bold")
        yield indented(Text("\n").join(_details(change, full)))
        yield ""
    devices = {member.device for change in listed.changes for member in change.devices}
    what = f"{count(len(listed.changes), 'change')} on {count(len(devices), 'device')}" if devices else "No change"
    yield plain(f"{what} seen from {plain(listed.since)} to {plain(listed.before)}.")


def incident_report(incident: "Incident", *, full: bool) -> Iterator[RenderableType]:
    for suspect in incident.suspects:
        change, broken = suspect.change, suspect.turned.broken
        yield plain(f"{suspect.rank}. {suspect.tier.replace('-', ' ')}  {plain(change.time)}  {_where(change)}", "bold")
        lines = [plain(reason) for reason in suspect.reasons]
        for result in broken if full else broken[:_MOST_VERDICTS]:
            place = " ".join(filter(None, (result.device, result.interface)))
            lines.append(plain(f"fail {result.severity} {result.rule} {place}: {result.message}", "red"))
        lines += [] if full else _left_out(len(broken) - _MOST_VERDICTS, "failure")
        yield indented(Text("\n").join([*lines, *_details(change, full)]))
        yield ""
    path = _names(incident.path, full) if incident.has_path else "unknown"
    yield plain(f"Path from {incident.between[0]} to {incident.between[1]}: {path}")
    yield plain(f"{count(len(incident.suspects), 'change')} from {plain(incident.since)} to {plain(incident.at)}.")


def _where(change: "Change") -> str:
    first, *others = change.devices
    if not others:
        return f"{first.device}@{first.version}" + (f" in {first.site}" if first.site else "")
    sites = Counter(member.site or "no site" for member in change.devices)
    return f"{count(len(change.devices), 'device')} ({some([f'{site} {sites[site]}' for site in sorted(sites)])})"


def _details(change: "Change", full: bool) -> Iterator[Text]:
    members = change.devices
    if members[1:]:
        yield plain(_names([f"{member.device}@{member.version}" for member in members], full))
    starts = [member.after for member in members if member.after]
    start = f"between {plain(min(starts))} and" if len(starts) == len(members) else "before"
    authors = _distinct(member.author for member in members)
    yield plain(f"made {start} {plain(members[-1].time)}" + (f", by {_names(authors, full)}" if authors else ""), "dim")
    if reasons := _distinct(member.reason and f"{member.reason} ({member.recorded_by})" for member in members):
        yield plain(f"reason: {_names(reasons, full)}")
    if change.unknown:
        yield plain(f"What changed is unknown: {change.unknown}.", "yellow")
    yield from map(diff_line, change.lines if full else change.lines[:_MOST_LINES])
    yield from [] if full else _left_out(len(change.lines) - _MOST_LINES, "line")


def _distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def _names(names: Sequence[str], full: bool) -> str:
    return some(names, len(names) if full else _MOST_NAMES)


def _left_out(number: int, noun: str) -> list[Text]:
    return [plain(f"... and {count(number, f'more {noun}')}; --all shows all.", "dim")] if number > 0 else []


def blame_report(blamed: "Blame") -> Iterator[RenderableType]:
    if not blamed.lines:
        yield plain(f"No line of {blamed.version} matches. Secrets are not searched.")
        return
    rows = [
        (
            f"{'' if line.after else '<='}{line.version}",
            line.time,
            line.author,
            line.reason,
            line.line,
            plain(line.text, "" if line.matches else "dim"),
        )
        for line in blamed.lines
    ]
    yield table(("version", "first seen", "author", "reason", "line", "text"), rows)


def search_report(found: "Search", query: "Query") -> Iterator[RenderableType]:
    nothing = "(no such block)" if query.within else "(absent)"
    for hit in found.hits:
        place, period = f"{hit.device}@{hit.last_version}" + (f":{hit.line}" if hit.line else ""), ""
        if query.history:
            place = f"{hit.device}@{runs_of(range(hit.first_version, hit.last_version + 1))}"
            period = f"  {plain(hit.since)} to {plain(hit.until or 'now')}"
        text = hit.text or ("(absent)" if hit.parent else nothing)
        yield plain("") + plain(place, "bold") + plain(f"{period}  {hit.parent + ' > ' if hit.parent else ''}{text}")
    for unknown in found.unknown:
        yield plain("") + marked("unknown") + plain(f" {unknown.device}: {unknown.reason}")
    if found.no_such_block:
        yield plain("No config that was read has a block that matches --within.", "yellow")
    devices, doubts = len({hit.device for hit in found.hits}), len({unknown.device for unknown in found.unknown})
    yield plain(
        f"{'Absent' if query.absent else 'Found'} on {devices:,} of {count(found.devices, 'device')}"
        f"{f', unknown on {doubts:,}' if doubts else ''}. Secrets are not searched."
    )


def answers_report(answers: "Answers", *, full: bool) -> Iterator[RenderableType]:
    for group in answers.groups:
        yield plain(f"== {count(len(group.devices), 'device')}: {_names(group.devices, full)}", "bold")
        yield plain(group.text) if group.text else plain("(no output)", "dim")
        yield ""
    for failure in answers.failures:
        yield plain("") + marked("failed") + plain(f" {_names(failure.devices, full)}: {failure.reason}")
        yield from [indented(plain(failure.hint, "dim"))] if failure.hint else []
    answered, failed = (sum(len(one.devices) for one in kind) for kind in (answers.groups, answers.failures))
    summary = f"{count(answered, 'device')} gave {count(len(answers.groups), 'distinct answer')}"
    yield plain(summary + (f"; {failed:,} failed." if failed else "."))


def pruning_report(pruning: "Pruning") -> Iterator[RenderableType]:
    rows = [
        (
            one.device,
            runs_of(one.pruned),
            [f"{number} ({some(holders)})" for number, holders in sorted(one.pinned.items())],
            runs_of(one.damaged),
        )
        for one in pruning.devices
    ]
    if rows:
        yield table(("device", "to prune" if pruning.dry_run else "pruned", "pinned", "left for damage"), rows)
    total = count(sum(len(one.pruned) for one in pruning.devices), "version")
    age = f" replaced before {plain(pruning.older_than)}" if pruning.older_than else ""
    yield plain(f"Would prune {total}{age}. Add --yes to do it." if pruning.dry_run else f"Pruned {total}{age}.")
    if any(one.damaged for one in pruning.devices):
        yield plain("Versions that are stored with a damaged one were left; `netkeel verify` names it.", "yellow")
    if pruning.not_erased:
        yield plain(f"They may remain in the file's free space: {pruning.not_erased}. Run this again.", "yellow")
