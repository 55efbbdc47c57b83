"""A child process that applies functions for its parent. It ends when its input does, so it never outlives it.

It is not a fork: the service and a progress bar have threads, and a fork would copy the store's key.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")

_ALLOCATIONS_A_COLLECTION = 100_000


class HelperLost(Exception):
    """It did not start, was killed, or met an error. The parent can do the work itself."""


class Helper:
    def __init__(self) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NETKEEL_")}
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],  # -P: nothing is imported from the current folder.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # A traceback might quote a secret.
                env=environment,
            )
        except OSError:
            raise HelperLost from None

    def apply(self, work: Callable[[T], R], item: T) -> R:
        try:
            _send((work, item), cast(IO[bytes], self._process.stdin))
            return cast(R, pickle.load(cast(IO[bytes], self._process.stdout)))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise HelperLost from None

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def _send(value: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


if __name__ == "__main__":
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    with suppress(EOFError):
        while True:
            function, argument = pickle.load(sys.stdin.buffer)
            _send(function(argument), sys.stdout.buffer)
