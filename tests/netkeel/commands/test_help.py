import ast
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest
import typer

import netkeel.cli as cli
from netkeel.cli.catalogue import CATALOGUE, ENTRIES
from netkeel.cli.groups import name_of
from netkeel.cli.help_pages import EXAMPLES
from netkeel.cli.parameters import arguments_of, metavar, options_of, spellings
from tests.netkeel.commands import manual
from tests.netkeel.commands.tree import ROOT, commands, resolve

PROJECT = Path(__file__).parents[3]
PACKAGES = (
    "netkeel",
    "cmdb",
    "collectors",
    "lab",
    "vault",
    "platforms",
    "compliance_rules",
    "fabric_model",
    "netmodel",
)


def help_of(path):
    context = typer.Context(ROOT, info_name="netkeel")
    for name in path:
        context = typer.Context(context.command.commands[name], context, info_name=name)
    return context.get_help()


def test_the_catalogue_is_what_the_modules_list():
    modules = {
        one.name: importlib.import_module(f"netkeel.cli.{one.name}") for one in pkgutil.iter_modules(cli.__path__)
    }
    tables = {name: module.COMMANDS for name, module in modules.items() if hasattr(module, "COMMANDS")}
    listed = [(panel, name_of(one), name) for name, table in tables.items() for panel in table for one in table[panel]]
    known = [(panel, name, one.modules.split()[0]) for panel in CATALOGUE for name, one in CATALOGUE[panel].items()]
    assert sorted(listed) == sorted(known)
    for name, entry in ENTRIES.items():
        groups = [one for panel in tables[entry.modules.split()[0]].values() for one in panel if name_of(one) == name]
        adding = {one.callback.__module__ for one in getattr(groups[0], "registered_commands", ())}
        by_decorator = {one for one in modules if f"netkeel.cli.{one}" in adding and hasattr(modules[one], name)}
        assert by_decorator <= set(entry.modules.split()), name


def test_the_root_has_one_line_for_each_command(storeless, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    page = storeless("--help").out
    assert all(f"\n  {name:<12}{entry.summary}\n" in page for name, entry in ENTRIES.items())
    assert "\x1b" not in page
    assert storeless("", status=2).out == page


def test_every_page_fits_80_columns_and_has_examples(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("NO_COLOR", "1")
    for path, command in commands().items():
        page = help_of(path)
        assert max(map(len, page.splitlines())) <= 80, page
        assert "\nExamples:\n" in page, f"Add one for `{' '.join(path)}` to {EXAMPLES.name}"
        assert command.help, path
        assert all(one.help for one in options_of(command)), path
        assert all(metavar(one) in page for one in arguments_of(command)), page
        assert not re.search(r"<\w+>|Can be repeated\.\s+Can|Repeatable", page), page


def test_every_example_parses(storeless):
    lines = [line for line in EXAMPLES.read_text().splitlines() if line and not line.startswith("#")]
    for line in lines:
        words = shlex.split(re.search(r"netkeel (.*?)(?:\)$| [<>|] |$)", line)[1])
        path, command, rest = resolve(words)
        assert path in commands(), line
        with command.make_context(path[-1], rest) as context:  # Raises on a bad option or a missing argument.
            assert not getattr(context, "_protected_args", None), line


def _hints():
    for path in (path for package in PACKAGES for path in (PROJECT / package).rglob("*.py")):
        if "`netkeel " in (source := path.read_text(encoding="utf-8")):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield from ((path, hint.split()) for hint in re.findall(r"`netkeel ([^`]*)", node.value))


def test_every_hint_names_a_command_and_options_as_help_does():
    hints = [(file, words) for file, words in _hints() if words and words[0].islower() and words[0][0] != "-"]
    assert len(hints) > 100
    for file, words in hints:
        path, command, rest = resolve(words)
        assert path in commands(), (file, words)
        assert not (hasattr(command, "commands") and rest and rest[0][0].islower()), (file, words)
        shown = {"--help", *(name for option in options_of(command) for name in spellings(option))}
        assert {word for word in rest if word.startswith("--")} <= shown, (file, words)


def test_commands_keep_to_the_vocabulary():
    other_verbs = {"clear", "create", "delete", "describe", "get", "info", "ls", "new", "rm", "status", "unset"}
    other_options = {"--last", "--top", "--max", "--timezone", "--force", "--out", "--until", "--after", "--bind"}
    short = {"--output": "-o", "--yes": "-y", "--regex": "-E"}
    metavars = {"--listen": "HOST:PORT", "--timeout": "SECONDS", "--limit": "N", "--tz": "ZONE"}
    metavars |= dict.fromkeys(("--at", "--since", "--before"), "WHEN")
    for path, command in commands().items():
        options = {name: one for one in options_of(command) for name in spellings(one)}
        assert len(path) == 1 or path[-1] not in other_verbs, path
        assert not other_options & set(options), path
        assert all(short[name] in options for name in short.keys() & options), path
        assert all(metavar(options[name]) == metavars[name] for name in metavars.keys() & options), path
        assert "WHEN" not in map(metavar, options.values()) or "--tz" in options, path
        assert not {"DURATION", "PERIOD", "AGE"} & set(map(metavar, options.values())), path
        if path[-1] in ("add", "edit", "set", "import", "remove", "retire", "revoke", "rename"):
            assert {"--reason", "--json"} <= set(options), path
        assert path[-1] not in ("list", "show") or "--json" in options, path


@pytest.mark.parametrize(
    ("earlier", "now"),
    [
        ("baseline clear leaf1", "baseline remove leaf1"),
        ("rules explain mgmt-acl", "rules show mgmt-acl"),
        ("runs report 1", "runs show 1"),
        ("vars show", "vars list"),
        ("audit --last 3", "audit --limit 3"),
        ("changes --full", "changes --all"),
        ("fabric risks --top 3", "fabric risks --limit 3"),
        ("prune --older-than 2026-01-01", "prune --before 2026-01-01"),
        ("ztp serve --cert a --key b", "ztp serve --tls-cert a --tls-key b"),
        ("cve dismiss C a --reason r --until 2030-01-01", "cve dismiss C a --reason r --expires 2030-01-01"),
    ],
)
def test_an_earlier_spelling_means_the_same(earlier, now):
    def meaning(line):
        _, command, rest = resolve(line.split())
        return command.callback.__name__, command.make_context("netkeel", rest).params

    assert meaning(earlier) == meaning(now)


@pytest.mark.parametrize(
    ("line", "message", "page"),
    [
        ("devce list", "Did you mean 'device'", "netkeel"),
        ("plant rak list", "Did you mean 'rack'", "netkeel plant"),
        ("device list --retierd", "--retired", "netkeel device list"),
        ("doctor", "Missing argument 'DEVICE'", "netkeel doctor"),
        ("'\x1b[2J'", "No such command", "netkeel"),
    ],
)
def test_a_mistake_is_told_like_other_bad_input(storeless, line, message, page):
    run = storeless(line, status=2)
    assert (run.out, run.err[:7], "\x1b" in run.err) == ("", "error: ", False)
    assert message in run.err
    assert run.err.endswith(f"hint:  See `{page} --help`.\n")


def test_recordings_are_not_pruned_by_minutes_that_were_meant_as_months(storeless):
    assert "minutes or months" in storeless("recording prune --before 6m --yes", status=2).err


def test_the_manual_is_current():
    assert manual.PAGE.read_text(encoding="utf-8") == manual.page(), "Run `python -m tests.netkeel.commands.manual`."
