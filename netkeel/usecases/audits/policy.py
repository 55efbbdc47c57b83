"""Finds the policy that a check is held to, and keeps one in the store."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collectors.files import read_text
from collectors.folders import find_policy
from compliance_rules import all_rules
from compliance_rules.frameworks import Framework
from netkeel.usecases.own_rules.library import load_rules
from netkeel.usecases.rights import needs
from netkeel.usecases.select import check_selectors, is_selected
from netmodel.asset import Asset
from netmodel.audit import Deadlines, Waiver
from netmodel.errors import BadInput, NotFound
from netmodel.hardening import Policy
from netmodel.people import Right
from netmodel.records import Effect
from netmodel.verdict import Pack

if TYPE_CHECKING:
    from cmdb.snapshot import Snapshot
    from netkeel.usecases.workspace import Workspace

EXAMPLE = Path(__file__).with_name("example.yaml")
_KIND, _NAME = "policy", "policy.yaml"
_UNWAIVABLE = "exceptions-current"
_OF_WHOLE_DEVICES = (Pack.HARDENING, Pack.LIFECYCLE, Pack.OPERATIONS)


@dataclass(frozen=True, slots=True)
class InForce:
    source: str = "the defaults"
    policy: Policy = field(default_factory=Policy)
    deadlines: Deadlines = field(default_factory=Deadlines)
    waivers: tuple[Waiver, ...] = ()  # Not yet tied to devices.
    text: str = field(default="", repr=False)

    @property
    def thresholds(self) -> dict[str, Any]:
        return asdict(self.policy) | asdict(self.deadlines)

    def having(self, values: dict[str, Any]) -> "InForce":
        of_policy = {one.name for one in fields(Policy)}
        return replace(
            self,
            policy=replace(self.policy, **{key: value for key, value in values.items() if key in of_policy}),
            deadlines=replace(self.deadlines, **{key: value for key, value in values.items() if key not in of_policy}),
        )

    def under(self, framework: Framework) -> "InForce":
        """A looser policy must not pass a control that names a figure of its own."""
        own = self.thresholds
        stricter = {key: value for key, value in framework.at_least.items() if own[key] < value}
        stricter |= {key: value for key, value in framework.at_most.items() if own[key] > value}
        source = f"{self.source}, with {', '.join(stricter)} tightened for {framework.title}"
        return replace(self.having(stricter), source=source) if stricter else self


def policy_beside(scope: Path) -> Path | None:
    """The one at the top of a folder, or beside a containerlab topology."""
    if not scope.is_dir() and scope.suffix.lower() not in (".yml", ".yaml"):
        return None
    return find_policy(scope if scope.is_dir() else scope.parent)


def policy_in_file(path: Path) -> InForce:
    return _parsed(path, read_text(path), str(path).encode(errors="backslashreplace").decode())


def policy_in_store(store: "Snapshot") -> InForce:
    from cmdb.documents import list_documents

    kept = list_documents(store, _KIND)
    return _parsed(Path(_NAME), kept[0].text, f"the store's, set on {kept[0].time.date()}") if kept else InForce()


@needs(Right.READ, per_site=True)
def show_policy(workspace: "Workspace") -> InForce:
    with workspace.read() as store:
        return policy_in_store(store)


@needs(Right.ADMINISTER)
def set_policy(workspace: "Workspace", path: Path, reason: str | None = None) -> Effect:
    from cmdb.documents import put_document

    found, known_rules = policy_in_file(path), rule_ids(workspace)
    faults = [f"{path}, {one.id}: {fault}." for one in found.waivers for fault in waiver_faults(one, known_rules)]
    if faults:
        raise BadInput("\n".join(faults), state="Nothing was kept.", hint="`netkeel rules list` shows the rules.")
    with workspace.write(reason) as store:
        return put_document(store, _KIND, _NAME, found.text)


@needs(Right.ADMINISTER)
def remove_policy(workspace: "Workspace", reason: str | None = None) -> None:
    from cmdb.documents import remove_document

    with workspace.write(reason) as store:
        if not remove_document(store, _KIND, _NAME):
            raise NotFound("The store has no policy.", hint="The defaults are in force already.")


@needs(Right.READ, per_site=True)
def rule_ids(workspace: "Workspace") -> set[str]:
    return {rule.id for rule in all_rules()} | {one.rule.id for one in load_rules(workspace)}


def waiver_faults(waiver: Waiver, known_rules: Collection[str]) -> Iterator[str]:
    if (rule_id := waiver.rule) not in known_rules:
        yield f"there is no rule named {rule_id}"
    elif rule_id == _UNWAIVABLE:
        yield f"{rule_id} cannot be excepted"
    elif waiver.interface and any(rule.id == rule_id and rule.pack in _OF_WHOLE_DEVICES for rule in all_rules()):
        yield f"{rule_id} judges a whole device, so it cannot be excepted for one interface"


def tied(waivers: Iterable[Waiver], assets: Sequence[Asset]) -> list[Waiver]:
    """A policy's exceptions, each with the devices that it fits."""
    return [
        replace(waiver, devices=tuple(asset.name for asset in assets if is_selected(asset, waiver.selectors)))
        for waiver in waivers
    ]


def _parsed(path: Path, text: str, source: str) -> InForce:
    from collectors.policy import read_policy

    form, waivers = read_policy(path, text), []
    for one in form.exceptions:
        try:
            check_selectors(one.select)
        except BadInput as error:
            raise BadInput(f"{path}, line {one.at_line}: {error.message}", hint=error.hint) from None
        waivers.append(Waiver(f"line-{one.at_line}", selectors=one.select, **one.model_dump(exclude={"select"})))
    stated = form.model_dump(exclude_none=True, exclude={"exceptions"})
    return InForce(source, waivers=tuple(waivers), text=text).having(stated)
