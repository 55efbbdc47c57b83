"""Turns a token or an SSH key into a workspace with its holder's name and rights."""

import hmac
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from cmdb import people
from cmdb.snapshot import Snapshot
from netkeel.usecases.people.grants import NAME
from netkeel.usecases.people.login_log import note_login, note_refused_login
from netkeel.usecases.people.tokens import digest_of, name_in
from netkeel.usecases.workspace import Workspace
from netmodel.errors import NotSignedIn
from netmodel.people import Badge, Grant
from netmodel.secret import Secret
from vault.public_keys import fingerprint

_CLOCK_ERROR = timedelta(days=1)  # More than a mistaken time zone makes.


def by_token(workspace: Workspace, token: Secret, via: str) -> Workspace:
    """`via` names the front end, and the caller's address where it has one."""
    name = name_in(token)
    with workspace.read() as store:
        found = people.find_token(store, name) if NAME.fullmatch(name) else None
    badge = Badge(found.user if found else None, token=found.name if found else "", digest=digest_of(token))
    try:
        signed_in = _admitted(workspace, badge)
    except NotSignedIn as error:
        note_refused_login(workspace, f"token {found.name}" if found else "unknown", f"{via}: {error.message}")
        raise
    # A program presents its token with every request.
    note_login(signed_in, f"{via}, token {name}", repeats=badge.digest)
    return signed_in


def by_ssh_key(workspace: Workspace, user: str, key: str, via: str) -> Workspace:
    """The caller has seen proof that the other side holds the private key."""
    try:
        signed_in = _admitted(workspace, _key_badge(user, key))
    except NotSignedIn as error:
        with workspace.read() as store:
            # A name that is nobody's may be a password typed in the wrong place.
            known = NAME.fullmatch(user.lower()) and people.find_user(store, user.lower())
        note_refused_login(workspace, user.lower() if known else "unknown", f"{via}: {error.message}")
        raise
    note_login(signed_in, f"{via}, key {fingerprint(key)}")
    return signed_in


def knows_key(workspace: Workspace, user: str, key: str) -> bool:
    """Not audited, since SSH clients offer keys before they prove any."""
    try:
        _admitted(workspace, _key_badge(user, key))
    except NotSignedIn:
        return False
    return True


def renewed(workspace: Workspace) -> Workspace:
    """With the rights as they are now. Raises `NotSignedIn` once the token, key or user is gone."""
    return _admitted(workspace, workspace.badge) if workspace.badge else workspace


def _key_badge(user: str, key: str) -> Badge:
    return Badge(user.lower(), ssh_key=" ".join(key.split()[:2]))


def _admitted(workspace: Workspace, badge: Badge) -> Workspace:
    with workspace.read() as store:
        grant = _by_key(store, badge) if badge.token is None else _by_token(store, badge)
    return replace(workspace, actor=badge.user or f"token:{badge.token}", grant=grant, badge=badge)


def _by_key(store: Snapshot, badge: Badge) -> Grant:
    user = people.find_user(store, badge.user) if badge.user and NAME.fullmatch(badge.user) else None
    if not user or badge.ssh_key not in user.keys:
        raise NotSignedIn("That user and key are not known.", hint="Ask an admin to run `netkeel user add`.")
    return user.grant


def _by_token(store: Snapshot, badge: Badge) -> Grant:
    hint = "Ask an admin for a new one, from `netkeel token add`."
    token = people.find_token(store, badge.token or "")
    if not token or not hmac.compare_digest(token.digest, badge.digest):
        raise NotSignedIn("The token is not known, or was revoked.", hint=hint)
    if token.expires <= datetime.now(UTC):
        raise NotSignedIn("The token has expired.", hint=hint)
    if token.created > datetime.now(UTC) + _CLOCK_ERROR:  # Or a clock that was reset would revive every expired token.
        raise NotSignedIn("The token was issued in the future.", hint="Ask an admin to check the server's clock.")
    if not token.user:
        return token.grant
    user = people.find_user(store, token.user)
    if grant := token.grant.within(user.grant) if user else None:
        return grant
    raise NotSignedIn("The token's user no longer has any of its sites.", hint=hint)
