"""Measures the store: its size beside git's for the same history, and how its reads scale with the estate."""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from sqlalchemy import text
from sqlmodel import SQLModel

import platforms
from benchmarks import configs
from benchmarks.children import netkeel, run, store_in
from cmdb.attempts import record_backup
from cmdb.observations import keep_outputs
from cmdb.ports import index_ports
from cmdb.records import add_records, save_record
from cmdb.snapshot import Transaction
from cmdb.versions import add_version
from netkeel.usecases.workspace import StoreLocation, create_store, open_store
from netmodel.access import Transport
from netmodel.capture import Completeness, Config, Output
from netmodel.digest import ConfigDigest
from netmodel.history import Attempt, Outcome
from netmodel.records import RecordKind

_START = datetime(2025, 1, 1, tzinfo=UTC)
_SOURCE = f"backup:{Transport.EXEC}"
_FEW_DEVICES, _RUNS = 10, 5
_BYTES_OF_TABLES = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY 1 ORDER BY 2 DESC"


def history(name: str, lines: int, versions: int) -> Iterator[str]:
    """A device's own config, and then three lines a version reworded, added or removed."""
    chance = random.Random(name)
    rows = configs.eos_of(name, lines).split("\n")
    for _ in range(versions):
        yield "\n".join(rows)
        for _ in range(3):
            _edit(rows, chance)


def _edit(rows: list[str], chance: random.Random) -> None:
    while True:
        place = chance.randrange(len(rows))
        row = rows[place]
        if row.startswith("   description "):
            rows[place] = f"   description rack {chance.randrange(400)} ticket {chance.randrange(10**6)}"
        elif row.startswith("   mtu "):
            rows[place] = "   mtu 9000" if row.endswith("9214") else "   mtu 9214"
        elif " permit " in row and chance.random() < 0.5:
            del rows[place]
        elif " permit " in row:
            host = ".".join(str(chance.randrange(256)) for _ in range(3))
            rows.insert(place + 1, f"   {int(row.split()[0]) + 1} permit udp host 10.{host} any eq 4791")
        else:
            continue
        return


def rounds(devices: int, lines: int, versions: int) -> Iterator[tuple[str, str]]:
    """Each device's name and text, in the order that backups would bring them."""
    names = [f"sw{number:05}" for number in range(devices)]
    for texts in zip(*(history(name, lines, versions) for name in names), strict=True):
        yield from zip(names, texts, strict=True)


def size_in_git(folder: Path, devices: int, lines: int, versions: int) -> int:
    """A commit for each version, as Oxidized makes them, packed afresh as `gc` packs loose objects."""
    git = ("git", "--git-dir", str(folder / "git"))
    run(*git, "init", "--bare", "--template=")
    with subprocess.Popen([*git, "fast-import", "--quiet"], stdin=subprocess.PIPE, text=True) as importer:
        for number, (name, config) in enumerate(rounds(devices, lines, versions)):
            message, time = f"update {name}", int(_START.timestamp()) + 60 * number
            print(
                f"commit refs/heads/main\ncommitter backup <backup@example.com> {time} +0000",
                f"data {len(message)}\n{message}\nM 100644 inline {name}\ndata {len(config)}\n{config}",
                sep="\n",
                file=importer.stdin,
            )
    if importer.returncode:
        raise SystemExit("git did not take the history.")
    run(*git, "repack", "-adfq")  # By itself, `gc` would keep the poor deltas of `fast-import`.
    run(*git, "gc", "--quiet")
    return sum(path.stat().st_size for path in (folder / "git").rglob("*") if path.is_file())


def size_in_store(location: StoreLocation, devices: int, lines: int, versions: int) -> tuple[int, dict[str, int]]:
    """The whole folder's bytes, and each table's with its indexes."""
    create_store(location)
    with open_store(location) as workspace:
        every, digests = enumerate(rounds(devices, lines, versions)), {}
        for _ in range(versions):
            with workspace.write() as store:
                for number, (name, whole) in islice(every, devices):
                    config = Config(whole, Completeness.VERIFIED)
                    if number < devices:
                        save_record(store, RecordKind.DEVICE, {"name": name, "platform": "eos"})
                    # Parsing every version would take a quarter of an hour, to leave the same rows.
                    if is_parsed := not devices <= number < devices * (versions - 1):
                        digests[name] = ConfigDigest.of(platforms.read_facts(platforms.get("eos"), config, brief=True))
                        keep_outputs(store, name, {Output.STARTUP: whole})
                    _store_as_backup(store, name, config, digests[name], is_parsed=is_parsed)
        with workspace.read() as store:
            tables = dict(store.run(text(_BYTES_OF_TABLES)).all())
    return sum(path.stat().st_size for path in location.home.rglob("*") if path.is_file()), tables


def _store_as_backup(store: Transaction, name: str, config: Config, digest: ConfigDigest, *, is_parsed: bool) -> None:
    version = add_version(store, name, "eos", config, _SOURCE).version
    record_backup(store, Attempt(name, store.time, _SOURCE, Outcome.NEW, version), Transport.EXEC)
    if is_parsed:
        index_ports(store, name, version, digest)
    else:
        store.audit("port.index", name, f"{len(digest.ports)} ports from version {version}")


def compare_sizes(folder: Path, devices: int, lines: int, versions: int) -> None:
    print(f"{devices} devices of {lines} lines, with {versions} versions each.", flush=True)
    git = size_in_git(folder, devices, lines, versions)
    ours, tables = size_in_store(store_in(folder), devices, lines, versions)
    print(f"git after gc: {git / 1e6:.1f} MB\nthe whole store: {ours / 1e6:.1f} MB, {ours / git:.2f} times git's")
    for table, size in list(tables.items())[:5]:
        print(f"  {table}: {size / 1e6:.1f} MB, {size / git:.2f} times git's")


def fill(location: StoreLocation, devices: int, lines: int, versions: int) -> None:
    """The first devices are stored as a backup stores them. The rest, which are never read, copy the first's rows."""
    create_store(location)
    with open_store(location) as workspace, workspace.write() as store:
        for number, (name, whole) in enumerate(rounds(_FEW_DEVICES, lines, versions)):
            config = Config(whole, Completeness.VERIFIED)
            if number < _FEW_DEVICES:
                save_record(store, RecordKind.DEVICE, {"name": name, "platform": "eos"})
            _store_as_backup(store, name, config, ConfigDigest([], {}), is_parsed=False)
        copies = [{"name": f"sw{number:05}", "platform": "eos"} for number in range(_FEW_DEVICES, devices)]
        add_records(store, RecordKind.DEVICE, copies)
        for table in ("version", "attempt", "device_state"):
            _copy_rows(store, table, "device_id", "id")
        _copy_rows(store, "audit", "subject", "name")


def _copy_rows(store: Transaction, table: str, owner: str, key: str) -> None:
    """`owner` is the column that holds the device's `key`."""
    own_key = "number" if table == "audit" else "id"
    kept = [column.name for column in SQLModel.metadata.tables[table].c if column.name not in (own_key, owner)]
    copies = (
        f"SELECT device.{key}, model.{', model.'.join(kept)} FROM {table} AS model CROSS JOIN device"
        f" WHERE model.{owner} = (SELECT {key} FROM device WHERE id = 1) AND device.id > {_FEW_DEVICES}"
    )
    store.run(text(f"INSERT INTO {table} ({owner}, {', '.join(kept)}) {copies}"))


def compare_reads(folder: Path, devices: int, lines: int, versions: int) -> None:
    print(f"{devices:,} devices and {devices * versions:,} versions, against {_FEW_DEVICES} devices.", flush=True)
    stores = [store_in(folder / "few"), store_in(folder / "many")]
    for location, count in zip(stores, (_FEW_DEVICES, devices), strict=True):
        fill(location, count, lines, versions)
    for command, status in (("history", 0), ("show", 0), ("diff", 1)):
        runs = [[netkeel(location, command, "sw00005", status=status) for location in stores] for _ in range(_RUNS)]
        few, many = (min(ran.wall for ran in of_store) for of_store in zip(*runs, strict=True))
        few_cpu, many_cpu = (min(ran.cpu for ran in of_store) for of_store in zip(*runs, strict=True))
        ratios = f"{many / few:.2f} times as long ({many_cpu / few_cpu:.2f} in CPU time)"
        print(f"{command}: {many:.2f} s against {few:.2f} s, {ratios}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("size", "reads"))
    parser.add_argument("--devices", type=int, help="200 for size, 10,000 for reads")
    parser.add_argument("--versions", type=int, help="of each device: 100 for size, 20 for reads")
    parser.add_argument("--lines", type=int, default=2000)
    given = parser.parse_args()
    compare, devices, versions = (compare_sizes, 200, 100) if given.what == "size" else (compare_reads, 10_000, 20)
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(folder), given.devices or devices, given.lines, given.versions or versions)


if __name__ == "__main__":
    main()
