"""Channels, and what each has been told, as sealed documents."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime

from pydantic import TypeAdapter

from cmdb.documents import document_text, list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot, Transaction
from netmodel.errors import NotFound
from netmodel.notices import Channel
from netmodel.secret import Secret

_CHANNEL, _TOLD = "notice-channel", "notice-state"


@dataclass(slots=True)
class Told:
    since: datetime  # When the channel was added.
    last_version: int
    last_digest: datetime
    members: dict[str, list[str]] = field(default_factory=dict)  # By the key of each trouble that has not cleared.
    when: dict[str, datetime] = field(default_factory=dict)  # The last notice of each.
    proven: dict[str, tuple[str, ...]] = field(default_factory=dict)  # The lossless pairs, with their sites.


_AS_CHANNEL, _AS_TOLD = TypeAdapter(Channel), TypeAdapter(Told)


def channels_in(store: Snapshot) -> list[Channel]:
    return [_channel(document.text) for document in list_documents(store, _CHANNEL)]


def find_channel(store: Snapshot, name: str) -> Channel | None:
    text = document_text(store, _CHANNEL, name) if name.isprintable() else None
    return _channel(text) if text else None


def channel_named(store: Snapshot, name: str) -> Channel:
    if channel := find_channel(store, name):
        return channel
    raise _unknown(name)


def put_channel(store: Transaction, channel: Channel) -> None:
    secrets = {name: secret.reveal() for name in ("url", "secret") if (secret := getattr(channel, name))}
    put_document(store, _CHANNEL, channel.name, json.dumps(asdict(channel) | secrets, default=str))


def drop_channel(store: Transaction, name: str) -> None:
    """It is not opened, so that a damaged one can go too."""
    if not (name.isprintable() and remove_document(store, _CHANNEL, name)):
        raise _unknown(name)
    remove_document(store, _TOLD, name)


def read_told(store: Snapshot, name: str) -> Told | None:
    text = document_text(store, _TOLD, name)
    return _AS_TOLD.validate_json(text) if text else None


def put_told(store: Transaction, name: str, told: Told) -> None:
    put_document(store, _TOLD, name, _AS_TOLD.dump_json(told).decode())


def _channel(text: str) -> Channel:
    kept = json.loads(text)
    return _AS_CHANNEL.validate_python(kept | {name: Secret(kept[name]) for name in ("url", "secret") if kept[name]})


def _unknown(name: str) -> NotFound:
    return NotFound(f"There is no channel named {name}.", hint="`netkeel notice list` shows them.")
