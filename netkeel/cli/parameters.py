"""What help, completion and the manual say of an argument or an option."""

from enum import Enum
from pathlib import Path
from typing import Any, get_args

from typer.core import TyperArgument, TyperOption

Parameter = TyperArgument | TyperOption


def arguments_of(command: Any) -> list[TyperArgument]:
    return [one for one in command.params if isinstance(one, TyperArgument) and not one.hidden]


def options_of(command: Any) -> list[TyperOption]:
    return [one for one in command.params if isinstance(one, TyperOption) and not one.hidden]


def subcommands_of(command: Any) -> dict[str, Any]:
    return {name: one for name, one in getattr(command, "commands", {}).items() if not one.hidden}


def spellings(option: TyperOption) -> list[str]:
    """Long names after the first are earlier spellings, which work and are not shown."""
    short = [name for name in option.opts if not name.startswith("--")]
    return [*short, *[name for name in option.opts if name.startswith("--")][:1], *option.secondary_opts]


def choices(parameter: Parameter) -> list[str]:
    return [_plain(choice) for choice in parameter.type_descriptor.choices or ()]


def metavar(parameter: Parameter) -> str:
    """The word that stands for its value."""
    if parameter.metavar:
        return parameter.metavar
    if isinstance(parameter, TyperArgument):
        return parameter.name.upper()
    if parameter.is_flag:
        return ""
    if _holds(parameter, Path):
        return "FILE"
    if _holds(parameter, int) or _holds(parameter, float):
        return "N"
    return parameter.opts[0].rpartition("-")[2].upper()


def usage_of(argument: TyperArgument) -> str:
    word = metavar(argument)
    if not (argument.required or word.startswith("[")):
        word = f"[{word}]"
    return f"{word}..." if argument.nargs == -1 and "..." not in word and " " not in word else word


def description(parameter: Parameter) -> str:
    sentences = [parameter.help or ""]
    if names := choices(parameter):
        sentences.append(f"One of: {', '.join(names)}.")
    if isinstance(parameter, TyperOption):
        sentences += ["Required."] * parameter.required + ["Can be repeated."] * parameter.multiple
    if default := _default(parameter):
        sentences.append(f"Default: {default}.")
    if parameter.envvar:
        sentences.append(f"Or set {parameter.envvar}.")
    return " ".join(filter(None, sentences))


def _default(parameter: Parameter) -> str:
    value = parameter.default
    if value is None or not parameter.show_default:
        return ""
    if isinstance(value, bool):
        return (parameter.opts if value else parameter.secondary_opts)[0] if parameter.secondary_opts else ""
    return f"{value:g}" if isinstance(value, float) else _plain(value)


def _plain(value: object) -> str:
    return str(value.value if isinstance(value, Enum) else value)


def _holds(parameter: Parameter, kind: type) -> bool:
    annotation = parameter.type_descriptor.annotation
    return kind in (annotation, *get_args(annotation))
