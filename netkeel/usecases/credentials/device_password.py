"""Moves one device to its credential's next password. Its stage is on record before anything is sent."""

import secrets
from contextlib import closing
from dataclasses import dataclass, replace

import platforms
from cmdb.devices import get_asset
from cmdb.journal import open_entry_of
from cmdb.password_changes import password_stage, set_password_stage
from collectors.devices import Collected
from collectors.devices.blocking import silence_libraries
from netkeel.usecases.back_up import store_capture
from netkeel.usecases.changing.intent import writable_target
from netkeel.usecases.credentials.entries import read_entry, writing_entries
from netkeel.usecases.leases import busy
from netkeel.usecases.manage_host_keys import record_keys
from netkeel.usecases.site_workers.routes import AnyLink, link_to
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause, Credential, Failure
from netmodel.credentials import PasswordStage
from netmodel.errors import BadInput, DeviceFailed
from netmodel.procedure import Manners
from platforms.passwords import PasswordChange, password_change

_SOURCE = "credential rotate"


@dataclass(frozen=True, slots=True)
class DeviceResult:
    device: str
    stage: PasswordStage
    reason: str | None = None  # Why it is not further.
    hint: str | None = None
    refused: bool = False  # It refused a login, which may count towards locking the account.


class DevicePassword:
    def __init__(
        self, workspace: Workspace, credential: str, device: str, seconds: float, reason: str | None, *, resumed: bool
    ) -> None:
        self._workspace, self._credential, self._device = workspace, credential, device
        self._seconds, self._reason, self._resumed = seconds, reason, resumed
        self._refused = False
        with workspace.read() as store:
            entry = read_entry(workspace, store, credential)
            self._stage = password_stage(store, credential, device)
        assert entry.login.password
        assert entry.next_password
        self._old_password, self._new_password = entry.login.password, entry.next_password
        # Without the SSH key, which would get in whatever the password is.
        self._old = replace(entry.login, private_key=None)
        self._new = replace(self._old, password=entry.next_password)

    def change(self) -> DeviceResult:
        try:
            self._target = writable_target(self._workspace, self._device)
            self._move()
        except (DeviceFailed, BadInput) as error:
            return DeviceResult(self._device, self._stage, error.message, error.hint or None, self._refused)
        return DeviceResult(self._device, self._stage)

    def _move(self) -> None:
        self._check_idle()
        login, seen = self._find_login()
        assert seen.capture
        platform, config = platforms.get(self._target.platform), seen.capture.config.text
        change = password_change(platform, f"netkeel-{secrets.token_hex(4)}", config, self._old.username)
        if login is self._old:
            self._apply(change, config)
        self._record(PasswordStage.UNSAVED)
        self._save(change, config)
        self._record(PasswordStage.NEW)
        if (seen := self._read(self._new, outputs=True)).capture:
            store_capture(self._workspace, self._target, seen, seen.capture, self._reason, source=_SOURCE)

    def _find_login(self) -> tuple[Credential, Collected]:
        """The record only says which to try first: the device may have restarted, or been changed by hand."""
        logins = [self._old, self._new][: 1 + self._resumed]
        for login in logins if self._stage is PasswordStage.OLD else (self._new, self._old):
            is_old = login is self._old
            seen = self._read(login) if is_old else self._read_with_new()
            if seen.capture:
                if is_old and self._stage is PasswordStage.UNSAVED:
                    self._record(PasswordStage.OLD)
                return (login if is_old else self._new), seen
            if not _is_refusal(seen):
                break
        raise self._failed(seen.failure)

    def _apply(self, change: PasswordChange, config: str) -> None:
        """The session stays open through the proof, so that a password that does not work can be taken back."""
        with self._link(self._old, change.manners, config) as link:
            runs = link.ask(change.timer_runs, self._seconds) if change.timer_runs else False
            if isinstance(runs, Failure):
                raise self._failed(runs)
            if runs:
                raise DeviceFailed("A change on it waits to be confirmed.", hint="Let it end, and run this again.")
            steps = change.set_to(self._new_password)
            # After an interruption the config's hash may be the new one, in a local account that logins never reach.
            was_sent_before = self._stage is PasswordStage.SENT
            put_back = None if was_sent_before else change.put_back
            self._check_idle()
            self._record(PasswordStage.SENT)
            failure = link.send(steps, self._seconds)
            proof = self._read_with_new()
            if proof.capture:
                return
            if not _is_refusal(proof):
                raise self._failed(proof.failure)
            if failure and failure.cause is not Cause.COMMAND_REFUSED:
                raise self._failed(failure)  # What was sent may yet take effect, as a slow commit does.
            undo = change.discard if failure else put_back or change.set_to(self._old_password)
            is_undone = not link.send(undo, self._seconds)
        if not is_undone or not self._read(self._old).capture:
            raise DeviceFailed(
                "It refuses the new password, and the old one could not be put back.",
                hint=f"Try both on its console: `netkeel credential show {self._credential} --reveal`.",
            )
        self._record(PasswordStage.OLD)
        if failure:
            raise self._failed(failure)
        self._refused = True
        raise DeviceFailed(
            "It took the new password but refused a login with it, so the old one was put back.",
            hint="If it asks TACACS+ or RADIUS first, change the password there and use `credential add --replace`.",
        )

    def _save(self, change: PasswordChange, config: str) -> None:
        """A session of its own also shows that `enable` still works."""

        def save() -> Failure | None:
            with self._link(self._new, change.manners, config) as link:
                return link.send(change.save, self._seconds)

        failure = save()
        if failure and self._keep_enable_secret(failure):
            failure = save()
        if failure:
            raise self._failed(failure)

    def _read_with_new(self) -> Collected:
        seen = self._read(self._new)
        return self._read(self._new) if seen.failure and self._keep_enable_secret(seen.failure) else seen

    def _keep_enable_secret(self, failure: Failure) -> bool:
        """Where the old password also served for `enable`, it still does, and must not be forgotten."""
        if failure.cause is not Cause.ENABLE_REFUSED or self._new.enable_secret:
            return False
        with writing_entries(self._workspace, self._reason) as (store, put):
            entry = read_entry(self._workspace, store, self._credential)
            put(replace(entry, login=replace(entry.login, enable_secret=self._old_password)))
        self._new = replace(self._new, enable_secret=self._old_password)
        return True

    def _read(self, login: Credential, *, outputs: bool = False) -> Collected:
        with self._link(login, Manners(""), "") as link:
            seen = link.read(self._seconds, outputs=outputs)
        with self._workspace.write(self._reason) as store:
            record_keys(store, seen)
        return seen

    def _link(self, login: Credential, manners: Manners, config: str) -> "closing[AnyLink]":
        silence_libraries()  # Before asyncssh is imported, which warns as it loads.
        target = replace(self._target, credential=login)
        with self._workspace.read() as store:
            return closing(link_to(store, get_asset(store, self._device), target, manners, (config,)))

    def _check_idle(self) -> None:
        with self._workspace.read() as store:
            if entry := open_entry_of(store, self._device):
                raise busy(self._workspace, entry)

    def _record(self, stage: PasswordStage) -> None:
        with self._workspace.write(self._reason) as store:
            set_password_stage(store, self._credential, self._device, stage)
        self._stage = stage

    def _failed(self, failure: Failure | None) -> DeviceFailed:
        assert failure
        self._refused = failure.cause is Cause.LOGIN_REFUSED
        if self._refused and self._stage is not PasswordStage.OLD:
            hint = f"Try both passwords on its console: `netkeel credential show {self._credential} --reveal`."
            return DeviceFailed(failure.reason, hint=hint)
        # A complaint may repeat the hash that was sent, which no config has yet.
        return DeviceFailed(
            " ".join("..." if "$" in word else word for word in failure.reason.split()), hint=failure.hint
        )


def _is_refusal(seen: Collected) -> bool:
    return seen.failure is not None and seen.failure.cause is Cause.LOGIN_REFUSED
