"""Typer's commands and groups, with our own help, and a root that imports a command only when it is asked for."""

import importlib
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from netkeel.cli.catalogue import ENTRIES
from netkeel.cli.help_pages import command_page, root_page
from netkeel.cli.output import ExitCode


class Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return command_page(self, ctx)


class Group(TyperGroup):
    default: str | None = None  # The subcommand that is meant when none is named.

    def get_help(self, ctx: Any) -> str:
        return command_page(self, ctx)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if self.default and not (args and args[0] in self.commands):
            args = [self.default, *args]
        if not args:
            typer.echo(self.get_help(ctx))
            raise typer.Exit(ExitCode.BAD_INPUT)
        return super().parse_args(ctx, args)


class Root(Group):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = LazyCommands(self.commands, dict.fromkeys(ENTRIES, _load))

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.commands)

    def get_help(self, ctx: Any) -> str:
        return root_page(self, ctx)


class LazyCommands(MutableMapping[str, Any]):
    """Commands by name, some of which are built at their first use."""

    def __init__(self, built: MutableMapping[str, Any], builders: dict[str, Callable[[str], Any]]) -> None:
        self._builders = builders
        self._commands = {**built, **dict.fromkeys(builders)}

    def __getitem__(self, name: str) -> Any:
        if self._commands[name] is None:
            self._commands[name] = self._builders[name](name)
        return self._commands[name]

    def __setitem__(self, name: str, command: Any) -> None:
        self._commands[name] = command

    def __delitem__(self, name: str) -> None:
        del self._commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._commands)

    def __len__(self) -> int:
        return len(self._commands)


def name_of(listed: Callable[..., None] | typer.Typer) -> str:
    return str(listed.info.name) if isinstance(listed, typer.Typer) else listed.__name__.rstrip("_")


def build(listed: Callable[..., None] | typer.Typer) -> Any:
    holder, name = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False), name_of(listed)
    if isinstance(listed, typer.Typer):
        holder.add_typer(listed)
    else:
        holder.command(name)(listed)
    _use_our_classes(holder)
    return typer.main.get_group(holder).commands[name]


def _use_our_classes(group: typer.Typer) -> None:
    if not isinstance(group.info.cls, type):
        group.info.cls = Group
    for command in group.registered_commands:
        command.cls = Command
    for inner in filter(None, (one.typer_instance for one in group.registered_groups)):
        _use_our_classes(inner)


def _load(name: str) -> Any:
    module, *_ = [importlib.import_module(f"netkeel.cli.{module}") for module in ENTRIES[name].modules.split()]
    [listed] = [one for panel in module.COMMANDS.values() for one in panel if name_of(one) == name]
    return build(listed)
