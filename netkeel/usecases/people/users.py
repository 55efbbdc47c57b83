"""Adds, edits and removes the people who sign in with SSH keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cmdb import people
from cmdb.snapshot import Snapshot, Transaction
from collectors.files import read_text
from netkeel.usecases.people.grants import checked_name, require_to_give, with_known_sites
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotFound
from netmodel.people import Grant, Right, Role, User
from vault.public_keys import fingerprint, public_keys


@dataclass(frozen=True, slots=True)
class UserSummary:
    name: str
    role: Role
    sites: tuple[str, ...]
    reveal: bool
    keys: tuple[str, ...]  # Fingerprints.


@dataclass(frozen=True, slots=True)
class UserEdit:
    """None leaves a thing as it is."""

    role: Role | None = None
    sites: tuple[str, ...] | None = None
    reveal: bool | None = None
    key_files: Sequence[Path] = ()
    drop_keys: Sequence[str] = ()  # Fingerprints.


@needs(Right.ADMINISTER)
def add_user(
    workspace: Workspace, name: str, grant: Grant, key_files: Sequence[Path] = (), reason: str | None = None
) -> UserSummary:
    name, keys = checked_name(name), _keys_in(key_files)
    require_to_give(workspace, grant)
    with workspace.write(reason) as store:
        if people.find_user(store, name):
            raise BadInput(f"There is a user named {name} already.", hint=f"Use `netkeel user edit {name}`.")
        return _keep(store, User(name, with_known_sites(store, grant), keys))


@needs(Right.ADMINISTER)
def edit_user(workspace: Workspace, name: str, edit: UserEdit, reason: str | None = None) -> UserSummary:
    added = _keys_in(edit.key_files)
    with workspace.read() as store:
        reveals = get_user(store, name).grant.reveal if edit.reveal is None else edit.reveal
    # A key added to someone who may reveal would pass that right to whoever holds the key.
    require_to_give(workspace, Grant(Role.VIEWER, reveal=bool(edit.reveal or (added and reveals))))
    with workspace.write(reason) as store:
        user = get_user(store, name)
        if strange := set(edit.drop_keys) - set(map(fingerprint, user.keys)):
            raise NotFound(f"{user.name} has no key {min(strange)}.", hint="`netkeel user list` shows the keys.")
        grant = replace(user.grant, role=edit.role or user.grant.role, reveal=reveals)
        if edit.sites is not None:
            grant = with_known_sites(store, replace(grant, sites=edit.sites))
        kept = (key for key in user.keys if fingerprint(key) not in edit.drop_keys)
        return _keep(store, User(user.name, grant, tuple(dict.fromkeys((*kept, *added)))))


@needs(Right.ADMINISTER)
def remove_user(workspace: Workspace, name: str, reason: str | None = None) -> list[str]:
    """Returns the names of the user's tokens, which are revoked too."""
    with workspace.write(reason) as store:
        if not people.delete_user(store, name.lower()):
            raise _no_user(name)
        tokens = [token.name for token in people.all_tokens(store) if token.user == name.lower()]
        for token in tokens:
            people.delete_token(store, token)
    return tokens


@needs(Right.ADMINISTER)
def list_users(workspace: Workspace) -> list[UserSummary]:
    with workspace.read() as store:
        return [_summary(user) for user in people.all_users(store)]


def get_user(store: Snapshot, name: str) -> User:
    if user := people.find_user(store, name.lower()):
        return user
    raise _no_user(name)


def _no_user(name: str) -> NotFound:
    return NotFound(f"There is no user named {name}.", hint="`netkeel user list` shows the users.")


def _keys_in(files: Sequence[Path]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for path in files for key in public_keys(read_text(path), str(path))))


def _keep(store: Transaction, user: User) -> UserSummary:
    summary = _summary(user)
    people.put_user(store, user, f"{user.grant}; keys: {', '.join(summary.keys) or 'none'}")
    return summary


def _summary(user: User) -> UserSummary:
    grant = user.grant
    return UserSummary(user.name, grant.role, grant.sites, grant.reveal, tuple(map(fingerprint, user.keys)))
