"""`frameworks`, `policy` and `exception`."""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated

import typer

from netkeel.cli.options import Json, Reason, RequiredSelectors, duration, one_line
from netkeel.cli.output import finish, present
from netkeel.cli.panels import Commands, Panel
from netkeel.cli.unlock import unlocked_store

frameworks = typer.Typer(name="frameworks", help="The standards that `check --framework` reports on.")
policy = typer.Typer(name="policy", help="The thresholds and lists that checks of the store are held to.")
exception = typer.Typer(name="exception", help="Failures that someone has accepted, for a time.")


@frameworks.command("list")
def list_frameworks(as_json: Json = False) -> None:
    """List the frameworks and their editions."""
    from compliance_rules.frameworks import all_frameworks
    from netkeel.reports.text import table

    columns = ("id", "title", "controls", "edition")
    rows = [(one.id, one.title, len(one.controls), one.edition) for one in all_frameworks()]
    present(as_json, [dict(zip(columns, row, strict=True)) for row in rows], [table(columns, rows)])


@frameworks.command("show")
def show_framework(name: Annotated[str, typer.Argument(metavar="FRAMEWORK")], as_json: Json = False) -> None:
    """Show each control with its rules, and what is not assessed."""
    from compliance_rules.frameworks import find_framework
    from netkeel.reports.audits import framework_report

    found = find_framework(name)
    present(as_json, found, framework_report(found))


@policy.command("set")
def set_policy(
    file: Annotated[Path, typer.Argument(help="A policy.yaml.")], reason: Reason = None, as_json: Json = False
) -> None:
    """Keep a policy in the store, in place of the last."""
    from netkeel.reports.text import plain
    from netkeel.usecases.audits.policy import set_policy

    with unlocked_store() as workspace:
        effect = set_policy(workspace, file, reason)
    present(as_json, {"outcome": effect}, [plain(f"The policy was {effect}.")])


@policy.command("show")
def show_policy(
    example: Annotated[bool, typer.Option("--example", help="Print a file with every key. Needs no store.")] = False,
    as_json: Json = False,
) -> None:
    """Show the figures in force."""
    from netkeel.reports.text import field_list, plain, table
    from netkeel.usecases.audits.policy import EXAMPLE, show_policy

    if example:
        text = EXAMPLE.read_text(encoding="utf-8")
        present(as_json, {"example": text}, [plain(text.rstrip())])
        return
    with unlocked_store() as workspace:
        found = show_policy(workspace)
    rows = [(key, {None: "not set", (): "none"}.get(value, value)) for key, value in found.thresholds.items()]
    document = {"source": found.source, "thresholds": found.thresholds, "file": found.text or None}
    present(as_json, document, [field_list({"policy": found.source}), table(("key", "value"), rows)])


@policy.command("remove")
def remove_policy(reason: Reason = None, as_json: Json = False) -> None:
    """Go back to the defaults."""
    from netkeel.usecases.audits.policy import remove_policy

    with unlocked_store() as workspace:
        remove_policy(workspace, reason)
    present(as_json, {"outcome": "removed"}, ["The defaults are in force."])


def _last_day(text: str) -> date:
    try:
        return date.fromisoformat(text) if "-" in text else (datetime.now(UTC) + duration(text)).date()
    except (ValueError, typer.BadParameter):
        raise typer.BadParameter(f"{text!r} is neither a date such as 2027-06-30 nor a span such as 90d") from None


def _line(meaning: str) -> object:
    return typer.Option(callback=one_line, help=meaning, show_default=False)


@exception.command("add")
def add_exception(
    rule: Annotated[str, typer.Argument(metavar="RULE", callback=one_line)],
    selectors: RequiredSelectors,
    reason: Annotated[str, _line("Why the failure is accepted.")],
    approver: Annotated[str, _line("Who accepts it: not the requester. Only a name; nobody is asked.")],
    expires: Annotated[datetime, typer.Option(parser=_last_day, metavar="DATE", help="Its last day, or such as 90d.")],
    requester: Annotated[str | None, _line("Who asks for it, if not you.")] = None,
    ticket: Annotated[str | None, _line("Where the approval is on record.")] = None,
    measure: Annotated[str | None, _line("What makes up for the failure meanwhile.")] = None,
    interface: Annotated[str | None, _line("Only this port or glob, for a rule that judges ports.")] = None,
    as_json: Json = False,
) -> None:
    """Accept the failure of one rule on some devices. It stays in every report, and never counts as a pass."""
    from netkeel.reports.text import count, plain
    from netkeel.usecases.audits.waivers import add_waiver
    from netmodel.audit import Waiver

    with unlocked_store() as workspace:
        people = requester or workspace.actor, approver
        asked = Waiver("", rule, tuple(selectors), reason, *people, expires, interface, ticket, measure)
        added = add_waiver(workspace, asked)
    message = f"{added.id} excepts {rule} on {count(len(added.devices), 'device')} until the end of {added.expires}."
    present(as_json, added, [plain(message)])


@exception.command("list")
def list_exceptions(as_json: Json = False) -> None:
    """List the exceptions. Exits with 1 if one has run out."""
    from dataclasses import asdict

    from netkeel.reports.audits import waivers_table
    from netkeel.usecases.audits.waivers import list_waivers

    with unlocked_store() as workspace:
        waivers, today = list_waivers(workspace), datetime.now(UTC).date()
    document = [asdict(one) | {"lapsed": not one.holds_on(today)} for one in waivers]
    present(as_json, document, [waivers_table(waivers, today) if waivers else "There are no exceptions."])
    finish(findings=any(one["lapsed"] for one in document))


@exception.command("remove")
def remove_exception(
    name: Annotated[str, typer.Argument(metavar="ID", callback=one_line, help="From `netkeel exception list`.")],
    reason: Reason = None,
    as_json: Json = False,
) -> None:
    """Remove an exception. Kept runs still show it."""
    from netkeel.reports.text import plain
    from netkeel.usecases.audits.waivers import remove_waiver

    with unlocked_store() as workspace:
        remove_waiver(workspace, name, reason)
    present(as_json, {"id": name, "outcome": "removed"}, [plain(f"The exception {name} was removed.")])


COMMANDS: Commands = {Panel.COMPLY: (frameworks, policy, exception)}
