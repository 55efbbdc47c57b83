"""Chooses and vets the config that new hardware is to get."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import platforms
from cmdb.observations import read_output
from cmdb.snapshot import Snapshot
from cmdb.versions import read_version
from collectors.files import read_text
from netkeel.usecases.config_files import read_config_of
from netkeel.usecases.last_good import last_good
from netkeel.usecases.read_facts import facts_of
from netkeel.usecases.templates import golden_for, render_for
from netkeel.usecases.ztp.terms import provisioning
from netmodel.asset import Asset
from netmodel.capture import Completeness, Config, Output
from netmodel.device import Device
from netmodel.errors import BadInput, NotFound, Rejected
from netmodel.history import Version
from netmodel.source import Unread
from netmodel.wording import cut_short

_GIVE_ONE = "Give a whole config with `netkeel ztp register`, by --template or --config."
_WITHOUT_SECRETS = (
    "Without them a factory account keeps its factory password, and the logins and sessions that need them fail."
)
_MAC = re.compile(r"(?i)(?<![\w:.])(?:[0-9a-f]{2}(?::[0-9a-f]{2}){5}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2})(?![\w:.])")


@dataclass(frozen=True, slots=True)
class Chosen:
    source: str
    text: str = field(repr=False)
    cautions: tuple[str, ...]


def from_template(store: Snapshot, asset: Asset, platform: str, path: Path | None) -> Chosen:
    """The role's golden template, unless a file is given."""
    if path:
        source, text = f"template {path.name}", render_for(store, asset, read_text(path), str(path))
    elif golden := golden_for(store, asset):
        source = f"golden template {golden.name}"
        if not golden.whole:
            raise BadInput(f"The {source} covers only some sections of a config.", hint=_GIVE_ONE)
        text = render_for(store, asset, golden.text, golden.name)
    else:
        raise BadInput(f"{asset.name} has no golden template.", hint=_GIVE_ONE)
    return _vetted(asset, platform, source, _read(asset, source, Path("rendered.j2"), text))


def from_file(asset: Asset, platform: str, path: Path) -> Chosen:
    source = f"file {path.name}"
    config = _read(asset, source, path, None)
    if config.completeness is Completeness.UNVERIFIED:
        raise BadInput(
            f"{path} has no end marker, so it may be cut short.", hint="If it is whole, close it with `end`."
        )
    return _vetted(asset, platform, source, config)


def from_history(
    store: Snapshot, asset: Asset, platform: str, number: int | None, *, without_secrets: bool = False
) -> Chosen:
    """The last good version, or the one that is named."""
    if number is not None:
        read_version(store, asset.name, number)  # It says why there is no such version.
    stored, passed_over = last_good(store, asset.name, platform, number)
    if stored is None:
        why = f": {_first_few(passed_over)}" if passed_over else ""
        raise NotFound(f"{asset.name} has no version that can be restored{why}.", hint=_GIVE_ONE)
    config = _loadable(store, asset, platform, stored.config)
    config, lacking = _unmasked(stored.version, config, is_wanted=without_secrets)
    chosen = _vetted(asset, platform, f"{stored.version}{' without its secrets' if lacking else ''}", config)
    newer = [f"Newer versions are passed over: {_first_few(passed_over)}."] if passed_over else []
    bound = _matching(provisioning(platform).hardware_bound, config.text)
    bound += _mac_lines(config.text, provisioning(platform).files(config.text))
    return Chosen(chosen.source, chosen.text, (*newer, *lacking, *chosen.cautions, *bound))


def _unmasked(version: Version, config: Config, *, is_wanted: bool) -> tuple[Config, tuple[str, ...]]:
    """Only when asked, because an account that is given no password keeps the one from the factory."""
    without_masks = provisioning(version.platform).without_masks
    if not (config.not_restorable and without_masks):
        return config, ()
    text, settings = without_masks(config.text)
    lacking = f"{'; '.join(settings)}. {_WITHOUT_SECRETS}"
    if not is_wanted:
        hint = f"Add --without-secrets to serve the rest. {_GIVE_ONE.replace('Give', 'Or give')}"
        raise BadInput(f"{version} lacks the secrets that the device masks: {lacking}", hint=hint)
    caution = f"These are left out, and must be set on the new hardware at once: {lacking}"
    return platforms.extract(platforms.get(version.platform), text), (caution,)


def _loadable(store: Snapshot, asset: Asset, platform: str, config: Config) -> Config:
    """Where ZTP cannot load the syntax of a backup, the device's startup file serves, if it says the same."""
    try:
        provisioning(platform).files(config.text)
    except BadInput:
        saved = read_output(store, asset.name, Output.STARTUP)
        with suppress(Rejected):
            if saved and platforms.is_saved(platforms.get(platform), config.text, saved):
                return platforms.extract(platforms.get(platform), saved)
    return config


def _read(asset: Asset, source: str, path: Path, text: str | None) -> Config:
    file = read_config_of(asset, path, text)
    if file.config is None:
        raise BadInput(f"The {source} gives {asset.name} no usable config. {file.fault}", hint="Correct it.")
    return file.config


def _vetted(asset: Asset, platform: str, source: str, config: Config) -> Chosen:
    facts = facts_of(platform, config, brief=True)
    if fault := config.not_restorable or (facts.reason if isinstance(facts, Unread) else None):
        raise BadInput(f"The config of {source} cannot be given to {asset.name}: {fault}.", hint=_GIVE_ONE)
    assert isinstance(facts, Device)
    provisioning(platform).files(config.text)
    cautions = (*_doubts(asset, config, facts), *_matching(provisioning(platform).cautions, config.text))
    return Chosen(source, config.text, cautions)


def _doubts(asset: Asset, config: Config, facts: Device) -> Iterator[str]:
    if config.first_line > 1:
        yield f"The text above line {config.first_line} is not config, and is left out."
    if facts.hostname is None:
        yield "The config sets no host name."
    elif facts.hostname.value.lower().partition(".")[0] != asset.name.lower().partition(".")[0]:
        yield f"The config's host name is {facts.hostname.value}, not {asset.name}."
    if asset.address is None:
        yield f"{asset.name} has no address to be backed up at. Give it one with `netkeel device edit`."
    elif re.fullmatch(r"[\d.]+", asset.address) and not re.search(rf"\b{re.escape(asset.address)}\b", config.text):
        yield f"The config does not hold {asset.address}, where {asset.name} is to be backed up."


def _matching(patterns: Mapping[str, str], text: str) -> list[str]:
    return [f"Mind the config: {why}." for pattern, why in patterns.items() if re.search(pattern, text, re.MULTILINE)]


def _mac_lines(text: str, files: Mapping[str, str]) -> list[str]:
    sent = {mac for content in files.values() for mac in _MAC.findall(content)}
    numbers = [str(number) for number, line in enumerate(text.split("\n"), 1) if sent.intersection(_MAC.findall(line))]
    return [f"A MAC address may be the old hardware's, on line {_first_few(numbers)}."] if numbers else []


def _first_few(items: list[str]) -> str:
    return "; ".join(cut_short(items, 3))
