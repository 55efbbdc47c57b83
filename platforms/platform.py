"""What a platform's folder supplies: data and pure functions."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from netmodel.capture import Completeness, Module, Neighbor, Output, Transceiver
from netmodel.device import Device
from netmodel.qos import PortCounters
from platforms.tree import Node, Span

if TYPE_CHECKING:
    from platforms.reading import Reading

CERTAIN = 100  # The detection score of a text that names its own platform.
LIKELY = 50  # The least score that counts.


@dataclass(frozen=True, slots=True)
class Drivers:
    netmiko: str
    telnet: str | None = None
    napalm: str | None = None
    exec: bool = False  # Try an exec channel first.


@dataclass(frozen=True, slots=True)
class Framing:
    """How a config is told from the terminal session around it. Patterns are matched at the start of a line."""

    # A line that only a config has. The config is found by its first one.
    statement: re.Pattern[str]
    # Any line that could be in a config. Those next to the statements are kept.
    plausible: re.Pattern[str]
    # A line that says nothing, and so may follow the end marker.
    comment: re.Pattern[str]
    # The device's error lines, beside those of Unix shells and AAA servers that all platforms share.
    refusal: re.Pattern[str]
    # The completeness of a text with no end marker and no header. Raises `Rejected` where the syntax shows a cut.
    completeness: Callable[[str], Completeness]
    # Given the lines and an index: the index of the last line of the free text that opens there. That is the same
    # index if none does, and the number of lines if it never closes. Without this, any line could be banner text.
    text_end: Callable[[Sequence[str], int], int] | None = None
    # What the device prints above a config. A text that has it must also have the end marker.
    header: re.Pattern[str] | None = None
    # Its first group is who made the last change.
    author: re.Pattern[str] | None = None
    # Whole-config commands as typed at a prompt, beside `show running-config`, `show startup-config` and `cat`.
    echo: re.Pattern[str] | None = None
    # Whether a line may be of any length, as JSON on one line is. The readers of other syntaxes still refuse it.
    long_lines: bool = False
    # Found in a config where the device has printed a mask of its own in place of a secret.
    own_mask: re.Pattern[str] | None = None


@dataclass(frozen=True, slots=True)
class Identity:
    version: str
    model: str | None = None
    serial: str | None = None


@dataclass(frozen=True, slots=True)
class Parsers:
    """Each raises `outputs.Unparsable` unless it understood the whole output."""

    version: Callable[[str], Identity] | None = None
    inventory: Callable[[str], Iterable[Module]] | None = None
    neighbors: Callable[[str], Iterable[Neighbor]] | None = None
    transceivers: Callable[[str], Iterable[Transceiver]] | None = None
    counters: Mapping[Output, Callable[[str], Iterable[PortCounters]]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Companion:
    """A second part of the config, in another platform's syntax. `parts` joins and splits the two."""

    platform: "Platform"
    commands: tuple[str, ...]  # Alternatives, tried in order.
    file_name: str  # What the device calls this part.
    main_file_name: str  # And the other. Every device has the same, so it names none of them.
    is_needed: Callable[[str], bool]  # Given the main part: whether anything is lost without this one.


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Platform:
    id: str
    title: str
    drivers: Drivers
    config_commands: tuple[str, ...]  # Alternatives, tried in order.
    framing: Framing
    # Text to tree, with comments and volatile lines as `Kind.NOISE`. Raises nothing but `Rejected`.
    read_tree: Callable[[str], Sequence[Node]]
    # Given the parents and some siblings: a key for each sibling. Order matters among those with equal keys.
    sequences: Callable[[Sequence[Node], Sequence[Node]], Iterable[Hashable]]
    # Given a text and its tree: where the secrets are. Private keys are found for all platforms.
    find_secrets: Callable[[str, Sequence[Node]], Iterable[Span]]
    aliases: tuple[str, ...] = ()  # Case, spaces and punctuation do not count.
    output_commands: Mapping[Output, tuple[str, ...]] = field(default_factory=dict)
    # Like `read_tree` on two texts, but it may leave out what is the same in both.
    read_pair: Callable[[str, str], tuple[Sequence[Node], Sequence[Node]]] | None = None
    local_secrets: bool = False  # `find_secrets` needs only a statement and its parents, not the rest of the tree.
    needs_enable: bool = False
    commit_saves: bool = False  # It has no startup config that could differ from the running one.
    end_marker: re.Pattern[str] | None = None  # Matches the closing line of a whole config.
    score: Callable[[str], int] | None = None  # How surely a text is this platform's config, from 0 to `CERTAIN`.
    lldp_description: re.Pattern[str] | None = None  # Found in the system description that it advertises.
    read_device: Callable[["Reading"], Device] | None = None
    parsers: Parsers = field(default_factory=Parsers)
    # Takes out of a tree whatever differs between the running and the startup config even just after saving.
    as_saved: Callable[[Sequence[Node]], Sequence[Node]] | None = None
    companion: Companion | None = None
    templates: re.Pattern[str] | None = None  # Matches the start of a statement that others can inherit from.

    @property
    def text_only(self) -> bool:
        """It has backup, history and a text diff, but no facts."""
        return self.read_device is None

    @property
    def config_request(self) -> str:
        """How a message names the command that prints the config."""
        return f"`{self.config_commands[0]}`" if self.config_commands else "the command that prints the config"

    def __repr__(self) -> str:
        return f"<Platform {self.id}>"
