"""Lists, reads, searches and prunes recordings. Each look is audited."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from cmdb.recordings import find_recordings, read_parts, read_recording, remove_recordings
from netkeel.usecases.investigate.patterns import Pattern
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import Damaged
from netmodel.people import Right
from netmodel.recordings import PRESUMED_DEAD, Recording


class Event(NamedTuple):
    seconds: float
    kind: str  # `o` for output, and `r` for a resize.
    data: str


@dataclass(frozen=True, slots=True)
class Among:
    device: str | None = None
    user: str | None = None
    since: datetime | None = None


@dataclass(frozen=True, slots=True)
class Listing:
    recordings: list[Recording]
    damaged: list[int]


@dataclass(frozen=True, slots=True)
class Playback:
    recording: Recording
    events: list[Event] = field(repr=False)
    damage: str | None  # Why the events stop early.

    def lines(self) -> Iterator[tuple[float, str]]:
        """Each with the time when it was finished."""
        line = ""
        for event in self.events:
            line += event.data if event.kind == "o" else ""
            if line.endswith("\n"):
                yield event.seconds, line.rstrip("\r\n")
                line = ""


@dataclass(frozen=True, slots=True)
class Hit:
    recording: int
    user: str
    device: str
    started: datetime
    seconds: float
    line: str


@dataclass(slots=True)
class Search:
    hits: list[Hit] = field(default_factory=list)
    searched: int = 0
    damaged: list[int] = field(default_factory=list)  # These could not be searched to their end.
    is_cut_short: bool = False


@needs(Right.ADMINISTER, per_site=True)
def list_recordings(workspace: Workspace, among: Among, limit: int) -> Listing:
    """The latest, oldest first."""
    with workspace.write() as store:
        found = list(islice(find_recordings(store, device=among.device, user=among.user, since=among.since), limit))
        store.audit("recording.list", among.device or "recordings", f"{len(found)} listed")
    found.reverse()
    return Listing([one for one in found if isinstance(one, Recording)], [one for one in found if isinstance(one, int)])


@needs(Right.ADMINISTER, per_site=True)
def open_recording(workspace: Workspace, number: int, purpose: str = "show", reason: str | None = None) -> Playback:
    with workspace.write(reason) as transaction:
        recording = read_recording(transaction, number)
        transaction.audit(f"recording.{purpose}", recording.device, f"recording {number} of {recording.user}")
    with workspace.read() as store:
        return _playback(recording, read_parts(store, recording))


@needs(Right.ADMINISTER, per_site=True)
def search_recordings(
    workspace: Workspace, text: str, among: Among, limit: int, *, is_regex: bool = False, reason: str | None = None
) -> Search:
    """Newest first, whatever the case. What is sought is not audited: it may be a secret."""
    pattern, search = Pattern(text, is_regex=is_regex, ignore_case=True), Search()
    with workspace.write(reason) as transaction:
        transaction.audit("recording.search", among.device or "recordings", f"of {among.user}" if among.user else "")
    with workspace.read() as store:
        for found in find_recordings(store, device=among.device, user=among.user, since=among.since):
            if isinstance(found, int):
                search.damaged.append(found)
                continue
            playback = _playback(found, read_parts(store, found))
            search.searched += 1
            search.damaged += [found.id] if playback.damage else []
            search.hits += islice(_hits(playback, pattern), limit + 1 - len(search.hits))
            if search.hits[limit:]:
                search.hits, search.is_cut_short = search.hits[:limit], True
                break
    return search


@needs(Right.ADMINISTER, per_site=True)
def prune_recordings(
    workspace: Workspace, before: datetime, reason: str | None = None, *, dry_run: bool = False
) -> list[int]:
    """Never one that may still be open."""
    with workspace.write(reason, dry_run=dry_run) as store:
        return remove_recordings(store, min(before, datetime.now(UTC) - PRESUMED_DEAD))


def _playback(recording: Recording, parts: Iterable[str]) -> Playback:
    events: list[Event] = []
    try:
        for part in parts:
            events += (Event(*json.loads(line)) for line in part.splitlines())
    except Damaged as damage:
        return Playback(recording, events, damage.message)
    return Playback(recording, events, None)


def _hits(playback: Playback, pattern: Pattern) -> Iterator[Hit]:
    recording = playback.recording
    for seconds, line in (*((0.0, line) for line in (recording.command or "").splitlines()), *playback.lines()):
        if pattern.is_in(line):
            yield Hit(recording.id, recording.user, recording.device, recording.started, seconds, line)
