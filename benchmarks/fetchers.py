"""What people write with netmiko or NAPALM to fetch configs. Each stores nothing, and fails unless it got them whole.

Usage: python -m benchmarks.fetchers LIBRARY THREADS [COMMAND...] < ports
"""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from lab.switch import ADDRESS, PASSWORD, USERNAME

CONFIG = "show running-config"


def with_netmiko(commands: Sequence[str], port: int, *, tuned: bool = False) -> str:
    """`tuned` spares it asking for the prompt before each command, and waiting for the echo."""
    from netmiko import ConnectHandler

    options = {"expect_string": r"#\s*$", "cmd_verify": False} if tuned else {}
    with ConnectHandler(device_type="arista_eos", host=ADDRESS, port=port, username=USERNAME, password=PASSWORD) as cli:
        answers = {command: cli.send_command(command, read_timeout=120, **options) for command in commands}
    return str(answers[CONFIG])


def with_napalm(commands: Sequence[str], port: int) -> str:
    from napalm.eos import EOSDriver

    with EOSDriver(ADDRESS, USERNAME, PASSWORD, optional_args={"transport": "ssh", "port": port}) as driver:
        return str(driver.cli(list(commands))[CONFIG])


FETCHERS = {"netmiko": with_netmiko, "netmiko-tuned": partial(with_netmiko, tuned=True), "napalm": with_napalm}


def main() -> None:
    library, threads, *commands = sys.argv[1:]
    __import__(library.partition("-")[0])  # Once, before the threads would race to.
    with ThreadPoolExecutor(int(threads)) as pool:
        configs = pool.map(partial(FETCHERS[library], commands), map(int, sys.stdin))
        if not all(config.rstrip().endswith("\nend") for config in configs):
            raise SystemExit("A config was cut short.")


if __name__ == "__main__":
    main()
