"""Writes the list in docs/commands.md: `python -m tests.netkeel.commands.manual`."""

from pathlib import Path

from netkeel.cli.catalogue import CATALOGUE
from netkeel.cli.parameters import subcommands_of
from tests.netkeel.commands.tree import ROOT

PAGE = Path(__file__).parents[3] / "docs" / "commands.md"
_MARK = "<!-- What follows is written by `python -m tests.netkeel.commands.manual`. -->\n"


def page():
    lines = [PAGE.read_text(encoding="utf-8").partition(_MARK)[0] + _MARK]
    for panel, entries in CATALOGUE.items():
        lines += [f"## {panel}", "", "| Command | For | Subcommands |", "|---|---|---|"]
        for name, entry in entries.items():
            lines.append(f"| `{name}` | {entry.summary} | {', '.join(subcommands_of(ROOT.commands[name]))} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
