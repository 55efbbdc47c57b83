"""The store's data key: seals records and computes keyed hashes."""

import hmac
import json
import os
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from netmodel.errors import Damaged

KEY_BYTES = 32
_NONCE_BYTES = 12
_SEAL_FORMAT = b"\x01"
_CARRIED = ("carried",)

Label = tuple[str | int | None, ...]


class DataKey:
    """Every record is bound to a label, so that sealed bytes cannot be moved to another record."""

    def __init__(self, material: bytes, earlier: Sequence[bytes] = ()) -> None:
        """`earlier` has the hashing keys of those that it replaced, oldest first. They open nothing."""
        self.material = material
        # What the database calls the key that it is sealed with. A store's first key has no name.
        self.mark = _derive(material, b"netkeel mark")[:8].hex() if earlier else None
        self._cipher = AESGCM(_derive(material, b"netkeel seal"))
        self._digest_key = _derive(material, b"netkeel digest")
        self._digest_keys = (*earlier, self._digest_key)

    @classmethod
    def generate(cls) -> "DataKey":
        return cls(os.urandom(KEY_BYTES))

    @classmethod
    def from_bytes(cls, content: bytes) -> "DataKey":
        material, *earlier = (content[start : start + KEY_BYTES] for start in range(0, len(content), KEY_BYTES))
        return cls(material, earlier)

    def to_bytes(self) -> bytes:
        return b"".join((self.material, *self._digest_keys[:-1]))

    def successor(self) -> "DataKey":
        return DataKey(os.urandom(KEY_BYTES), self._digest_keys)

    @property
    def rotations(self) -> int:
        return len(self._digest_keys) - 1

    def seal(self, label: Label, content: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return _SEAL_FORMAT + nonce + self._cipher.encrypt(nonce, content, _SEAL_FORMAT + _encode(label))

    def unseal(self, label: Label, sealed: bytes) -> bytes:
        try:
            header, nonce, body = sealed[:1], sealed[1 : 1 + _NONCE_BYTES], sealed[1 + _NONCE_BYTES :]
            return self._cipher.decrypt(nonce, body, header + _encode(label))
        except (InvalidTag, ValueError, TypeError):
            raise Damaged(
                f"A sealed {label[0]} fails its integrity check.",
                hint="Run `netkeel verify` to see what is still good.",
            ) from None

    def opens(self, label: Label, sealed: bytes) -> bool:
        try:
            self.unseal(label, sealed)
        except Damaged:
            return False
        return True

    def digest(self, label: Label, content: bytes = b"") -> bytes:
        """Keyed, so that a copy of the store cannot be used to test guesses at a config or a password."""
        return _digest(self._digest_key, label, content)

    def lasting_digest(self, label: Label, content: bytes) -> bytes:
        """For content that is not kept, and so cannot be hashed anew: each later key hashes the digest before it."""
        digest = _digest(self._digest_keys[0], label, content)
        for key in self._digest_keys[1:]:
            digest = _digest(key, _CARRIED, digest)
        return digest

    def carry(self, lasting_digest: bytes) -> bytes:
        """This key's form of a lasting digest by the key that it replaced."""
        return self.digest(_CARRIED, lasting_digest)

    def store_id(self, purpose: str) -> str:
        """The same for all of a store's keys."""
        return _digest(self._digest_keys[0], (purpose,), b"").hex()


def _digest(key: bytes, label: Label, content: bytes) -> bytes:
    return hmac.digest(key, _encode(label) + b"\n" + content, "sha256")


def _derive(material: bytes, purpose: bytes) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=purpose).derive(material)


def _encode(label: Label) -> bytes:
    return json.dumps(label, separators=(",", ":")).encode()
