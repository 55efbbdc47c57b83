"""One change at work on its device: the moves that its stages are made of. Each is in the journal first."""

from dataclasses import dataclass, replace

import platforms
from netkeel.usecases.back_up import is_saved, store_capture
from netkeel.usecases.changing.intent import ChangeResult, Intent, Progress
from netkeel.usecases.keep_config import keep_config, refresh_ports
from netkeel.usecases.leases import Lease
from netkeel.usecases.site_workers.routes import AnyLink
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause, Failure, Target
from netmodel.capture import Config
from netmodel.change import DiffLine
from netmodel.journal import Ending, Stage
from netmodel.procedure import Script, Steps

FIRST_PAUSE = 0.5  # Seconds between two looks at a device. Each is twice the last.
LONGEST_PAUSE = 15.0
GRACE = 60.0  # How long a device may take to revert, or to answer again.
# Trying these again could lock the account, or would meet the same answer.
REFUSALS = (Cause.LOGIN_REFUSED, Cause.ENABLE_REFUSED, Cause.HOST_KEY_CHANGED)
_SECONDS_A_STEP = 0.5
_SHORTEST_LOOK = 5.0


@dataclass(frozen=True, slots=True)
class Stored:
    version: int | None
    config: Config
    is_unsaved: bool = False


@dataclass(slots=True)
class Course:
    workspace: Workspace
    lease: Lease
    link: AnyLink
    target: Target
    intent: Intent
    script: Script
    timeout: float
    on_progress: Progress | None
    differences: tuple[DiffLine, ...] = ()
    left_files: bool = False

    @property
    def patience(self) -> float:
        """For one try, so that a connection which hangs does not use up the timer."""
        timer = self.script.timer
        return min(self.timeout, max(timer / 3, _SHORTEST_LOOK)) if timer else self.timeout

    def allowance(self, *steps: Steps) -> float:
        return self.timeout + _SECONDS_A_STEP * sum(len(some) - 1 for some in steps if some)

    def begin(self, stage: Stage, seconds: float, *, reverts_in: float | None = None) -> None:
        is_new = stage is not self.lease.entry.stage or stage is Stage.CHECKING
        self.lease.begin(stage, seconds, reverts_in=reverts_in)
        if self.on_progress and is_new:
            self.on_progress(self.target.name, stage)

    def send(self, stage: Stage, steps: Steps) -> Failure | None:
        if not steps:
            return None
        self.begin(stage, 2 * self.timeout)
        return self.link.send(steps, self.timeout)

    def look(self) -> Config | Failure:
        return self.link.read_config(self.patience)

    def timer_runs(self) -> bool | Failure:
        return self.link.ask(self.script.status, self.timeout) if self.script.status else False

    def is_as_planned(self, config: Config) -> bool:
        return self.intent.same(config.text, self.intent.after)

    def is_as_before(self, config: Config) -> bool:
        return self.intent.same(config.text, self.intent.before)

    def note_differences(self, config: Config) -> None:
        self.differences = platforms.diff(platforms.get(self.intent.platform), self.intent.after, config.text)

    def discard(self) -> None:
        self.send(Stage.CLEANING_UP, self.script.discard)
        self.clean_up()

    def clean_up(self) -> None:
        self.left_files = self.send(Stage.CLEANING_UP, self.script.clean_up) is not None

    def store(self, seen: Config, source: str) -> Stored:
        """A whole backup, or failing that the config that was last seen."""
        self.link.hang_up()
        entry, workspace = self.lease.entry, self.workspace
        self.lease.begin(entry.stage, self.timeout)
        read = self.link.read(self.timeout)
        config = replace(read.capture.config if read.capture else seen, author=entry.actor)
        if read.capture:
            capture = replace(read.capture, config=config)
            backup = store_capture(workspace, self.target, read, capture, entry.reason, source=source)
            return Stored(backup.version, config, is_saved(platforms.get(self.intent.platform), capture) is False)
        with workspace.write(entry.reason) as store:
            _, version = keep_config(store, entry.device, self.intent.platform, config, source)
        with workspace.write(entry.reason) as store:
            refresh_ports(store, entry.device)
        return Stored(version, config)

    def end(self, ending: Ending, message: str, hint: str = "", version: int | None = None) -> ChangeResult:
        if self.left_files:
            message += f" Files named {self.intent.name} may be left on it; they can hold secrets."
        self.lease.end(ending, message)
        return ChangeResult(self.target.name, ending, message, hint, version, self.differences)

    def end_different(self, found: Config, why: str) -> ChangeResult:
        if self.timer_runs() is not False:
            return self.end_unknown(f"{why} Its timer may still be running.")
        self.clean_up()
        stored = self.store(found, f"found:after {self.lease.entry.source}")
        self.note_differences(stored.config)
        return self.end(Ending.DIFFERS, f"{why} netkeel did not save it.", self.way_back(), stored.version)

    def end_unknown(self, why: str) -> ChangeResult:
        hint = f"Check it on its console, then run `netkeel pending {self.target.name}`."
        return self.end(Ending.UNKNOWN, why, hint)

    def way_back(self) -> str:
        device, before = self.target.name, self.lease.entry.before
        return f"Review it with `netkeel diff {device}`; `netkeel rollback {device}@{before}` goes back."
