"""The broker, the hub's own key and the enrolled workers, all kept as sealed documents."""

import json
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import select

from cmdb.documents import document_text, list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import SiteRow
from netmodel.records import Effect
from netmodel.secret import Secret
from vault.envelopes import PrivateKeys, PublicKeys

_BROKER, _HUB_KEY, _WORKER = ("broker", "broker"), ("hub-key", "workers"), "worker"


@dataclass(frozen=True, slots=True)
class BrokerSettings:
    url: Secret
    patience: float  # Seconds of silence that make a site down.


@dataclass(frozen=True, slots=True)
class Enrolled:
    site: str  # As the inventory names it now.
    label: str  # Its name when the worker enrolled, which the worker still goes by.
    keys: PublicKeys
    time: datetime


def broker_settings(store: Snapshot) -> BrokerSettings | None:
    if (text := document_text(store, *_BROKER)) is None:
        return None
    kept = json.loads(text)
    return BrokerSettings(Secret(kept["url"]), kept["patience"])


def put_broker(store: Transaction, settings: BrokerSettings) -> Effect:
    return put_document(store, *_BROKER, json.dumps({"url": settings.url.reveal(), "patience": settings.patience}))


def drop_broker(store: Transaction) -> bool:
    return remove_document(store, *_BROKER)


def hub_keys(store: Snapshot) -> PrivateKeys | None:
    text = document_text(store, *_HUB_KEY)
    return PrivateKeys.from_hex(text) if text else None


def ensure_hub_keys(store: Transaction) -> PrivateKeys:
    if (keys := hub_keys(store)) is None:
        keys = PrivateKeys.generate()
        put_document(store, *_HUB_KEY, keys.hex())
    return keys


def enrolled_workers(store: Snapshot) -> list[Enrolled]:
    """Those of the sites that the reader may see."""
    if not (documents := list_documents(store, _WORKER)):
        return []
    names = dict(store.session.exec(select(SiteRow.id, SiteRow.name)).all())
    return [
        Enrolled(names[kept["site"]], document.name, PublicKeys.parse(kept["keys"]), document.time)
        for document in documents
        if (kept := json.loads(document.text))["site"] in names
    ]


def put_worker(store: Transaction, site: str, keys: PublicKeys) -> None:
    """By the site's id, so that it can be renamed."""
    site_id = store.session.exec(select(SiteRow.id).filter_by(name=site)).one()
    put_document(store, _WORKER, site.lower(), json.dumps({"site": site_id, "keys": str(keys)}))


def drop_worker(store: Transaction, worker: Enrolled) -> None:
    remove_document(store, _WORKER, worker.label)
