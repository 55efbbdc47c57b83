"""A network ready to be mapped and checked, whether it came from the store or from a folder."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from fabric_model import Fabric
from netkeel.usecases.lossless.intent import Said, tie
from netkeel.usecases.results import FileNotice
from netkeel.usecases.scaling.memo import Memo
from netmodel.capture import Config
from netmodel.errors import BadInput
from netmodel.link import Link
from netmodel.plant import Plant


@dataclass(frozen=True, slots=True)
class Survey:
    scope: str
    fabric: Fabric
    selected: frozenset[str] | None = None  # The fabric is always whole, since a link needs both its ends.
    skipped: tuple[FileNotice, ...] = ()
    cautions: tuple[str, ...] = ()
    declared: tuple[Link, ...] = ()  # The cable plan.
    config_of: Callable[[str], Config | None] = lambda device: None  # A store's must be asked while it is open.
    strays: tuple[str, ...] = ()  # Declarations that were not applied. While there are any, nothing is proven.
    rule_files: tuple[Path, ...] = ()
    plant: Plant | BadInput | None = None  # Ask `load_plant` for it. An error says why its files were refused.
    memo: Memo = field(default_factory=Memo, repr=False, compare=False)

    @property
    def doubts(self) -> tuple[str, ...]:
        return tuple(f"A declaration was not applied: {stray}" for stray in self.strays)

    def with_declarations(self, said: Said, *, strict: bool = False) -> "Survey":
        """`strict` refuses a declaration that fits nothing, where its file is at hand to be mended."""
        tied = tie(self.fabric, said)
        if strict:
            tied.refuse_strays()
        cautions = [f"Not applied: {stray}" for stray in tied.strays]
        cautions += [
            f"The NIC {nic} is not checked: no one switch port is known for it. Name that under `hosts` in fabric.yaml."
            for nic in tied.unplaced
        ]
        return replace(self, fabric=tied.fabric, strays=tuple(tied.strays), cautions=(*self.cautions, *cautions))

    def covers(self, devices: Iterable[str]) -> bool:
        return self.selected is None or not self.selected.isdisjoint(devices)

    def selected_fabric(self) -> Fabric:
        """The selected devices, with the links and doubts that touch them."""
        whole = self.fabric
        if self.selected is None:
            return replace(whole)
        return replace(
            whole,
            nodes={name: node for name, node in whole.nodes.items() if self.covers([name])},
            links=tuple(link for link in whole.links if self.covers(end.device for end in link.ends)),
            conflicts=tuple(item for item in whole.conflicts if self.covers(end.device for end in item.endpoints)),
            open_questions=tuple(
                item for item in whole.open_questions if self.covers(end.device for end in item.endpoints)
            ),
            outside=tuple(item for item in whole.outside if self.covers([item.facing.device])),
        )
