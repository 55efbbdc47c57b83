"""Parses many configs: those that the cache does not have, on all cores."""

import marshal
from collections.abc import Mapping

from netkeel.usecases.read_facts import facts_of
from netkeel.usecases.scaling.cores import on_all_cores
from netkeel.usecases.scaling.facts import FactsUnpacker, PackedFacts, pack_facts
from netkeel.usecases.scaling.memo import Memo
from netkeel.usecases.scaling.packing import digest_of
from netmodel.capture import Config
from netmodel.device import Device
from netmodel.source import Unread


def parse_many(configs: Mapping[str, tuple[str, Config]], memo: Memo) -> dict[str, Device | Unread]:
    """Takes each device's platform and config."""
    found: dict[str, Device | Unread] = {}
    digests, unpacker = {name: digest_of(*config) for name, config in configs.items()}, FactsUnpacker()

    def parse(name: str) -> PackedFacts | Unread | None:
        facts = facts_of(*configs[name])
        return facts if isinstance(facts, Unread) else pack_facts(facts)

    def take(name: str, packed: PackedFacts) -> None:
        facts = found[name] = unpacker.unpack(packed)
        if packed.is_lasting:
            memo.parsed[name] = facts, digests[name]

    with memo.shelf() as shelf:
        for name, digest in digests.items():
            if kept := shelf.get(f"facts {name}", digest):
                take(name, PackedFacts(*marshal.loads(kept)))
        for name, packed in on_all_cores(parse, [name for name in configs if name not in found]):
            if not isinstance(packed, PackedFacts):
                found[name] = packed or facts_of(*configs[name])
                continue
            take(name, packed)
            if packed.is_lasting:
                shelf.put(f"facts {name}", digests[name], marshal.dumps(tuple(packed)))
    return found
