"""Users and tokens. They are sealed documents, so that writing to the database without its key grants nothing."""

import json
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from cmdb.documents import document_text, list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot, Transaction
from netmodel.people import Grant, Role, Token, User

_USER, _TOKEN = "user", "token"


def put_user(store: Transaction, user: User, detail: str) -> None:
    put_document(store, _USER, user.name, json.dumps(asdict(user)), detail)


def find_user(store: Snapshot, name: str) -> User | None:
    text = document_text(store, _USER, name)
    return _user(text) if text else None


def all_users(store: Snapshot) -> list[User]:
    return [_user(document.text) for document in list_documents(store, _USER)]


def delete_user(store: Transaction, name: str) -> bool:
    return remove_document(store, _USER, name)


def put_token(store: Transaction, token: Token, detail: str) -> None:
    put_document(store, _TOKEN, token.name, json.dumps(asdict(token), default=datetime.isoformat), detail)


def find_token(store: Snapshot, name: str) -> Token | None:
    text = document_text(store, _TOKEN, name)
    return _token(text) if text else None


def all_tokens(store: Snapshot) -> list[Token]:
    return [_token(document.text) for document in list_documents(store, _TOKEN)]


def delete_token(store: Transaction, name: str) -> bool:
    return remove_document(store, _TOKEN, name)


def follow_site(store: Transaction, old: str, new: str) -> None:
    """Otherwise a renamed site would be lost to its people, and a later site of the old name be open to them."""

    def moved(grant: Grant) -> Grant:
        return replace(grant, sites=tuple(new if site.lower() == old.lower() else site for site in grant.sites))

    for user in all_users(store):
        put_user(store, replace(user, grant=moved(user.grant)), str(moved(user.grant)))
    for token in all_tokens(store):
        put_token(store, replace(token, grant=moved(token.grant)), str(moved(token.grant)))


def _user(text: str) -> User:
    fields = json.loads(text)
    return User(fields["name"], _grant(fields["grant"]), tuple(fields["keys"]))


def _token(text: str) -> Token:
    fields = json.loads(text)
    created, expires = (datetime.fromisoformat(fields[key]) for key in ("created", "expires"))
    return Token(fields["name"], _grant(fields["grant"]), fields["user"], created, expires, fields["digest"])


def _grant(fields: dict[str, Any]) -> Grant:
    return Grant(Role(fields["role"]), tuple(fields["sites"]), fields["reveal"])
