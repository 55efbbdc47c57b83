"""Pins host keys, and accepts changed ones."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cmdb import host_keys
from cmdb.snapshot import Transaction
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.access import KeyChange, PinnedKey
from netmodel.errors import BadInput
from netmodel.people import Right

if TYPE_CHECKING:
    from collectors.devices import Collected


def record_keys(store: Transaction, answer: "Collected") -> None:
    for key in answer.new_keys:
        host_keys.pin_first_key(store, key)
    if answer.changed_key:
        host_keys.note_refused_key(store, answer.name, answer.changed_key)
    elif answer.capture:
        host_keys.forget_refused_key(store, answer.name)


@needs(Right.READ)
def list_host_keys(workspace: Workspace) -> tuple[list[PinnedKey], list[KeyChange]]:
    with workspace.read() as store:
        return host_keys.list_pinned(store), host_keys.list_key_changes(store)


@needs(Right.ADMINISTER, per_site=True)
def accept_host_keys(
    workspace: Workspace, selectors: Sequence[str], fingerprint: str | None = None, reason: str | None = None
) -> list[KeyChange]:
    """Accepts exactly the keys that were last refused, never whatever the devices offer next."""
    with workspace.write(reason) as store:
        names = {asset.name for asset in select_assets(store, selectors)}
        changes = [change for change in host_keys.list_key_changes(store) if change.device in names]
        if not changes:
            hint = "A key can be accepted after `netkeel backup` or `netkeel doctor` has refused it."
            raise BadInput(f"No changed host key is waiting for {' '.join(selectors)}.", hint=hint)
        for change in changes:
            if fingerprint and fingerprint != change.offered:
                raise BadInput(
                    f"{change.device} offered {change.offered}, not {fingerprint}.",
                    state="No key was accepted.",
                    hint="Check on the device's console what its key is, and what else answers at that address.",
                )
            host_keys.accept_key(store, change)
        return changes
