"""The data key at rest, wrapped by a passphrase or a key file, and for a recovery key if there is one.

During a rotation each slot holds the next key too, and the database says which of the two it is sealed with.
The file is only ever replaced whole.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from netmodel.errors import Damaged, Locked, StoreUnavailable
from netmodel.secret import Secret
from vault import locks
from vault.data_key import DataKey
from vault.file_locks import alone
from vault.locks import KEY_FILE, PASSPHRASE, RECOVERY, Lock, RecoveryKey, Slot
from vault.private_files import DRAFT_PREFIX, create_private_file, replace_private_file

_FORMAT = 1
_PLACES = ("wrapped", "next")
_ELSEWHERE = "Use the one that locks the store now, or check NETKEEL_HOME. If it is lost, see `netkeel key recover`."


@dataclass(frozen=True, slots=True)
class Recovery:
    public: str
    is_genuine: bool = True


@dataclass(frozen=True, slots=True)
class Keyring:
    """An opened keyring. It keeps what opened it, so that a long-running program can follow a rotation."""

    path: Path
    opener: Lock | RecoveryKey

    def keys(self) -> list[DataKey]:
        """None of them, once the lock has been changed."""
        with _reading(self.path) as (slots, _):
            slot = slots.get(self.opener.kind, {})
            return [key for place in _PLACES if place in slot and (key := self.opener.unwrap(slot[place]))]

    def key_marked(self, mark: str | None) -> DataKey:
        if not (keys := self.keys()):
            raise Locked(
                "The store's passphrase or key file was changed after this program opened it, so it must be restarted.",
                state="Nothing was written with the old key.",
                hint="Give it the new one.",
            )
        if key := next((key for key in keys if key.mark == mark), None):
            return key
        raise Damaged(
            f"The keyring {self.path} lacks the database's key: they are from different times or stores.",
            hint="Put both back from one copy, as `netkeel store restore` does.",
        )

    def recovery(self, key: DataKey) -> Recovery | None:
        if isinstance(self.opener, RecoveryKey):
            return Recovery(self.opener.public)
        with _reading(self.path) as (slots, _):
            slot = slots.get(RECOVERY)
            return Recovery(str(slot.get("public")), locks.is_vouched_for(slot, key)) if slot else None

    def is_rotating(self) -> bool:
        with _reading(self.path) as (_, is_rotating):
            return is_rotating

    def write(self, keys: Sequence[DataKey], recovery: Recovery | None, *, rotating: bool) -> None:
        """Within `changing`. The first key is the one in use."""
        assert isinstance(self.opener, Lock)
        replace_private_file(self.path, _encode(self.opener, keys, recovery, rotating=rotating))

    def locked_by(self, lock: Lock) -> "Keyring":
        return replace(self, opener=lock)

    @contextmanager
    def changing(self) -> Iterator[None]:
        with alone(self.path.parent, "changing the store's keys"):
            # A killed change may have left one, with the key under a lock that is about to be given up.
            for draft in self.path.parent.glob(f"{DRAFT_PREFIX}*"):
                draft.unlink()
            yield


def create_keyring(path: Path, key: DataKey, lock: Secret | Path, recovery_key: RecoveryKey | None = None) -> None:
    """Wrap the key with a passphrase, or with a key file, which is made if it does not exist."""
    recovery = Recovery(recovery_key.public) if recovery_key else None
    create_private_file(path, _encode(Lock.new(lock), [key], recovery, rotating=False))


def unlock(path: Path, *, passphrase: Secret | None, key_file: Path | None, ask: Callable[[], Secret]) -> DataKey:
    """The key that was in use when the keyring was written. A store asks `open_keyring` for the one it needs."""
    return open_keyring(path, passphrase=passphrase, key_file=key_file, ask=ask).keys()[0]


def open_keyring(path: Path, *, passphrase: Secret | None, key_file: Path | None, ask: Callable[[], Secret]) -> Keyring:
    """A given passphrase rules out key files; `ask` is called only when one is needed and none was given."""
    with _reading(path) as (slots, _):
        if passphrase is None and KEY_FILE in slots:
            key_file = key_file or Path(slots[KEY_FILE]["path"])
            # The path on record stays: this one may last only as long as a systemd unit does.
            lock = replace(Lock.by_key_file(key_file), slot={"kind": KEY_FILE, "path": slots[KEY_FILE]["path"]})
            return _opened(path, lock, f"{key_file} is not this store's key file.")
        if PASSPHRASE not in slots:
            hint = "Unset NETKEEL_PASSPHRASE, or drop the systemd credential netkeel-passphrase."
            raise Locked("This store is locked by a key file, not a passphrase.", hint=hint)
        return _opened(path, Lock.by_passphrase(slots[PASSPHRASE], passphrase or ask()), "The passphrase is wrong.")


def recover_keyring(path: Path, recovery_key: Secret) -> Keyring:
    with _reading(path) as (slots, _):
        if RECOVERY not in slots:
            raise Locked("This store has no recovery key.", hint="Only its passphrase or key file opens it.")
        wrong = f"That is not this store's recovery key, whose id is {locks.recovery_id(slots[RECOVERY]['public'])}."
    return _opened(path, RecoveryKey.parse(recovery_key), wrong, "Check it for a typing error, or for a later one.")


def _opened(path: Path, opener: Lock | RecoveryKey, wrong: str, hint: str = _ELSEWHERE) -> Keyring:
    keyring = Keyring(path, opener)
    if not keyring.keys():
        raise Locked(wrong, hint=hint)
    return keyring


def _encode(lock: Lock, keys: Sequence[DataKey], recovery: Recovery | None, *, rotating: bool) -> bytes:
    placed = list(zip(_PLACES, keys, strict=False))
    slots = [lock.slot | {place: lock.wrap(key) for place, key in placed}]
    if recovery:
        if not recovery.is_genuine:
            hint = "Find out who could write to it, then run `netkeel key recovery`."
            raise Damaged("The keyring's recovery key was altered.", state="Nothing was changed.", hint=hint)
        vouchers = " ".join(locks.voucher(recovery.public, key) for key in keys)
        wrapped = {place: locks.wrap_for_recovery(recovery.public, key) for place, key in placed}
        slots.append({"kind": RECOVERY, "public": recovery.public, "vouchers": vouchers, **wrapped})
    return json.dumps({"format": _FORMAT, "rotating": rotating, "slots": slots}, indent=2).encode()


@contextmanager
def _reading(path: Path) -> Iterator[tuple[dict[str, Slot], bool]]:
    """The slots by kind, and whether a rotation is unfinished. Whatever is amiss in them is told as damage."""
    try:
        keyring = json.loads(path.read_bytes())
        if keyring["format"] > _FORMAT:
            raise StoreUnavailable(f"{path} was written by a newer netkeel.", hint="Upgrade netkeel.")
        yield {slot["kind"]: slot for slot in keyring["slots"]}, bool(keyring.get("rotating"))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Damaged(
            f"The keyring {path} cannot be read ({getattr(error, 'strerror', None) or 'it is damaged'}).",
            state="Nothing in the store can be opened without it.",
            hint="Restore that file from a copy of the store.",
        ) from None
