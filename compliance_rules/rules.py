"""How a rule is declared."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import update_wrapper

from compliance_rules.verdicts import Verdict
from fabric_model import Fabric
from netmodel.verdict import Pack, Severity

Check = Callable[[Fabric], Iterable[Verdict]]


class Reach(Enum):
    """All that a device's verdicts may rest on. In a large estate they are reused for as long as that is unchanged."""

    CONFIG = auto()  # Its facts, its asset and the policy.
    NEIGHBOURS = auto()  # What `fabric_model.roce.surroundings` lists, and `Proof.hurts`.


class ByDevice:
    """A check that can be asked about one device, and then speaks of no other."""

    def __init__(
        self, declared: Callable[..., object], reach: Reach, of_device: Callable[[Fabric, str], Iterable[Verdict]]
    ) -> None:
        update_wrapper(self, declared)
        self.reach, self.of_device = reach, of_device

    def __call__(self, fabric: Fabric) -> Iterator[Verdict]:
        for name in fabric.nodes:
            yield from self.of_device(fabric, name)


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    pack: Pack
    severity: Severity
    title: str
    rationale: str
    fix: str
    check: Check = field(repr=False, compare=False)
    controls: tuple[str, ...] = ()  # Such as `pci:2.2.4`. For users' rules: the frameworks cite the built-in ones.


def rule(rule_id: str, *, severity: Severity, fix: str) -> Callable[[Check], Rule]:
    """Makes a function a rule of the pack whose folder holds it.

    The docstring's first paragraph is the title, and the rest is the rationale. A malformed rule fails at import.
    """

    def declare(check: Check) -> Rule:
        title, _, rationale = (inspect.getdoc(check) or "").partition("\n\n")
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule_id) or not (title and rationale and fix):
            raise ValueError(f"Rule {rule_id!r} needs a lower-case id, a fix, and a docstring with two paragraphs.")
        pack = Pack(check.__module__.split(".")[1])
        title, rationale = (" ".join(text.split()) for text in (title, rationale))
        return Rule(rule_id, pack, severity, title.rstrip("."), rationale, fix, check)

    return declare
