"""Changes a credential's password on all of its devices.

The vault has both passwords, and the store has each device's stage, from before the first device is touched until the
last has proved and saved the new one.
"""

import secrets
import string
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum

from cmdb.devices import list_assets
from cmdb.password_changes import clear_password_stages, password_stages
from cmdb.reaching import credential_file
from cmdb.records import save_record
from cmdb.snapshot import Snapshot
from netkeel.usecases.credentials.bindings import Tie, credential_of, read_bindings
from netkeel.usecases.credentials.device_password import DevicePassword, DeviceResult
from netkeel.usecases.credentials.entries import check_entry, read_entry, writing_entries
from netkeel.usecases.rights import needs, require
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import StoreLocation, Workspace
from netmodel.access import Limits
from netmodel.asset import Asset
from netmodel.credentials import PasswordStage, VaultEntry
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.records import RecordKind
from netmodel.secret import Secret
from vault.file_locks import alone

_MOST_REFUSALS = 3  # Devices in a row, after which more tries could lock the account.
_GENERATED_LENGTH = 24  # Under the 25 that classic IOS takes.
_LONGEST_PASSWORD = 127
_UNTOUCHED = "No device was changed."


class Outcome(StrEnum):
    FINISHED = "finished"  # The old password is forgotten.
    UNFINISHED = "unfinished"  # Both are kept.
    UNCHANGED = "unchanged"  # No device has the new one, so it is dropped.


@dataclass(frozen=True, slots=True)
class PasswordPlan:
    credential: str
    username: str
    resumes: bool
    devices: tuple[str, ...]  # To be changed now.
    later: tuple[str, ...]  # Outside the selectors.
    done: tuple[str, ...]
    unreachable: tuple[str, ...]  # Without an address, so netkeel never logs in to them.


@dataclass(frozen=True, slots=True)
class PasswordRotation:
    credential: str
    outcome: Outcome
    devices: tuple[DeviceResult, ...]
    remaining: tuple[str, ...]
    kept_old_as: str | None = None
    enable_secret_kept: bool = False

    @property
    def failed(self) -> bool:
        return any(result.stage is not PasswordStage.NEW for result in self.devices)


@needs(Right.ADMINISTER)
def plan_password_change(workspace: Workspace, name: str, selectors: Sequence[str] = ()) -> PasswordPlan:
    with workspace.read() as store:
        entry, stages = read_entry(workspace, store, name), password_stages(store, name)
        _check_changeable(entry)
        served, chosen = _served(store, name), {asset.name for asset in select_assets(store, selectors)}
    reached = [asset.name for asset in served if asset.address]
    due = [device for device in reached if stages.get(device) is not PasswordStage.NEW]
    if not entry.next_password and not chosen.intersection(due):
        raise BadInput(f"{name} serves no such device that has an address.", hint="See `netkeel credential list`.")
    return PasswordPlan(
        name,
        entry.login.username,
        resumes=entry.next_password is not None,
        devices=tuple(device for device in due if device in chosen),
        later=tuple(device for device in due if device not in chosen),
        done=tuple(device for device in reached if stages.get(device) is PasswordStage.NEW),
        unreachable=tuple(asset.name for asset in served if not asset.address),
    )


@needs(Right.ADMINISTER)
def rotate_password(
    workspace: Workspace,
    name: str,
    selectors: Sequence[str] = (),
    limits: Limits | None = None,
    *,
    password: Secret | None = None,
    keep_old_as: str | None = None,
    reason: str | None = None,
) -> PasswordRotation:
    """Without `password` one is generated, or an unfinished change goes on with its own."""
    limits = limits or Limits()
    if password:  # Whoever chooses it knows it.
        require(workspace, Right.REVEAL, "choose a password for devices")
    with _only_rotation(workspace):
        plan = plan_password_change(workspace, name, selectors)
        before = _begin(workspace, name, password, keep_old_as, reason)

        def change(device: str) -> DeviceResult:
            return DevicePassword(workspace, name, device, limits.timeout, reason, resumed=plan.resumes).change()

        results = list(_in_waves(plan.devices, change, limits.concurrency))
        with workspace.read() as store:
            stages = password_stages(store, name)
        why = f"Not tried: {_MOST_REFUSALS} devices in a row refused a login, and more could lock the account."
        untried = plan.devices[len(results) :]
        results += [DeviceResult(device, stages.get(device, PasswordStage.OLD), why) for device in untried]
        return _end(workspace, before, tuple(results), keep_old_as, reason)


def generate_password() -> Secret:
    """With every class of character, and none that a shell, a console or a URL treats specially."""
    classes = (string.ascii_lowercase, string.ascii_uppercase, string.digits, "-_.")
    while True:
        text = "".join(secrets.choice("".join(classes)) for _ in range(_GENERATED_LENGTH))
        if text[0].isalpha() and all(set(text) & set(members) for members in classes):
            return Secret(text)


@contextmanager
def _only_rotation(workspace: Workspace) -> Iterator[None]:
    folder = StoreLocation(workspace.home).credentials
    folder.mkdir(mode=0o700, exist_ok=True)
    with alone(folder, "changing a password"):
        yield


def _check_changeable(entry: VaultEntry) -> None:
    name = entry.login.name
    if entry.reference:
        raise BadInput(f"{name} is kept in a secret manager, which netkeel only reads.", state=_UNTOUCHED)
    if not entry.login.password:
        raise BadInput(f"{name} has no password to change.", state=_UNTOUCHED)


def _served(store: Snapshot, name: str) -> list[Asset]:
    """Refuses where forgetting the old password could lose a way in."""
    bindings, served = read_bindings(store), []
    for asset in (asset for asset in list_assets(store) if not asset.retired):
        try:
            own = credential_of(asset, bindings)
        except Tie as tie:
            raise BadInput(f"For {asset.name}, {tie.message}.", hint=tie.hint) from None
        if asset.jump_host and (asset.jump_credential or own) == name:
            raise BadInput(
                f"{name} is also the login of {asset.name}'s jump host, whose password netkeel does not change.",
                hint=f"Give it another: `netkeel device edit {asset.name} --jump-credential NAME`.",
            )
        if own == name:
            served.append(asset)
    return served


def _begin(
    workspace: Workspace, name: str, password: Secret | None, keep_old_as: str | None, reason: str | None
) -> VaultEntry:
    with writing_entries(workspace, reason) as (store, put):
        entry = read_entry(workspace, store, name)
        _check_changeable(entry)
        if keep_old_as is not None:
            check_entry(VaultEntry(replace(entry.login, name=keep_old_as)))
            if credential_file(store, keep_old_as):
                raise BadInput(f"The credential {keep_old_as} exists.", hint="Give --keep-old-as a new name.")
        if entry.next_password:
            if password and password != entry.next_password:
                hint = "Finish it without --password-stdin, then start another."
                raise BadInput(f"A change of {name} to another password is unfinished.", state=_UNTOUCHED, hint=hint)
            return entry
        if password and (password == entry.login.password or len(password.reveal().encode()) > _LONGEST_PASSWORD):
            raise BadInput(f"The new password is the old one, or is over {_LONGEST_PASSWORD} bytes.", state=_UNTOUCHED)
        entry = replace(entry, next_password=password or generate_password())
        check_entry(entry)
        put(entry)
        store.audit("password.begin", name, "given" if password else "generated")
        return entry


def _in_waves(devices: Sequence[str], change: Callable[[str], DeviceResult], width: int) -> Iterator[DeviceResult]:
    """One at a time at first and after a refused login, so that a fault meets few devices."""
    start, size, refusals = 0, 1, 0
    with ThreadPoolExecutor(width) as pool:
        while start < len(devices) and refusals < _MOST_REFUSALS:
            wave = list(pool.map(change, devices[start : start + size]))
            yield from wave
            has_worked, refused = any(one.stage is PasswordStage.NEW for one in wave), sum(one.refused for one in wave)
            refusals = (0 if has_worked else refusals) + refused
            start, size = start + size, 1 if refused else width if has_worked else size


def _end(
    workspace: Workspace,
    before: VaultEntry,
    results: tuple[DeviceResult, ...],
    keep_old_as: str | None,
    reason: str | None,
) -> PasswordRotation:
    name = before.login.name
    with writing_entries(workspace, reason) as (store, put):
        entry, stages = read_entry(workspace, store, name), password_stages(store, name)
        # Asked again, since devices may have joined the credential meanwhile.
        reached = [asset.name for asset in _served(store, name) if asset.address]
        left = tuple(device for device in reached if stages.get(device) is not PasswordStage.NEW)
        kept_enable = entry.login.enable_secret != before.login.enable_secret
        done = PasswordRotation(name, Outcome.UNFINISHED, results, left, enable_secret_kept=kept_enable)
        if not stages:
            put(replace(entry, next_password=None))
            done = replace(done, outcome=Outcome.UNCHANGED)
        elif not left or (keep_old_as and not stages.keys() & set(left)):
            if left and keep_old_as:
                put(VaultEntry(replace(entry.login, name=keep_old_as)))
                for device in left:
                    save_record(store, RecordKind.DEVICE, {"name": device, "credential": keep_old_as})
            put(replace(entry, login=replace(entry.login, password=entry.next_password), next_password=None))
            done = replace(done, outcome=Outcome.FINISHED, kept_old_as=keep_old_as if left else None)
        if done.outcome is not Outcome.UNFINISHED:
            clear_password_stages(store, name)
        store.audit("password.end", name, f"{done.outcome}: {len(reached) - len(left)} of {len(reached)} devices")
    return done
