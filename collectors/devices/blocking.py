"""Blocking libraries, kept off the event loop and off the operator's terminal."""

import asyncio
import importlib
import logging
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_LIBRARIES = ("asyncssh", "paramiko", "netmiko", "napalm", "pyeapi", "httpx", "httpcore")
# netmiko and napalm import each other's modules; two threads doing that at once can see one half made.
_importing = threading.Lock()


async def in_thread(work: Callable[[], T]) -> T:
    """Runs `work` in a daemon thread of its own: hung calls would fill a pool, and a pool delays the exit."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name="netkeel-device-call", daemon=True).start()
    return await asyncio.wrap_future(future)


async def preload(module: str) -> None:
    """Imports a heavy module without stalling the devices that are being read."""

    def load() -> None:
        with _importing:
            importlib.import_module(module)

    if module not in sys.modules or _importing.locked():
        await in_thread(load)


def silence_libraries() -> None:
    """Their logs quote configs and secret URLs, and their warnings are not the operator's to mend."""
    for name in _LIBRARIES:
        warnings.filterwarnings("ignore", module=name)
        logger = logging.getLogger(name)
        logger.propagate = False
        if not logger.handlers:
            logger.addHandler(logging.NullHandler())
