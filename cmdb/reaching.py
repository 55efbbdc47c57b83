"""What it takes to reach one device, read without going through every other's."""

from sqlmodel import col, select

from cmdb.devices import device_row, state_of
from cmdb.snapshot import Snapshot
from cmdb.tables import CredentialRow, HostKeyRow, VersionRow
from netmodel.access import Target, Transport


def credential_file(store: Snapshot, name: str) -> str | None:
    row = store.session.get(CredentialRow, name)
    return row.file_id if row else None


def last_reading(store: Snapshot, device: str) -> tuple[Transport | None, int | None]:
    """The transport that last worked, and the number of lines in the latest version."""
    state = state_of(store, device_row(store, device))
    lines = store.session.exec(select(VersionRow.lines).filter_by(device_id=state.device_id, number=state.version))
    return Transport(state.transport) if state.transport else None, lines.first()


def keys_on_the_way(store: Snapshot, target: Target, scope: str = "") -> dict[str, str]:
    """The pinned keys of the device and of its jump host, by endpoint."""
    jump = target.jump_host and f"{scope}{target.jump_host.address}:{target.jump_host.port}"
    start, endpoint = f"{jump}>{target.address}:" if jump else f"{scope}{target.address}:", col(HostKeyRow.endpoint)
    # With no port, the transport picks one. `~` sorts after every digit.
    own = endpoint == f"{start}{target.port}" if target.port else endpoint.between(start, f"{start}~")
    return dict(
        store.session.exec(select(HostKeyRow.endpoint, HostKeyRow.key).where(own | (endpoint == (jump or "")))).all()
    )
