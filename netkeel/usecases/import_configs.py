"""Stores saved config files as versions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import platforms
from cmdb.attempts import record_import
from cmdb.devices import find_asset
from cmdb.ports import index_config, needs_indexing
from cmdb.records import save_record
from cmdb.snapshot import Transaction
from cmdb.versions import StoredConfig
from collectors.files import scan_folder
from collectors.folders import Extras, find_extras
from collectors.inventory import read_fields, read_records
from netkeel.usecases.config_files import ConfigFile, OtherFile, read_config_file
from netkeel.usecases.edit_inventory import import_records
from netkeel.usecases.keep_config import current_version, doubt_about, keep_config, refresh_ports
from netkeel.usecases.lossless.declare import declare
from netkeel.usecases.plant.keep import import_plant
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.capture import Completeness, Config
from netmodel.device import Device
from netmodel.errors import BadInput, Rejected
from netmodel.history import Attempt, Outcome
from netmodel.people import Right
from netmodel.records import Effect, RecordKind
from netmodel.source import Unread


@dataclass(frozen=True, slots=True)
class ImportedFile:
    file: str
    device: str | None
    outcome: Outcome
    reason: str | None = None
    version: int | None = None


@dataclass(frozen=True, slots=True)
class ImportedConfigs:
    files: list[ImportedFile] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@needs(Right.OPERATE)
def import_configs(
    workspace: Workspace,
    paths: Sequence[Path],
    platform: str | None = None,
    reason: str | None = None,
    *,
    dry_run: bool = False,
) -> ImportedConfigs:
    """Paths are taken in order, so `old.cfg new.cfg` makes two versions. Unknown devices are added."""
    if dry_run:
        # Each file's outcome depends on those before it, so they are really stored, in a copy.
        with workspace.database.scratch_copy() as copy:
            return import_configs(replace(workspace, database=copy), paths, platform, reason)
    platform = platforms.get(platform).id if platform else None
    if absent := [path for path in paths if not path.exists()]:
        raise BadInput(f"{absent[0]} does not exist.", state="Nothing was imported.", hint="Check the path.")
    run = _Run(workspace, platform, reason)
    for path in paths:
        if path.is_dir():
            run.import_folder(path)
            continue
        if isinstance(file := run.read(path), OtherFile) and file.part_of:
            if file.part_of in paths:
                continue
            file = run.read(file.part_of)
        if isinstance(file, OtherFile):
            run.result.files.append(ImportedFile(str(path), None, Outcome.REJECTED, file.reason))
        else:
            run.store(file)
    if not run.result.files:
        raise BadInput(f"No config was found in {', '.join(map(str, paths))}.", hint="Check the path.")
    return run.result


@dataclass(frozen=True, slots=True)
class _Run:
    workspace: Workspace
    platform: str | None
    reason: str | None
    result: ImportedConfigs = field(default_factory=ImportedConfigs)

    def import_folder(self, path: Path) -> None:
        folder, extras = scan_folder(path), find_extras(path)
        if folder.links_table:
            read_records(RecordKind.LINK, folder.links_table)  # Refused now, before anything is stored.
        self._declare([*filter(None, [extras.declarations]), *extras.hosts])
        self.result.notices.extend(f"skipped {file}: {why}" for file, why in extras.outside(folder.files))
        if extras.policy:
            self.result.notices.append(f"skipped {extras.policy}: `netkeel policy set` keeps a policy")
        if extras.rules:
            self.result.notices.append(f"skipped the rules in {path}: `netkeel rules add` keeps them")
        self._import_table(RecordKind.DEVICE, folder.devices_table)
        for file in self._one_a_device(extras.besides(folder.files), extras):
            self.store(file)
        try:
            self._import_table(RecordKind.LINK, folder.links_table)
        except BadInput as error:
            self.result.files.append(ImportedFile(str(folder.links_table), None, Outcome.REJECTED, error.message))
        if extras.plant:
            self._import_plant(extras.plant)

    def _import_plant(self, paths: Sequence[Path]) -> None:
        try:
            imported = import_plant(self.workspace, paths, reason=self.reason)
        except BadInput as error:
            named = next((path for path in paths if str(path) in error.message), paths[0])
            cause = f"{error.message} No part of the plant was imported."
            self.result.files.append(ImportedFile(str(named), None, Outcome.REJECTED, cause))
            return
        changed = sum(change.outcome is not Effect.UNCHANGED for change in imported.changes)
        self.result.notices.extend([*imported.notices, f"Records of the plant added or updated: {changed}"])

    def _declare(self, paths: Sequence[Path]) -> None:
        for name, effect in declare(self.workspace, paths, self.reason).items():
            self.result.notices.append(f"Declared {name}: {effect}.")

    def read(self, path: Path) -> ConfigFile | OtherFile:
        with self.workspace.read() as store:
            return read_config_file(path, partial(find_asset, store), self.platform, brief=True)

    def store(self, file: ConfigFile) -> None:
        with self.workspace.write(self.reason) as store:
            imported = _store_file(store, file)
            is_behind = imported.outcome is not Outcome.REJECTED and needs_indexing(store, file.device)
        if is_behind:
            with self.workspace.write(self.reason) as store:
                refresh_ports(store, file.device)
        self.result.files.append(imported)
        self.result.notices.extend([file.caution] if file.caution else [])

    def _one_a_device(self, paths: Sequence[Path], extras: Extras) -> Iterator[ConfigFile]:
        """A folder has no order, so a second config for one device is refused rather than made the current one."""
        taken: dict[str, Path] = {}
        later = []
        for path in paths:
            if isinstance(file := self.read(path), OtherFile) and file.is_nic_report:
                self._declare([path])
            elif isinstance(file, OtherFile):
                why = extras.namesakes.get(path, file.reason)
                self.result.notices.extend([] if file.part_of else [f"skipped {path}: {why}"])
            elif file.device.lower() in (path.stem.lower(), path.name.lower()):
                yield _claim(file, taken)
            else:
                later.append(replace(file, facts=None))  # Files named after their device come first.
        yield from (_claim(file, taken) for file in later)

    def _import_table(self, kind: RecordKind, path: Path | None) -> None:
        if path:
            imported = import_records(self.workspace, kind, path, reason=self.reason)
            changed = sum(change.outcome is not Effect.UNCHANGED for change in imported.changes if change.kind is kind)
            self.result.notices.extend([*imported.notices, f"{path}: {kind}s added or updated: {changed}"])


def _claim(file: ConfigFile, taken: dict[str, Path]) -> ConfigFile:
    if file.config and (first := taken.setdefault(file.device.lower(), file.path)) != file.path:
        fault = (
            f"{first.name} is also a config of {file.device}. If this is a later version, import it by itself; "
            f"if it is another device, run `netkeel device add {file.path.stem}` first."
        )
        return replace(file, config=None, fault=fault)
    return file


def _store_file(store: Transaction, file: ConfigFile) -> ImportedFile:
    source = f"import:{file.path.name.encode(errors='replace').decode()}"
    asset = find_asset(store, file.device)
    current = current_version(store, asset.name) if asset else None
    try:
        platform, config = _accepted(file, asset, current)
        values = read_fields(RecordKind.DEVICE, {"name": file.device, "platform": platform})
        if values["name"] != file.device:
            raise Rejected("The file's name has stray spaces. Rename it.")
    except (Rejected, BadInput) as error:
        if asset:
            record_import(store, Attempt(asset.name, store.time, source, Outcome.REJECTED, reason=error.message))
        return ImportedFile(str(file.path), file.device, Outcome.REJECTED, error.message)
    save_record(store, RecordKind.DEVICE, values)
    outcome, version = keep_config(store, file.device, platform, config, source)
    record_import(store, Attempt(file.device, store.time, source, outcome, version))
    if outcome is Outcome.NEW and config is file.config and isinstance(file.facts, Device):
        index_config(store, file.device, version, file.facts)  # It was parsed to find out whose it is.
    remark = doubt_about(config, current.config.lines if current and outcome is Outcome.NEW else None)
    return ImportedFile(str(file.path), file.device, outcome, remark, version)


def _accepted(file: ConfigFile, asset: Asset | None, current: StoredConfig | None) -> tuple[str, Config]:
    if file.config is None or file.platform is None:
        raise Rejected(file.fault or "")
    if asset and asset.retired:
        raise Rejected(f"{asset.name} is retired; `netkeel device add {asset.name}` brings it back.")
    if current is None:
        return file.platform, file.config
    if (current.config.completeness, file.config.completeness) == (Completeness.VERIFIED, Completeness.UNVERIFIED):
        raise Rejected(f"It lacks the end marker that {current.version} has, so it was probably cut short.")
    if file.config.completeness is Completeness.NO_MARKER and _is_stump_of(file.config, current.config):
        raise Rejected(f"It is only a stump of {current.version}, so it was probably cut short.")
    if companion := platforms.get(file.platform).companion:
        had, has = (platforms.split_parts(companion, config.text).heading for config in (current.config, file.config))
        if had and not has:  # Leaving a file behind does not delete the routing that it held.
            return file.platform, platforms.join_parts(companion, file.config, Unread("it was not beside this file"))
    return file.platform, file.config


def _is_stump_of(config: Config, whole: Config) -> bool:
    """With no end marker, only the version before can show that a text stops in mid-line, or is next to nothing."""
    last, earlier = config.text.rpartition("\n")[2], whole.text.split("\n")
    stops_in_a_line = last.strip() and last not in earlier and any(line.startswith(last) for line in earlier)
    return (config.lines < whole.lines and bool(stops_in_a_line)) or config.is_next_to_nothing(whole.lines)
