"""What a `netkeel` command costs, together with the processes that it starts. For Linux."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MOST_MEGABYTES = 2_000
_SAMPLE_SECONDS = 0.5
_POLLS_A_SAMPLE = 25
_FINDINGS = 1


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:,} MB"


def cost_of(*arguments: str | Path, output: Path, settings: Mapping[str, str] | None = None) -> Cost:
    """Memory is the peak of the processes' sum, in which a page that they share counts once."""
    netkeel, started = Path(sys.executable).with_name("netkeel"), time.perf_counter()
    written = (os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    environment, both = {**os.environ, **(settings or {})}, [written, (os.POSIX_SPAWN_DUP2, 1, 2)]
    process, peak, polls = os.posix_spawn(netkeel, [netkeel, *arguments], environment, file_actions=both), 0, 0
    while not (ended := os.wait4(process, os.WNOHANG))[0]:
        time.sleep(_SAMPLE_SECONDS / _POLLS_A_SAMPLE)
        if (polls := polls + 1) % _POLLS_A_SAMPLE == 0:
            peak = max(peak, sum(_kilobytes(process)))
    seconds, (_, ending, usage) = time.perf_counter() - started, ended
    if os.waitstatus_to_exitcode(ending) not in (0, _FINDINGS):
        raise SystemExit(f"netkeel failed: {output.read_text()[-500:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, round(max(peak, usage.ru_maxrss) * 1024 / 1e6))


def against(ratio: float, *, most: float = float("inf"), least: float = 0) -> str:
    aim = f"at least {least:,g}" if least else f"at most {most:,g}"
    return f"{round(ratio, 1):,g} ({aim}: {'met' if least <= ratio <= most else 'MISSED'})"


def _kilobytes(process: int) -> Iterator[int]:
    """Of the process and its workers, which start none of their own."""
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has just ended.
            parent = (folder / "stat").read_text().rpartition(")")[2].split()[1]
            if str(process) in (folder.name, parent):
                lines = (folder / "smaps_rollup").read_text().splitlines()
                yield from (int(line.split()[1]) for line in lines if line.startswith("Pss:"))
