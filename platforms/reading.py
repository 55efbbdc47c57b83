"""Reads facts from a config, and keeps track of the lines that they come from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from netmodel.capture import Config
from netmodel.device import Device
from netmodel.errors import Rejected
from netmodel.management import Management
from netmodel.source import OUR_FAULT, Source, Unread
from platforms.features import HardeningFeature, QosFeature, feature
from platforms.limits import MAX_EXPANDED, check_numbers, over_limit
from platforms.platform import Platform
from platforms.redaction import Redactor
from platforms.tree import Kind, Node, walk

T = TypeVar("T")


class Reading:
    """One config on its way to becoming a `Device`."""

    def __init__(self, platform: Platform, config: Config) -> None:
        check_numbers(config.text)
        self.config = config
        self.tree: Sequence[Node] = platform.read_tree(config.text)
        self._redactor = Redactor(platform, config.text, self.tree)
        self._used: set[int] = set()
        self._expanded = 0

    def use(self, node: Node) -> None:
        """Records that the node gave a fact."""
        self._used.add(node.end)

    def source(self, node: Node) -> Source:
        """The node as evidence: redacted, and numbered as in the file. This counts as using it."""
        self.use(node)
        return Source(self._redactor.show(node.start, node.end), self._line(node))

    def count_expansion(self, node: Node, count: int) -> None:
        """Stops a small text from growing without bound through ranges and templates."""
        self._expanded += count
        if self._expanded > MAX_EXPANDED:
            raise over_limit(f"The ranges up to line {self._line(node)} expand to too many statements", MAX_EXPANDED)

    def unread_lines(self) -> tuple[int, ...]:
        """The statements that were not used. Ask last."""
        unused = (node for node in walk(self.tree) if node.kind is Kind.STATEMENT and node.end not in self._used)
        return tuple(sorted({self._line(node) for node in unused}))

    def _line(self, node: Node) -> int:
        return node.line + self.config.first_line - 1


def read_facts(platform: Platform, config: Config, *, brief: bool = False) -> Device:
    """`brief` leaves out QoS and hardening. Raises `Rejected` only for a config that is past a limit."""
    if platform.read_device is None:
        reason = f"{platform.title} configs are kept as text only"
        return Device(platform.id, Management.unread(reason), config.completeness)
    reading = Reading(platform, config)
    device = platform.read_device(reading)
    if brief:
        return device
    qos, hardening = feature(platform, "qos", QosFeature), feature(platform, "hardening", HardeningFeature)
    return replace(
        device,
        qos=_part(f"QoS settings of {platform.id}", qos.read if qos else None, reading, device),
        hardening=_part(f"security settings of {platform.id}", hardening.read if hardening else None, reading, device),
        unread_lines=tuple(sorted(set(device.unread_lines).intersection(reading.unread_lines()))),
    )


def _part(name: str, read: Callable[[Reading, Device], T] | None, reading: Reading, device: Device) -> T | Unread:
    """A fault in one part costs only the verdicts that need it."""
    if read is None:
        return Unread(f"netkeel does not read the {name}")
    try:
        return read(reading, device)
    except Rejected as rejected:
        return Unread(rejected.message)
    except Exception as error:  # Only the type: the message might quote a line that holds a secret.
        return Unread(f"reading the {name} stopped with {type(error).__name__}, {OUR_FAULT}")
