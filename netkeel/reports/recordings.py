"""Recordings as text, JSON and asciicast. Nothing that a device sent acts on the terminal."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType

from netkeel.reports.text import count, field_list, plain, printable, size, some, table
from netmodel.recordings import Recording, Terminal

if TYPE_CHECKING:
    from netkeel.usecases.sessions.recordings import Listing, Playback, Search

_NO_TERMINAL = Terminal("dumb", 80, 24)
_LONGEST_LISTED = 60


def recording_document(recording: Recording) -> dict[str, Any]:
    return {**asdict(recording), "state": recording.state(datetime.now(UTC))}


def listing_report(listing: "Listing") -> Iterator[RenderableType]:
    now = datetime.now(UTC)
    rows = [
        (r.id, r.started, _length(r), r.user, r.device, _what(r)[:_LONGEST_LISTED], r.state(now), _change(r))
        for r in listing.recordings
    ]
    headings = ("id", "started", "length", "user", "device", "session", "state", "version")
    yield table(headings, rows) if rows else "There are none."
    yield from _damage(listing.damaged, "cannot be read")


def playback_heading(recording: Recording) -> RenderableType:
    fields = {
        "recording": recording.id,
        "user": f"{recording.user} ({recording.via})",
        "device": recording.device,
        "session": _what(recording),
        "started": recording.started,
        "length": f"{_length(recording)}, {size(recording.size)}",
        "state": recording.state(datetime.now(UTC)),
        "status": recording.status,
        "version": _change(recording),
    }
    return field_list({name: value for name, value in fields.items() if value is not None})


def transcript(playback: "Playback") -> str:
    return "".join(f"{_clock(seconds)}  {printable(line)}".rstrip() + "\n" for seconds, line in playback.lines())


def frames(playback: "Playback") -> Iterator[tuple[float, str]]:
    """What to print, and when. Resizes are left out, as the viewer's window is her own."""
    if playback.recording.command:
        yield 0.0, f"$ {printable(playback.recording.command)}\n"
    for seconds, kind, data in playback.events:
        if kind == "o":
            yield seconds, printable(data.replace("\r\n", "\n"))


def asciicast(playback: "Playback") -> str:
    recording = playback.recording
    terminal = recording.terminal or _NO_TERMINAL
    header = {
        "version": 2,
        "width": terminal.columns,
        "height": terminal.rows,
        "timestamp": int(recording.started.timestamp()),
        "title": f"{recording.user} on {recording.device}, recording {recording.id}",
        "env": {"TERM": terminal.kind},
        **({"command": recording.command} if recording.command else {}),
    }
    return "".join(json.dumps(line) + "\n" for line in (header, *playback.events))


def search_report(search: "Search") -> Iterator[RenderableType]:
    rows = [(h.recording, h.started + timedelta(seconds=h.seconds), h.user, h.device, h.line) for h in search.hits]
    if rows:
        yield table(("id", "time", "user", "device", "line"), rows)
    more = " There are more: raise --limit, or narrow the search." if search.is_cut_short else ""
    yield plain(f"{count(len(rows), 'line')} in {count(search.searched, 'recording')} searched.{more}", "dim")
    yield from _damage(search.damaged, "could not be searched to the end")


def _damage(numbers: Sequence[int], effect: str) -> Iterator[RenderableType]:
    if numbers:
        yield plain(f"Damaged, and so {effect}: {some([str(number) for number in numbers])}.", "bold red")


def _what(recording: Recording) -> str:
    return " ; ".join(recording.command.splitlines()) if recording.command else "shell"


def _length(recording: Recording) -> str:
    return _clock((recording.updated - recording.started).total_seconds())


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


def _change(recording: Recording) -> str | None:
    before, after = recording.version_before, recording.version_after
    if before is None or after == before:
        return None
    if after is None:
        return "not backed up" if recording.state(datetime.now(UTC)) != "open" else None
    return f"{before} to {after}" if before else str(after)
