"""Chooses the places between which to follow RoCE, for someone who has named only sites."""

from collections.abc import Iterable
from itertools import product

from compliance_rules.engine import chosen_rules
from fabric_model import Fabric, natural_key
from fabric_model.roce import NO_SITE, prove
from netmodel.errors import BadInput
from netmodel.verdict import Pack, Result, Severity, Status

_CHOICES = 3


def places(fabric: Fabric) -> list[str]:
    """What a trace can start or end at, besides single ports."""
    hosts = {nic.host for nic in fabric.roce.nics}
    return sorted({*prove(fabric).network.readers, *hosts}, key=natural_key)


def telling_ends(fabric: Fabric, results: Iterable[Result], a: str, b: str) -> list[tuple[str, str]]:
    """A few pairs of leaves. First come those that the worst findings are on or hurt, so that a trace meets them."""
    lossless = {rule.id for rule in chosen_rules([Pack.LOSSLESS], ())}
    ranks: dict[str, tuple[bool, int, bool]] = {}
    for result in results:
        if result.rule in lossless and result.status in (Status.FAIL, Status.EXCEPTED, Status.UNKNOWN):
            hurt = (example.partition(" ")[0] for example in result.hurts.examples) if result.hurts else ()
            for device in (result.device, *hurt):
                rank = result.status is Status.UNKNOWN, list(Severity).index(result.severity), device != result.device
                ranks[device] = min(rank, ranks.get(device, rank))

    def leaves_at(site: str) -> list[str]:
        found = [name for name in prove(fabric).ends if (fabric.nodes[name].asset.site or NO_SITE) == site]
        if not found:
            raise BadInput(f"No host port is known at {site}.", hint="Name the two switches or ports yourself.")
        return sorted(found, key=lambda name: (name not in ranks, ranks.get(name), natural_key(name)))

    pairs = list(product(leaves_at(a)[:_CHOICES], leaves_at(b)[:_CHOICES]))
    return [(source, target) for source, target in pairs if source != target] or pairs
