"""Celery, which carries orders from the hub to a site's queue and hands them to the worker.

The task only passes its order on, and is acknowledged at once. Celery's own redelivery is not relied on: it takes
some 100 s, and also repeats tasks that are healthy.
"""

import base64
import json
import logging
import math
import os
import socket
import time
import uuid
from collections.abc import Callable
from functools import cache
from queue import Empty
from typing import Any
from urllib.parse import quote

from celery import Celery
from celery.worker import state
from kombu.connection import Connection
from kombu.exceptions import KombuError
from kombu.transport import TRANSPORT_ALIASES
from kombu.transport import redis as redis_transport
from redis import RedisError

from collectors.remote.address import Address
from collectors.remote.broker import CONNECT_SECONDS, SILENT_SECONDS, broker_down
from collectors.remote.post import Post

_TASK = "netkeel.order"
_SCHEME = "netkeel"
_LONGEST_READ = 5.0  # An empty queue answers after a second.
# A connection that a WAN dropped in silence would otherwise be waited on for hours.
_KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 3, "TCP_KEEPCNT": 3}


class Sender:
    """For one thread."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._connection: Any = None

    def send(self, envelope: bytes) -> None:
        """Raises `BrokerDown`."""
        address = self._post.address
        app = _hub_app(address)
        self._connection = self._connection or app.connection_for_write(_url(address))
        try:
            app.send_task(
                _TASK,
                [base64.b64encode(envelope).decode()],
                argsrepr="(sealed)",
                queue=self._post.queue,
                connection=self._connection,
                ignore_result=True,
            )
        except (KombuError, RedisError, OSError) as error:
            self.close()
            raise broker_down(address, error.__cause__ or error) from None

    def close(self) -> None:
        if self._connection:
            self._connection.collect()  # Unlike a release, it does not wait for a broker that is gone.
            self._connection = None


def consume(post: Post, on_order: Callable[[bytes], None]) -> None:
    """Until `stop_consuming`. It outlasts the broker's restarts."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # They would override what is set here.
    app = _app(post.address)
    _Channel.last_read = -math.inf
    app.set_current()  # The pool finds tasks through it.

    def order(text: str) -> None:
        on_order(base64.b64decode(text))

    app.task(order, name=_TASK, shared=False)
    worker = app.WorkController(
        hostname=f"{post.queue}@{socket.gethostname()}",
        queues=[post.queue],
        pool_cls="solo",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()


def stop_consuming() -> None:
    state.should_stop = 0


def is_consuming() -> bool:
    """Whether the queue was read just now. Celery retries in silence when it cannot be."""
    return time.monotonic() - _Channel.last_read < _LONGEST_READ


class _Channel(redis_transport.Channel):
    last_read = -math.inf

    def _brpop_read(self, **options: Any) -> None:
        try:
            super()._brpop_read(**options)  # type: ignore[no-untyped-call]
        except (Empty, ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError):
            _Channel.last_read = time.monotonic()
            raise Empty from None  # Celery would end the worker over a message that it cannot parse.
        _Channel.last_read = time.monotonic()


class Transport(redis_transport.Transport):
    """Keeps only a message's envelope. Its headers are not signed, and could name other tasks, codecs or delays."""

    Channel = _Channel

    def _deliver(self, message: Any, queue: str) -> None:
        (text,), _, _ = json.loads(base64.b64decode(message["body"]))
        base64.b64decode(text, validate=True)
        name = str(uuid.uuid4())
        plain = {
            "body": json.dumps([[text], {}, {}]),
            "content-type": "application/json",
            "content-encoding": "utf-8",
            "headers": {"task": _TASK, "id": name, "argsrepr": "(sealed)", "kwargsrepr": "{}"},
            "properties": {"delivery_tag": name, "delivery_info": {"exchange": "", "routing_key": queue}},
        }
        super()._deliver(plain, queue)  # type: ignore[no-untyped-call]


class _Connection(Connection):
    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:
        """Celery's pauses grow to 30 s, which is longer than the hub waits for a site."""
        options |= {"interval_start": 0.5, "interval_max": 0.5}
        return super().ensure_connection(*arguments, **options)  # type: ignore[no-untyped-call]


def _app(address: Address) -> Any:
    TRANSPORT_ALIASES[_SCHEME] = f"{__name__}:Transport"
    for name in ("celery", "kombu"):  # They would print each message that they refuse, and tracebacks.
        logging.getLogger(name).propagate = False
        logging.getLogger(name).handlers = [logging.NullHandler()]
    app = Celery("netkeel", set_as_current=False, fixups=[], loader="app")
    app.conf.update(
        broker_url=_url(address),
        broker_use_ssl=address.tls,
        broker_transport_options={
            "ack_emulation": False,
            "max_retries": 0,
            "priority_steps": [0],
            "socket_connect_timeout": CONNECT_SECONDS,
            "socket_timeout": SILENT_SECONDS,
            "socket_keepalive": True,
            "socket_keepalive_options": {getattr(socket, k): v for k, v in _KEEPALIVE.items() if hasattr(socket, k)},
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        accept_content=["json"],
        result_accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
        worker_cancel_long_running_tasks_on_connection_loss=True,
    )
    app.amqp.Connection = _Connection
    return app


_hub_app = cache(_app)


def _url(address: Address) -> str:
    login = f"{quote(address.username or '', safe='')}:{quote(address.password or '', safe='')}@"
    if address.scheme == "unix":
        return f"{_SCHEME}+socket://{login}{quote(address.place)}?virtual_host={address.database}"
    return f"{_SCHEME}://{login}{address.endpoint}/{address.database}"
