"""Runs the lines of walk.txt in this process, against one store and one lab, and keeps what came of them."""

import io
import json
import logging
import os
import re
import shlex
import signal
import sys
import tempfile
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
import typer.main

from lab.server import running_lab
from netkeel.cli import main
from tests.netkeel.site_workers import support
from tests.surface import estate, peers
from tests.surface.calls import Calls
from tests.surface.markers import Search, marker
from tests.surface.steps import root_command, steps
from tests.surface.visitors import ACTS, VISITORS
from tests.surface.watch import Watch

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass
class Run:
    step: object
    words: list
    status: object  # Or the traceback.
    out: str
    err: str

    @property
    def document(self):
        return json.loads(self.out) if "--json" in self.words and self.out else None


class Walk:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "stores/home"
        self.values = {}  # What `{name}` stands for in a line. Any other name is a marker.
        self.runs, self.limited_runs, self.told, self.answers, self.skipped = [], [], [], [], []
        self.watch = Watch(Search(), [folder / name for name in ("stores", "out", "tmp")])
        self.calls = Calls(folder / "before")
        self.errors = io.BytesIO()  # Of the command that is running.

    def take(self, step):
        if step.kind == "act":
            return ACTS[step.line](self)
        if step.line.startswith(("broker", "worker")) and "broker" not in self.values:
            return self.skipped.append(step)
        self.watch.begin(step)
        forms = {"read": ([], ["--json"]), "twice": ([], ["--json"]), "write": (["--json"],)}.get(step.kind, ([],))
        for more in forms if step.has_json else ([],):
            self.runs.append(run := self._serve(step) if step.kind == "serve" else self._run(step, more))
            self._keep(step, run)
            self._look_at(run)
            if step.kind == "read":
                self.limited_runs.append(self._run(step, more, NETKEEL_TOKEN=self.values["ams_token"]))
                self._look_at(self.limited_runs[-1])
        return self.watch.end()

    def _filled(self, text):
        return re.sub(r"\{(\w+)\}", lambda name: str(self.values.get(name[1]) or marker(name[1])), text)

    def _run(self, step, more=(), **environment):
        words = shlex.split(self._filled(step.line))
        while re.match(r"[A-Z_]+=", words[0]):
            name, _, environment[name] = words.pop(0).partition("=")
        words += more
        typed = io.BytesIO("".join(f"{word}\n" for word in self._filled(step.stdin).split()).encode())
        out, self.errors = io.BytesIO(), io.BytesIO()
        buffers = {"stdin": typed, "stdout": out, "stderr": self.errors}
        streams = {name: io.TextIOWrapper(buffer, "utf-8", write_through=True) for name, buffer in buffers.items()}
        argv = ["netkeel", "--verbose", *words]
        with mock.patch.multiple(sys, argv=argv, **streams), mock.patch.dict(os.environ, environment):
            try:
                status = main()
            except SystemExit as stop:
                status = stop.code
            except Exception:
                status = traceback.format_exc()
        return Run(step, words, status, out.getvalue().decode(), self.errors.getvalue().decode())

    def _serve(self, step):
        """The command runs here, since it handles signals. Its visitor comes from a thread, and then ends it."""

        def visit():
            try:
                VISITORS[step.command](self)
            finally:
                signal.pthread_kill(main_thread, signal.SIGTERM)

        main_thread, self.errors = threading.get_ident(), io.BytesIO()
        signal.signal(signal.SIGTERM, lambda *_: None)
        with ThreadPoolExecutor(1) as pool:
            visiting = pool.submit(visit)
            run = self._run(step)
            signal.signal(signal.SIGTERM, lambda *_: None)
            self.errors = io.BytesIO(b"The command has ended.")
        if error := visiting.exception():
            run.status = "".join(traceback.format_exception(error))
        return run

    def _keep(self, step, run):
        if step.saved_as:
            Path(step.saved_as).write_text(run.out)
        for name, _, key in (pair.partition("=") for pair in step.kept.split()):
            found = re.search(rf'"{key}": "?([^",\n]+)', run.out) or re.search(f"({key})", run.err)
            self.values[name] = found[1] if found else "missing"
            if found and step.kind == "reveal":
                self.watch.search.also(found[1])

    def _look_at(self, run):
        self.watch.look("standard error", run.err)
        if run.step.kind != "reveal":
            self.watch.look("standard output", run.out)


@contextmanager
def walked(folder):
    """The lab and the other servers stay up, for calls that are made again."""
    walk = Walk(folder)
    with ExitStack() as servers:
        _start_the_estate(walk, servers)
        with environment_of(walk) as patch, _as_it_was_afterwards(), walk.calls.recording():
            walk.watch.install(patch)
            for step in steps():
                walk.take(step)
        walk.watch.step = "the end"
        walk.watch.look_at_everything()
        for receiver, message in walk.told:
            walk.watch.look(f"what {receiver} was told", message)
        yield walk


@contextmanager
def environment_of(walk):
    command = root_command()  # Typer would build it anew for each line, which takes longer than most of them.
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if re.search("(?i)^NETKEEL_|^FORCE_COLOR$|_proxy$", name)]:
            patch.delenv(name)
        # config/ is not searched: it has the key files, and the worker's own key and its URL of the broker.
        places = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME"), walk.folder / "config")
        places |= {"NETKEEL_HOME": walk.home, "TMPDIR": walk.folder / "tmp"}
        for name, value in {**places, "NETKEEL_DEBUG": "1"}.items():
            patch.setenv(name, str(value))
        patch.setattr(tempfile, "tempdir", str(walk.folder / "tmp"))
        patch.setattr(typer.main, "get_command", lambda _: command)
        patch.chdir(walk.folder)
        yield patch


def _start_the_estate(walk, stack):
    given = walk.folder / "given"
    for name in ("given", "stores", "out", "tmp", "revealed", "before", "redis"):
        (walk.folder / name).mkdir(mode=0o700)
    estate.write_given(given)
    walk.watch.search.also((given / "login").read_text().splitlines()[3])  # The line that holds its private half.
    fabric = estate.lab_fabric((given / "login.pub").read_text())
    walk.lab = stack.enter_context(running_lab(fabric.switches))
    fabric.write_devices(walk.lab, given / "devices.csv")
    fabric.write_links(given / "links.csv")
    walk.values |= {
        "closed_port": stack.enter_context(peers.closed_port()),
        "web": stack.enter_context(peers.web_server(walk.told)),
        "smtp": stack.enter_context(peers.mail_server(walk.told, given / "mail.pem")),
        "syslog": stack.enter_context(peers.syslog_server(walk.told)),
    }
    if support.REDIS:
        (broker := support.Redis(walk.folder / "redis")).start()
        stack.callback(broker.kill)
        walk.values["broker"] = broker.url
        walk.watch.search.also(support.BROKER_PASSWORD.partition("@")[0])


@contextmanager
def _as_it_was_afterwards():
    """The levels of loggers, and the handlers of signals."""

    def loggers():
        return [one for one in (logging.root, *logging.root.manager.loggerDict.values()) if hasattr(one, "level")]

    levels, handlers = {one: one.level for one in loggers()}, {one: signal.getsignal(one) for one in _SIGNALS}
    try:
        yield
    finally:
        for logger in loggers():
            logger.setLevel(levels.get(logger, logging.NOTSET))
        for number, handler in handlers.items():
            signal.signal(number, handler)
