"""All checks on a store, first and after one change: `python -m benchmarks.checks [FEW MANY]` switches."""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.costs import MOST_MEGABYTES, Cost, against, cost_of
from benchmarks.estates import Shape, clos, fill_store, keep_text, write_folder
from cmdb.cache import drop_cache
from cmdb.devices import get_asset
from netkeel.usecases.workspace import StoreLocation, open_store

SHAPE = Shape(leaves=16, spines=4, hosts_a_leaf=8, cores_a_plane=2)
CHANGED, FAULT = "ams-pod1-spine1", ("qos trust dscp", "qos trust cos")
MOST_TIMES_LINEAR, LEAST_GAIN = 1.2, 10


def location_in(folder: Path) -> StoreLocation:
    return StoreLocation(folder / "store", key_file=folder / "key")


def prepare(switches: int, folder: Path) -> None:
    write_folder(clos(switches // (SHAPE.leaves + SHAPE.spines), SHAPE), folder / "fabric")
    fill_store(folder / "fabric", location_in(folder))


def check(folder: Path, when: str, *, with_fault: bool) -> tuple[Cost, str]:
    location, output = location_in(folder), folder / "report.txt"
    text = (folder / "fabric" / "configs" / f"{CHANGED}.cfg").read_text()
    with open_store(location) as workspace, workspace.write() as store:
        keep_text(store, get_asset(store, CHANGED), text.replace(*FAULT, 1) if with_fault else text)
    settings = {"NETKEEL_HOME": str(location.home), "NETKEEL_KEY_FILE": str(location.key_file)}
    cost = cost_of("check", output=output, settings=settings)
    summary = next(line for line in output.read_text().splitlines() if " links: " in line)
    print(f"{when}: {cost}; {summary}", flush=True)
    return cost, summary


def measure(switches: int, folder: Path) -> tuple[Cost, Cost]:
    if not folder.exists():
        with ProcessPoolExecutor(1) as aside:  # A child's peak memory starts from its parent's.
            aside.submit(prepare, switches, folder).result()
    drop_cache(location_in(folder).home)
    first, sound = check(folder, "first run", with_fault=False)
    again, faulty = check(folder, "after one change", with_fault=True)
    if sound == faulty:
        raise SystemExit("The change was not noticed.")
    return first, again


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("few", type=int, nargs="?", default=1_000, help="a multiple of 40")
    parser.add_argument("many", type=int, nargs="?", default=10_000, help="a multiple of 40")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the stores here, and use them again")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = asked.keep or Path(name)
        (few, _), (first, again) = (measure(size, folder / str(size)) for size in (asked.few, asked.many))
    growth = first.cpu_seconds / few.cpu_seconds
    print(f"times the CPU of {asked.few:,}: {against(growth, most=MOST_TIMES_LINEAR * asked.many / asked.few)}")
    print(f"megabytes: {against(max(first.megabytes, again.megabytes), most=MOST_MEGABYTES)}")
    print(f"cores kept busy: {first.cpu_seconds / first.seconds:.1f} of {os.cpu_count()}")
    print(f"times as fast after one change: {against(first.seconds / again.seconds, least=LEAST_GAIN)}")
    print(f"the same by CPU: {against(first.cpu_seconds / again.cpu_seconds, least=LEAST_GAIN)}")


if __name__ == "__main__":
    main()
