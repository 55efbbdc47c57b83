"""Writes the history as a plain git repository."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import platforms
from cmdb.devices import device_ids, list_assets
from cmdb.timeline import read_timeline
from cmdb.versions import latest_number, read_versions
from collectors.sources.git_export import Export, Exported, open_export, path_for
from collectors.sources.git_history import Progress
from netkeel.usecases.rights import needs, require
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from netmodel.history import Version
from netmodel.people import Right


@dataclass(frozen=True, slots=True)
class GitExport:
    folder: Path
    revealed: bool
    devices: int
    versions: int  # Those that this run added, a commit each.
    moved: int  # Files of devices that were renamed, or changed their site.
    damaged: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Device:
    id: int
    name: str
    path: str
    latest: int


@dataclass(frozen=True, slots=True)
class _Change:
    device: _Device
    version: Version
    blob: bytes
    is_hidden: bool


@needs(Right.READ)
def export_git(
    workspace: Workspace,
    folder: Path,
    selectors: Sequence[str] = (),
    *,
    reveal: bool = False,
    reason: str | None = None,
    on_progress: Progress = lambda *_: None,
) -> GitExport:
    """Retired devices are included, since their history is."""
    if reveal:
        require(workspace, Right.REVEAL, "export with secrets")
    with workspace.read() as store:
        store_id, ids = store.key.store_id("export"), device_ids(store)
        paths = {ids[asset.name]: path_for(asset.site, asset.name) for asset in list_assets(store)}
        devices = [
            _Device(ids[asset.name], asset.name, paths[ids[asset.name]], latest)
            for asset in select_assets(store, selectors, retired=True)
            if (latest := latest_number(store, asset.name))
        ]
    if not devices:
        raise BadInput("There is no version to export.", hint="Run `netkeel backup` or `netkeel import PATH`.")
    with open_export(folder, store_id, revealed=reveal) as export:
        had = {id_: file.version for id_, file in export.files.items()}
        due = {device: range(had.get(device.id, 0) + 1, device.latest + 1) for device in devices}
        due = {device: numbers for device, numbers in due.items() if numbers}
        if reveal:
            with workspace.write(reason) as store:
                for device, numbers in due.items():
                    span = f"{device.name}@{numbers[0]} to {device.name}@{numbers[-1]}"
                    store.audit("version.reveal", device.name, f"{span}, into {str(folder.absolute())!r}")
        runs, damaged = [], []
        for done, (device, numbers) in enumerate(due.items(), 1):
            runs.append(list(_changes(workspace, export, device, numbers, reveal)))
            good = {change.version.version for change in runs[-1]}
            with workspace.read() as store:
                good.update(filter(read_timeline(store, device.name).is_pruned, numbers))
            damaged += [f"{device.name}@{number}" for number in numbers if number not in good]
            on_progress("Reading the versions of devices", done, len(due))
        moved = _follow_renames(export, paths)
        total = sum(map(len, runs))
        for done, change in enumerate(heapq.merge(*runs, key=lambda change: change.version.time), 1):
            _commit(export, change)
            on_progress("Writing commits", done, total)
        export.finish()
    return GitExport(folder, reveal, len(devices), total, moved, tuple(damaged))


def _changes(workspace: Workspace, export: Export, device: _Device, numbers: range, reveal: bool) -> Iterator[_Change]:
    before = ("", "")
    with workspace.read() as store:
        for stored in read_versions(store, device.name, numbers[0] - 1, numbers[-1]):
            text = stored.config.text
            shown = text if reveal else platforms.redact(platforms.get(stored.version.platform), text)
            if stored.version.version in numbers:
                yield _Change(device, stored.version, export.add_text(shown), text != before[0] and shown == before[1])
            before = text, shown


def _follow_renames(export: Export, paths: dict[int, str]) -> int:
    """Also of devices that are not selected, because another may have taken their name."""
    moves = {id_: replace(f, path=paths[id_]) for id_, f in export.files.items() if paths.get(id_, f.path) != f.path}
    if moves:
        export.commit(moves, datetime.now(UTC), None, "Follow renamed and moved devices")
    return len(moves)


def _commit(export: Export, change: _Change) -> None:
    version = change.version
    paragraphs = [f"Update {version}" + (": a redacted secret changed" if change.is_hidden else "")]
    paragraphs += [f"Source: {version.source}"]
    paragraphs += [f"Not restorable: {version.not_restorable}"] if version.not_restorable else []
    file = Exported(change.device.path, version.version, change.blob)
    export.commit({change.device.id: file}, version.time, version.author, *paragraphs)
