"""Selectors: a device name, a glob or `key=value`.

Selectors of one key are alternatives, and different keys narrow: `site=ams site=fra role=leaf`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from netmodel.asset import Asset
from netmodel.errors import BadInput, NotFound

if TYPE_CHECKING:
    from cmdb.snapshot import Snapshot

KEYS = ("name", "site", "role", "platform", "model", "version", "serial", "owner", "tag")


def select_assets(store: "Snapshot", selectors: Sequence[str], *, retired: bool = False) -> list[Asset]:
    """No selector means every device. Retired ones are left out unless asked for, or named in full."""
    from cmdb.devices import find_asset, get_asset, list_assets

    patterns: dict[str, list[str]] = defaultdict(list)
    named: dict[str, Asset] = {}
    for selector in selectors:
        if find_asset(store, selector) or not any(sign in selector for sign in "=*?["):
            asset = get_asset(store, selector)
            named[asset.name] = asset
        else:
            key, pattern = _split(selector)
            patterns[key].append(pattern)
    if named and not patterns:
        return list(named.values())
    assets = [asset for asset in list_assets(store) if retired or not asset.retired or asset.name in named]
    for key, alternatives in patterns.items():
        for pattern in alternatives:
            # A misspelt selector among good ones would otherwise leave devices out unnoticed.
            if not any(_matches(asset, key, [pattern]) for asset in assets):
                raise NotFound(f"No device has {key}={pattern}.", hint="`netkeel device list` shows the devices.")
    names = patterns.pop("name", [])
    chosen = [
        asset
        for asset in assets
        if (asset.name in named or _matches(asset, "name", names) or not (named or names))
        and all(_matches(asset, key, alternatives) for key, alternatives in patterns.items())
    ]
    if selectors and not chosen:
        raise NotFound(f"No device matches all of: {' '.join(selectors)}.", hint="Leave a selector out.")
    return chosen


def required(selectors: Sequence[str], state: str = "") -> Sequence[str]:
    """For what changes or contacts devices, where no selector must not mean all. `state` says what was not done."""
    if not selectors:
        raise no_selector(state)
    return selectors


def no_selector(state: str = "") -> BadInput:
    hint = "Name the devices, as in leaf1, 'ams-*' or role=leaf. '*' means all of them."
    return BadInput("The selector is empty.", state=state, hint=hint)


def is_selected(asset: Asset, selectors: Iterable[str]) -> bool:
    """The same rules, with no store to say whether a selector is misspelt."""
    patterns: dict[str, list[str]] = defaultdict(list)
    for key, pattern in map(_split, selectors):
        patterns[key].append(pattern)
    return all(_matches(asset, key, alternatives) for key, alternatives in patterns.items())


def check_selectors(selectors: Iterable[str]) -> None:
    for selector in selectors:
        _split(selector)


def _split(selector: str) -> tuple[str, str]:
    key, is_pair, pattern = selector.partition("=")
    if not is_pair:
        return "name", selector
    if key.lower() not in KEYS:
        raise BadInput(f"The selector {selector} has an unknown key.", hint=f"The keys are: {', '.join(KEYS)}.")
    return key.lower(), pattern


def _matches(asset: Asset, key: str, patterns: Iterable[str]) -> bool:
    found = (asset.tags or ("",)) if key == "tag" else (getattr(asset, key) or "",)
    return any(fnmatchcase(value.lower(), pattern.lower()) for pattern in patterns for value in found)
