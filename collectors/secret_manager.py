"""Reads one secret from a KV version 2 engine of HashiCorp Vault or OpenBao.

The token goes only to the address that the operator gave: no redirect is followed, and the environment names no proxy.
"""

import json
import re
import ssl
import time
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx

from collectors.loopback import is_loopback
from netmodel.credentials import Reference, SecretUnavailable
from netmodel.errors import BadInput

SECONDS = 15.0

_MOST_BYTES = 1024 * 1024
_HEADER_VALUE = re.compile(r"[!-~]+")
_MEND = "Correct it with `netkeel credential refer NAME ... --replace`."
_REFUSALS = {
    400: ("it refused the request", "Check the AppRole's ids, which may have expired, the mount and the address."),
    403: (
        "it denied access",
        "Check that the token or AppRole is valid, and that it may read MOUNT/data/PATH.",
    ),
    404: ("it has no such secret", "Check the path and namespace, and that the mount is KV version 2."),
    429: ("it limits our requests", "Try again later."),
    503: ("it is sealed or in maintenance", "Unseal it, and try again."),
}


def check_reference(reference: Reference) -> None:
    try:
        url = httpx.URL(reference.address)
        is_plain = url.host and not (url.userinfo or url.query or url.fragment) and 0 < (url.port or 1) < 65536
    except (httpx.InvalidURL, ValueError):
        is_plain = False
    if not is_plain or not (url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host))):
        hint = "Write it as https://vault.example.com:8200, with no login or query. Plain http is for loopback only."
        raise BadInput("The secret manager's address cannot be used.", hint=hint)
    for path in (reference.mount, reference.path, reference.approle_mount):
        if not path.isprintable() or {"", ".", ".."}.intersection(path.split("/")):
            raise BadInput(f"{path!r} is not a path in a secret manager.", hint="Write it as network/switches.")
    if not all(_HEADER_VALUE.fullmatch(text) for text in (reference.secret.reveal(), reference.namespace or "-")):
        raise BadInput("The token, secret id or namespace holds a character that none has.", hint="Copy it again.")
    _trust(reference)


def read_secret(reference: Reference) -> dict[str, Any]:
    """The fields of its latest version."""
    check_reference(reference)
    headers = {"Accept-Encoding": "identity", "X-Vault-Request": "true"}
    headers |= {"X-Vault-Namespace": reference.namespace} if reference.namespace else {}
    root, trust = f"{reference.address.rstrip('/')}/v1/", _trust(reference)
    with httpx.Client(base_url=root, headers=headers, verify=trust, trust_env=False, timeout=SECONDS) as client:
        try:
            return _read(client, reference)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise unavailable(reference, "its answer is not that of a KV version 2 engine") from None


def unavailable(reference: Reference, why: str, hint: str = "") -> SecretUnavailable:
    return SecretUnavailable(f"{reference} cannot be used: {why}", hint=f"{hint} {_MEND}".strip())


def _read(client: httpx.Client, reference: Reference) -> dict[str, Any]:
    token = reference.secret.reveal()
    if reference.role_id:
        ids = {"role_id": reference.role_id, "secret_id": token}
        token = _ask(client, reference, f"auth/{reference.approle_mount}/login", ids)["auth"]["client_token"]
    client.headers["X-Vault-Token"] = token
    try:
        return {**_ask(client, reference, f"{reference.mount}/data/{reference.path}")["data"]["data"]}
    finally:
        if reference.role_id:  # Otherwise every run would leave a live token behind.
            with suppress(SecretUnavailable):
                _ask(client, reference, "auth/token/revoke-self", {})


def _ask(client: httpx.Client, reference: Reference, path: str, body: dict[str, str] | None = None) -> Any:
    """Nothing that the server says is quoted, since it may repeat a secret."""
    deadline, content = time.monotonic() + SECONDS, bytearray()
    try:
        with client.stream("GET" if body is None else "POST", quote(path), json=body) as response:
            if response.has_redirect_location:
                raise unavailable(reference, "it redirects", "Give the address of the active node or load balancer.")
            if not response.is_success:
                why, hint = _REFUSALS.get(response.status_code, ("it failed", "See its log."))
                raise unavailable(reference, f"{why} (HTTP {response.status_code})", hint)
            for piece in response.iter_raw():
                content += piece
                if len(content) > _MOST_BYTES or time.monotonic() > deadline:
                    raise unavailable(reference, f"its answer is over {_MOST_BYTES >> 20} MiB or {SECONDS:g} s")
    except httpx.HTTPError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise unavailable(reference, "its certificate is not trusted", "Give --ca-file.") from None
        raise unavailable(reference, f"it gave no answer ({type(error).__name__})", "Check that it is up.") from None
    return json.loads(content or "{}")


def _trust(reference: Reference) -> ssl.SSLContext:
    # Not `create_default_context`, which writes session keys to SSLKEYLOGFILE if the environment names one.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if reference.certificates is not None:
            context.load_verify_locations(cadata=reference.certificates)
        elif reference.address.lower().startswith("https"):
            context.load_default_certs()
    except (OSError, ValueError, TypeError):
        raise BadInput("The CA file holds no usable certificate.", hint="Give a file in PEM format.") from None
    return context
