"""Changes what opens the store. The data key stays, so nothing is sealed anew.

Each change is one replacement of the keyring, and is audited first: a kill may leave an entry for a change that did
not happen, but never a change without an entry.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from netkeel.usecases.rights import needs, require
from netkeel.usecases.workspace import StoreLocation, Workspace, check_store, create_store, lock_for, opened_by
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.secret import Secret
from vault.data_key import DataKey
from vault.keyring import Keyring, Recovery, recover_keyring
from vault.locks import Lock, RecoveryKey, recovery_id


@dataclass(frozen=True, slots=True)
class KeyStatus:
    lock: str
    key_file: Path | None
    recovery_key: str | None  # Its id.
    rotations: int
    faults: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NewRecoveryKey:
    id: str
    key: Secret

    @classmethod
    def of(cls, key: RecoveryKey) -> "NewRecoveryKey":
        return cls(recovery_id(key.public), key.text)


def create_recoverable_store(location: StoreLocation) -> tuple[Path | None, NewRecoveryKey]:
    recovery_key = RecoveryKey()
    return create_store(location, recovery_key), NewRecoveryKey.of(recovery_key)


@needs(Right.ADMINISTER)
def key_status(workspace: Workspace) -> KeyStatus:
    keyring = keyring_of(workspace)
    with workspace.read() as store:
        key = store.key
    recovery, faults = keyring.recovery(key), []
    if keyring.is_rotating():
        faults.append("A rotation did not finish, so the old key may still open something. Run `netkeel key rotate`.")
    if recovery and not recovery.is_genuine:
        faults.append("The recovery key was altered by someone without the store's key. Run `netkeel key recovery`.")
    path = keyring.opener.slot.get("path") if isinstance(keyring.opener, Lock) else None
    key_id = recovery_id(recovery.public) if recovery else None
    return KeyStatus(keyring.opener.kind, Path(path) if path else None, key_id, key.rotations, tuple(faults))


@needs(Right.ADMINISTER)
def change_lock(workspace: Workspace, new: Secret | Path | None, reason: str | None = None) -> Path | None:
    """None asks for a new key file in the usual folder. Returns the key file, if that is what locks the store now."""
    require(workspace, Right.REVEAL, "change lock")  # The new lock opens everything.
    if isinstance(new, Secret) and not new.reveal():
        raise BadInput("The new passphrase is empty.", state="Nothing was changed.")
    place = StoreLocation(workspace.home)
    secret = lock_for(replace(place, passphrase=new) if isinstance(new, Secret) else replace(place, key_file=new))
    with changing_keys(workspace) as (keyring, key):
        lock, recovery = Lock.new(secret), keyring.recovery(key)
        with workspace.write(reason) as store:
            store.audit("key.lock", "store", f"{lock.kind}, set with the {keyring.opener.kind}")
        keyring.locked_by(lock).write([key], recovery, rotating=keyring.is_rotating())
    return secret if isinstance(secret, Path) else None


@needs(Right.ADMINISTER)
def renew_recovery_key(workspace: Workspace, reason: str | None = None) -> NewRecoveryKey:
    """The one before it stops working."""
    require(workspace, Right.REVEAL, "renew recovery key")
    new = RecoveryKey()
    _set_recovery(workspace, Recovery(new.public), f"new, with the id {recovery_id(new.public)}", reason)
    return NewRecoveryKey.of(new)


@needs(Right.ADMINISTER)
def remove_recovery_key(workspace: Workspace, reason: str | None = None) -> None:
    _set_recovery(workspace, None, "removed", reason)


def recover_store(
    location: StoreLocation, recovery_key: Secret, new: Callable[[], Secret | Path | None], reason: str | None = None
) -> Path | None:
    """`new` is asked for only once the recovery key has been found good."""
    check_store(location)
    with opened_by(location, recover_keyring(location.keyring, recovery_key)) as workspace:
        return change_lock(workspace, new(), reason)


def keyring_of(workspace: Workspace) -> Keyring:
    if workspace.keyring is None:
        raise BadInput("This store was opened without its keyring.")
    return workspace.keyring


@contextmanager
def changing_keys(workspace: Workspace) -> Iterator[tuple[Keyring, DataKey]]:
    keyring = keyring_of(workspace)
    with keyring.changing():
        with workspace.read() as store:
            mark = store.key.mark
        # By way of the keyring, since writing it under a lock that has been given up would bring that lock back.
        yield keyring, keyring.key_marked(mark)


def _set_recovery(workspace: Workspace, recovery: Recovery | None, detail: str, reason: str | None) -> None:
    with changing_keys(workspace) as (keyring, key):
        with workspace.write(reason) as store:
            store.audit("key.recovery", "store", detail)
        keyring.write([key], recovery, rotating=keyring.is_rotating())
