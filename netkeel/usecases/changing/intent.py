"""What a change means to do, the way to its device, and what came of it."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass, field

import platforms
from cmdb.devices import get_asset
from netkeel.usecases.site_workers.routes import AnyLink, link_to
from netkeel.usecases.targets import plan_targets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Failure, Target, Transport
from netmodel.change import DiffLine
from netmodel.errors import DeviceFailed
from netmodel.journal import Ending, Stage
from netmodel.procedure import Script
from platforms import procedures

Progress = Callable[[str, Stage], None]  # The device, and the stage that is about to start.


@dataclass(frozen=True, slots=True)
class Intent:
    """All that it takes to work a change's steps out again. The journal keeps it, sealed."""

    name: str
    platform: str
    before: str = field(repr=False)
    after: str = field(repr=False)
    snippet: str | None = field(repr=False)
    seconds: int
    restorable: bool  # Whether `before` may be sent back.

    def script(self) -> Script:
        texts = (self.before, self.after, self.snippet)
        platform = platforms.get(self.platform)
        return procedures.script_for(platform, self.name, *texts, seconds=self.seconds, restorable=self.restorable)

    def same(self, one: str, other: str) -> bool:
        """In all that a change can set."""
        platform = platforms.get(self.platform)
        return platforms.same_meaning(platform, *(procedures.within_reach(platform, text) for text in (one, other)))

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def decode(cls, data: bytes) -> "Intent":
        return cls(**json.loads(data))


@dataclass(frozen=True, slots=True)
class ChangeResult:
    device: str
    outcome: Ending
    message: str
    hint: str = ""
    version: int | None = None  # What the device now has, if that is known.
    differences: tuple[DiffLine, ...] = ()  # From the plan to what was read back, redacted.

    @property
    def succeeded(self) -> bool:
        return self.outcome in (Ending.CHANGED, Ending.UNCHANGED)


def writable_target(workspace: Workspace, device: str) -> Target:
    with workspace.read() as store:
        ((name, target),) = plan_targets(workspace, store, [get_asset(store, device)]).items()
    if isinstance(target, Failure):
        raise DeviceFailed(f"{name} cannot be reached: {target.reason}.", hint=target.hint)
    if target.transport is Transport.TELNET:
        raise DeviceFailed(
            f"{name} is set to Telnet, and netkeel sends no change over it: it has no host key and carries no files.",
            hint=f"Use SSH: `netkeel device edit {name} --transport netmiko`.",
        )
    return target


def open_link(workspace: Workspace, target: Target, intent: Intent, script: Script) -> "closing[AnyLink]":
    with workspace.read() as store:
        asset, configs = get_asset(store, target.name), (intent.before, intent.after)
        return closing(link_to(store, asset, target, script.manners, configs))
