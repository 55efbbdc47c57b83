"""The things that open a keyring. Each has a slot in it, and wraps the data key for that slot."""

import base64
import hashlib
import hmac
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, cast

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap

from netmodel.errors import BadInput, Locked
from netmodel.secret import Secret
from vault.data_key import KEY_BYTES, DataKey
from vault.private_files import create_private_file

Slot = dict[str, Any]

PASSPHRASE, KEY_FILE, RECOVERY = "passphrase", "key-file", "recovery"

# RFC 9106's second recommendation. Kept in the keyring, so that it can be raised for new stores.
_ARGON2_COST = {"iterations": 3, "lanes": 4, "memory_cost": 64 * 1024}
# A keyring may come from a backup, and nothing vouches for it until it has been opened.
_HIGHEST_COST = {"iterations": 32, "lanes": 64, "memory_cost": 2 * 1024 * 1024}
_HPKE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
_HPKE_INFO = b"netkeel recovery"
_RECOVERY_LETTERS = 52
_LOOK_ALIKES = str.maketrans("018", "OIB")


@dataclass(frozen=True, slots=True)
class Lock:
    """A passphrase or a key file."""

    slot: Slot  # Without the wrapped keys.
    wrapping_key: bytes = field(repr=False)

    @classmethod
    def new(cls, secret: Secret | Path) -> "Lock":
        """A key file is made if it does not exist."""
        if isinstance(secret, Secret):
            return cls.by_passphrase({"salt": os.urandom(16).hex(), "cost": _ARGON2_COST}, secret)
        if not secret.exists():
            create_private_file(secret, os.urandom(KEY_BYTES).hex().encode() + b"\n")
        return cls.by_key_file(secret)

    @classmethod
    def by_passphrase(cls, slot: Slot, passphrase: Secret) -> "Lock":
        cost = {name: slot["cost"][name] for name in _HIGHEST_COST}
        if not all(0 < cost[name] <= highest for name, highest in _HIGHEST_COST.items()):
            raise ValueError("the cost is out of bounds")
        kdf = Argon2id(salt=bytes.fromhex(slot["salt"]), length=KEY_BYTES, **cost)
        wrapping_key = kdf.derive(passphrase.reveal().encode(errors="surrogateescape"))
        return cls({"kind": PASSPHRASE, "salt": slot["salt"], "cost": cost}, wrapping_key)

    @classmethod
    def by_key_file(cls, path: Path) -> "Lock":
        return cls({"kind": KEY_FILE, "path": str(path.absolute())}, _read_key_file(path))

    @property
    def kind(self) -> str:
        return cast(str, self.slot["kind"])

    def wrap(self, key: DataKey) -> str:
        return aes_key_wrap(self.wrapping_key, key.to_bytes()).hex()

    def unwrap(self, wrapped: str) -> DataKey | None:
        try:
            return DataKey.from_bytes(aes_key_unwrap(self.wrapping_key, bytes.fromhex(wrapped)))
        except InvalidUnwrap:
            return None


@dataclass(frozen=True, slots=True)
class RecoveryKey:
    """The private half of a key pair. The keyring has the public half, so a new data key is wrapped without it."""

    kind: ClassVar[str] = RECOVERY
    private: X25519PrivateKey = field(default_factory=X25519PrivateKey.generate, repr=False)

    @classmethod
    def parse(cls, text: Secret) -> "RecoveryKey":
        letters = re.sub(r"[\s-]", "", text.reveal()).upper().translate(_LOOK_ALIKES)
        if not re.fullmatch(f"[A-Z2-7]{{{_RECOVERY_LETTERS}}}", letters):
            hint = f"It has {_RECOVERY_LETTERS} letters and digits, in groups of four."
            raise BadInput("That is not a recovery key.", hint=hint)
        return cls(X25519PrivateKey.from_private_bytes(base64.b32decode(f"{letters}====")))

    @property
    def text(self) -> Secret:
        letters = base64.b32encode(self.private.private_bytes_raw()).decode()
        return Secret("-".join(letters[start : start + 4] for start in range(0, _RECOVERY_LETTERS, 4)))

    @property
    def public(self) -> str:
        return self.private.public_key().public_bytes_raw().hex()

    def unwrap(self, wrapped: str) -> DataKey | None:
        try:
            return DataKey.from_bytes(_HPKE.decrypt(bytes.fromhex(wrapped), self.private, info=_HPKE_INFO))
        except InvalidTag:
            return None


def wrap_for_recovery(public: str, key: DataKey) -> str:
    recipient = X25519PublicKey.from_public_bytes(bytes.fromhex(public))
    return _HPKE.encrypt(key.to_bytes(), recipient, info=_HPKE_INFO).hex()


def voucher(public: str, key: DataKey) -> str:
    """Without it, whoever can write the keyring could put in a public key, and be sent the next data key."""
    return key.digest((RECOVERY, public)).hex()


def is_vouched_for(slot: Slot, key: DataKey) -> bool:
    expected = voucher(str(slot.get("public")), key).encode()
    return any(hmac.compare_digest(expected, given.encode()) for given in str(slot.get("vouchers")).split())


def recovery_id(public: str) -> str:
    """Tells one printed recovery key from another."""
    return hashlib.sha256(public.encode()).hexdigest()[:8]


def _read_key_file(path: Path) -> bytes:
    hint = "Restore the key file, set NETKEEL_KEY_FILE to where it is now, or use the recovery key (`key recover`)."
    try:
        with path.open(encoding="ascii") as file:
            key = bytes.fromhex(file.read(4 * KEY_BYTES))
    except OSError as error:
        raise Locked(f"The key file {path} cannot be read: {error.strerror}.", hint=hint) from None
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise Locked(f"{path} is not a key file: it should hold {2 * KEY_BYTES} hexadecimal digits.", hint=hint)
    return key
