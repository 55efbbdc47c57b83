import re

import pytest

from netkeel.cli.parameters import options_of, spellings
from tests.manual import pages
from tests.manual.pages import PAGES, PROJECT
from tests.netkeel.commands.tree import ROOT, commands, resolve


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link in pages.links(page):
        if not re.match(r"\w+:", link):
            name, _, anchor = link.partition("#")
            target = ((PROJECT / page).parent / name).resolve() if name else PROJECT / page
            assert target.exists(), link
            assert not anchor or anchor in pages.anchors(target), link


def test_the_index_lists_every_page():
    listed = {f"docs/{link}" for link in pages.links("docs/README.md")}
    assert listed == set(PAGES) - {"README.md", "docs/README.md"}


def named(words):
    """Its command and arguments, once its words are found to be those that help shows."""
    if words[0].startswith("-"):
        assert words[0] in {"--help", *(name for option in options_of(ROOT) for name in spellings(option))}, words
        return ROOT, words
    if words[0] == "COMMAND":
        return ROOT, words
    path, command, rest = resolve(words)
    assert path in commands(), words
    assert not (hasattr(command, "commands") and rest and rest[0][0].islower()), words
    shown = {"--help", *(name for option in options_of(command) for name in spellings(option))}
    assert {word for word in rest if re.match(r"--?[a-zA-Z]", word)} <= shown, words
    return command, rest


@pytest.mark.parametrize("page", PAGES)
def test_commands_parse(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study").mkdir()  # Some commands look for their folder as they parse.
    for words in pages.commands(page):
        command, rest = named(words)
        command.make_context("netkeel", rest).close()  # Raises on a bad value or a missing argument.
    for words in pages.mentions(page):
        named(words)


def test_commands_are_found():
    assert ["credential", "add", "old"] in [words[:3] for words in pages.commands("docs/backup.md")]
    assert ["fabric", "capacity", "study"] in pages.commands("docs/study.md")
    assert ["completion", "bash"] in pages.mentions("docs/commands.md")
