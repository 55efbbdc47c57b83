"""`rules`: the built-in ones, and those that users write."""

import sys
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.options import Json, Reason
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput, NotFound
from netmodel.verdict import Pack

if TYPE_CHECKING:
    from netkeel.reports.json import Document
    from netkeel.usecases.own_rules.library import Filed

rules = typer.Typer(name="rules", help="What is checked, and rules of your own.")

Files = Annotated[
    list[Path] | None, typer.Argument(metavar="[FILE]...", help="YAML files of rules, or folders of them.")
]


@rules.command("list")
def list_(
    pack: Annotated[list[Pack] | None, typer.Option(help="Only this pack.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print them in full, as a page.")] = False,
    as_json: Json = False,
) -> None:
    """List the rules, your own in the store included."""
    from netkeel.reports.rules import rules_page, rules_report
    from netkeel.reports.text import printable

    found = [*_built_in(), *(_own() if not pack or Pack.CUSTOM in pack else ())]
    chosen = [one for one in found if not pack or one["pack"] in pack]
    if markdown and not as_json:
        sys.stdout.write(printable(rules_page(chosen)))
    else:
        present(as_json, chosen, [rules_report(chosen)])


@rules.command("explain", hidden=True)
@rules.command("show")
def explain(rule: Annotated[str, typer.Argument(help="A rule's id.")], as_json: Json = False) -> None:
    """Say what a rule requires, why, how to meet it, and which controls cite it."""
    from netkeel.reports.rules import rule_report

    known = {one["id"]: one for one in _built_in()}
    known |= {} if rule.lower() in known else {one["id"]: one for one in _own()}
    if not (found := known.get(rule.lower())):
        close = get_close_matches(rule.lower(), known, n=1)
        raise NotFound(
            f"There is no rule {rule}.", hint=f"Did you mean {close[0]}?" if close else "See `netkeel rules list`."
        )
    present(as_json, found, rule_report(found))


@rules.command("test")
def try_(files: Files = None, as_json: Json = False) -> None:
    """Run the examples of your rules: those in these files, or else those in the store."""
    from netkeel.reports.text import count, marked, table
    from netkeel.usecases.own_rules.examples import try_examples
    from netkeel.usecases.own_rules.library import load_rules

    if not (tried := try_examples(load_rules(None, files) if files else _in_store())):
        raise BadInput("There are no rules to test.", hint="Name a YAML file of rules.")
    wrong, run = sum(one.is_wrong for one in tried), sum(one.expected is not None for one in tried)
    rows = (
        (
            one.rule,
            one.place,
            one.expected,
            one.found,
            marked("failed" if one.is_wrong else "ok" if one.found else "skipped"),
            one.message,
        )
        for one in tried
    )
    listing = table(("rule", "example", "expected", "found", "outcome", "message"), rows)
    present(as_json, tried, [listing, f"{count(run, 'example')}, {wrong} wrong."])
    finish(findings=wrong)


@rules.command()
def add(
    files: Files = None,
    example: Annotated[bool, typer.Option("--example", help="Print a file to start from.")] = False,
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Keep files of your own rules in the store, so that every check runs them. Their examples must hold."""
    from netkeel.reports.text import plain
    from netkeel.usecases.own_rules.examples import refuse_wrong_examples
    from netkeel.usecases.own_rules.library import EXAMPLE, add_rules, load_rules

    if example:
        sys.stdout.write(EXAMPLE.read_text(encoding="utf-8"))
        return
    if not (filed := load_rules(None, files or ())):
        raise BadInput("No file of rules is named.", hint="`netkeel rules add --example` prints one to start from.")
    refuse_wrong_examples(filed)
    with unlocked_store() as workspace:
        effects = add_rules(workspace, files or (), reason).items()
    rows = [{"name": name, "outcome": effect} for name, effect in effects]
    present(as_json, rows, [plain(f"{name}: {effect}") for name, effect in effects])


@rules.command()
def remove(
    name: Annotated[str, typer.Argument(help="The name of a file that was added.")],
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Take a file of rules out of the store."""
    from netkeel.reports.text import plain
    from netkeel.usecases.own_rules.library import remove_rules

    with unlocked_store() as workspace:
        remove_rules(workspace, name, reason)
    present(as_json, {"name": name, "outcome": "removed"}, [plain(f"Removed {name}.")])


def _built_in() -> "list[Document]":
    from compliance_rules import all_rules
    from netkeel.reports.rules import rule_document

    return [rule_document(rule) for rule in all_rules()]


def _own() -> "list[Document]":
    from netkeel.reports.rules import rule_document
    from netkeel.usecases.own_rules.judging import as_rule

    return [rule_document(as_rule(one.rule, lambda _: None), str(one.path)) for one in _in_store()]


def _in_store() -> "list[Filed]":
    from netkeel.usecases.location import StoreLocation
    from netkeel.usecases.own_rules.library import load_rules

    if not StoreLocation.from_environment().database.exists():
        return []
    with unlocked_store() as workspace:
        return load_rules(workspace)


COMMANDS: Commands = {Panel.READ: (rules,)}
