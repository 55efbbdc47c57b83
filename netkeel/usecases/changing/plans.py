"""Works out a change from a fresh backup. Nothing here sends config to a device."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import platforms
from cmdb.devices import device_row, state_row
from cmdb.journal import open_entry_of
from cmdb.versions import StoredConfig, read_version
from collectors.sources.archive import Tool, without_header
from netkeel.usecases.back_up import back_up
from netkeel.usecases.changing.intent import ChangeResult, Intent, writable_target
from netkeel.usecases.changing.own_login import login_cautions, with_present_login
from netkeel.usecases.changing.pending import require_clear
from netkeel.usecases.changing.vetting import vet_against, vet_identity, vet_version
from netkeel.usecases.read_facts import platform_mismatch
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits, Target
from netmodel.capture import Config
from netmodel.change import DiffLine
from netmodel.errors import BadInput, DeviceFailed
from netmodel.history import Outcome, Version
from netmodel.journal import Ending
from netmodel.people import Right
from netmodel.procedure import Risk, Script
from platforms import editing, procedures

if TYPE_CHECKING:
    from netkeel.usecases.changing.review import Review

DEFAULT_CONFIRM_SECONDS = 300
DEFAULT_TIMEOUT = Limits().timeout
CONFIRM_SECONDS = range(10, 3601)  # NX-OS allows no more.


@dataclass(frozen=True, slots=True)
class Plan:
    """What is shown of it is redacted. `after`, `intent` and `script` hold secrets, and stay out of reports."""

    device: str
    source: str  # As the new version will give it: `rollback:@N` or `push:LABEL`.
    before: Version
    diff: tuple[DiffLine, ...]  # Empty when there is nothing to do.
    commands: tuple[str, ...]  # Where they are generated.
    cautions: tuple[str, ...]
    after: Config = field(repr=False)
    intent: Intent = field(repr=False)
    script: Script = field(repr=False)

    @property
    def risks(self) -> Mapping[Risk, str]:
        """What needs consent, and why."""
        return self.script.risks if self.diff else {}


@needs(Right.OPERATE, per_site=True)
def prepare_version(
    workspace: Workspace,
    device: str,
    number: int,
    *,
    confirm_within: int = DEFAULT_CONFIRM_SECONDS,
    timeout: float = DEFAULT_TIMEOUT,
    backed_up: bool = False,
    keep_login: bool = False,
) -> Plan:
    """`backed_up` says that the caller has just backed the device up, as is quicker for many at once.

    `keep_login` leaves the line with the password of netkeel's own user as the device has it.
    """
    with workspace.read() as store:
        version = read_version(store, device, number)
    target = _checked_target(workspace, device, confirm_within)
    vet_version(version, target.platform)
    live = _live(workspace, target, timeout, backed_up)
    with workspace.read() as store:
        cautions = vet_against(store, version, live)
    platform, after = platforms.get(target.platform), version.config
    if version.version.source.partition(":")[0] in tuple(Tool):
        after = replace(after, text=without_header(platform, after.text))
    if keep_login:
        after = with_present_login(target.credential, live, after)
    if target.config_command:
        cautions.append(f"Its config is read by `{target.config_command}`. What that leaves out would be deleted.")
    plan = _plan(live, after, None, f"rollback:@{number}", confirm_within, cautions)
    if plan.diff and plan.intent.same(live.config.text, after.text):
        raise BadInput(
            f"{version.version} differs from the device only in a part of the config that netkeel does not send.",
            state="Nothing was sent.",
            hint=f"`netkeel diff {live.version} {version.version}` shows what to change by hand.",
        )
    if not plan.diff:
        return plan
    own = login_cautions(target.credential, live, after, version.version, reverts=bool(plan.script.timer))
    return replace(plan, cautions=(*own, *plan.cautions))


@needs(Right.OPERATE, per_site=True)
def prepare_snippet(
    workspace: Workspace,
    device: str,
    snippet: str,
    label: str,
    *,
    confirm_within: int = DEFAULT_CONFIRM_SECONDS,
    timeout: float = DEFAULT_TIMEOUT,
    backed_up: bool = False,
) -> Plan:
    """`label` names the snippet in the history, such as by its file."""
    target = _checked_target(workspace, device, confirm_within)
    live = _live(workspace, target, timeout, backed_up)
    with workspace.read() as store:
        vet_identity(store, live)
    after = replace(live.config, text=editing.merge(platforms.get(target.platform), live.config.text, snippet))
    return _plan(live, after, snippet, f"push:{label}", confirm_within, [])


@needs(Right.OPERATE, per_site=True)
def review_plan(workspace: Workspace, plan: Plan) -> "Review":
    """On the whole stored fabric."""
    from netkeel.usecases.changing.review import Review, review  # `backup` imports this package, and needs no rules.
    from netkeel.usecases.survey_store import survey_store

    if not plan.diff:
        return Review()
    return review(workspace, survey_store(workspace.unrestricted()), {plan.device: plan.after})


def already_done(workspace: Workspace, plan: Plan) -> ChangeResult:
    """For a plan with nothing to send. Trying again must not turn a change that was never saved into a success."""
    with workspace.read() as store:
        saved = state_row(store, device_row(store, plan.device)).saved
    if saved is False:
        why = "It already runs that config, but its startup config differs, so a restart may undo it."
        return ChangeResult(plan.device, Ending.UNSAVED, why, "Save it on the device.", plan.before.version)
    return ChangeResult(plan.device, Ending.UNCHANGED, "It already has that config.", version=plan.before.version)


def _checked_target(workspace: Workspace, device: str, confirm_within: int) -> Target:
    if confirm_within not in CONFIRM_SECONDS:
        raise BadInput(f"The confirm timer cannot be {confirm_within} s.", hint="Give a time from 10s to 1h.")
    target = writable_target(workspace, device)
    procedures.procedure_of(platforms.get(target.platform))
    return target


def _live(workspace: Workspace, target: Target, timeout: float, backed_up: bool) -> StoredConfig:
    with workspace.read() as store:
        entry = open_entry_of(store, target.name)
    if entry:
        require_clear(workspace, entry)
    if not backed_up:
        (backup,) = back_up(workspace, [target.name], Limits(timeout=timeout))
        if backup.outcome is Outcome.FAILED:
            message = f"{target.name} could not be backed up first. {backup.reason}"
            raise DeviceFailed(message, state="Nothing was sent.", hint=backup.hint or "")
    with workspace.read() as store:
        live = read_version(store, target.name)
    if mismatch := platform_mismatch(target.name, target.platform, live.version.platform):
        raise DeviceFailed(f"{target.name} cannot be changed: {mismatch}.", state="Nothing was sent.")
    return live


def _plan(
    live: StoredConfig, after: Config, snippet: str | None, source: str, seconds: int, cautions: Sequence[str]
) -> Plan:
    platform, before = platforms.get(live.version.platform), live.config
    name = f"netkeel-{secrets.token_hex(4)}"
    intent = Intent(name, platform.id, before.text, after.text, snippet, seconds, not before.not_restorable)
    script = intent.script()
    if before.not_restorable and not procedures.spares_masks(platform, before.text):
        cautions = [*cautions, f"{live.version} could not be restored afterwards: {before.not_restorable}."]
    commands = tuple(editing.redacted_commands(platform, script.generated)) if script.generated else ()
    diff = platforms.diff(platform, before.text, after.text)
    return Plan(
        live.version.device, source, live.version, diff, commands, (*cautions, *script.cautions), after, intent, script
    )
