"""The keys on the broker besides Celery's queues: the hub's mailboxes, and each worker's pulse."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from collectors.remote.address import Address
from collectors.remote.post import Post
from netmodel.errors import BrokerDown

CONNECT_SECONDS = 3.0
SILENT_SECONDS = 15.0
_MAILBOX_SECONDS = 120
_PULSE_MILLISECONDS = 90 * 86_400_000


class Broker:
    """Safe to share between threads. Raises `BrokerDown`, and never tries twice by itself."""

    def __init__(self, address: Address, seconds: float = SILENT_SECONDS) -> None:
        self._address = address
        place: dict[str, Any] = {"unix_socket_path": address.place}
        if address.scheme != "unix":
            place = {"host": address.place, "port": address.port, "ssl": bool(address.tls), **address.tls}
        self._client: Any = redis.Redis(
            **place,
            db=address.database,
            username=address.username,
            password=address.password,
            socket_connect_timeout=CONNECT_SECONDS,
            socket_timeout=seconds,
            retry=Retry(NoBackoff(), 0),
        )

    def ping(self) -> None:
        with self._using():
            self._client.ping()

    def put_answer(self, post: Post, mailbox: str, envelope: bytes) -> None:
        key = f"{post.queue}.answers.{mailbox}"
        with self._using():
            self._client.pipeline(transaction=False).rpush(key, envelope).expire(key, _MAILBOX_SECONDS).execute()

    def take_answer(self, post: Post, mailbox: str, seconds: float) -> bytes | None:
        with self._using():
            found = self._client.blpop([f"{post.queue}.answers.{mailbox}"], seconds)
        return bytes(found[1]) if found else None

    def put_pulse(self, post: Post, envelope: bytes) -> None:
        with self._using():
            self._client.set(f"{post.queue}.pulse", envelope, px=_PULSE_MILLISECONDS)

    def last_pulse(self, post: Post) -> tuple[bytes, float]:
        """With its age in seconds by the broker's clock. Empty if there is none."""
        key = f"{post.queue}.pulse"
        with self._using():
            envelope, left = self._client.pipeline(transaction=False).getrange(key, 0, 4095).pttl(key).execute()
        return envelope, (_PULSE_MILLISECONDS - left) / 1000

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, OSError) as error:
            raise broker_down(self._address, error) from None


def trouble_with(address: Address) -> str | None:
    try:
        with closing(Broker(address, CONNECT_SECONDS)) as broker:
            broker.ping()
    except BrokerDown as down:
        return down.message
    return None


def broker_down(address: Address, error: BaseException) -> BrokerDown:
    """Never in the library's words, which may quote what was sent."""
    if isinstance(error, redis.AuthenticationError):
        why = "refuses the login"
    elif isinstance(error, redis.ResponseError):
        why = "refuses a command"
    elif "CERTIFICATE_VERIFY_FAILED" in str(error):
        why = "has a certificate that cannot be verified"
    else:
        why = "cannot be reached"
    hint = "Check that it runs and that its URL is right; `netkeel broker show` on the hub tries it."
    return BrokerDown(f"The broker at {address} {why}.", hint=hint)
