"""Times `netkeel backup` and its peers on the same lab switches. The lab runs here, and each client in a child."""

import argparse
import json
import resource
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import yaml

import platforms
from benchmarks import configs
from benchmarks.children import Ran, netkeel, run, store_in
from benchmarks.fetchers import CONFIG
from lab.server import Lab, running_lab
from lab.switch import ADDRESS, PASSWORD, USERNAME, Behaviour, SwitchSpec
from netkeel.usecases.workspace import StoreLocation

Client = Callable[[], Ran]

OURS = {"first": "netkeel, first backup", "changed": "netkeel, all changed", "same": "netkeel, none changed"}
_FEW = ("show version", CONFIG)
_ALL = (CONFIG, *(choices[0] for choices in platforms.get("eos").output_commands.values()))


def switches(count: int, lines: int, latency: float) -> Iterator[SwitchSpec]:
    for name in (f"sw{number:04}" for number in range(count)):
        yield SwitchSpec(name, "eos", configs.eos_of(name, lines), behaviour=Behaviour(latency=latency))


def new_store(folder: Path, lab: Lab) -> StoreLocation:
    store, devices = store_in(folder), folder / "devices.csv"
    rows = (f"{name},eos,{ADDRESS},{switch.port}\n" for name, switch in lab.items())
    devices.write_text("name,platform,address,port\n" + "".join(rows))
    netkeel(store, "init")
    netkeel(store, "device", "import", devices)
    netkeel(store, "credential", "add", "default", "--username", USERNAME, "--password-stdin", given=PASSWORD)
    return store


def back_up(store: StoreLocation, lab: Lab, at_once: int, expected: str) -> Ran:
    ran = netkeel(store, "backup", "--concurrency", at_once, "--json")
    outcomes = Counter("partly read" if row["unread"] else row["outcome"] for row in json.loads(ran.output))
    if outcomes != {expected: len(lab)}:
        raise SystemExit(f"Every backup should be {expected}: {dict(outcomes)}")
    return ran


def fetch(library: str, commands: Sequence[str], lab: Lab, at_once: int) -> Ran:
    ports = "".join(f"{switch.port}\n" for switch in lab.values())
    return run(sys.executable, "-m", "benchmarks.fetchers", library, at_once, *commands, given=ports)


def oxidized(folder: Path, lab: Lab, at_once: int) -> Ran:
    """Without `use_max_threads` it would spread the work over its interval."""
    folder.mkdir()
    (folder / "router.db").write_text("".join(f"{name}:{ADDRESS}:{switch.port}\n" for name, switch in lab.items()))
    repository = folder / "configs.git"
    source = {"file": str(folder / "router.db"), "delimiter": ":", "map": {"name": 0, "ip": 1}}
    settings = {
        "username": USERNAME,
        "password": PASSWORD,
        "model": "eos",
        "resolve_dns": False,
        "timeout": 120,
        "run_once": True,
        "threads": at_once,
        "use_max_threads": True,
        "retries": 0,
        "vars": {"auth_methods": ["password"]},
        "input": {"default": "ssh"},
        "output": {"default": "git", "git": {"user": "bench", "email": "bench@example.com", "repo": str(repository)}},
        "source": {"default": "csv", "csv": source | {"vars_map": {"ssh_port": 2}}},
    }
    (folder / "config").write_text(yaml.safe_dump(settings))
    ran = run("oxidized", OXIDIZED_HOME=folder, HOME=folder)
    whole = run("git", "--git-dir", repository, "grep", "--name-only", "^end", "HEAD").output.split()
    if len(whole) != len(lab):
        raise SystemExit(f"Oxidized stored {len(whole)} whole configs of {len(lab)}.")
    return ran


def clients(folder: Path, lab: Lab, at_once: int, *, peers: bool) -> Iterator[tuple[str, Client]]:
    ours = partial(back_up, new_store(folder, lab), lab, at_once)
    yield OURS["first"], partial(ours, "new")
    for switch in lab.values():
        switch.config = configs.edited(switch.config)
        switch.save()
    yield OURS["changed"], partial(ours, "new")
    yield OURS["same"], partial(ours, "unchanged")
    if not peers:
        return
    yield "netmiko", partial(fetch, "netmiko", _FEW, lab, at_once)
    yield "netmiko, tuned", partial(fetch, "netmiko-tuned", _FEW, lab, at_once)
    yield "netmiko, our commands", partial(fetch, "netmiko", _ALL, lab, at_once)
    yield "NAPALM", partial(fetch, "napalm", _FEW, lab, at_once)
    yield "NAPALM, our commands", partial(fetch, "napalm", _ALL, lab, at_once)
    if shutil.which("oxidized"):
        yield f"Oxidized {run('oxidized', '--version').output.strip()}", partial(oxidized, folder / "ox", lab, at_once)
    else:
        print("Oxidized is not on the PATH, so it is left out.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--switches", type=int, default=500)
    parser.add_argument("--lines", type=int, default=2000)
    parser.add_argument("--latency", type=float, default=0.05, help="seconds before each answer")
    parser.add_argument("--at-once", type=int, default=30)
    parser.add_argument("--no-peers", action="store_true")
    given = parser.parse_args()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, given.switches + 8 * given.at_once + 100), hard))
    print(f"{given.switches} switches of {given.lines} lines, {given.latency:g} s a command, {given.at_once} at once.")
    print(f"{'':24}{'wall s':>8}{'CPU s':>8}{'lab CPU s':>11}   netkeel is this many times as fast: {', '.join(OURS)}")
    walls = {}
    specs = switches(given.switches, given.lines, given.latency)
    with tempfile.TemporaryDirectory() as folder, running_lab(specs) as lab:
        for name, client in clients(Path(folder), lab, given.at_once, peers=not given.no_peers):
            before, ran = time.process_time(), client()
            walls[name] = ran.wall
            ratios = [] if name in OURS.values() else [f"{ran.wall / walls[ours]:.2f}" for ours in OURS.values()]
            costs = f"{ran.wall:8.1f}{ran.cpu:8.1f}{time.process_time() - before:11.1f}"
            print(f"{name:24}{costs}   {', '.join(ratios)}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
