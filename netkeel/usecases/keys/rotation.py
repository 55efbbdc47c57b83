"""Gives the store a new data key.

    1. The keyring gains the new key beside the old one.
    2. One transaction seals everything anew, and marks the database with the new key.
    3. The keyring drops the old key.
    4. What the old key sealed is erased: the credentials' files, the database's free pages and its log.

After a kill at any point the keyring holds the key that the database names, and says that the rotation is unfinished.
"""

from dataclasses import dataclass

from cmdb.cache import drop_cache
from cmdb.credential_index import credential_files, move_credential_file
from cmdb.rekey import rekey
from cmdb.retention import erase_free_space
from netkeel.usecases.keys.locks import changing_keys
from netkeel.usecases.rights import needs
from netkeel.usecases.verify_store import verify_store
from netkeel.usecases.workspace import StoreLocation, Workspace
from netmodel.errors import Damaged
from netmodel.people import Right
from vault.data_key import DataKey


@dataclass(frozen=True, slots=True)
class Rotation:
    rotations: int
    records: int
    credentials: int
    damaged: tuple[str, ...]
    not_erased: str | None  # Why the database may still hold what the old key sealed.


@needs(Right.ADMINISTER)
def rotate_key(workspace: Workspace, *, despite_damage: bool = False, reason: str | None = None) -> Rotation:
    with changing_keys(workspace) as (keyring, old):
        damaged = vetted(workspace, despite_damage, "The key was not changed.")
        new, recovery = old.successor(), keyring.recovery(old)
        keyring.write([old, new], recovery, rotating=True)
        records, credentials = _seal_anew(workspace, new, damaged, reason)
        keyring.write([new], recovery, rotating=True)
        with workspace.write() as store:
            workspace.credentials.keep_only(set(credential_files(store).values()))
        drop_cache(workspace.home)
        if not (not_erased := erase_free_space(StoreLocation(workspace.home).database)):
            keyring.write([new], recovery, rotating=False)
    return Rotation(new.rotations, records, credentials, damaged, not_erased)


def vetted(workspace: Workspace, despite_damage: bool, state: str) -> tuple[str, ...]:
    """Names what is damaged, if the caller goes on despite it."""
    damage = verify_store(workspace).damage
    if damage and not despite_damage:
        more = f", and {len(damage) - 1} more" if damage[1:] else ""
        raise Damaged(
            f"The store is damaged: {damage[0].subject} ({damage[0].fault}){more}.",
            state=state,
            hint="Add --despite-damage to go on with what is good. What is damaged stays so.",
        )
    return tuple(found.subject for found in damage)


def _seal_anew(workspace: Workspace, new: DataKey, damaged: tuple[str, ...], reason: str | None) -> tuple[int, int]:
    with workspace.write(reason) as store:
        before, after, moved = workspace.credentials.under(store.key), workspace.credentials.under(new), 0
        for name, file_id in credential_files(store).items():
            try:
                move_credential_file(store, name, after.write_entry(before.read_entry(name, file_id)))
                moved += 1
            except Damaged:
                if f"credential {name}" not in damaged:
                    raise
                move_credential_file(store, name, "lost")  # So that its file is erased with the others.
        records = rekey(store, new)
        despite = f", despite damage to {len(damaged)}" if damaged else ""
        store.audit("key.rotate", "store", f"rotation {new.rotations}: {records + moved} records{despite}")
    return records, moved
