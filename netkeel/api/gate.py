"""What every request passes through: limits on its size, the headers of the answer, and the last catch of errors."""

from dataclasses import dataclass
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from netkeel.api.replies import Declined, reply_to

LARGEST_HEAD = 16 * 1024
LARGEST_BODY = 64 * 1024
NOTHING_LOADS = "default-src 'none'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": NOTHING_LOADS,
}


@dataclass(frozen=True, slots=True)
class Gate:
    app: ASGIApp
    home: Path | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            unread: list[Message] = [{"type": "http.request", "body": await _body_of(scope, receive)}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self.app(scope, replay, send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:  # The server would log its message and traceback.
            reply = reply_to(error, self.home)
            reply.headers["Connection"] = "close"
            await reply(scope, receive, send_guarded)


async def _body_of(scope: Scope, receive: Receive) -> bytes:
    size = len(scope["path"]) + len(scope["query_string"]) + sum(len(name + value) for name, value in scope["headers"])
    if size > LARGEST_HEAD:
        raise Declined(431, f"The URL and headers are over {LARGEST_HEAD:,} bytes.", "Select devices by a pattern.")
    too_large = Declined(413, f"The body is over {LARGEST_BODY:,} bytes.", "Select devices by a pattern.")
    stated = Headers(scope=scope).get("content-length", "")
    if stated.isdecimal() and float(stated) > LARGEST_BODY:
        raise too_large
    body = bytearray()
    async for chunk in Request(scope, receive).stream():  # A chunked body states no length.
        body += chunk
        if len(body) > LARGEST_BODY:
            raise too_large
    return bytes(body)
