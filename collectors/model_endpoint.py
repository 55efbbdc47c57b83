"""Asks an OpenAI-compatible endpoint for one reply. Nothing leaves this machine unless that was allowed."""

import asyncio
import json
import re
import socket
import ssl
from collections.abc import Sequence
from ipaddress import IPv6Address, ip_address

import httpx

from collectors.urls import service_url
from netmodel.assistant import ModelEndpoint, ModelFailed, Prompt
from netmodel.errors import BadInput

MAX_REPLY_BYTES = 256 * 1024
_NOT_SENT = "Nothing was sent."
_HINTS = {
    400: "The server must support `response_format` with a JSON schema, and the model needs a context of 4096 tokens.",
    401: "Give its API key in NETKEEL_MODEL_KEY, or with `netkeel model set --key-stdin`.",
    404: "Check the URL, which usually ends in /v1, and the model's name.",
}


class ModelClient:
    """The name is resolved once and its addresses are used from then on, so it cannot point elsewhere later."""

    def __init__(self, endpoint: ModelEndpoint) -> None:
        self._endpoint, self._url = endpoint, chat_url(endpoint.url)
        self._headers = {"Host": self._url.netloc.decode(), "Accept-Encoding": "identity", **authorization(endpoint)}
        self._addresses = self._resolve()
        self.is_remote = not all(map(_is_loopback, self._addresses))
        if self.is_remote and not endpoint.allow_remote:
            hint = "If your questions and redacted results may go there, add --allow-remote."
            raise BadInput(f"{self._url.host} is not a loopback address of this machine.", state=_NOT_SENT, hint=hint)
        if self.is_remote and endpoint.key and self._url.scheme != "https":
            raise BadInput("The API key would cross the network in the clear.", state=_NOT_SENT, hint="Use https.")

    def complete(self, prompt: Prompt) -> object:
        """The reply as JSON. Servers may ignore the schema, so the caller must check it."""
        request = {
            "model": self._endpoint.model or "default",
            "messages": [{"role": role, "content": text} for role, text in prompt.messages],
            "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}},
            "temperature": 0,
            "max_tokens": prompt.most_tokens,
        }
        body = asyncio.run(self._post(json.dumps(request).encode()))
        try:
            choice = json.loads(body)["choices"][0]
            if choice.get("finish_reason") == "length":
                raise self._failure("its reply ran on past the limit", "Use a model that does not think aloud.")
            return json.loads(choice["message"]["content"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._failure("its reply is not the JSON that was asked for", _HINTS[400]) from None

    def _resolve(self) -> Sequence[str]:
        try:
            found = socket.getaddrinfo(self._url.raw_host.decode(), None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise self._failure("its name does not resolve", "Check the URL.") from None
        return list(dict.fromkeys(str(entry[4][0]) for entry in found))

    async def _post(self, content: bytes) -> bytes:
        trust = ssl.create_default_context() if self._url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        cause, hint = "it cannot be reached", "Check that the server is running. `netkeel model show` gives its URL."
        try:
            # Without trust_env, no proxy from the environment carries the request away. No redirect is followed.
            async with (
                asyncio.timeout(self._endpoint.seconds),
                httpx.AsyncClient(verify=trust, trust_env=False, timeout=None) as client,
            ):
                for address in self._addresses:
                    try:
                        return await self._exchange(client, address, content)
                    except httpx.ConnectError as error:
                        if "CERTIFICATE_VERIFY_FAILED" in str(error):
                            cause, hint = "its certificate is not trusted", "Name your authority's in SSL_CERT_FILE."
        except TimeoutError:
            cause, hint = f"it took over {self._endpoint.seconds:g} s", "Raise --timeout, or use a smaller model."
        except httpx.HTTPError as error:
            cause = f"the connection failed ({type(error).__name__})"  # Its message can quote what the server sent.
        raise self._failure(cause, hint)

    async def _exchange(self, client: httpx.AsyncClient, address: str, content: bytes) -> bytes:
        url, name = self._url.copy_with(host=address), {"sni_hostname": self._url.raw_host.decode()}
        headers = self._headers | {"Content-Type": "application/json"}
        async with client.stream("POST", url, content=content, headers=headers, extensions=name) as response:
            if response.is_redirect:
                raise self._failure("it redirects, and that is not followed", "Give the server's own URL.")
            if not response.is_success:
                hint = _HINTS.get(response.status_code, "See the server's log.")
                raise self._failure(f"it answered {response.status_code}", hint)
            body = bytearray()
            async for piece in response.aiter_raw():
                body += piece
                if len(body) > MAX_REPLY_BYTES:
                    raise self._failure(f"its reply is over {MAX_REPLY_BYTES >> 10} KiB", "Check the URL.")
            return bytes(body)

    def _failure(self, cause: str, hint: str) -> ModelFailed:
        return ModelFailed(f"The model at {self._url.netloc.decode()} gave no answer: {cause}.", hint=hint)


def chat_url(text: str) -> httpx.URL:
    if (url := service_url(text)) is None or url.fragment:
        hint = "Write it as http://127.0.0.1:8080/v1, with no login or query in it."
        raise BadInput("The model's URL cannot be used.", hint=hint)
    return url.copy_with(path=f"{url.path.rstrip('/').removesuffix('/chat/completions') or '/v1'}/chat/completions")


def authorization(endpoint: ModelEndpoint) -> dict[str, str]:
    if endpoint.key is None:
        return {}
    if not re.fullmatch(r"[!-~]{1,4096}", key := endpoint.key.reveal().strip()):
        raise BadInput("The model's API key is empty, or holds a character that no key has.", hint="Copy it again.")
    return {"Authorization": f"Bearer {key}"}


def _is_loopback(text: str) -> bool:
    address = ip_address(text)
    return ((address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address).is_loopback
