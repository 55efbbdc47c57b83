"""The demo's store, built once, and a driver for the console. The clock, the zone and the user's name are pinned.

def test_sites(drive, demo_store, looks_right):
    console = drive(demo_store, page="sites")
    assert "ams" in console.settle()
    assert "fra" not in console.press("/ a m enter")
    looks_right(console)  # At both sizes. `pytest --snapshot-update` keeps what is shown now.
"""

import gc
import re
import shutil
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import pytest
import time_machine
from textual._compositor import Compositor

import platforms
from netkeel.usecases.back_up import back_up
from netkeel.usecases.run_demo import demo_in
from netkeel.usecases.workspace import StoreLocation, create_store, open_store
from tests.netkeel.tui.driver import NARROW, WIDE, Driver

NOW = datetime(2026, 9, 15, 12, 0, tzinfo=ZoneInfo("UTC"))


@contextmanager
def _opened(location):
    with open_store(location) as workspace:
        yield replace(workspace, actor="alice")


@pytest.fixture(scope="session")
def built_store(tmp_path_factory):
    """Backed up and approved two hours before NOW, and backed up with faults an hour later. Its lab has stopped."""
    folder = tmp_path_factory.mktemp("console")
    location = StoreLocation(folder / "home", key_file=folder / "key")
    with time_machine.travel(NOW - timedelta(hours=2), tick=False) as clock, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGNAME", "alice")
        create_store(location)
        with _opened(location) as workspace, demo_in(workspace, folder) as demo:
            back_up(workspace)
            demo.approve_configs()
            clock.shift(timedelta(hours=1))
            demo.plant_faults()
            back_up(workspace)
            return location, {switch.port for switch in demo.lab.values()}


@pytest.fixture
def demo_store(built_store, tmp_path):
    """A copy that the test may change, at NOW."""
    location = replace(built_store[0], home=shutil.copytree(built_store[0].home, tmp_path / "demo"))
    with time_machine.travel(NOW, tick=False), _opened(location) as workspace:
        yield workspace


_parse_once = cache(platforms.read_facts)


@pytest.fixture
def frugal(monkeypatch):
    """Spares what proves nothing: frames that no test reads, parsing the demo anew, and hunting for cycles."""
    monkeypatch.setattr(Compositor, "render_update", lambda self, **_: self._dirty_regions.clear())
    monkeypatch.setattr(platforms, "read_facts", _parse_once)
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*thresholds)


@pytest.fixture
def drive(request, monkeypatch, frugal):
    monkeypatch.setenv("NETKEEL_DEBUG", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    ports = request.getfixturevalue("built_store")[1] if "demo_store" in request.fixturenames else ()
    with ExitStack() as stack:

        def drive(workspace, size=NARROW, **options):
            driver = Driver(workspace, size, ports, **options)
            stack.callback(driver.close)
            return driver

        yield drive


def _without_counts(screen):
    """So that a new rule does not change the snapshot. Lines with no count keep their exact layout."""

    def vague(line):
        line = re.sub(r"[■┄╍━][■┄╍━─]+", "BAR", re.sub(r"(?<![\w.:@/-])\d[\d,]*(?![\w.:@/-])", "N", line))
        return re.sub(r"([ ─])\1+", r"\1", line)

    counted = re.compile(r"[✗?✓·] +\d|[■┄]|\d (fail|things)|\d ─╯")
    return "\n".join(vague(line) if counted.search(line) else line for line in screen.split("\n"))


@pytest.fixture
def looks_right(snapshot):
    def looks_right(driver, name="", *, counts_checks=False):
        for size in (WIDE, NARROW):
            shown = driver.resize(size)
            shown = _without_counts(shown) if counts_checks else shown
            assert shown == snapshot(name=f"{name} {size[0]}x{size[1]}".strip())

    return looks_right
