"""Parses what a backup has stored. It needs no store, so a helper process can do it."""

from dataclasses import dataclass, replace

import platforms
from netkeel.usecases.read_facts import facts_of
from netmodel.capture import Capture, Config, Observation, Output
from netmodel.device import Device
from netmodel.digest import ConfigDigest
from netmodel.errors import NetkeelError


@dataclass(frozen=True, slots=True)
class Unparsed:
    platform: str
    capture: Capture
    to_index: tuple[str, Config] | None  # The latest version's platform and config, unless its ports are on record.


@dataclass(frozen=True, slots=True)
class Parsed:
    seen: Observation
    saved: bool | None
    digest: ConfigDigest | None


def parse_capture(stored: Unparsed) -> Parsed:
    platform, capture = platforms.get(stored.platform), stored.capture
    seen = platforms.read_outputs(platform, capture.outputs)
    unread = {**seen.unread, **capture.missing}
    saved = is_saved(platform, capture)
    if isinstance(saved, str):
        unread.setdefault(Output.STARTUP, saved)
    facts = facts_of(*stored.to_index, brief=True) if stored.to_index else None
    digest = ConfigDigest.of(facts) if isinstance(facts, Device) else None
    return Parsed(replace(seen, unread=unread), None if isinstance(saved, str) else saved, digest)


def is_saved(platform: platforms.Platform, capture: Capture) -> bool | str:
    """Or the reason why that is not known."""
    if platform.commit_saves:
        return True
    if Output.STARTUP not in capture.outputs:
        return "no command reads it on this platform"
    try:
        return platforms.is_saved(platform, capture.config.text, capture.outputs[Output.STARTUP])
    except NetkeelError as error:
        return error.message
    except Exception as error:
        return f"it could not be compared ({type(error).__name__})"
