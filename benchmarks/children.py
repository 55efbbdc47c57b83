"""Runs commands as a user would, each in a process of its own, and says what they cost."""

import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from netkeel.usecases.workspace import StoreLocation

NETKEEL = Path(sys.executable).with_name("netkeel")


@dataclass(frozen=True, slots=True)
class Ran:
    wall: float
    cpu: float  # With that of the processes that it started and waited for.
    output: str


def run(*command: str | Path | int, given: str = "", status: int = 0, **environment: str | Path) -> Ran:
    """It never sees the operator's own store or token."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("NETKEEL_")}
    variables |= {name: str(value) for name, value in environment.items()}
    words = list(map(str, command))
    cpu, wall = _cpu_of_children(), time.perf_counter()
    done = subprocess.run(words, input=given, env=variables, capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise SystemExit(f"`{' '.join(words)}` ended with status {done.returncode}:\n{done.stderr[-2000:]}")
    return Ran(time.perf_counter() - wall, _cpu_of_children() - cpu, done.stdout)


def store_in(folder: Path) -> StoreLocation:
    """Locked with a key file, as a store that runs unattended is."""
    return StoreLocation(folder / "store", key_file=folder / "store.key")


def netkeel(store: StoreLocation, *words: str | Path | int, given: str = "", status: int = 0) -> Ran:
    where = {"NETKEEL_HOME": store.home, "NETKEEL_KEY_FILE": str(store.key_file)}
    return run(NETKEEL, *words, given=given, status=status, **where)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
