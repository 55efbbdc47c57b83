"""How long commands take when they have next to nothing to do, against importing Typer and Rich."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.children import Ran, netkeel, run, store_in

BASELINE = 'python -c "import typer, rich"'
ROUNDS = 7
TARGET = 2  # For `--help`.
_CONFIG = "! device: leaf1 (DCS-7050, EOS-4.30.1F)\nhostname leaf1\n!\ninterface Ethernet1\n   mtu 9000\n!\nend\n"


def commands(folder: Path) -> dict[str, Callable[[], Ran]]:
    store, config = store_in(folder), folder / "configs" / "leaf1.cfg"
    config.parent.mkdir()
    config.write_text(_CONFIG)
    netkeel(store, "init")
    netkeel(store, "import", config)
    lines = ("--help", "check --help", "device list", "history leaf1", "show leaf1", "diff leaf1@1 leaf1@1")
    return {
        BASELINE: partial(run, sys.executable, "-c", "import typer, rich"),
        **{line: partial(netkeel, store, *line.split()) for line in lines},
        "inspect FILE": partial(netkeel, store, "inspect", config),
        "Tab after `show`": partial(netkeel, store, "completion", "bash", "--line", "netkeel show "),
    }


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="netkeel-bench-") as folder:
        timed = commands(Path(folder))
        # In turns, so that a busy moment does not fall on one command alone.
        rounds = [{name: command().cpu for name, command in timed.items()} for _ in range(ROUNDS)]
    best = {name: min(one[name] for one in rounds) for name in timed}
    print(f"{'Start-up':32}CPU seconds  Times the baseline")
    for name, seconds in best.items():
        print(f"{name:32}{seconds:11.3f}{seconds / best[BASELINE]:20.1f}")
    print(f"--help {'meets' if best['--help'] <= TARGET * best[BASELINE] else 'MISSES'} its target of {TARGET} times.")


if __name__ == "__main__":
    main()
