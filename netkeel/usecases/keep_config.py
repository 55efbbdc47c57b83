"""Stores a config as a version if it is news, and then brings the tables that derive from it up to date."""

from contextlib import suppress
from dataclasses import replace

import platforms
from cmdb.mentions import take_mentions
from cmdb.ports import index_config, needs_indexing
from cmdb.snapshot import Snapshot, Transaction
from cmdb.versions import StoredConfig, add_version, read_version
from netkeel.usecases.read_facts import facts_of
from netmodel.capture import Completeness, Config
from netmodel.device import Device
from netmodel.errors import Damaged, NotFound
from netmodel.history import Outcome


def keep_config(store: Transaction, device: str, platform: str, config: Config, source: str) -> tuple[Outcome, int]:
    """Returns the number of the version that was made or confirmed."""
    current = current_version(store, device)
    named = take_mentions(store, device) if source.startswith("backup:") else []
    if current and says_the_same(current.version.platform, current.config, platform, config):
        return Outcome.UNCHANGED, current.version.version
    if named:
        users = dict.fromkeys([*named, *filter(None, [config.author])])
        config = replace(config, author=f"{', '.join(users)} (by syslog, unauthenticated)")
    return Outcome.NEW, add_version(store, device, platform, config, source).version


def is_news(store: Snapshot, device: str, platform: str, config: Config) -> bool:
    current = current_version(store, device)
    return not (current and says_the_same(current.version.platform, current.config, platform, config))


def doubt_about(config: Config, lines_before: int | None) -> str | None:
    """What the operator should know of a config that was accepted."""
    if config.completeness is Completeness.UNVERIFIED:
        return "unverified: nothing shows that it is whole"
    if config.may_be_cut_from(lines_before):
        return f"it shrank from {lines_before} to {config.lines} lines, and has no end marker; check its diff"
    return config.not_restorable and f"not restorable: {config.not_restorable}"


def current_version(store: Snapshot, device: str) -> StoredConfig | None:
    with suppress(NotFound, Damaged):  # After damage, the next capture starts afresh.
        return read_version(store, device)
    return None


def refresh_ports(store: Transaction, device: str) -> None:
    """Runs in a transaction after the version's own, so that a fault in a parser cannot lose a backup."""
    if needs_indexing(store, device) and (current := current_version(store, device)):
        facts = facts_of(current.version.platform, current.config, brief=True)
        if isinstance(facts, Device):
            index_config(store, device, current.version.version, facts)


def unindexed_config(store: Snapshot, device: str) -> tuple[str, Config] | None:
    """The latest version's platform and config, unless its ports are on record."""
    current = current_version(store, device) if needs_indexing(store, device) else None
    return (current.version.platform, current.config) if current else None


def says_the_same(old_platform: str, old: Config, platform: str, config: Config) -> bool:
    """A better copy of the same config is still news: one that is whole, or that can be restored."""
    now_verified = old.completeness is Completeness.UNVERIFIED is not config.completeness
    now_restorable = old.not_restorable and not config.not_restorable
    if old_platform != platform or now_verified or now_restorable:
        return False
    try:
        return old.text == config.text or platforms.same_meaning(platforms.get(platform), old.text, config.text)
    except Exception:
        return False  # A version too many is better than a lost backup.
