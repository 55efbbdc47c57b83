from functools import cache

import typer.main

from netkeel.cli import app
from netkeel.cli.parameters import subcommands_of

ROOT = typer.main.get_command(app)


def walk(command, path=()):
    for name, one in subcommands_of(command).items():
        yield (*path, name), one
        yield from walk(one, (*path, name))


@cache
def commands():
    """All that help shows, by path."""
    return dict(walk(ROOT))


def resolve(words):
    """The path and command that these words name, and the words that are left."""
    path, command, rest = (), ROOT, list(words)
    while hasattr(command, "commands"):
        if rest and rest[0] in command.commands:
            name = rest.pop(0)
        elif not (name := command.default):
            break
        path, command = (*path, name), command.commands[name]
    return path, command, rest
