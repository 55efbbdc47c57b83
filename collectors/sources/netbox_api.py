"""Reads NetBox's paged lists. The token goes only to the origin that the operator gave."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import httpx

from collectors.certificates import trusted
from collectors.urls import service_url
from netmodel.errors import BadInput
from netmodel.secret import Secret

PAGE_SIZE = 500
MAX_PAGES = 5000
MAX_OBJECTS = 500_000
MAX_PAGE_BYTES = 64 * 1024 * 1024
RETRY_PAUSES = (1.0, 3.0, 10.0)

_LONGEST_PAUSE = 60
_SECONDS_A_PAGE = 120.0
_MOST_REDIRECTS = 5
_UNCHANGED = "Nothing was imported."

Filters = Mapping[str, str | Sequence[str]]


class _Passing(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.pause = min(int(retry_after), _LONGEST_PAUSE) if re.fullmatch(r"[0-9]{1,9}", retry_after) else None


class NetBoxApi:
    def __init__(self, url: str, token: Secret | None, ca_file: Path | None = None) -> None:
        self.root = _api_root(url)
        headers = {"Accept": "application/json"} | ({"Authorization": _authorization(token)} if token else {})
        # Without trust_env, no proxy or .netrc from the environment comes between the token and NetBox.
        timeout = httpx.Timeout(_SECONDS_A_PAGE, connect=15)
        self._client = httpx.Client(headers=headers, verify=trusted(ca_file), trust_env=False, timeout=timeout)

    def close(self) -> None:
        self._client.close()

    def read_all(self, endpoint: str, filters: Filters) -> list[Any]:
        url = self.root.join(f"{endpoint}/").copy_merge_params({**filters, "limit": PAGE_SIZE, "ordering": "id"})
        found: dict[int, Any] = {}
        for _ in range(MAX_PAGES):
            page, before = self._page(url), len(found)
            found |= {each["id"]: each for each in page["results"]}
            if max(page["count"] or 0, len(found)) > MAX_OBJECTS:
                break
            if not page["next"] and page["count"] in (None, len(found)):
                return list(found.values())
            if not page["next"] or len(found) == before:
                raise failure(url, "its pages do not add up to its count", "It may have changed meanwhile; try again.")
            # Behind a proxy `next` often names the wrong scheme, host or path, so only its query is taken.
            url = url.copy_with(query=httpx.URL(page["next"]).query)
        limit = f"it is over the limit of {MAX_OBJECTS:,} objects or {MAX_PAGES:,} pages"
        raise failure(url, limit, "Import some sites at a time, with --site.")

    def _page(self, url: httpx.URL) -> Any:
        pauses = iter(RETRY_PAUSES)
        while True:
            try:
                return json.loads(self._get(url))
            except _Passing as passing:
                if (pause := next(pauses, None)) is None:
                    raise failure(url, str(passing), "Check the URL and that NetBox is up, and try again.") from None
                time.sleep(pause if passing.pause is None else passing.pause)

    def _get(self, url: httpx.URL) -> bytes:
        try:
            for _ in range(_MOST_REDIRECTS):
                with self._client.stream("GET", url) as response:
                    if not response.has_redirect_location:
                        return _body(url, response)
                    target = url.join(response.headers["Location"])
                if _origin(target) != _origin(self.root):
                    hint = "The token was not sent there. If that is your NetBox, give its URL."
                    raise failure(url, f"it redirects to {_origin(target)}", hint)
                url = target.copy_with(userinfo=b"")
        except httpx.HTTPError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                hint = "Check the URL's host name, and give your own authority's certificate with --ca-file."
                raise failure(url, "its certificate is not trusted", hint) from None
            # Other errors can quote what the server sent.
            cause = str(error) if isinstance(error, httpx.ConnectError) else type(error).__name__
            raise _Passing(f"the connection failed ({cause})") from None
        raise failure(url, "it redirects in a circle", "Check the URL, and the proxy in front of NetBox.")


def failure(url: httpx.URL, cause: str, hint: str) -> BadInput:
    return BadInput(f"{_origin(url)}{url.path} cannot be read: {cause}.", state=_UNCHANGED, hint=hint)


def _body(url: httpx.URL, response: httpx.Response) -> bytes:
    answer = f"it answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
        raise _Passing(answer, response.headers.get("Retry-After", ""))
    if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise failure(url, answer, "Give a token that can view DCIM objects, in NETBOX_TOKEN or with --token-stdin.")
    if response.status_code == httpx.codes.BAD_REQUEST:
        raise failure(url, answer, "Check that --site, --role and --status give slugs that NetBox has.")
    if not response.is_success:
        raise failure(url, answer, "Give the URL of NetBox's home page.")
    body, deadline = bytearray(), time.monotonic() + _SECONDS_A_PAGE
    for piece in response.iter_bytes():
        body += piece
        if len(body) > MAX_PAGE_BYTES or time.monotonic() > deadline:
            limit = f"a page is over the limit of {MAX_PAGE_BYTES >> 20} MiB or {_SECONDS_A_PAGE:g} s"
            raise failure(url, limit, "Check that the URL is NetBox's.")
    return bytes(body)


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _api_root(text: str) -> httpx.URL:
    if (url := service_url(text)) is None:
        hint = "Write it as https://netbox.example.com, with no login or query in it."
        raise BadInput("NetBox's URL cannot be used.", hint=hint)
    return url.copy_with(path=f"{url.path.rstrip('/').removesuffix('/api')}/api/", fragment=None)


def _authorization(token: Secret) -> str:
    found = re.fullmatch(r"(?:(?:Token|Bearer) +)?([!-~]+)", token.reveal().strip())
    if not found:
        raise BadInput("The NetBox token is empty, or holds a character that no token has.", hint="Copy it again.")
    return f"{'Bearer' if found[1].startswith('nbt_') else 'Token'} {found[1]}"
