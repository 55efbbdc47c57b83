"""Which credential serves a device: the one that it names, else the one bound to it by selector, else `default`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from cmdb.documents import document_text, list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot, Transaction
from netkeel.usecases.select import check_selectors, is_selected
from netmodel.asset import Asset
from netmodel.credentials import DEFAULT_CREDENTIAL
from netmodel.errors import BadInput, Damaged, NotFound

_KIND = "credential-binding"


class Tie(BadInput):
    """Bindings of two credentials match a device, and neither is the narrower."""


@dataclass(frozen=True, slots=True)
class Binding:
    credential: str
    selectors: tuple[str, ...]

    @property
    def keys(self) -> set[str]:
        return {selector.partition("=")[0].lower() if "=" in selector else "name" for selector in self.selectors}

    def __str__(self) -> str:
        return " ".join(self.selectors)


def read_bindings(store: Snapshot) -> list[Binding]:
    try:
        documents = list_documents(store, _KIND)
    except Damaged:
        hint = "`netkeel verify` names its credential. Run `netkeel credential unbind NAME`, and bind it again."
        raise Damaged("A binding of a credential to devices is damaged.", hint=hint) from None
    return [Binding(document.name, tuple(one)) for document in documents for one in json.loads(document.text)]


def credential_of(asset: Asset, bindings: Sequence[Binding]) -> str:
    """A binding gives way to one that has all of its keys and more, as `site=ams` does to `site=ams role=spine`."""
    if asset.credential:
        return asset.credential
    matching = [binding for binding in bindings if is_selected(asset, binding.selectors)]
    best = {one.credential: one for one in matching if not any(one.keys < other.keys for other in matching)}
    if len(best) > 1:
        rivals = " and ".join(f"{name} ({binding})" for name, binding in best.items())
        hint = f"Bind one of them with the keys of both, or run `netkeel device edit {asset.name} --credential NAME`."
        raise Tie(f"the bindings of the credentials {rivals} tie", hint=hint)
    return next(iter(best), DEFAULT_CREDENTIAL)


def add_binding(store: Transaction, credential: str, selectors: Sequence[str]) -> None:
    check_selectors(selectors)
    if not selectors or not all(selector.strip() and selector.isprintable() for selector in selectors):
        raise BadInput("A binding needs selectors, each one line of text.", hint="Write them as site=ams role=leaf.")
    if (new := _normal(selectors)) not in (kept := _selectors_of(store, credential)):
        put_document(store, _KIND, credential, json.dumps([*kept, new]))
        store.audit("credential.bind", credential, " ".join(new))


def remove_bindings(store: Transaction, credential: str, selectors: Sequence[str] = ()) -> None:
    """All of the credential's, unless the selectors of one are given."""
    kept = _selectors_of(store, credential) if selectors else []
    if selectors and _normal(selectors) not in kept:
        raise NotFound(f"{credential} is not bound to {' '.join(selectors)}.", hint="See `netkeel credential list`.")
    if rest := [one for one in kept if one != _normal(selectors)]:
        put_document(store, _KIND, credential, json.dumps(rest))
    else:
        remove_document(store, _KIND, credential)


def _selectors_of(store: Snapshot, credential: str) -> list[list[str]]:
    return list(json.loads(document_text(store, _KIND, credential) or "[]"))


def _normal(selectors: Sequence[str]) -> list[str]:
    return sorted({selector.lower() for selector in selectors})
