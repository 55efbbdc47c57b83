"""Fuzzes for a bounded time, and goes on after a finding. An input's first line names its target."""

import argparse
import fnmatch
import importlib
import io
import os
import pkgutil
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import redirect_stderr
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import atheris

_GUIDED = ["platforms", "collectors", "netkeel"]
_SLOW_SECONDS = 3.0  # Of processor time, for one input.
_LONGEST_INPUT = 100_000


class TooSlow(BaseException):
    """Not an `Exception`, which the code under test might catch."""


class Campaign:
    def __init__(self, targets: list, scratch: Path, findings: Path, seconds: float) -> None:
        self._targets = {target.name: target for target in targets}
        self._weights = [target.weight for target in targets]
        self._scratch, self._folder = scratch, findings
        self._deadline = time.process_time() + seconds
        self._runs: Counter[str] = Counter()
        self._found: set[str] = set()

    def mutate(self, data: bytes, longest: int, seed: int) -> bytes:
        """Half of the time it goes on from an input that reached new code, and otherwise from a seed."""
        from fuzz.mutations import mutate

        random = Random(seed)
        name, _, text = data.decode(errors="replace").partition("\n")
        if name not in self._targets or random.random() < 0.5:
            (name,) = random.choices(list(self._targets), self._weights)
            text = random.choice(self._targets[name].seeds)
        if random.random() < (0.1 if "\n" in text else 0.5):
            body = atheris.Mutate(text.encode(), longest)
        else:
            body = mutate(text, random.choice(self._targets[name].seeds), random).encode(errors="replace")
        return (f"{name}\n".encode() + body)[:longest]

    def run(self, data: bytes) -> None:
        name, _, text = data.decode(errors="replace").partition("\n")
        if name in self._targets:
            self._runs[name.partition("-")[0]] += 1
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, _SLOW_SECONDS)
                self._targets[name].run(text)
            except (Exception, TooSlow) as error:
                self._keep(name, text, error)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if time.process_time() > self._deadline:
            self._finish()

    def _keep(self, name: str, text: str, error: BaseException) -> None:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_ours(frame.filename)]
        place = f"{type(error).__name__} at {os.path.relpath(frames[-1].filename)}:{frames[-1].lineno}"
        if place not in self._found:
            self._found.add(place)
            (path := self._folder / f"{name}.{len(self._found)}").write_text(text)
            print(f"{path}: {place}", flush=True)

    def _finish(self) -> None:
        print(", ".join(f"{name} {count:,}" for name, count in self._runs.most_common()))
        print(f"{self._runs.total():,} runs, {len(self._found)} findings", flush=True)
        shutil.rmtree(self._scratch)
        os._exit(1 if self._found else 0)  # libFuzzer takes any other way out for a crash.


def _is_ours(file: str) -> bool:
    return file.startswith(str(Path(__file__).parents[1])) and "site-packages" not in file and file != __file__


def _too_slow(*_: object) -> None:
    raise TooSlow


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="of processor time")
    parser.add_argument("--only", default="*", help="a glob of targets, such as 'facts-*'")
    parser.add_argument("--findings", type=Path, default=Path("fuzz/findings"), help="where failing inputs go")
    parser.add_argument("--seed", type=int, default=0, help="0 picks one")
    options = parser.parse_args()
    # atheris names each module that it instruments, and there are hundreds.
    with redirect_stderr(io.StringIO()), atheris.instrument_imports(include=_GUIDED):
        from fuzz.targets import all_targets

        for module in pkgutil.walk_packages(importlib.import_module("platforms").__path__, "platforms."):
            importlib.import_module(module.name)
    options.findings.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGVTALRM, _too_slow)
    with TemporaryDirectory() as scratch:
        if not (targets := [one for one in all_targets(Path(scratch)) if fnmatch.fnmatch(one.name, options.only)]):
            parser.error(f"no target matches {options.only}")
        campaign = Campaign(targets, Path(scratch), options.findings, options.seconds)
        flags = [f"-max_len={_LONGEST_INPUT}", "-len_control=0", "-verbosity=0", f"-seed={options.seed}"]
        atheris.Setup([sys.argv[0], *flags], campaign.run, custom_mutator=campaign.mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
