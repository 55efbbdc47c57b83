"""Reads the SSH public keys that people sign in with."""

import base64
import hashlib
import re

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from cryptography.hazmat.primitives.serialization import load_ssh_public_key

from netmodel.errors import BadInput

_TYPES = re.compile(r"ssh-(ed25519|rsa)|ecdsa-sha2-nistp\d{3}|sk-(ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com")
_LEAST_RSA_BITS = 2048
_HINT = "Give the .pub file of an Ed25519, ECDSA or RSA key, as `ssh-keygen -t ed25519` writes it."


def public_keys(text: str, origin: str) -> tuple[str, ...]:
    """One a line, as in a .pub or authorized_keys file. Each comes back as `TYPE BASE64`."""
    if "PRIVATE KEY" in text or text.lstrip().startswith("PuTTY-User-Key-File"):
        raise BadInput(f"{origin} is a private key, which should stay with its owner.", hint=_HINT)
    if "BEGIN SSH2 PUBLIC KEY" in text:
        raise BadInput(f"{origin} is in the SSH2 format.", hint=f"Convert it with `ssh-keygen -i -f {origin}`.")
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    keys = [_key(line, f"{origin}, line {number},") for number, line in lines if line and not line.startswith("#")]
    if not keys:
        raise BadInput(f"{origin} holds no key.", hint=_HINT)
    return tuple(dict.fromkeys(keys))


def fingerprint(key: str) -> str:
    """As `ssh-keygen -l` prints it."""
    digest = hashlib.sha256(base64.b64decode(key.split()[1])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def _key(line: str, place: str) -> str:
    words = line.split()
    if not _TYPES.fullmatch(words[0]) and any(_TYPES.fullmatch(word) for word in words):
        # Dropping `from=` or `command=` would silently allow more than the line did.
        raise BadInput(f"{place} has options, which netkeel would not enforce.", hint="Remove what precedes the type.")
    key = " ".join(words[:2])
    try:
        parsed = load_ssh_public_key(key.encode()) if _TYPES.fullmatch(words[0]) else None
    except (ValueError, UnsupportedAlgorithm, NotImplementedError):
        parsed = None
    if parsed is None:
        raise BadInput(f"{place} is not an SSH public key of an accepted type.", hint=_HINT)
    if isinstance(parsed, RSAPublicKey) and parsed.key_size < _LEAST_RSA_BITS:
        raise BadInput(f"{place} is an RSA key of under {_LEAST_RSA_BITS} bits.", hint=_HINT)
    return key
