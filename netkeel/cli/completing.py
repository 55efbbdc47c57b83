"""What could come next on a command line. It runs no command and no option's callback."""

import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from typer.core import TyperArgument, TyperOption

from netkeel.cli.catalogue import ENTRIES
from netkeel.cli.groups import Root
from netkeel.cli.help_pages import summary_of
from netkeel.cli.parameters import Parameter, arguments_of, choices, metavar, options_of, spellings, subcommands_of

# Only what needs no quoting in any shell is offered, so that a name in the store can never become code.
_PLAIN = re.compile(r"[\w-][\w.:@+=,-]*")
_NAMES_A_DEVICE = {"DEVICE", "SELECTOR", "SEED", "SWITCH", "A", "B"}
_NAMES_A_FILE = {"FILE", "FOLDER", "PATH"}


class Offer(NamedTuple):
    words: dict[str, str]  # With what each means.
    files: bool = False


def complete(root: Any, line: str) -> Offer:
    *before, typed = _split(line)[1:] or [""]
    offer = _offer(root, before, typed)
    fitting = {word: text for word, text in offer.words.items() if word.startswith(typed) and _PLAIN.fullmatch(word)}
    return Offer(fitting, offer.files)


def _split(line: str) -> list[str]:
    """The last word is the one at the cursor, which may be empty, or within a quote that is still open."""
    for ending in ("\0", "\0'", '\0"'):
        with suppress(ValueError):
            return [word.removesuffix("\0") for word in shlex.split(line + ending)]
    return []


def _offer(command: Any, before: list[str], typed: str) -> Offer:
    position, commands = 0, getattr(command, "commands", None)
    default = getattr(command, "default", None)
    if commands and default and not (before and before[0] in commands):
        offer = _offer(commands[default], before, typed)
        return offer if before else Offer(_subcommands(command) | offer.words, offer.files)
    while before:
        word, *before = before
        if option := _taking_a_value(command, word):
            if len(before) < option.nargs:
                return _values(option, typed)
            before = before[option.nargs :]
        elif not word.startswith("-"):
            if commands is not None:
                return _offer(commands[word], before, typed) if word in commands else Offer({})
            position += 1
    if typed.startswith("-"):
        return _options(command, typed)
    if commands is not None:
        return Offer(_subcommands(command))
    argument = _argument_at(arguments_of(command), position)
    return _values(argument, typed) if argument else _options(command, typed)


def _subcommands(group: Any) -> dict[str, str]:
    if isinstance(group, Root):
        return {name: entry.summary for name, entry in ENTRIES.items()}
    return {name: summary_of(one) for name, one in subcommands_of(group).items()}


def _options(command: Any, typed: str) -> Offer:
    name, has_value, value = typed.partition("=")
    if has_value and (option := _taking_a_value(command, name)):
        return _prefixed(f"{name}=", _values(option, value).words)
    named = {name: summary_of(one) for one in options_of(command) for name in spellings(one) if name.startswith("--")}
    return Offer(named | {"--help": "Show its options and examples"})


def _taking_a_value(command: Any, word: str) -> TyperOption | None:
    return next(
        (one for one in command.params if isinstance(one, TyperOption) and word in one.opts and not one.is_flag), None
    )


def _argument_at(arguments: Sequence[TyperArgument], position: int) -> TyperArgument | None:
    return next((one for place, one in enumerate(arguments) if place == position or one.nargs == -1), None)


def _values(parameter: Parameter, typed: str) -> Offer:
    """The word that stands for a value in the help says what it is."""
    from netkeel.usecases.known_names import known_names
    from netkeel.usecases.select import KEYS

    if names := choices(parameter):
        return _prefixed("", names)
    kinds = set(re.findall(r"[A-Z]+", metavar(parameter)))
    key, is_pair, _ = typed.partition("=")
    if is_pair and "SELECTOR" in kinds:
        return _prefixed(f"{key}=", known_names(key))
    names += known_names("name") if kinds & _NAMES_A_DEVICE and "INTERFACE" not in kinds else []
    names += known_names("site") if "SITE" in kinds else []
    names += [f"{one}=" for one in KEYS] if "SELECTOR" in kinds and typed else []
    return Offer(dict.fromkeys(names, ""), bool(kinds & _NAMES_A_FILE))


def _prefixed(prefix: str, names: Iterable[str]) -> Offer:
    return Offer({prefix + name: "" for name in names})
