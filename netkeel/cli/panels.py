"""The headings of `--help`."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum

import typer


class Panel(StrEnum):
    START = "Get started"
    INVENTORY = "Inventory and access"
    BACK_UP = "Back up"
    INVESTIGATE = "History and investigation"
    READ = "Map and check"
    COMPLY = "Compliance and lifecycle"
    CHANGE = "Change devices"
    RUN = "Run as a service"
    SECURE = "People, audit and the store"


Commands = Mapping[Panel, Sequence[Callable[..., None] | typer.Typer]]
