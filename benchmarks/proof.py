"""The lossless proof of a two-site Clos, from its config files: `python -m benchmarks.proof [FEW MANY]` endpoints."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.costs import MOST_MEGABYTES, Cost, against, cost_of
from benchmarks.estates import Shape, clos, write_folder

SHAPE = Shape(leaves=10, spines=4, hosts_a_leaf=30, cores_a_plane=2)
MOST_TIMES_LINEAR = 1.2


def prepare(endpoints: int, folder: Path) -> None:
    write_folder(clos(endpoints // (SHAPE.leaves * SHAPE.hosts_a_leaf), SHAPE), folder)


def prove(endpoints: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder, output = Path(name, "fabric"), Path(name, "report.txt")
        with ProcessPoolExecutor(1) as aside:  # A child's peak memory starts from its parent's.
            aside.submit(prepare, endpoints, folder).result()
        cost = cost_of("check", folder, "--pack", "lossless", output=output)
        summary = next(line for line in output.read_text().splitlines() if " links: " in line)
    print(f"{endpoints:,} endpoints: {cost}; {summary}", flush=True)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("few", type=int, nargs="?", default=3_000, help="a multiple of 600")
    parser.add_argument("many", type=int, nargs="?", default=30_000, help="a multiple of 600")
    sizes = parser.parse_args()
    few, many, most = prove(sizes.few), prove(sizes.many), MOST_TIMES_LINEAR * sizes.many / sizes.few
    print(f"times the time: {against(many.seconds / few.seconds, most=most)}")
    print(f"times the CPU: {against(many.cpu_seconds / few.cpu_seconds, most=most)}")
    print(f"times the memory: {against(many.megabytes / few.megabytes, most=most)}")
    print(f"megabytes: {against(many.megabytes, most=MOST_MEGABYTES)}")


if __name__ == "__main__":
    main()
