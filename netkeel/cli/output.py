"""Results go to standard output, and everything else to standard error."""

import sys
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from netmodel.errors import BadInput, NetkeelError

if TYPE_CHECKING:
    from rich.console import Console, RenderableType


class ExitCode(IntEnum):
    OK = 0
    FINDINGS = 1
    BAD_INPUT = 2
    BUG = 70


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(*parts: "RenderableType") -> None:
    from netkeel.reports.text import as_text

    out = console()
    if out.is_terminal:
        for part in parts:
            out.print(part)
    else:
        sys.stdout.write(as_text(parts))
        sys.stdout.flush()


def write_file(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise unwritable(path, error.strerror) from None


def unwritable(path: Path, cause: str | None) -> BadInput:
    hint = "Name a file in a folder that exists and that you can write to."
    return BadInput(f"{path} cannot be written: {cause}.", hint=hint)


def show_json(value: object) -> None:
    from netkeel.reports.json import to_json

    sys.stdout.write(to_json(value))


def present(as_json: bool, value: object, parts: Iterable["RenderableType"]) -> None:
    if as_json:
        show_json(value)
    else:
        show(*parts)


def say(message: str, style: str = "", *, stderr: bool = False) -> None:
    from netkeel.reports.text import plain

    console(stderr=stderr).print(plain(message, style), soft_wrap=True)


def notify(*messages: str) -> None:
    for message in messages:
        say(message, "yellow", stderr=True)


def notify_of_dry_run(dry_run: bool) -> None:
    if dry_run:
        notify("This was a dry run: nothing was changed.")


def show_error(error: NetkeelError) -> None:
    from netkeel.reports.text import plain

    text = plain("") + plain("error: ", "bold red")
    text += plain("\n".join(filter(None, (error.message, error.state))).replace("\n", "\n       "))
    if error.hint:
        text += plain("\nhint:  ", "bold") + plain(error.hint)
    console(stderr=True).print(text, soft_wrap=True)


def finish(*, findings: object) -> None:
    raise typer.Exit(ExitCode.FINDINGS if findings else ExitCode.OK)
