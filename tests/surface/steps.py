"""Reads walk.txt, and lists the commands that it has to cover."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import typer
import typer.main

from netkeel.cli.app import app

STATUSES = {
    "read": (0, 1),
    "twice": (0, 1),
    "text": (0, 1),
    "write": (0,),
    "reveal": (0, 1),
    "error": (1, 2),
    "serve": (0,),
}
_LINE = re.compile(r"(\w+) +(.+?)(?: << (.+?))?(?: > (\S+))?(?: -> (.+))?")


@dataclass(frozen=True)
class Step:
    kind: str
    line: str
    stdin: str = ""
    saved_as: str = ""
    kept: str = ""

    @property
    def command(self):
        words = [word for word in shlex.split(self.line) if not re.match(r"[A-Z_]+=", word)]
        return next((name for size in (3, 2, 1) if (name := " ".join(words[:size])) in commands()), None)

    @property
    def has_json(self):
        return any("--json" in parameter.opts for parameter in commands()[self.command].params)

    def __str__(self):
        return self.line


@cache
def steps():
    lines = Path(__file__).with_name("walk.txt").read_text().splitlines()
    return [Step(*_LINE.fullmatch(line).groups("")) for line in lines if line and not line.startswith("#")]


@cache
def root_command():
    return typer.main.get_command(app)


@cache
def commands():
    """By the words that name each. A group is among them if it does something itself."""

    def under(command, words):
        is_group = hasattr(command, "list_commands")
        if words and (not is_group or command.invoke_without_command):
            yield " ".join(words), command
        context = typer.Context(command)
        for name in command.list_commands(context) if is_group else ():
            yield from under(command.get_command(context, name), [*words, name])

    return dict(under(root_command(), []))
