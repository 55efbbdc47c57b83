"""Builds the fabric from plain files, with no store."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import platforms
from collectors.files import Folder, scan_folder
from collectors.folders import Extras, find_extras
from collectors.inventory import read_records
from collectors.sources.containerlab_configs import is_topology_file
from fabric_model import Node, build_fabric
from netkeel.usecases.config_files import ConfigFile, OtherFile, read_config_file
from netkeel.usecases.file_nodes import NO_LLDP, asset_of, node_of, said_in_files
from netkeel.usecases.plant.load import with_plant_files
from netkeel.usecases.results import FileNotice
from netkeel.usecases.scaling import is_many
from netkeel.usecases.scaling.cores import few_collections, on_all_cores
from netkeel.usecases.scaling.facts import FactsUnpacker, PackedFacts, pack_facts
from netkeel.usecases.survey import Survey
from netkeel.usecases.survey_lab import survey_lab
from netmodel.asset import Asset, DeclaredLink
from netmodel.capture import Config
from netmodel.device import Device
from netmodel.errors import BadInput
from netmodel.records import RecordKind, Values
from netmodel.source import Unread


@few_collections()
def survey_folder(path: Path, platform: str | None = None, *, plan_suffices: bool = False) -> Survey:
    """A device whose file is cut, or absent, stays in the fabric, so that its verdicts are unknown."""
    if path.is_file() and is_topology_file(path):
        return survey_lab(path)
    platform = platforms.get(platform).id if platform else None
    root, folder = (path, scan_folder(path)) if path.is_dir() else (path.parent, Folder((path,), None, None))
    extras = find_extras(path) if path.is_dir() else Extras()
    cautions: list[str] = []
    assets = {row["name"].lower(): asset_of(row) for row in _rows(RecordKind.DEVICE, folder.devices_table, cautions)}
    links = [DeclaredLink(**row).as_link() for row in _rows(RecordKind.LINK, folder.links_table, cautions)]
    paths = list(extras.besides(folder.files))
    read = partial(read_config_file, find_asset=lambda name: assets.get(name.lower()), platform_id=platform)
    files = _read_many(read, paths) if is_many(len(paths)) else [*map(read, paths)]
    reports = [*extras.hosts, *(file.path for file in files if isinstance(file, OtherFile) and file.is_nic_report)]
    configs = [file for file in files if isinstance(file, ConfigFile)]
    if not (configs or (plan_suffices and assets and links)):
        raise BadInput(f"No config was found in {path}.", hint="Give a folder that holds saved device configs.")
    nodes: dict[str, Node] = {}
    texts: dict[str, Config | None] = {}
    for file in sorted(configs, key=lambda file: (file.config is None, file.device.lower() != file.path.stem.lower())):
        label, name = str(file.path.relative_to(root)), file.device
        if first := nodes.get(name.lower()):
            name = label if file.path.stem.lower() in nodes else file.path.stem
            cautions.append(
                f"{first.config_label} and {label} both belong to {file.device}; the second is named {name}."
            )
        nodes[name.lower()] = node_of(assets.get(name.lower(), Asset(name)), file, label)
        texts[nodes[name.lower()].name] = file.config
        cautions += [file.caution] if file.caution else []
    if table := folder.devices_table:
        hosts = {report.stem.lower() for report in reports}
        absent = Unread(f"it is in {table.name}, but the folder has no config for it")
        nodes |= {
            key: Node(asset, absent, NO_LLDP) for key, asset in assets.items() if key not in nodes and key not in hosts
        }
    files += (OtherFile(file, why) for file, why in extras.outside(folder.files))
    notices = tuple(notice for file in files if (notice := _notice(file, root, extras)))
    survey = Survey(
        str(path),
        build_fabric(nodes.values(), links),
        skipped=notices,
        cautions=tuple(cautions),
        declared=tuple(links),
        config_of=texts.get,
        rule_files=tuple(extras.rules),
    ).with_declarations(said_in_files(extras.declarations, reports), strict=True)
    return with_plant_files(survey, extras.plant)


def _read_many(read: Callable[[Path], ConfigFile | OtherFile], paths: Sequence[Path]) -> list[ConfigFile | OtherFile]:
    def read_packed(path: Path) -> tuple[ConfigFile | OtherFile, PackedFacts | None]:
        file = read(path)
        if isinstance(file, ConfigFile) and isinstance(file.facts, Device) and (packed := pack_facts(file.facts)):
            return replace(file, facts=None), packed
        return file, None

    unpacker = FactsUnpacker()
    files = {
        path: replace(file, facts=unpacker.unpack(packed)) if packed and isinstance(file, ConfigFile) else file
        for path, (file, packed) in on_all_cores(read_packed, paths)
    }
    return [files[path] for path in paths]


def _rows(kind: RecordKind, path: Path | None, cautions: list[str]) -> list[Values]:
    if path is None:
        return []
    file = read_records(kind, path)
    cautions += file.notices
    return [row for _, row in file.records]


def _notice(file: ConfigFile | OtherFile, root: Path, extras: Extras) -> FileNotice | None:
    label = str(file.path.relative_to(root))
    if isinstance(file, OtherFile):
        reason = extras.namesakes.get(file.path, file.reason)
        return None if file.part_of or file.is_nic_report else FileNotice(label, reason, failed=False)
    return FileNotice(label, file.fault, failed=True) if file.fault else None
