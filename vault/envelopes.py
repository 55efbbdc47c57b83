"""Messages between the hub and a site's worker: sealed with HPKE (RFC 9180), then signed with Ed25519.

Both the seal and the signature cover the purpose, the site and the keys of both ends. So a message cannot be turned
back on its sender, passed to another site, or signed anew by somebody who cannot read it.
"""

import base64
import hashlib
import json
import os
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from netmodel.errors import BadInput

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
_KEY_BYTES = 32
_SIGNATURE_BYTES = 64
_PREFIX = "nk1-"


@dataclass(frozen=True, slots=True)
class PublicKeys:
    signing: bytes
    sealing: bytes

    @classmethod
    def parse(cls, text: str) -> "PublicKeys":
        try:
            raw = base64.urlsafe_b64decode(text.strip().removeprefix(_PREFIX) + "==")
        except ValueError:
            raw = b""
        keys = cls(raw[:_KEY_BYTES], raw[_KEY_BYTES:])
        if len(raw) != 2 * _KEY_BYTES or str(keys) != text.strip():
            raise BadInput("That is not a public key of netkeel's.", hint=f"Copy all of it; it starts with {_PREFIX}.")
        return keys

    @classmethod
    def approved(cls, text: str, fingerprint: str) -> "PublicKeys":
        if (keys := cls.parse(text)).fingerprint != fingerprint.strip().lower():
            hint = (
                "Copy both again from the machine that made the key. If they still differ, one was changed on the way."
            )
            raise BadInput("The key does not have that fingerprint.", state="Nothing was changed.", hint=hint)
        return keys

    def __str__(self) -> str:
        return _PREFIX + base64.urlsafe_b64encode(self.signing + self.sealing).decode().rstrip("=")

    @property
    def fingerprint(self) -> str:
        """160 bits, in groups that can be read out."""
        return hashlib.sha256(self.signing + self.sealing).digest()[:20].hex(":", 4)


@dataclass(frozen=True, slots=True)
class PrivateKeys:
    signing: bytes = field(repr=False)
    sealing: bytes = field(repr=False)

    @classmethod
    def generate(cls) -> "PrivateKeys":
        return cls(os.urandom(_KEY_BYTES), os.urandom(_KEY_BYTES))

    @classmethod
    def from_hex(cls, text: str) -> "PrivateKeys":
        raw = bytes.fromhex(text)
        if len(raw) != 2 * _KEY_BYTES:
            raise ValueError("a key of the wrong length")
        return cls(raw[:_KEY_BYTES], raw[_KEY_BYTES:])

    def hex(self) -> str:
        return (self.signing + self.sealing).hex()

    @property
    def public(self) -> PublicKeys:
        return PublicKeys(
            Ed25519PrivateKey.from_private_bytes(self.signing).public_key().public_bytes_raw(),
            X25519PrivateKey.from_private_bytes(self.sealing).public_key().public_bytes_raw(),
        )


class Envelopes:
    """One end's means of writing to the other, and of reading what the other wrote."""

    def __init__(self, site: str, own: PrivateKeys, peer: PublicKeys) -> None:
        self._site = site.lower()
        self._own, self._peer = own.public, peer
        self._signer = Ed25519PrivateKey.from_private_bytes(own.signing)
        self._opener = X25519PrivateKey.from_private_bytes(own.sealing)

    def seal(self, purpose: str, content: bytes) -> bytes:
        context = self._context(purpose, self._own, self._peer)
        sealed = _SUITE.encrypt(content, X25519PublicKey.from_public_bytes(self._peer.sealing), info=context)
        return self._signer.sign(context + sealed) + sealed

    def open(self, purpose: str, envelope: bytes) -> bytes | None:
        """None unless the peer wrote it, to us and for this purpose. Nothing is decrypted before that is sure."""
        context = self._context(purpose, self._peer, self._own)
        signature, sealed = envelope[:_SIGNATURE_BYTES], envelope[_SIGNATURE_BYTES:]
        try:
            Ed25519PublicKey.from_public_bytes(self._peer.signing).verify(signature, context + sealed)
            return _SUITE.decrypt(sealed, self._opener, info=context)
        except (InvalidSignature, InvalidTag, ValueError):
            return None

    def _context(self, purpose: str, sender: PublicKeys, recipient: PublicKeys) -> bytes:
        parts = ["netkeel envelope 1", purpose, self._site, str(sender), str(recipient)]
        return hashlib.sha256(json.dumps(parts).encode()).digest()
