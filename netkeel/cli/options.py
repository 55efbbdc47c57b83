"""Arguments and options that several commands share."""

import math
import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from netmodel.access import Limits

DEFAULT_LIMITS = Limits()
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_LONGEST = timedelta(days=3650)


def one_line(value: str | None) -> str | None:
    if value is not None and not (value.strip() and value.isprintable() and len(value) <= 500):
        raise typer.BadParameter("give one line of text, of at most 500 characters")
    return value


def _positive(value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and value > 0):
        raise typer.BadParameter("give a number above 0")
    return value


def duration(text: str) -> timedelta:
    parts = re.fullmatch(r"([0-9]{1,9}) ?([smhdw])", text.strip().lower())
    if not parts or not 0 < (seconds := int(parts[1]) * _SECONDS[parts[2]]) <= _LONGEST.total_seconds():
        raise typer.BadParameter(f"{text!r} is not a time from 1s to 3650d; write it as 30s, 15m, 6h, 1d or 1w")
    return timedelta(seconds=seconds)


def spell_duration(seconds: int) -> str:
    unit = next(unit for unit in reversed(_SECONDS) if seconds % _SECONDS[unit] == 0)
    return f"{seconds // _SECONDS[unit]}{unit}"


def output_option(meaning: str) -> object:
    return typer.Option("--output", "-o", metavar="FILE", help=meaning)


_SELECTORS = "Device names, globs or key=value: leaf1 'ams-*' site=ams role=leaf."
Selectors = Annotated[list[str] | None, typer.Argument(metavar="[SELECTOR]...", help=f"{_SELECTORS} None means all.")]
RequiredSelectors = Annotated[list[str], typer.Argument(metavar="SELECTOR...", help=_SELECTORS)]
Device = Annotated[str, typer.Argument(metavar="DEVICE", help="The device's name.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Reason = Annotated[str | None, typer.Option(callback=one_line, help="Why, for the audit log.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change.")]
Reveal = Annotated[bool, typer.Option("--reveal", help="Show secrets too. This is audited.")]
Regex = Annotated[bool, typer.Option("--regex", "-E", help="Patterns are regular expressions.")]
CaFile = Annotated[Path | None, typer.Option(help="Trust these PEM certificates, instead of the system's.")]
Feeds = Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A feed file or folder.")]
Retired = Annotated[bool, typer.Option("--retired", help="Include retired ones.")]
Platform = Annotated[
    str | None, typer.Option(help="The platform of files whose device has none, instead of detecting it.")
]
Concurrency = Annotated[int, typer.Option(min=1, max=1000, help="Devices read at once.")]
Timeout = Annotated[float, typer.Option(callback=_positive, metavar="SECONDS", help="The time allowed for one device.")]
LoginRate = Annotated[
    float | None,
    typer.Option(
        callback=_positive,
        envvar="NETKEEL_LOGIN_RATE",
        help="At most this many logins a second, to protect TACACS+. No limit by default.",
    ),
]
