"""Parses what a backup reads besides the config."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from ipaddress import ip_address
from typing import Any, TypeVar

from netmodel.capture import Observation, Output
from netmodel.qos import PortCounters
from platforms.limits import MAX_CHARACTERS
from platforms.platform import Platform
from platforms.refusals import refusal
from platforms.terminal import PAGER, clean

T = TypeVar("T")

_TEMPLATE_LINE_LENGTH = 300
_COUNTED = tuple(field.name for field in fields(PortCounters) if field.name != "interface")
_CHASSIS = re.compile(".*Chassis|Rack 0|SWITCH")
_PLACEHOLDERS = {"", "n/a", "na", "none", "unknown", "unspecified", "not present", "not inserted"}


class Unparsable(Exception):
    """An output was not understood. The message is shown, so it quotes nothing from the output."""


def read_outputs(platform: Platform, outputs: Mapping[Output, str]) -> Observation:
    """Never raises: whatever could not be read is `None`, with its reason in `unread`."""
    unread: dict[Output, str] = {}

    def read(output: Output, parser: Callable[[str], T] | None) -> T | None:
        try:
            if parser is None:
                raise Unparsable(f"it is not read from {platform.title} devices")
            return parser(_answer(platform, outputs.get(output)))
        except Unparsable as error:
            unread[output] = str(error)
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            unread[output] = "the output does not have the expected structure"
        return None

    def read_all(output: Output, parser: Callable[[str], Iterable[T]] | None) -> tuple[T, ...] | None:
        return read(output, (lambda text: tuple(parser(text))) if parser else None)

    parsers = platform.parsers
    identity = read(Output.VERSION, parsers.version)
    modules = read_all(Output.INVENTORY, parsers.inventory)
    # Some devices, such as Juniper's, give their serial number only in the inventory.
    chassis = next((module.serial for module in modules or () if _CHASSIS.fullmatch(module.slot)), None)
    counters = [rows for output, parser in parsers.counters.items() if (rows := read_all(output, parser)) is not None]
    return Observation(
        version=identity.version if identity else None,
        model=identity.model if identity else None,
        serial=(identity.serial if identity else None) or chassis,
        modules=modules,
        neighbors=read_all(Output.NEIGHBORS, parsers.neighbors),
        transceivers=read_all(Output.TRANSCEIVERS, parsers.transceivers),
        unread=unread,
        counters=_by_port(row for rows in counters for row in rows) if counters else None,
    )


def _by_port(rows: Iterable[PortCounters]) -> tuple[PortCounters, ...]:
    """Adds up the rows of each port, which come from several commands and may be one for each queue."""
    totals: dict[str, dict[str, int]] = {}
    for row in rows:
        port = totals.setdefault(row.interface, {})
        for name in _COUNTED:
            if isinstance(value := getattr(row, name), int):
                port[name] = port.get(name, 0) + value
    return tuple(PortCounters(interface, **values) for interface, values in totals.items())


def _answer(platform: Platform, output: str | None) -> str:
    if output is None:
        raise Unparsable("it was not collected")
    if len(output) > MAX_CHARACTERS:
        raise Unparsable("the output is too large")
    if error := refusal(platform, output):
        raise Unparsable(f"the device answered: {error}")
    text = clean(output).strip("\n")
    if not text.strip():
        raise Unparsable("the command printed nothing")
    if PAGER.fullmatch(text.rstrip().rpartition("\n")[2]):
        raise Unparsable("the output stops at the pager")
    return text


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def json_object(text: str) -> dict[str, Any]:
    try:
        document, _ = json.JSONDecoder().raw_decode(text.lstrip())
    except json.JSONDecodeError:
        raise Unparsable("the output is not whole JSON") from None
    return dict(document)


def as_list(value: Any) -> list[Any]:
    """Some devices drop the list around a single item."""
    return value if isinstance(value, list) else [value]


def template_rows(driver: str, command: str, text: str) -> list[dict[str, Any]]:
    """The rows that ntc-templates reads from a command's text."""
    from ntc_templates.parse import ParsingException, parse_output
    from textfsm import TextFSMError

    # The templates' patterns backtrack badly on long lines, and no field that we use is near this long.
    short = "\n".join(line[:_TEMPLATE_LINE_LENGTH].rstrip() for line in text.split("\n"))
    try:
        return list(parse_output(platform=driver, command=command, data=short))
    except (ParsingException, TextFSMError):
        raise Unparsable(f"the output is not in a known layout of `{command}`") from None


def stated(value: str | None) -> str | None:
    """The value, unless it is blank or a placeholder such as `N/A`."""
    text = (value or "").strip().strip('"')
    return None if text.lower() in _PLACEHOLDERS else text


def measured(value: object) -> float | None:
    """The number at the start of a reading such as `-2.39 dBm`; None for `N/A`, `-inf` and the like."""
    number = re.match(r"\s*[-+]?\d+(?:\.\d+)?", f"{value:f}" if isinstance(value, float) else str(value))
    return round(float(number[0]), 2) if number else None


def first_address(candidates: Iterable[str]) -> str | None:
    """The first IP address. LLDP may give a MAC address as the management address."""
    return next((text for text in map(str.strip, candidates) if is_address(text)), None)


def is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
