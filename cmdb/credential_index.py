"""Which file in the vault holds each credential. No part of a login is in the CMDB."""

from sqlmodel import col, select

from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import CredentialRow


def credential_files(store: Snapshot) -> dict[str, str]:
    query = select(CredentialRow.name, CredentialRow.file_id).order_by(col(CredentialRow.name))
    return dict(store.session.exec(query).all())


def set_credential_file(store: Transaction, name: str, file_id: str) -> None:
    action = "credential.replace" if store.session.get(CredentialRow, name) else "credential.add"
    store.session.merge(CredentialRow(name=name, file_id=file_id))
    store.audit(action, name)


def move_credential_file(store: Transaction, name: str, file_id: str) -> None:
    """Part of a larger change, whose audit entry covers it."""
    store.session.get_one(CredentialRow, name).file_id = file_id


def remove_credential_file(store: Transaction, name: str) -> None:
    store.session.delete(store.session.get_one(CredentialRow, name))
    store.audit("credential.remove", name)
