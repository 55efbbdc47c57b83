"""Moves in from Oxidized or RANCID: devices and logins first, then each device's history."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import platforms
from cmdb.devices import find_asset, list_assets
from cmdb.migrated import Standing, read_standing, set_mark
from cmdb.versions import NewVersion, add_versions
from collectors.files import reading_folders
from collectors.sources.archive import Archive, Revision, Tool, assign_tracks
from collectors.sources.estate import Entry, some
from collectors.sources.git_history import Progress, Repositories
from collectors.sources.oxidized import read_oxidized
from collectors.sources.rancid import read_rancid
from netkeel.usecases.edit_inventory import retire_devices
from netkeel.usecases.import_estate import import_estate
from netkeel.usecases.keep_config import current_version, refresh_ports
from netkeel.usecases.rights import needs
from netkeel.usecases.sift_history import Sieve, Skip, source_of, split_history
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.people import Right
from netmodel.records import Effect, RecordKind

# What one transaction holds, which is also what waits in memory and what an interruption loses.
BATCH_VERSIONS = 200
_BATCH_CHARACTERS = 16_000_000

_EXPLANATIONS = {
    Skip.ALREADY_IMPORTED: "An earlier run went through them.",
    Skip.NOISE_ONLY: "Only comments, timestamps or layout changed.",
    Skip.EMPTY: "The file was empty.",
    Skip.ERROR_ONLY: "The device answered with an error instead of its config.",
    Skip.CUT: "The config was cut short.",
    Skip.NOT_A_CONFIG: "The text is no config of the device's platform. If that is wrong, edit it and run this again.",
    Skip.UNREADABLE: "The file is damaged, unreadable or over the size limit.",
    Skip.OLDER_THAN_STORE: "They are not known to be newer than what the store has, and versions are never "
    "renumbered. To keep them, migrate into a new store.",
    Skip.NO_PLATFORM: "The device has no platform. Give it one with `netkeel device edit`, or `generic` to keep the "
    "text alone, and run this again.",
    Skip.NO_DEVICE: "No device has that file. To keep a removed device's history, run `netkeel device add NAME "
    "--platform PLATFORM`, and this again.",
}


@dataclass(frozen=True, slots=True)
class Skipped:
    cause: Skip
    revisions: int
    devices: tuple[str, ...]
    explanation: str


@dataclass(frozen=True, slots=True)
class Migration:
    tool: Tool
    dry_run: bool
    devices: Mapping[Effect, int]
    revisions: int  # Each is a version or was skipped.
    versions: int
    not_restorable: int
    skipped: tuple[Skipped, ...]
    without_history: tuple[str, ...]
    notices: tuple[str, ...]

    @property
    def has_failures(self) -> bool:
        return any(skipped.cause is Skip.UNREADABLE for skipped in self.skipped)


@needs(Right.ADMINISTER)
def migrate_history(
    workspace: Workspace,
    tool: str,
    path: Path,
    extra: Path | None = None,
    *,
    dry_run: bool = False,
    reason: str | None = None,
    on_progress: Progress = lambda *_: None,
) -> Migration:
    """`extra` is where Oxidized's repository is now, or RANCID's .cloginrc."""
    with Repositories(on_progress) as repositories:
        with reading_folders():
            archive = (read_oxidized if Tool(tool) is Tool.OXIDIZED else read_rancid)(path, extra, repositories)
        with workspace.read() as store:
            stored = {asset.name.lower(): asset for asset in list_assets(store)}
        entries = {_name(entry).lower(): entry for entry in archive.estate.devices}
        estate = replace(archive.estate, devices=[_beside(entry, stored) for entry in archive.estate.devices])
        imported = import_estate(workspace, estate, dry_run=dry_run, reason=reason)
        notices = list(imported.notices)
        if down := [name for name in archive.down if name.lower() not in stored]:
            notices.append(f"These are marked down, so they start as retired: {some(down)}.")
            if not dry_run:
                retire_devices(workspace, down, reason)
        run = _Run(workspace, archive, dry_run, reason)
        histories, unlisted = assign_tracks(archive, [asset.name for asset in stored.values()])
        for track in unlisted:
            run.skipped[Skip.NO_DEVICE]["/".join(filter(None, track.place))] += len(track.revisions)
        for done, (device, revisions) in enumerate(sorted(histories.items()), 1):
            asset, entry = stored.get(device.lower()), entries.get(device.lower())
            run.take(device, (asset and asset.platform) or (entry and entry.fields["platform"]) or None, revisions)
            on_progress("Reading the history of devices", done, len(histories))
    return Migration(
        archive.tool,
        dry_run,
        Counter(change.outcome for change in imported.changes if change.kind is RecordKind.DEVICE),
        sum(len(track.revisions) for track in archive.tracks),
        run.versions,
        run.not_restorable,
        tuple(Skipped(c, n.total(), tuple(sorted(n)), _EXPLANATIONS[c]) for c in Skip if (n := +run.skipped[c])),
        tuple(sorted({*archive.devices.values()} - run.with_history)),
        tuple(notices),
    )


def _name(entry: Entry) -> str:
    return " ".join(entry.fields["name"].split())


def _beside(entry: Entry, stored: Mapping[str, Asset]) -> Entry:
    """These tools know a platform only roughly, so theirs does not replace the store's."""
    asset = stored.get(_name(entry).lower())
    return replace(entry, fields={**entry.fields, "platform": ""}) if asset and asset.platform else entry


@dataclass(slots=True)
class _Batch:
    drafts: list[NewVersion] = field(default_factory=list)
    last: Revision | None = None  # Failed revisions after it are looked at again by the next run.
    seen: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)


@dataclass(slots=True)
class _Run:
    workspace: Workspace
    archive: Archive
    dry_run: bool
    reason: str | None
    versions: int = 0
    not_restorable: int = 0
    with_history: set[str] = field(default_factory=set)
    skipped: defaultdict[Skip, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def take(self, device: str, platform: str | None, revisions: Sequence[Revision]) -> None:
        if platform is None:
            self.skipped[Skip.NO_PLATFORM][device] += len(revisions)
            return
        with self.workspace.read() as store:
            is_stored = find_asset(store, device) is not None  # In a dry run it may not be.
            standing = read_standing(store, device) if is_stored else Standing()
            taken, start = split_history(revisions, standing)
            current = current_version(store, device) if is_stored and revisions[start:] else None
        self.skipped[Skip.ALREADY_IMPORTED][device] += taken
        self.with_history.update([device] if standing.newest_version else [])
        last = (current.version.platform, current.config) if current else None
        sieve = Sieve(self.archive, platforms.get(platform), last)
        handled = 0
        for batch in _batches(sieve, revisions[start:]):
            if not self.dry_run and batch.last:
                if not (now := self._store(device, batch.drafts, batch.last, standing)):
                    break
                standing = now
            handled += batch.seen
            self._count(device, batch)
        self.skipped[Skip.OLDER_THAN_STORE][device] += len(revisions) - taken - handled
        if not self.dry_run and standing.mark:
            with self.workspace.write(self.reason) as store:
                refresh_ports(store, device)

    def _store(self, device: str, drafts: list[NewVersion], last: Revision, expected: Standing) -> Standing | None:
        """None when a backup or another run came in between, which these must not follow."""
        with self.workspace.write(self.reason) as store:
            if read_standing(store, device) != expected:
                return None
            if drafts:
                add_versions(store, device, drafts)
            set_mark(store, device, last.mark, source_of(self.archive.tool, last))
            return read_standing(store, device)

    def _count(self, device: str, batch: _Batch) -> None:
        self.versions += len(batch.drafts)
        self.not_restorable += sum(1 for draft in batch.drafts if draft.config.not_restorable)
        self.with_history.update([device] if batch.drafts else [])
        for cause, number in batch.skipped.items():
            self.skipped[cause][device] += number


def _batches(sieve: Sieve, revisions: Sequence[Revision]) -> Iterator[_Batch]:
    batch, size = _Batch(), 0
    for index, revision in enumerate(revisions, 1):
        batch.seen += 1
        if isinstance(outcome := sieve.sift(revision, revisions[index : index + 1]), Skip):
            batch.skipped[outcome] += 1
        else:
            batch.drafts.append(outcome)
            size += len(outcome.config.text)
        if isinstance(outcome, NewVersion) or outcome is Skip.NOISE_ONLY:
            batch.last = revision
        if len(batch.drafts) >= BATCH_VERSIONS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = _Batch(), 0
    yield batch
