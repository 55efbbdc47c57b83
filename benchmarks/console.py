"""From starting `netkeel tui` to its first screen, with device counts and backup health: 10 devices beside 10,000."""

import os
import pty
import re
import select
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

from cmdb.attempts import record_backup
from cmdb.devices import device_row, state_row
from cmdb.versions import add_version
from netkeel.usecases.edit_inventory import import_records
from netkeel.usecases.workspace import StoreLocation, create_store, open_store
from netmodel.access import Cause
from netmodel.capture import Completeness, Config
from netmodel.history import Attempt, Outcome
from netmodel.records import RecordKind

FEW, MANY, SITES, RUNS, MOST_TIMES = 10, 10_000, 5, 5, 2
FAILS_EVERY = 10
PATIENCE = 120
ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")


def build(folder: Path, devices: int) -> Path:
    """Each device has a config and a backup, and every tenth backup failed. Returns the store's folder."""
    location = StoreLocation(folder / f"store-{devices}", key_file=folder / f"{devices}.key")
    create_store(location)
    rows = "".join(f"sw{n},eos,site{n % SITES},leaf\n" for n in range(devices))
    (inventory := folder / f"{devices}.csv").write_text("name,platform,site,role\n" + rows)
    with open_store(location) as workspace:
        import_records(workspace, RecordKind.DEVICE, inventory)
        with workspace.write() as store:
            for n in range(devices):
                name, has_failed = f"sw{n}", n % FAILS_EVERY == 0
                config = Config(
                    f"hostname {name}\n!\ninterface Ethernet1\n   mtu 9214\n!\nend\n", Completeness.VERIFIED
                )
                add_version(store, name, "eos", config, "backup:exec")
                outcome, cause = (Outcome.FAILED, Cause.LOGIN_REFUSED) if has_failed else (Outcome.NEW, None)
                record_backup(store, Attempt(name, store.time, "backup", outcome, 1, cause), None)
                state_row(store, device_row(store, name)).saved = True
    return location.home


def first_screen(home: Path, devices: int) -> tuple[float, float]:
    """Seconds by the clock and of CPU, in a terminal of 80x24."""
    netkeel = Path(sys.executable).with_name("netkeel")
    wanted = [f"{devices:,} devices".encode(), f"{devices // FAILS_EVERY:,} failed".encode()]
    started, shown = time.perf_counter(), b""
    process, terminal = pty.fork()
    if not process:
        settings = {"NETKEEL_HOME": str(home), "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
        os.execve(netkeel, [netkeel, "tui"], os.environ | settings)
    try:
        while not all(text in ESCAPES.sub(b"", shown) for text in wanted):
            if time.perf_counter() - started > PATIENCE:
                raise SystemExit("The first screen never came.")
            if select.select([terminal], [], [], 1)[0]:
                shown += os.read(terminal, 1 << 16)
        seconds = time.perf_counter() - started
    finally:
        os.kill(process, signal.SIGKILL)
        usage = os.wait4(process, 0)[2]
        os.close(terminal)
    return seconds, usage.ru_utime + usage.ru_stime


def measure(folder: Path) -> None:
    homes = {devices: build(folder, devices) for devices in (FEW, MANY)}
    runs = [{devices: first_screen(home, devices) for devices, home in homes.items()} for _ in range(RUNS)]
    medians = {}
    for devices in homes:
        medians[devices], cpu = (statistics.median(run[devices][part] for run in runs) for part in (0, 1))
        print(f"{devices:,} devices: the first screen after {medians[devices]:.2f} s, and {cpu:.2f} s of CPU")
    print(f"{medians[MANY] / medians[FEW]:.2f} times as long; medians of {RUNS} runs")
    if medians[MANY] > MOST_TIMES * medians[FEW]:
        raise SystemExit(f"It must take no more than {MOST_TIMES} times as long.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        measure(Path(name))


if __name__ == "__main__":
    main()
