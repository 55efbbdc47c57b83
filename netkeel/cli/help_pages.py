"""`--help`, laid out without Rich, which takes several times as long to import as everything else here."""

import os
import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import typer

from netkeel.cli.catalogue import CATALOGUE, ENTRIES
from netkeel.cli.parameters import (
    arguments_of,
    description,
    metavar,
    options_of,
    spellings,
    subcommands_of,
    usage_of,
)

EXAMPLES = Path(__file__).with_name("examples.txt")
_MOST_EXAMPLES = 3
_WIDEST_TERM = 24

Row = tuple[str, str]


def root_page(root: Any, context: Any) -> str:
    column = max(map(len, ENTRIES))
    panels = [
        _section(panel, [(name, entry.summary) for name, entry in entries.items()], column)
        for panel, entries in CATALOGUE.items()
    ]
    usage = _usage(context.command_path, ["[OPTIONS]", "COMMAND", "..."])
    return _page(usage, _prose(root.help), *panels, *_option_sections(root), _prose(root.epilog))


def command_page(command: Any, context: Any) -> str:
    path, arguments, subcommands = context.command_path, arguments_of(command), subcommands_of(command)
    parent = context.parent.command if context.parent else None
    if getattr(parent, "default", None) == command.name:  # Its group has no page but this one.
        path = context.parent.command_path
        subcommands = {name: one for name, one in subcommands_of(parent).items() if one is not command}
    words = [*["[OPTIONS]"] * bool(options_of(command)), *map(usage_of, arguments)]
    return _page(
        _usage(path, [*words, "COMMAND", "..."] if hasattr(command, "commands") else words),
        _prose(command.help),
        _examples(examples_of(path.split()[1:], list(subcommands))),
        _section("Arguments", [(metavar(one), description(one)) for one in arguments if description(one)]),
        *_option_sections(command),
        *_sections((one.rich_help_panel, (name, summary_of(one))) for name, one in subcommands.items()),
    )


def summary_of(command: Any) -> str:
    return re.split(r"\.\s+(?=[A-Z`])|\.$", " ".join((command.help or "").split()))[0]


def examples_of(path: Sequence[str], subcommands: Sequence[str] = ()) -> list[str]:
    """A group shows the first of each subcommand, until it has enough."""
    start, found = " ".join(["netkeel", *path, ""]), dict[str, str]()
    for line in EXAMPLES.read_text(encoding="utf-8").splitlines():
        if start in f"{line} " and not line.startswith("#"):
            following = f"{line} ".partition(start)[2].partition(" ")[0]
            found.setdefault(following if following in subcommands else line, line)
    return list(found.values())[:_MOST_EXAMPLES]


def _page(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _usage(path: str, words: Sequence[str]) -> str:
    text = "\n".join(_wrap(" ".join(["Usage:", path, *words]), _width(), " " * 9))
    return _styled("Usage:") + text.removeprefix("Usage:")


def _prose(text: str | None) -> str:
    return _page(*("\n".join(_wrap(paragraph, _width())) for paragraph in (text or "").split("\n\n")))


def _examples(lines: Sequence[str]) -> str:
    """A long one breaks before an option, as the shell allows, so that it can still be pasted."""
    shown = []
    for line in lines:
        first, *options = re.split(r" (?=--[a-z])", line)
        shown.append(f"  {first}")
        for option in options:
            if len(f"{shown[-1]} {option} \\") > _width():
                shown[-1:] = [f"{shown[-1]} \\", f"      {option}"]
            else:
                shown[-1] += f" {option}"
    return "\n".join([_styled("Examples:"), *shown]) if shown else ""


def _option_sections(command: Any) -> list[str]:
    rows = [
        (one.rich_help_panel or "Options", (f"{', '.join(spellings(one))} {metavar(one)}".strip(), description(one)))
        for one in options_of(command)
    ]
    return _sections(rows)


def _sections(rows: Iterable[tuple[object, Row]]) -> list[str]:
    titled: dict[str, list[Row]] = {}
    for title, row in rows:
        titled.setdefault(title if isinstance(title, str) else "Commands", []).append(row)
    return [_section(title, one) for title, one in titled.items()]


def _section(title: str, rows: Sequence[Row], column: int = 0) -> str:
    column = column or max((len(term) for term, _ in rows if len(term) <= _WIDEST_TERM), default=4)
    lines, margin = [_styled(f"{title}:")], " " * (column + 4)
    for term, meaning in rows:
        wrapped = _wrap(meaning, _width() - len(margin))
        beside = " " * (column - len(term) + 2) + wrapped.pop(0) if wrapped and len(term) <= column else ""
        lines += [f"  {_styled(term, 'cyan')}{beside}", *(margin + line for line in wrapped)]
    return "\n".join(lines) if rows else ""


def _wrap(text: str, width: int, indent: str = "") -> list[str]:
    words = " ".join(text.split())
    return textwrap.wrap(words, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def _width() -> int:
    return max(50, min(100, shutil.get_terminal_size().columns))


def _styled(text: str, colour: str | None = None) -> str:
    """`typer.echo` drops the codes where there is no terminal."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return typer.style(text, fg=colour, bold=None if colour else True)
