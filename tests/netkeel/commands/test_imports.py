"""What a command does not need, it does not import."""

import json
import subprocess
import sys

import platforms
from netkeel.cli.catalogue import ENTRIES

# Prints the modules that are loaded after each command line, so a later line must allow what an earlier one needs.
SCRIPT = """
import contextlib, io, json, sys
from netkeel.cli import main
for line in sys.argv[1:]:
    sys.argv[1:] = json.loads(line)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            main()
    except SystemExit as stop:
        print(json.dumps([int(stop.code), list(sys.modules)]))
"""
NEVER = {"alembic", "asyncssh", "celery", "fastapi", "httpx", "jinja2", "napalm", "netmiko", "numpy", "textual"}
NEVER |= {"markdown_it", "openpyxl", "paramiko", "pygments", "typer.rich_utils"}
STORE = {"sqlalchemy", "cryptography"}
CONFIG = "! device: leaf1 (DCS-7050, EOS-4.30.1F)\nhostname leaf1\n!\ninterface Ethernet1\n   mtu 9000\n!\nend\n"


def assert_not_imported(*steps):
    arguments = [json.dumps(words) for words, _ in steps]
    answers = subprocess.check_output([sys.executable, "-c", SCRIPT, *arguments], text=True).splitlines()
    for (words, unwanted), (status, modules) in zip(steps, map(json.loads, answers), strict=True):
        assert status in (0, 1), words
        assert not (NEVER | unwanted) & set(modules), words


def test_help_completion_and_plain_files_need_no_store(storeless, write):
    config = write("configs/leaf1.cfg", CONFIG)
    commands = {f"netkeel.cli.{module}" for entry in ENTRIES.values() for module in entry.modules.split()}
    assert_not_imported(
        (["--help"], STORE | commands | {"rich", "pydantic"}),
        (["history", "--help"], STORE | commands - {"netkeel.cli.history"} | {"rich", "platforms"}),
        (["completion", "bash", "--line", "netkeel show l"], STORE | {"rich", "platforms"}),
        (["inspect", str(config)], STORE | {"compliance_rules"}),
        (["check", str(config.parent)], STORE),
    )


def test_reading_a_devices_history_needs_only_its_own_platform(netkeel, write):
    netkeel("import", write("leaf1.cfg", CONFIG))
    others = {f"platforms.{one.id}" for one in platforms.discovered() if one.id != "eos"} | {"compliance_rules"}
    assert_not_imported(
        (["device", "list"], {"platforms", "fabric_model"}),
        *(([command, "leaf1"], others) for command in ("history", "show", "diff")),
    )
