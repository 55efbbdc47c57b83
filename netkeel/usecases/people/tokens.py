"""Issues and revokes tokens. A token is shown once; the store keeps its hash."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cmdb import people
from cmdb.timeline import spell_time
from netkeel.usecases.people.grants import checked_name, require_to_give, with_known_sites
from netkeel.usecases.people.users import get_user
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotFound
from netmodel.people import Grant, Right, Role, Token
from netmodel.secret import Secret

DEFAULT_LIFETIME = timedelta(days=90)
_PREFIX = "netkeel_"  # So that secret scanners and people can tell what it is.


@dataclass(frozen=True, slots=True)
class TokenSummary:
    name: str
    role: Role
    sites: tuple[str, ...]
    reveal: bool
    user: str | None
    created: datetime
    expires: datetime
    expired: bool


@needs(Right.ADMINISTER)
def add_token(
    workspace: Workspace,
    name: str,
    grant: Grant,
    *,
    user: str | None = None,
    lifetime: timedelta = DEFAULT_LIFETIME,
    reason: str | None = None,
) -> tuple[Secret, TokenSummary]:
    name = checked_name(name)
    require_to_give(workspace, grant)
    secret = Secret(f"{_PREFIX}{name}_{secrets.token_hex(32)}")
    with workspace.write(reason) as store:
        if people.find_token(store, name):
            hint = f"Choose another name, or first run `netkeel token revoke {name}`."
            raise BadInput(f"There is a token named {name} already.", hint=hint)
        grant, owner = with_known_sites(store, grant), get_user(store, user) if user else None
        if owner:
            wanted = Grant(grant.role, grant.sites or owner.grant.sites, grant.reveal)
            if wanted.within(owner.grant) != wanted:
                hint = f"Ask for less, or first use `netkeel user edit {owner.name}`."
                raise BadInput(f"The token would allow more than {owner.name} has: {owner.grant}.", hint=hint)
            grant = wanted
        token = Token(name, grant, owner.name if owner else None, store.time, store.time + lifetime, digest_of(secret))
        whose = f"; for {owner.name}" if owner else ""
        people.put_token(store, token, f"{grant}{whose}; until {spell_time(token.expires)}")
    return secret, _summary(token)


@needs(Right.ADMINISTER)
def list_tokens(workspace: Workspace) -> list[TokenSummary]:
    with workspace.read() as store:
        return [_summary(token) for token in people.all_tokens(store)]


@needs(Right.ADMINISTER)
def revoke_token(workspace: Workspace, name: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        if not people.delete_token(store, name.lower()):
            # Not quoted, since people paste the token itself here.
            raise NotFound("There is no token of that name.", hint="`netkeel token list` shows the names.")


def digest_of(secret: Secret) -> str:
    return hashlib.sha256(secret.reveal().encode(errors="replace")).hexdigest()


def name_in(secret: Secret) -> str:
    return secret.reveal().removeprefix(_PREFIX).rpartition("_")[0]


def _summary(token: Token) -> TokenSummary:
    grant, expired = token.grant, token.expires <= datetime.now(UTC)
    return TokenSummary(
        token.name, grant.role, grant.sites, grant.reveal, token.user, token.created, token.expires, expired
    )
