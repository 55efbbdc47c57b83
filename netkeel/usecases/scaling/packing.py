"""Turns netmodel's values into bytes and back. Only bytes that this process made, or that were sealed, come back."""

import hashlib
import io
import ipaddress
import pickle
import sys
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, lru_cache
from importlib import import_module
from operator import attrgetter
from types import MappingProxyType
from typing import Any

from netmodel.source import Setting, Source

_ADDRESSES = [getattr(ipaddress, f"IPv{n}{kind}") for n in (4, 6) for kind in ("Address", "Interface", "Network")]
_PLAIN = (bool, int, str)


def pack(value: object) -> bytes:
    """Raises `PickleError` for what `unpack` would refuse."""
    packed = io.BytesIO()
    _StrictPacker(packed, pickle.HIGHEST_PROTOCOL).dump(value)
    return packed.getvalue()


def unpack(packed: bytes) -> Any:
    return _Unpacker(io.BytesIO(packed)).load()


def digest_of(*values: object) -> bytes:
    """Of every field at every depth, including those that `==` and `repr` leave out."""
    packed = io.BytesIO()
    packer = _Packer(packed, pickle.HIGHEST_PROTOCOL)
    packer.fast = True  # Whether equal parts are one object must make no difference.
    packer.dump(values)
    return hashlib.sha256(packed.getvalue()).digest()


# Devices made from one template have most of their lines in common, and then share them in memory.
@lru_cache(maxsize=1 << 14)
def _source(text: str, line: int | None) -> Source:
    return Source(text, line)


@lru_cache(maxsize=1 << 14, typed=True)
def _setting(value: object, text: str, line: int | None) -> Setting[object]:
    return Setting(value, _source(text, line))


def _read_only(mapping: dict[object, object]) -> MappingProxyType[object, object]:
    return MappingProxyType(mapping)


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Calling a frozen class is several times as quick as restoring its state."""
        kind: Any = type(value)
        if kind is Source:
            return _source, (value.text, value.line)
        if kind is Setting and type(value.value) in _PLAIN:
            return _setting, (value.value, value.source.text, value.source.line)
        if kind is ipaddress.IPv4Interface:
            return kind, ((int(value), value.network.prefixlen),)
        if kind is MappingProxyType:
            return _read_only, (dict(value),)
        arguments = _arguments_of(kind)
        return (kind, arguments(value)) if arguments else NotImplemented


class _StrictPacker(_Packer):
    def reducer_override(self, value: Any) -> Any:
        if callable(value):
            _maker(getattr(value, "__module__", ""), getattr(value, "__qualname__", ""))
        return _Packer.reducer_override(self, value)


@cache
def _arguments_of(kind: Any) -> Callable[[object], tuple[object, ...]] | None:
    if not is_dataclass(kind) or len(found := fields(kind)) < 2 or any(one.kw_only or not one.init for one in found):
        return None
    return attrgetter(*(one.name for one in found))


class _Unpacker(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> object:
        return _maker(module, name)


@cache
def _maker(module: str, name: str) -> object:
    """A second guard, behind the seal: nothing can be called but what makes a plain value."""
    is_ours = module.partition(".")[0] == "netmodel"
    found = getattr(import_module(module) if is_ours else sys.modules.get(module), name, None)
    if found in (_source, _setting, _read_only, *_ADDRESSES):
        return found
    if is_ours and isinstance(found, type) and (is_dataclass(found) or issubclass(found, Enum | tuple)):
        return found
    raise pickle.UnpicklingError(f"{module}.{name} is not a plain value")
