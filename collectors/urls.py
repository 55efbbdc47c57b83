"""Reads the address of a web service, as an operator typed it."""

import httpx


def service_url(text: str) -> httpx.URL | None:
    """None unless it is HTTP or HTTPS, with a host and a possible port, and with no login or query."""
    try:
        url = httpx.URL(text.strip())
        is_usable = url.scheme in ("http", "https") and url.host and not (url.userinfo or url.query)
    except (httpx.InvalidURL, ValueError):
        return None
    return url if is_usable and 0 < (url.port or 1) < 65536 else None
