"""Finds platforms by name. Any folder here that defines `PLATFORM` is one."""

import importlib
import pkgutil
import re
from functools import cache
from pathlib import Path

from netmodel.errors import NotFound
from platforms import text_only
from platforms.platform import Platform


@cache
def discovered() -> tuple[Platform, ...]:
    """The platforms that have a folder, by id."""
    return tuple(filter(None, map(_in_folder, _folders())))


def canonical_id(name: str) -> str | None:
    """The id for a platform's title, alias or netmiko device type."""
    platform = _find(name)
    return platform.id if platform else None


def get(platform_id: str) -> Platform:
    if platform := _find(platform_id):
        return platform
    known = ", ".join(sorted({platform.id for platform in _named().values()}))
    raise NotFound(
        f"There is no platform {platform_id!r}.",
        hint=f"Use one of {known}, or a netmiko device type for backups without checks.",
    )


def _find(name: str) -> Platform | None:
    key = _key(name.strip().lower().removesuffix("_ssh").removesuffix("_telnet"))
    # A stored id is its folder's name, and needs no other platform imported.
    own = _in_folder(key) if key in _folders() else None
    return own or _named().get(key) or _device_types().get(key)


@cache
def _folders() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.ispkg)


@cache
def _in_folder(folder: str) -> Platform | None:
    return getattr(importlib.import_module(f"platforms.{folder}"), "PLATFORM", None)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


@cache
def _named() -> dict[str, Platform]:
    return {
        _key(name): platform
        for platform in (text_only.DNOS, *discovered())
        for name in (platform.id, platform.title, platform.drivers.netmiko, *platform.aliases)
        # These drivers serve more than the platform that uses them here.
        if name not in ("linux", "generic")
    }


@cache
def _device_types() -> dict[str, Platform]:
    return {_key(platform.id): platform for platform in text_only.device_types()}
