"""What another tool knows about a network, before it is checked or stored."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import platforms
from netmodel import wording
from netmodel.access import Credential
from netmodel.secret import Secret

_NAMES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Entry:
    """One device, link or site. An empty field is left as it is."""

    place: str  # Where it was read, such as "router.db, line 7".
    fields: Mapping[str, str]  # Text as typed, by the field names of an import.
    login: Credential | None = None  # Its name says where it came from, and starts the name that it is stored under.
    fault: str | None = None  # Why it cannot be used, where its reader can already tell.


@dataclass(frozen=True, slots=True)
class Estate:
    devices: Sequence[Entry]
    links: Sequence[Entry] = ()
    notices: Sequence[str] = ()
    sites: Sequence[Entry] = ()


class Remarks:
    """Says each thing once, with the devices that it holds for."""

    def __init__(self) -> None:
        self._subjects: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add(self, remark: str, subject: str) -> None:
        self._subjects[remark][subject] = None

    def notices(self) -> list[str]:
        return [f"{remark}: {some(list(subjects))}." for remark, subjects in self._subjects.items()]

    def estate(self, devices: Sequence[Entry]) -> Estate:
        for entry in devices:
            if not entry.fields.get("platform"):
                self.add("No platform is given, and backups need one", entry.fields.get("name", entry.place))
        return without_unknown_platforms(Estate(devices, notices=self.notices()))


def login_of(tool: str, username: str, password: str, enable_secret: str) -> Credential | None:
    if not password:
        return None
    return Credential(tool, username, Secret(password), enable_secret=Secret(enable_secret) if enable_secret else None)


def group_tag(group: str) -> str:
    """A group can stand for a site, a vendor or a login, so it becomes a tag."""
    return re.sub(r"[\s,;|/\\]+", "-", group).strip("-.")


def without_unknown_platforms(estate: Estate) -> Estate:
    """Another tool also manages firewalls and servers, and those must not stop the move."""
    unknown: Counter[str] = Counter()
    devices = []
    for entry in estate.devices:
        if (platform := entry.fields.get("platform")) and not platforms.canonical_id(platform):
            unknown[platform] += 1
            entry = replace(entry, fields={**entry.fields, "platform": ""})
        devices.append(entry)
    notices = (
        f"netkeel knows no platform {platform[:60]!r}, so it was left out (devices: {number})."
        " A device is not backed up until `netkeel device edit` gives it one."
        for platform, number in unknown.items()
    )
    return replace(estate, devices=devices, notices=(*estate.notices, *notices))


def some(names: Sequence[str], separator: str = ", ") -> str:
    """Keeps a notice about thousands of devices to one line."""
    return wording.some(names, _NAMES_SHOWN, separator)
