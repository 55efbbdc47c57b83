"""The other password for a device whose login failed because its password is being changed, or just was."""

from contextlib import suppress
from dataclasses import replace

from cmdb.devices import get_asset
from netkeel.usecases.credentials.entries import read_entry
from netkeel.usecases.credentials.logins import Logins
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause, Failure, Target
from netmodel.errors import BadInput, Damaged


class SecondTries:
    """For one run. No device is sent a password that it has just refused."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._simply_wrong: set[str] = set()  # So that thousands of devices do not each open the vault.

    def after(self, target: Target, failure: Failure | None) -> Target | None:
        was_sent, used = failure is not None and failure.cause is Cause.LOGIN_REFUSED, target.credential
        was_spared = failure is not None and failure.cause is Cause.CREDENTIAL_SUSPENDED
        if not (was_sent or (was_spared and used.name not in self._simply_wrong)):
            return None
        with suppress(BadInput, Damaged), self._workspace.read() as store:
            entry = read_entry(self._workspace, store, used.name)
            if entry.reference or not (entry.next_password or entry.login.password != used.password):
                self._simply_wrong.add(used.name)
                return None
            for login in Logins(self._workspace, store, reuse=True).possible_for(get_asset(store, target.name)):
                if was_spared or login.password != used.password:
                    return replace(target, credential=login)
        return None
