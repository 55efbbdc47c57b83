"""Reads a file of certificate authorities, however it was saved."""

import ssl
from pathlib import Path

from collectors.files import read_text
from netmodel.errors import BadInput

_FIRST, _LAST = "-----BEGIN CERTIFICATE-----", "-----END CERTIFICATE-----"


def certificates_in(text: str) -> str:
    """Only the certificates are kept: a bundle's comments may be in any script, and it may hold a private key."""
    bodies = ("\n".join(part.partition(_LAST)[0].split()) for part in text.split(_FIRST)[1:])
    return "".join(f"{_FIRST}\n{body}\n{_LAST}\n" for body in bodies)


def trusted(ca_file: Path | str | None) -> ssl.SSLContext:
    """With no file, the system's authorities."""
    found = certificates_in(read_text(Path(ca_file))) if ca_file else ""
    try:
        # OpenSSL also has a form of its own, which it reads only from a file.
        return ssl.create_default_context(cadata=found) if found else ssl.create_default_context(cafile=ca_file)
    except (OSError, TypeError):
        raise BadInput(f"{ca_file} cannot be read as certificates.", hint="Give a file in PEM format.") from None
