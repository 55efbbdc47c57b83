"""A device's facts as bytes, and from those again in little memory."""

from dataclasses import fields, replace
from pickle import PickleError
from typing import Any, NamedTuple

import zstandard

from netkeel.usecases.scaling.packing import pack, unpack
from netmodel.device import Device
from netmodel.hardening import Hardening
from netmodel.qos import Qos
from netmodel.source import OUR_FAULT, Unread

_NOT_YET = Unread("it is packed apart")
_FIELDS = tuple(field.name for field in fields(Hardening))
_COMPARED = tuple(field.name for field in fields(Hardening) if field.compare)


class PackedFacts(NamedTuple):
    rest: bytes
    qos: bytes
    hardening: bytes | None  # None if it was not read; the reason is then with the rest.
    looks_cut: bool
    is_lasting: bool  # No crash had a part in it. One may come of a shortage of memory, and pass.


class _PackedHardening(Hardening):
    """Unpacks itself when first read. Its rules are mostly run in workers, or not again, so that is seldom."""

    __slots__ = ("packed",)
    packed: bytes

    def __getattr__(self, name: str) -> Any:
        if name not in _FIELDS:
            raise AttributeError(name)
        whole = _opened(self.packed)
        for field in _FIELDS:
            object.__setattr__(self, field, getattr(whole, field))
        return getattr(whole, name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hardening) and all(getattr(self, name) == getattr(other, name) for name in _COMPARED)

    __hash__ = Hardening.__hash__


def pack_facts(facts: Device) -> PackedFacts | None:
    """None if a parser has put something in them that is not a plain value."""
    hardening = facts.hardening if isinstance(facts.hardening, Hardening) else None
    try:
        rest = pack(replace(facts, qos=_NOT_YET, hardening=_NOT_YET if hardening else facts.hardening))
        qos, secure = pack(facts.qos), pack(hardening)
    except (PickleError, TypeError):
        return None
    return PackedFacts(
        rest,
        qos,
        zstandard.compress(secure, 1) if hardening else None,
        bool(hardening and hardening.looks_cut),
        not any(OUR_FAULT.encode() in part for part in (rest, qos, secure)),
    )


class FactsUnpacker:
    """Devices whose QoS is the same, line for line, share one copy of it."""

    def __init__(self) -> None:
        self._qos: dict[bytes, Qos | Unread] = {}

    def unpack(self, packed: PackedFacts) -> Device:
        if packed.qos not in self._qos:
            self._qos[packed.qos] = unpack(packed.qos)
        rest: Device = unpack(packed.rest)
        hardening = rest.hardening
        if packed.hardening is not None:
            hardening = object.__new__(_PackedHardening)
            object.__setattr__(hardening, "packed", packed.hardening)
            object.__setattr__(hardening, "looks_cut", packed.looks_cut)
        return replace(rest, qos=self._qos[packed.qos], hardening=hardening)


def opened(facts: Device | Unread) -> Device | Unread:
    """A copy to be read in full and then dropped, which leaves the original small."""
    if isinstance(facts, Device) and isinstance(packed := getattr(facts.hardening, "packed", None), bytes):
        return replace(facts, hardening=_opened(packed))
    return facts


def _opened(packed: bytes) -> Hardening:
    whole: Hardening = unpack(zstandard.decompress(packed))
    return whole
