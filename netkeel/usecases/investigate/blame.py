"""Dates each line of a config: the version since which it has stood, unbroken, in its block."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import platforms
from cmdb.timeline import read_timeline, recorded_by
from cmdb.versions import StoredConfig, read_versions
from netkeel.usecases.investigate.patterns import Pattern
from netkeel.usecases.read_history import compare_versions, read_reference
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.change import Mark
from netmodel.history import Version
from netmodel.people import Right
from platforms.outline import Entry, outline
from platforms.redaction import Redactor
from platforms.tree import Span

_Key = tuple[tuple[str, ...], int]  # A statement's path, and how often that came before.


@dataclass(frozen=True, slots=True)
class BlamedLine:
    line: int
    text: str
    version: int
    time: datetime
    after: datetime | None  # When it was last seen not to be there. None if it may be older than this version.
    author: str | None
    reason: str | None
    matches: bool  # Otherwise it is only the parent of a line that does.


@dataclass(frozen=True, slots=True)
class Blame:
    version: Version
    lines: tuple[BlamedLine, ...]


@needs(Right.READ, per_site=True)
def blame(
    workspace: Workspace, reference: str, pattern: str | None = None, *, regex: bool = False, ignore_case: bool = False
) -> Blame:
    """Secrets count when lines are dated, as they do in a diff. The pattern sees only redacted text."""
    wanted = None if pattern is None else Pattern(pattern, is_regex=regex, ignore_case=ignore_case)
    with workspace.read() as store:
        last = read_reference(store, reference)
        timeline, records, dating = read_timeline(store, last.version.device), recorded_by(store), _Dating()
        for stored in read_versions(store, last.version.device, 1, last.version.version):
            dating.take(stored)
    platform, text = platforms.get(last.version.platform), last.config.text
    redactor = Redactor(platform, text, platform.read_tree(text))
    shown = {entry.span: redactor.show(*entry.span) for entry in dating.entries.values()}
    found = {span for span, line in shown.items() if wanted is None or wanted.is_in(line.lstrip())}
    # A block that matches is shown whole.
    chosen = [entry for entry in dating.entries.values() if not found.isdisjoint((entry.span, *entry.parents))]
    matching, parents = {entry.span for entry in chosen}, {span for entry in chosen for span in entry.parents}
    lines = []
    for span, (line, version) in dating.by_line().items():
        if span in matching or span in parents:
            number = version.version
            after = timeline.sightings[number - 1].last if number - 1 in dating.read else None
            _, reason = records.get(version.time, (None, None))
            lines.append(
                BlamedLine(line, shown[span], number, version.time, after, version.author, reason, span in matching)
            )
    return Blame(last.version, tuple(lines))


class _Dating:
    """Takes a device's versions in order."""

    def __init__(self) -> None:
        self.entries: dict[_Key, Entry] = {}
        self.read: set[int] = set()
        self._since: dict[_Key, Version] = {}
        self._last: StoredConfig | None = None

    def take(self, stored: StoredConfig) -> None:
        entries = _statements(stored)
        moved = self._moved_lines(stored, entries)
        self._since = {
            key: stored.version if entry.line in moved else self._since.get(key, stored.version)
            for key, entry in entries.items()
        }
        self.entries, self._last = entries, stored
        self.read.add(stored.version.version)

    def by_line(self) -> dict[Span, tuple[int, Version]]:
        """A line is as new as the newest statement on it."""
        oldest_first = sorted(self.entries, key=lambda key: self._since[key].version)
        dated = {self.entries[key].span: (self.entries[key].line, self._since[key]) for key in oldest_first}
        return dict(sorted(dated.items()))

    def _moved_lines(self, stored: StoredConfig, entries: dict[_Key, Entry]) -> set[int | None]:
        """Where order has meaning, as in an access list, a line that moved is a new one."""
        was, now = [key for key in self.entries if key in entries], [key for key in entries if key in self.entries]
        if self._last is None or was == now:
            return set()
        lines = compare_versions(self._last, stored)
        return {line.line for line in lines if line.mark is Mark.ADDED and line.note == "moved"}


def _statements(stored: StoredConfig) -> dict[_Key, Entry]:
    seen: Counter[tuple[str, ...]] = Counter()
    entries = {}
    for entry in outline(platforms.get(stored.version.platform), stored.config.text):
        if entry.path and not entry.is_noise:
            entries[entry.path, seen[entry.path]] = entry
            seen[entry.path] += 1
    return entries
