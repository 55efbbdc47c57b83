"""The headings of `--help`."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum

import typer


class Panel(StrEnum):
    START = "Start"
    BACK_UP = "Back up"
    READ = "Read and check"
    INVESTIGATE = "Investigate"
    CHANGE = "Change devices"
    COMPLY = "Compliance and lifecycle"
    RUN = "Run"
    INVENTORY = "Inventory and access"
    SECURE = "People, keys and audit"


Commands = Mapping[Panel, Sequence[Callable[..., None] | typer.Typer]]
