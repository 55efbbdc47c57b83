"""The snippets and templates of a push, and which device gets which."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import platforms
from cmdb.snapshot import Snapshot
from collectors.files import list_folder, read_text
from netkeel.usecases.templates import render_for
from netkeel.usecases.templates.secrecy import require_for_template
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.errors import BadInput

_TEMPLATE_SUFFIXES = (".j2", ".jinja", ".jinja2")
_JINJA = re.compile(r"\{\{[^{}\n]*\}\}|\{%[^%\n]*%\}")
_ASKS_FOR_PLATFORM = re.compile(r"device(?:\.|\[.)platform")
_MOST_CHARACTERS = 1_000_000
_NOTHING_SENT = "Nothing was sent."


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    text: str = field(repr=False)

    @property
    def is_template(self) -> bool:
        """Whatever its name, so that no `{{ device.name }}` is sent as it stands."""
        return self.name.lower().endswith(_TEMPLATE_SUFFIXES) or bool(_JINJA.search(self.text))


@dataclass(frozen=True, slots=True)
class Sources:
    label: str  # For the history.
    by_platform: Mapping[str, Source] = field(default_factory=dict)
    bare: Source | None = None  # It does not say which platform it is for.

    def snippets(self, store: Snapshot, assets: Sequence[Asset]) -> dict[str, str]:
        """By device, for those that have a platform."""
        sources = self._for_platforms(sorted({asset.platform for asset in assets if asset.platform}))
        chosen = ((asset, sources[asset.platform]) for asset in assets if asset.platform)
        return {
            asset.name: render_for(store, asset, source.text, source.name) if source.is_template else source.text
            for asset, source in chosen
        }

    def require_rights(self, workspace: Workspace, assets: Sequence[Asset]) -> None:
        for platform, source in self._for_platforms(sorted({one.platform for one in assets if one.platform})).items():
            if source.is_template:
                own = (asset for asset in assets if asset.platform == platform)
                require_for_template(workspace, source.text, source.name, own)

    def _for_platforms(self, wanted: Sequence[str]) -> Mapping[str, Source]:
        if self.bare is None:
            if missing := [platform for platform in wanted if platform not in self.by_platform]:
                narrow = " ".join(f"platform={platform}" for platform in self.by_platform)
                raise BadInput(
                    f"{self.label} has nothing for the selected devices that run {', '.join(missing)}.",
                    state=_NOTHING_SENT,
                    hint=f"Give a file for each platform, or add to the selectors: {narrow}",
                )
            return self.by_platform
        if wanted[1:] and not (self.bare.is_template and _ASKS_FOR_PLATFORM.search(self.bare.text)):
            raise BadInput(
                f"{self.label} does not say which platform it is for, and the devices run {', '.join(wanted)}.",
                state=_NOTHING_SENT,
                hint=f"Add a selector such as platform={wanted[0]}; or give a folder with {wanted[0]}.cfg, "
                f"{wanted[1]}.cfg...; or, if it fits several, write `--for {wanted[0]},{wanted[1]}=FILE` in its place.",
            )
        return dict.fromkeys(wanted, self.bare)


def read_sources(path: Path | None, named: Sequence[str] = ()) -> Sources:
    """A file or a folder, or else options of the form `PLATFORM[,PLATFORM...]=FILE`."""
    if path is None:
        files = [_named(option) for option in named]
        return _by_platform(", ".join(dict.fromkeys(_name(file) for _, file in files)), files)
    if path.is_dir():
        files = [(ids, file) for file in list_folder(path) if (ids := _platforms_in_name(file))]
        if not files:
            raise BadInput(f"{path} has no file that is named after a platform.", hint="Name them eos.cfg, junos.j2...")
        return _by_platform(_name(path.resolve()), files)
    if ids := _platforms_in_name(path):
        return _by_platform(_name(path), [(ids, path)])
    return Sources(_name(path), bare=_read(path))


def _by_platform(label: str, files: Sequence[tuple[Sequence[str], Path]]) -> Sources:
    found: dict[str, Source] = {}
    for ids, file in files:
        source = _read(file)
        for platform in ids:
            if (other := found.setdefault(platform, source)) is not source:
                raise BadInput(f"{other.name} and {source.name} are both for {platform}.", hint="Keep one of them.")
    return Sources(label, found)


def _named(option: str) -> tuple[Sequence[str], Path]:
    names, _, file = option.partition("=")
    if not (names and file):
        raise BadInput(f"--for {option} does not name a platform and a file.", hint="Write it as --for eos=ntp.cfg.")
    return [platforms.get(name).id for name in names.split(",")], Path(file)


def _platforms_in_name(file: Path) -> Sequence[str]:
    """`eos.cfg`, `junos.set.j2`, `ios+nxos.cfg`. An editor's `eos.cfg~` is not one."""
    names = file.name.partition(".")[0].lower().split("+")
    known = {platform.id for platform in platforms.discovered()}
    return names if known.issuperset(names) and not file.name.endswith("~") else ()


def _read(path: Path) -> Source:
    text = read_text(path).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise BadInput(f"{path} is empty.", hint="Write the config lines to send in it.")
    if len(text) > _MOST_CHARACTERS:
        raise BadInput(f"{path} is over the limit of {_MOST_CHARACTERS:,} characters.", hint="Send it in parts.")
    return Source(_name(path), text)


def _name(path: Path) -> str:
    return "".join(character if character.isprintable() else "?" for character in path.name)
