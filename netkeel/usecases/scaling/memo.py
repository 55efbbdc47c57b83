"""Ties a survey to its store's cache."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

import netmodel
from fabric_model import Node
from netkeel.usecases.scaling.packing import digest_of
from netmodel.device import Device
from netmodel.source import Unread

_ROOT = Path(netmodel.__file__).parent.parent
_CODE = ("netmodel", "platforms", "fabric_model", "compliance_rules", "netkeel/usecases")
_PARSING_LIBRARIES = ("pyyaml",)


class Shelf(Protocol):
    def get(self, slot: str, basis: bytes) -> bytes | None: ...

    def put(self, slot: str, basis: bytes, content: bytes) -> None: ...


class _NoShelf:
    def get(self, slot: str, basis: bytes) -> bytes | None:
        return None

    def put(self, slot: str, basis: bytes, content: bytes) -> None:
        """There is nowhere to keep it."""


@dataclass(frozen=True, slots=True)
class Memo:
    """With no `open_cache`, as for a folder, nothing is remembered."""

    open_cache: Callable[[bytes], AbstractContextManager[Shelf]] | None = None
    parsed: dict[str, tuple[Device, bytes]] = field(default_factory=dict)  # With a digest of the config.

    @contextmanager
    def shelf(self) -> Iterator[Shelf]:
        if self.open_cache is None or (edition := code_digest()) is None:
            yield _NoShelf()
            return
        with self.open_cache(edition) as cache:
            yield cache

    def digest(self, node: Node) -> bytes | None:
        """Of its facts and asset. None for facts that this survey did not parse, such as those of a what-if."""
        if self.open_cache is None:
            return None
        if isinstance(node.facts, Unread):
            return digest_of(node.asset, node.facts)
        facts, digest = self.parsed.get(node.name, (None, b""))
        return digest_of(node.asset, digest) if facts is node.facts else None


def code_digest() -> bytes | None:
    """Of all that parses and judges. None if it cannot be told, as after an upgrade under a running service."""
    digest = hashlib.sha256(repr([sys.version, *map(version, _PARSING_LIBRARIES)]).encode())
    try:
        for folder in _CODE:
            files = [path for path in (_ROOT / folder).rglob("*.*") if "__pycache__" not in path.parts]
            if not any(path.suffix == ".py" for path in files):
                return None
            for path in sorted(files):
                digest.update(bytes(path.relative_to(_ROOT)) + hashlib.sha256(path.read_bytes()).digest())
                if path.stat().st_ctime > netmodel.LOADED_AT:
                    return None
    except OSError:
        return None
    return digest.digest()
