import io
import json
import shlex
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache

import pytest
import typer.main

from lab import frr
from lab.server import running_lab
from netkeel.cli import main
from netkeel.usecases.workspace import StoreLocation, open_store

# Typer builds every command anew for each call, which would take most of the tests' time.
_build_once = cache(typer.main.get_command)


@dataclass
class Run:
    status: int
    out: str
    err: str


class Command:
    """Runs `netkeel` in this process, from its argument list to its exit status."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def __call__(self, line, *more, status=0, stdin=""):
        self._monkeypatch.setattr(sys, "argv", ["netkeel", *shlex.split(line), *map(str, more)])
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        run = Run(stop.value.code, *self._capsys.readouterr())
        assert run.status == status, run
        return run

    def json(self, line, *more, status=0):
        return json.loads(self(line, *more, "--json", status=status).out)


@pytest.fixture
def storeless(tmp_path, monkeypatch, capsys):
    for name in ("NETKEEL_PASSPHRASE", "NETKEEL_KEY_FILE", "NETKEEL_LOGIN_RATE", "NETKEEL_TOKEN", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NETKEEL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("NETKEEL_DEBUG", "1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(typer.main, "get_command", _build_once)
    return Command(monkeypatch, capsys)


@pytest.fixture
def netkeel(storeless):
    storeless("init")
    return storeless


@pytest.fixture
def workspace(netkeel):
    with open_store(StoreLocation.from_environment()) as workspace:
        yield workspace


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def serve(netkeel, write):
    """Starts simulated switches, and puts them and their login in the store."""
    with ExitStack() as stack:

        def serve(*specs):
            lab = stack.enter_context(running_lab(specs))
            rows = [f"{name},{switch.spec.platform},127.0.0.1,{switch.port}\n" for name, switch in lab.items()]
            netkeel("device import", write("lab.csv", "".join(["name,platform,address,port\n", *rows])))
            netkeel("credential add default --username lab --password-stdin --replace", stdin="lab\n")
            return lab

        yield serve


@pytest.fixture
def ring(netkeel, tmp_path):
    """Starts real FRR routers, and puts them and their login in the store."""
    with frr.running_routers() as ring:
        ring.write_devices(tmp_path / "routers.csv")
        netkeel("device import routers.csv")
        netkeel("credential add default --username", ring.username, "--ssh-key", ring.key_file)
        yield ring
