"""Which of a credential's two passwords each device has."""

from sqlmodel import col, delete, select

from cmdb.devices import device_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow
from cmdb.tables.password_changes import PasswordChangeRow
from netmodel.credentials import PasswordStage


def password_stage(store: Snapshot, credential: str, device: str) -> PasswordStage:
    row = store.session.get(PasswordChangeRow, (credential, device_row(store, device).id))
    return PasswordStage(row.stage) if row else PasswordStage.OLD


def password_stages(store: Snapshot, credential: str) -> dict[str, PasswordStage]:
    """Without the devices that have the old one."""
    query = select(DeviceRow.name, PasswordChangeRow.stage).join(PasswordChangeRow)
    rows = store.session.exec(query.where(PasswordChangeRow.credential == credential))
    return {device: PasswordStage(stage) for device, stage in rows if stage != PasswordStage.OLD}


def set_password_stage(store: Transaction, credential: str, device: str, stage: PasswordStage) -> None:
    owner = device_row(store, device)
    store.session.merge(PasswordChangeRow(credential=credential, device_id=owner.id, stage=stage))
    store.audit("password.step", owner.name, f"credential {credential}: {stage}")


def clear_password_stages(store: Transaction, credential: str) -> None:
    store.session.exec(delete(PasswordChangeRow).where(col(PasswordChangeRow.credential) == credential))
