"""The Ed25519 key that signs evidence bundles. The store makes it on first use, and holds it sealed."""

import hashlib
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_pem_public_key

from cmdb.documents import document_text, put_document
from cmdb.snapshot import Snapshot, Transaction
from collectors.files import read_text
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from netmodel.people import Right

_KIND, _NAME = "signing-key", "bundles"


def signing_key(store: Transaction) -> Ed25519PrivateKey:
    if (key := _kept_key(store)) is None:
        key = Ed25519PrivateKey.generate()
        put_document(store, _KIND, _NAME, key.private_bytes_raw().hex())
    return key


@needs(Right.READ, per_site=True)
def export_public_key(workspace: Workspace) -> Ed25519PublicKey:
    with workspace.write() as store:
        return signing_key(store).public_key()


@needs(Right.READ, per_site=True)
def own_public_key(workspace: Workspace) -> Ed25519PublicKey | None:
    with workspace.read() as store:
        return key.public_key() if (key := _kept_key(store)) else None


def read_public_key(path: Path) -> Ed25519PublicKey:
    if (key := parse_public_key(read_text(path).encode(errors="replace"))) is None:
        raise BadInput(f"{path} is not an Ed25519 public key in PEM.", hint="`netkeel bundle key` prints the signer's.")
    return key


def parse_public_key(pem: bytes) -> Ed25519PublicKey | None:
    try:
        key = load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm):
        return None
    return key if isinstance(key, Ed25519PublicKey) else None


def as_pem(key: Ed25519PublicKey) -> str:
    return key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()


def fingerprint(key: Ed25519PublicKey) -> str:
    return f"sha256:{hashlib.sha256(key.public_bytes_raw()).hexdigest()}"


def _kept_key(store: Snapshot) -> Ed25519PrivateKey | None:
    kept = document_text(store, _KIND, _NAME)
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(kept)) if kept else None
