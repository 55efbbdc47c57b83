"""Exceptions: what they do to results, and the rule that they must be current."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from fnmatch import fnmatchcase

from compliance_rules.rules import rule
from compliance_rules.verdicts import Verdict, cannot_tell, failed, not_applicable, passed, unknown
from fabric_model import Fabric
from netmodel.audit import Waiver
from netmodel.source import Unread
from netmodel.verdict import Evidence, Result, Severity, Status


@rule(
    "exceptions-current", severity=Severity.MEDIUM, fix="Remove the exception, and have a new one approved if needed."
)
def exceptions_current(fabric: Fabric) -> Iterator[Verdict]:
    """Each exception for the device has an approver, and has not run out.

    An exception that nobody looks at again becomes a hole that everybody has forgotten.
    """
    if isinstance(fabric.waivers, Unread):
        yield from (unknown(name, cannot_tell(fabric.waivers.reason)) for name in fabric.nodes)
        return
    of_device: defaultdict[str, list[Waiver]] = defaultdict(list)
    for waiver in fabric.waivers:
        for device in waiver.devices:
            of_device[device].append(waiver)
    for name in fabric.nodes:
        waivers = of_device[name]
        lapsed = [one for one in waivers if not (fabric.now and one.holds_on(fabric.now.date()))]
        evidence = [Evidence(name, f"{one.rule}: {spell_waiver(one)}") for one in lapsed or waivers]
        if lapsed:
            yield failed(name, "It has an exception that has run out.", evidence)
        elif waivers:
            yield passed(name, "Its exceptions are approved and current.", evidence)
        else:
            yield not_applicable(name, "It has no exception.")


def spell_waiver(waiver: Waiver) -> str:
    ticket = f" ({waiver.ticket})" if waiver.ticket else ""
    return f"exception {waiver.id}{ticket}, approved by {waiver.approver} until {waiver.expires}: {waiver.reason}"


def apply_waivers(results: Iterable[Result], waivers: Iterable[Waiver], today: date) -> tuple[Result, ...]:
    return waiving(waivers, today)(results)


def waiving(waivers: Iterable[Waiver], today: date) -> Callable[[Iterable[Result]], tuple[Result, ...]]:
    """Only a failure can be excepted: nobody can accept a risk that has not been seen."""
    found: defaultdict[tuple[str, str], list[Waiver]] = defaultdict(list)
    for waiver in sorted(waivers, key=lambda one: one.expires, reverse=True):
        for device in waiver.devices:
            found[waiver.rule, device].append(waiver)

    def applied(result: Result) -> Result:
        candidates = found.get((result.rule, result.device), ()) if result.status is Status.FAIL else ()
        waiver = next((one for one in candidates if _covers_port(one, result.interface)), None)
        if waiver is None:
            return result
        if waiver.holds_on(today):
            message = f"{result.message} Accepted under {spell_waiver(waiver)}"
            return replace(result, status=Status.EXCEPTED, message=message, exception=waiver.id)
        return replace(result, message=f"{result.message} Its exception {waiver.id} ran out after {waiver.expires}.")

    return lambda results: tuple(map(applied, results) if found else results)


def _covers_port(waiver: Waiver, interface: str | None) -> bool:
    if waiver.interface is None:
        return True
    return interface is not None and fnmatchcase(interface.lower(), waiver.interface.lower())
