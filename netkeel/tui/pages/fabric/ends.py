"""What the pages about one path share: its two ends, as given or chosen from sites."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from netkeel.tui.dialogs import Field
from netkeel.tui.shared import Shared
from netmodel.errors import BadInput

if TYPE_CHECKING:
    from compliance_rules.lossless import SitePair


@dataclass(frozen=True, slots=True)
class Ends:
    source: str
    target: str
    pair: "SitePair | None" = None  # Where the ends were chosen to stand for it.


def ends_of(shared: Shared, given: Mapping[str, Any]) -> list[Ends]:
    """Takes `source` and `target`, or the sites `a` and `b`. With less, it prefers sites apart and not proven.

    Where it has to choose, it gives a few choices, the most telling first.
    """
    from fabric_model.roce import NO_SITE
    from netkeel.usecases.check import NO_ROCE
    from netkeel.usecases.lossless.choose import telling_ends

    if (source := given.get("source", "")) and given.get("target"):
        return [Ends(source, given["target"])]
    fabric, report = shared.survey().fabric, shared.report()
    home = (fabric.nodes[source].asset.site or NO_SITE) if source in fabric.nodes else None
    wanted = {given["a"], given["b"]} if "a" in given else None
    pairs = [one for one in report.pairs or () if home in (None, one.a, one.b) and wanted in (None, {one.a, one.b})]
    if not pairs:
        raise BadInput("No pair of sites fits." if report.pairs else NO_ROCE, hint="Press e to name two ends yourself.")
    pair = min(pairs, key=lambda one: (one.a == one.b, one.verdict != "violated", one.verdict == "proven"))
    choices = telling_ends(fabric, report.results, *((pair.b, pair.a) if home == pair.b else (pair.a, pair.b)))
    return [Ends(source, b if b != source else a) if source else Ends(a, b, pair) for a, b in choices]


def places_in(shared: Shared) -> list[str]:
    from netkeel.usecases.lossless.choose import places

    return places(shared.survey().fabric)


def end_fields(ends: Ends, places: Sequence[str]) -> list[Field]:
    hint = "a switch, SWITCH:PORT or a host"
    return [
        Field("source", "From", ends.source, hint, required=True, suggestions=places),
        Field("target", "To", ends.target, hint, required=True, suggestions=places),
    ]
