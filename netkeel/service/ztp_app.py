"""The HTTP side of zero-touch provisioning. It has no router, so that no request can pass unaudited."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from ipaddress import IPv4Network, IPv6Network, ip_address

from fastapi import Request as HttpRequest
from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from netkeel.service.scheduler import log
from netkeel.service.throttle import Throttle
from netkeel.usecases.workspace import Workspace
from netkeel.usecases.ztp.answer import Origin, Request, answer_request
from netmodel.errors import safe_reason

LARGEST_REQUEST = 8192  # Bytes.
_CONNECTION_SECONDS = 120
_WRITERS = 4
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Connection": "close"}


@dataclass(frozen=True, slots=True)
class ZtpApp:
    workspace: Workspace
    url: str | None = None  # Without it, bootstraps name the address that the device connected to.
    pin: str | None = None
    allowed: Sequence[IPv4Network | IPv6Network] = ()  # None means all.
    throttle: Throttle = field(default_factory=Throttle)
    _writers: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_WRITERS))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._respond(HttpRequest(scope))
        await response(scope, receive, send)

    async def _respond(self, request: HttpRequest) -> Response:
        address = request.scope["client"][0]
        if refusal := self._screen(request, address):
            self.throttle.turn_away(address, refusal[1])
            return _empty(refusal[0])
        asked = Request(address, request.scope["path"], dict(request.headers))
        try:
            async with self._writers:
                answer = await run_in_threadpool(answer_request, self.workspace, asked, self._origin(request.scope))
        except Exception as error:
            log.error("%s was not answered: %s", address, safe_reason(error))
            self.throttle.turn_away(address, "the server failed")
            return _empty(HTTPStatus.SERVICE_UNAVAILABLE)
        log.info("%s", answer.summary)
        if answer.content is None:
            return _empty(HTTPStatus.NOT_FOUND)
        return Response(answer.content, headers=_HEADERS, media_type="text/plain")

    def _screen(self, request: HttpRequest, address: str) -> tuple[HTTPStatus, str] | None:
        scope, headers = request.scope, request.headers
        if self.allowed and not any(ip_address(address) in network for network in self.allowed):
            return HTTPStatus.NOT_FOUND, "not in an allowed network"
        if not self.throttle.admits(address):
            return HTTPStatus.TOO_MANY_REQUESTS, "too many requests"
        size = len(scope["raw_path"] + scope["query_string"]) + sum(len(name + value) for name, value in headers.raw)
        if size > LARGEST_REQUEST or headers.get("content-length", "0") != "0" or "transfer-encoding" in headers:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too large"
        return None if request.method in ("GET", "HEAD") else (HTTPStatus.METHOD_NOT_ALLOWED, "not a GET")

    def _origin(self, scope: Scope) -> Origin:
        """Never from the Host header, which the client chooses."""
        host, port = scope["server"]
        return Origin(self.url or f"{scope['scheme']}://{f'[{host}]' if ':' in host else host}:{port}", self.pin)


def guarded_protocol(throttle: Throttle) -> type[H11Protocol]:
    """uvicorn would wait without end for a request, and would not tell us of one that is not HTTP."""

    class Guarded(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._deadline = self.loop.call_later(_CONNECTION_SECONDS, transport.abort)

        def connection_lost(self, exc: Exception | None) -> None:
            self._deadline.cancel()
            super().connection_lost(exc)

        def send_400_response(self, msg: str) -> None:
            throttle.turn_away(self.client[0] if self.client else "an unknown address", "not HTTP, or too large")
            super().send_400_response(msg)

    return Guarded


def _empty(status: HTTPStatus) -> Response:
    """Some devices would take the text of an error for their config."""
    return Response(status_code=status, headers=_HEADERS)
