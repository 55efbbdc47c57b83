"""Looks through configs. All that follows from a pattern follows from the redacted text, so it tells of no secret."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial

import platforms
from cmdb.snapshot import Snapshot
from cmdb.timeline import Timeline, read_timeline
from cmdb.versions import StoredConfig, list_versions, read_versions
from netkeel.usecases.investigate.devices import select_some
from netkeel.usecases.investigate.patterns import Pattern
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.capture import Completeness
from netmodel.errors import NetkeelError
from netmodel.people import Right
from platforms.outline import Entry, outline, words_of

_Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Query:
    pattern: str
    within: str | None = None
    regex: bool = False
    ignore_case: bool = False
    absent: bool = False
    history: bool = False


@dataclass(frozen=True, slots=True)
class Hit:
    """A line, or for absence a device or block, over a run of versions."""

    device: str
    parent: str | None
    text: str | None  # None for absence.
    line: int | None  # In the last of the versions.
    first_version: int
    last_version: int
    since: datetime
    until: datetime | None = None  # When the version after the last was seen.


@dataclass(frozen=True, slots=True)
class Unknown:
    device: str
    reason: str


@dataclass(frozen=True, slots=True)
class Search:
    devices: int
    hits: tuple[Hit, ...]
    unknown: tuple[Unknown, ...]
    no_such_block: bool = False  # No config that was read has the block that was asked for.


@dataclass(frozen=True, slots=True)
class _Place:
    parent: str | None
    text: str | None
    line: int | None


@needs(Right.READ, per_site=True)
def search(workspace: Workspace, query: Query, selectors: Sequence[str] = ()) -> Search:
    finder = _Finder(query)
    with workspace.read() as store:
        assets = select_some(store, selectors, retired=query.history)
        found = [item for asset in assets for item in _search_device(store, read_timeline(store, asset.name), finder)]
    hits = tuple(item for item in found if isinstance(item, Hit))
    unknown = tuple(item for item in found if isinstance(item, Unknown))
    return Search(len(assets), hits, unknown, query.within is not None and not finder.has_met_block)


def _search_device(store: Snapshot, timeline: Timeline, finder: "_Finder") -> Iterator[Hit | Unknown]:
    device, query = timeline.device, finder.query
    if not timeline.latest:
        yield Unknown(device, "no config is stored for it")
        return
    first = 1 if query.history else timeline.latest
    doubts = {
        number: "pruned" if timeline.is_pruned(number) else "damaged" for number in range(first, timeline.latest + 1)
    }
    lengths = {version.version: version.lines for version in list_versions(store, device, first - 1)}
    hits: list[Hit] = []
    for stored in read_versions(store, device, first, timeline.latest):
        number = stored.version.version
        if (text := _redacted(stored)) is None:
            doubts[number] = "not readable"
            continue
        places, cut = finder.find(stored.version.platform, text), _why_not_whole(stored, lengths.get(number - 1))
        # Of a config that may be cut, only the lines that are there are sure.
        if cut and (bool(places or query.within) if query.absent else not places):
            doubts[number] = cut
            continue
        del doubts[number]
        following = timeline.sightings.get(number + 1)
        period = (number, number, stored.version.time, following.first if following else None)
        hits += (Hit(device, place.parent, place.text, place.line, *period) for place in places)
    yield from _joined(hits) if query.history else hits
    for why in dict.fromkeys(doubts.values()):
        numbers = [number for number in doubts if doubts[number] == why]
        which = (
            f"{len(numbers)} versions from {numbers[0]} to {numbers[-1]}" if numbers[1:] else f"version {numbers[0]}"
        )
        yield Unknown(device, f"{which}: {why}")


def _joined(hits: Sequence[Hit]) -> list[Hit]:
    """The same line of the same block, in versions that follow one another, is one hit."""
    runs: list[Hit] = []
    newest: dict[tuple[str | None, str | None], int] = {}
    for hit in hits:
        index = newest.get((hit.parent, hit.text))
        if index is not None and runs[index].last_version >= hit.first_version - 1:
            runs[index] = replace(hit, first_version=runs[index].first_version, since=runs[index].since)
        else:
            newest[hit.parent, hit.text] = len(runs)
            runs.append(hit)
    return runs


def _redacted(stored: StoredConfig) -> str | None:
    try:
        return platforms.redact(platforms.get(stored.version.platform), stored.config.text)
    except NetkeelError:
        return None


def _why_not_whole(stored: StoredConfig, lines_before: int | None) -> str | None:
    config, companion = stored.config, platforms.get(stored.version.platform).companion
    if config.completeness is Completeness.UNVERIFIED:
        return "may be cut, as the end marker is missing"
    if config.may_be_cut_from(lines_before):
        return "may be cut, as it shrank sharply and has no end marker"
    if companion and platforms.split_parts(companion, config.text).is_unread:
        return f"{companion.file_name} was not read"
    return None


class _Finder:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.has_met_block = False
        pattern = partial(Pattern, is_regex=query.regex, ignore_case=query.ignore_case)
        self._pattern = pattern(query.pattern)
        self._parent = None if query.within is None else pattern(query.within, is_name=True)

    def find(self, platform: str, text: str) -> list[_Place]:
        if not (self._parent or self._pattern.is_regex or self._pattern.is_in(text)):
            return [_Place(None, None, None)] if self.query.absent else []
        blocks = self._blocks(outline(platforms.get(platform), text))
        self.has_met_block |= bool(blocks)
        if self.query.absent:
            return list(self._lacking(text, blocks))
        found: dict[tuple[int, int], _Place] = {}
        for entry in (entry for block, entries in blocks.items() for entry in entries if self._has(text, block, entry)):
            parent = " > ".join(text[start:end].strip(" \t{:") for start, end in entry.parents)
            found.setdefault(entry.span, _Place(parent or None, text[slice(*entry.span)].strip(), entry.line))
        return [found[span] for span in sorted(found)]

    def _lacking(self, text: str, blocks: dict[_Path, list[Entry]]) -> Iterator[_Place]:
        if not blocks:
            yield _Place(None, None, None)
        for block, entries in blocks.items():
            # A line that is commented out is as good as absent.
            if not any(self._has(text, block, entry) for entry in entries if not entry.is_noise):
                yield _Place(_spell(block), None, entries[0].line) if block else _Place(None, None, None)

    def _has(self, text: str, block: _Path, entry: Entry) -> bool:
        opens_block = bool(block) and entry.path == block
        return not opens_block and self._pattern.is_in(text[slice(*entry.span)].lstrip())

    def _blocks(self, entries: list[Entry]) -> dict[_Path, list[Entry]]:
        """The outermost blocks that are asked for. With none asked for, the whole config is one."""
        if (parent := self._parent) is None:
            return {(): entries}

        @cache
        def block_of(path: _Path) -> _Path:
            if not path or (outer := block_of(path[:-1])):
                return path and outer
            return path if parent.is_in(words_of(path[-1])) or parent.is_in(_spell(path)) else ()

        blocks: dict[_Path, list[Entry]] = {}
        for entry in entries:
            if block := block_of(entry.path[:-1] if entry.is_noise else entry.path):
                blocks.setdefault(block, []).append(entry)
        return blocks


def _spell(path: _Path) -> str:
    return " ".join(filter(None, map(words_of, path)))
