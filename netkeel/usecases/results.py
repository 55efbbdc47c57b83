"""What a check gives to the front ends. This module opens nothing, so reports can import it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import quote

from compliance_rules import Rule
from compliance_rules.frameworks import Assessment, ControlStatus, Framework, assess
from compliance_rules.lossless import PairVerdict, SitePair
from fabric_model import Fabric
from netkeel.usecases.scaling.lots import Results
from netmodel.advisory import Feed
from netmodel.audit import Waiver
from netmodel.verdict import Pack, Result, Severity, Status


@dataclass(frozen=True, slots=True)
class FileNotice:
    """A file that was left out: `failed` when it is a config that could not be used, not when it is no config."""

    file: str
    reason: str
    failed: bool


@dataclass(frozen=True, slots=True)
class Provenance:
    version: str  # netkeel's.
    operator: str | None
    folder: str | None  # The one that the configs' labels are relative to. None for the store.
    at: datetime | None
    packs: tuple[Pack, ...]
    rule_set: str  # A hash of the rules that were run.
    not_run: tuple[str, ...]
    policy: str  # Where it came from.
    thresholds: Mapping[str, int | str | tuple[str, ...] | None]
    feeds: tuple[Feed, ...]
    left_out: Mapping[str, str]  # The store's devices that are out of scope, and why.
    digests: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of each redacted config.
    run: int | None = None
    options: tuple[str, ...] = ()  # Those that changed what the rules ask, such as a policy from a file.


@dataclass(frozen=True, slots=True)
class RunSummary:
    id: int
    time: datetime
    operator: str
    scope: str
    framework: str | None
    devices: int
    checks: Mapping[Status, int]
    controls: Mapping[ControlStatus, int]


@dataclass(frozen=True, slots=True)
class Fixed:
    rule: str
    device: str
    interface: str | None
    first_seen: datetime
    fixed: datetime  # The time of the first run that found it mended.


@dataclass(frozen=True, slots=True)
class CheckReport:
    scope: str  # What was checked, in words: a folder, or the store and its selectors.
    time: datetime
    fabric: Fabric
    rules: tuple[Rule, ...]
    results: Sequence[Result]  # A tuple. For many devices, one in all but name, whose passes are kept packed.
    skipped: tuple[FileNotice, ...] = ()
    cautions: tuple[str, ...] = ()  # Why the results may not describe the network as it is now.
    pairs: tuple[SitePair, ...] | None = None  # None if the lossless pack did not run, and empty if it found no RoCE.
    framework: Framework | None = None
    provenance: Provenance | None = None
    waivers: tuple[Waiver, ...] = ()  # Those for devices in scope, run out or not.
    trend: tuple[RunSummary, ...] = ()  # Of a kept run: the latest like it, ending with itself.
    fixed: tuple[Fixed, ...] = ()
    redacted: Callable[[str], str | None] = field(default=lambda device: None, repr=False, compare=False)

    def notable(self) -> Iterable[Result]:
        """In order, every result that is not a plain pass or not applicable; perhaps with some that are."""
        return self.results.notable() if isinstance(self.results, Results) else self.results

    def totals(self) -> Counter[Status]:
        results = self.results
        return Counter(results.totals if isinstance(results, Results) else (result.status for result in results))

    def assessment(self) -> Assessment | None:
        return self.held_to(self.framework) if self.framework else None

    def held_to(self, framework: Framework) -> Assessment:
        sites = {name: node.asset.site for name, node in self.fabric.nodes.items()}
        return assess(framework, {rule.id for rule in self.rules}, self.results, sites)

    def has_findings(self, at_least: Severity = Severity.LOW, *, unknowns: bool = False) -> bool:
        """A config that could not be used always counts: it may hide a failure of any severity."""
        severities = list(Severity)[: list(Severity).index(at_least) + 1]
        statuses = (Status.FAIL, Status.UNKNOWN) if unknowns else (Status.FAIL,)
        found = any(result.status in statuses and result.severity in severities for result in self.notable())
        unproven = unknowns and any(pair.verdict is PairVerdict.UNKNOWN for pair in self.pairs or ())
        return found or unproven or any(notice.failed for notice in self.skipped)


def bundled_config(device: str) -> str:
    """Where a bundle has a device's config. No name can lead out of that folder."""
    return f"configs/{quote(device, safe='', errors='backslashreplace')}.txt"
