"""The password that a simulated switch asks for, once a client has given the lab's user a new hash."""

import base64
import hashlib
import re

_HASH = r"(?P<hash>\$[1569]\$[\w./]+\$[\w./]+)"
_CISCO_BASE64 = bytes.maketrans(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
)


def hash_in(config: str, user: str) -> str | None:
    """The first in the lines that name the user as an account, or in the block that such a line opens."""
    names_user = re.compile(rf"\s*(?:(?:username|.*\buser) {user}(?:\s|$)|{user}:$)")
    depth = None
    for line in config.splitlines():
        indent = len(line) - len(line.lstrip())
        if depth is None or indent <= depth:
            depth = indent if user in line and names_user.match(line) else None
        if depth is not None and (found := re.search(_HASH, line)):
            return found["hash"]
    return None


def matches(password: str, hashed: str) -> bool:
    from passlib.context import CryptContext

    if hashed.startswith("$9$"):
        salt, _, expected = hashed.removeprefix("$9$").partition("$")
        key = hashlib.scrypt(password.encode(), salt=salt.encode(), n=2**14, r=1, p=1, dklen=32)
        return base64.b64encode(key).rstrip(b"=").translate(_CISCO_BASE64).decode() == expected
    try:
        return bool(CryptContext(["sha512_crypt", "sha256_crypt", "md5_crypt"]).verify(password, hashed))
    except ValueError:
        return False
