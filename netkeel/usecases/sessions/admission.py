"""Decides whether a person may have a shell or run a command on a device, and for how long that holds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import platforms
from cmdb import journal
from cmdb.devices import device_row, find_asset, list_assets
from cmdb.host_keys import pinned_keys
from cmdb.recordings import name_in_service
from fabric_model import natural_key
from netkeel.usecases.investigate.pipes import read_pipeline
from netkeel.usecases.leases import busy, is_held
from netkeel.usecases.people.approvals import approvals_required
from netkeel.usecases.people.sign_in import renewed
from netkeel.usecases.rights import needs, refuse, require
from netkeel.usecases.site_workers.routes import remote_sites
from netkeel.usecases.targets import plan_targets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Failure, Target
from netmodel.asset import Asset
from netmodel.errors import BadInput, DeviceFailed, NetkeelError, NotSignedIn
from netmodel.people import Right
from platforms.read_only import vet

LONGEST_COMMAND = 16_384
_FILE_TRANSFER = re.compile(r"\s*(?:scp (?:-\S+ ){0,8}-[tf] |rsync --server |\S*sftp-server\b)")
_BY_ITS_WORKER = "only its site's worker contacts it, which carries read-only commands and `netkeel push`"
_NEEDS_APPROVAL = "changes need a second person, so send them with `netkeel push`; read-only commands still work"


@dataclass(frozen=True, slots=True)
class Admission:
    device_id: int
    target: Target
    pinned: Mapping[str, str] = field(repr=False)
    is_read_only: bool  # Her command is answered as `netkeel run` would answer it.


@needs(Right.READ, per_site=True)
def reachable_devices(workspace: Workspace) -> list[Asset]:
    with workspace.read() as store:
        assets = [asset for asset in list_assets(store) if asset.address and asset.platform and not asset.retired]
    return sorted(assets, key=lambda asset: natural_key(asset.name))


@needs(Right.READ, per_site=True)
def admit(workspace: Workspace, device: str, command: str | None, *, has_terminal: bool = False) -> Admission:
    with workspace.read() as store:
        asset = find_asset(store, device)
    if asset is None or asset.retired:
        # The same for a device of another site, whose existence is not hers to learn.
        named = device if re.fullmatch(r"[\w.:/-]{1,80}", device) else "a device"
        refuse(workspace, f"connect to {named}", "there is no such device within reach")
    if command is None:
        require(workspace, Right.OPERATE, f"open a shell on {asset.name}")
    with workspace.read() as store:
        device_id, target = device_row(store, asset.name).id, plan_targets(workspace, store, [asset])[asset.name]
        pinned, change = pinned_keys(store), journal.open_entry_of(store, asset.name)
        has_worker = (asset.site or "").lower() in remote_sites(store)
    # The hub has no pin for a worker's device, and the address may be another machine's here.
    bar = _BY_ITS_WORKER if has_worker else _NEEDS_APPROVAL if _needs_a_second_person(workspace) else None
    if command is None and bar:
        refuse(workspace, f"open a shell on {asset.name}", bar)
    if isinstance(target, Failure):
        raise DeviceFailed(f"{asset.name} cannot be reached: {target.reason}.", hint=target.hint)
    is_read_only = command is not None and _is_read_only(workspace, target, command, has_terminal, bar)
    if not is_read_only and change and is_held(workspace, change):
        with workspace.write() as transaction:
            transaction.audit("refused", f"connect to {asset.name}", f"{change.source} is under way")
        raise busy(workspace, change)
    return Admission(device_id, target, pinned, is_read_only)


def lost_standing(workspace: Workspace, device_id: int | None = None, *, may_change: bool = False) -> str | None:
    """Why she may no longer stay, if that is so. What cannot be checked counts against her."""
    try:
        if renewed(workspace).grant != workspace.grant:
            return "the user's rights were changed"
        if may_change and _needs_a_second_person(workspace):
            return "changes now need a second person"
        with workspace.read() as store:
            is_in_reach = device_id is None or name_in_service(store, device_id)
    except NotSignedIn:
        return "the user's access was revoked"
    except Exception as error:
        return f"the user's rights could not be checked ({type(error).__name__})"
    return None if is_in_reach else "the device is no longer within reach"


def _needs_a_second_person(workspace: Workspace) -> bool:
    """Admins are spared, for emergencies: they could turn approvals off anyway."""
    return not workspace.grant.allows(Right.ADMINISTER) and approvals_required(workspace)


def _is_read_only(workspace: Workspace, target: Target, command: str, has_terminal: bool, bar: str | None) -> bool:
    """Refuses what she may not run. The command is not quoted, since it may hold a secret.

    `bar` says why even an operator gets only what a viewer would.
    """
    action, may_operate = f"run that command on {target.name}", workspace.grant.allows(Right.OPERATE)
    if not command.strip() or len(command) > LONGEST_COMMAND or not re.sub(r"[\n\t]", "", command).isprintable():
        refuse(workspace, action, f"a command is 1 to {LONGEST_COMMAND:,} characters, with no control characters")
    if _FILE_TRANSFER.match(command):
        refuse(workspace, action, "files are not transferred")
    try:
        pipeline = read_pipeline(command)
        vetted = vet(platforms.get(target.platform), pipeline.command, pipeline.formats)
    except BadInput as error:
        if why := bar if may_operate else "a viewer may run only read-only commands":
            _refuse_command(workspace, action, why, error)
        return False
    wants_secrets = workspace.grant.reveal and not vetted.commands
    return bool(bar) or not (may_operate and (has_terminal or wants_secrets))


def _refuse_command(workspace: Workspace, action: str, why: str, fault: BadInput) -> None:
    try:
        refuse(workspace, action, why)
    except NetkeelError as refusal:
        refusal.state, refusal.hint = fault.message, fault.hint
        raise
