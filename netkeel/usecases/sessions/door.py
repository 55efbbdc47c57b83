"""The bastion's own records: its host key, and the logins that it refused."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from cmdb.documents import document_text, put_document
from cmdb.people import find_user
from netkeel.usecases.people.grants import NAME
from netkeel.usecases.people.login_log import note_refused_login
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.people import Right
from netmodel.secret import Secret

_KIND, _NAME = "host-key", "bastion"


@needs(Right.ADMINISTER)
def open_bastion(workspace: Workspace, address: str) -> Secret:
    """Gives its private host key, which is made on first use."""
    with workspace.write() as store:
        if (key := document_text(store, _KIND, _NAME)) is None:
            key = (
                Ed25519PrivateKey.generate().private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()).decode()
            )
            put_document(store, _KIND, _NAME, key)
        store.audit("bastion.start", address)
    return Secret(key)


def note_refusal(workspace: Workspace, user: str, detail: str) -> None:
    """A name that is nobody's is left out: it may be a password typed in the wrong place."""
    with workspace.read() as store:
        is_known = NAME.fullmatch(user) and find_user(store, user)
    note_refused_login(workspace, user if is_known else "unknown", detail)
