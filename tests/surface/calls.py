"""Finds the use cases, and notes how the walk called each, so that the call can be made again with other rights."""

import importlib
import inspect
import pkgutil
import shutil
import sqlite3
import threading
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import netkeel.usecases

PREFIX = "netkeel.usecases."


@dataclass
class Call:
    arguments: tuple
    options: dict
    home: Path | None  # A copy of the store as the call found it. None if another use case made the call.


def name_of(function):
    return f"{function.__module__.removeprefix(PREFIX)}.{function.__qualname__}"


@cache
def guarded_use_cases():
    modules = [importlib.import_module(one.name) for one in pkgutil.walk_packages(netkeel.usecases.__path__, PREFIX)]
    functions = (one for module in modules for one in vars(module).values() if inspect.isfunction(one))
    return {name_of(function): function for function in functions if hasattr(function, "needs")}


@contextmanager
def body_replaced(guarded, body):
    """Behind the guard, so that it holds for every module that has imported the use case."""
    (cell,) = (cell for cell in guarded.__closure__ if cell.cell_contents is guarded.__wrapped__)
    cell.cell_contents = body
    try:
        yield
    finally:
        cell.cell_contents = guarded.__wrapped__


def copy_store(home, copy):
    shutil.copytree(home / "vault", copy / "vault")
    with closing(sqlite3.connect(home / "cmdb.sqlite")) as old, closing(sqlite3.connect(copy / "cmdb.sqlite")) as new:
        new.execute("PRAGMA synchronous = OFF")
        old.backup(new)
    return copy


class Calls(dict):
    """By the use case's name: the first call that returned."""

    def __init__(self, folder):
        self._folder, self._thread = folder, threading.local()

    @contextmanager
    def recording(self):
        with ExitStack() as stack:
            for name, guarded in guarded_use_cases().items():
                stack.enter_context(body_replaced(guarded, self._noting(name, guarded.__wrapped__)))
            yield

    def _noting(self, name, body):
        def noting(workspace, *arguments, **options):
            depth, home = getattr(self._thread, "depth", 0), None
            is_first = depth == 0 and not (name in self and self[name].home)
            if is_first and threading.current_thread() is threading.main_thread():
                shutil.rmtree(self._folder / name, ignore_errors=True)
                home = copy_store(workspace.home, self._folder / name)
            self._thread.depth = depth + 1
            try:
                result = body(workspace, *arguments, **options)
            finally:
                self._thread.depth = depth
            if home or name not in self:
                self[name] = Call(arguments, options, home)
            return result

        return noting
