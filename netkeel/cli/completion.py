"""`completion`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.panels import Commands, Panel


class Shell(StrEnum):
    BASH = "bash"
    ZSH = "zsh"
    FISH = "fish"


def completion(
    context: typer.Context,
    shell: Annotated[Shell, typer.Argument(help="The shell that you use.")],
    line: Annotated[str | None, typer.Option(hidden=True, help="From the script: what is left of the cursor.")] = None,
) -> None:
    """Print the script that makes Tab complete commands, options, devices and sites.

    Put your shell's example in ~/.bashrc, in ~/.zshrc or in ~/.config/fish/config.fish.
    """
    if line is None:
        typer.echo((Path(__file__).with_name("shells") / f"netkeel.{shell}").read_text(encoding="utf-8"), nl=False)
        return
    from netkeel.cli.completing import complete

    offer = complete(context.find_root().command, line)
    rows = [f"{word}\t{meaning}".rstrip() for word, meaning in offer.words.items()]
    typer.echo("\n".join(["files" if offer.files else "words", *rows]))


COMMANDS: Commands = {Panel.START: (completion,)}
