"""Who acts on the store, and what each may do."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class Role(StrEnum):
    VIEWER = "viewer"
    OPERATOR = "operator"
    ADMIN = "admin"


class Right(StrEnum):
    READ = "read"  # Redacted configs, findings, and read-only commands on devices.
    OPERATE = "operate"  # Back up, change devices, open shells, edit the inventory.
    ADMINISTER = "administer"  # People, credentials, policy, schedules, retention and the audit log.
    REVEAL = "reveal"  # Secrets in the clear. No role includes it.


_RIGHTS = {
    Role.VIEWER: (Right.READ,),
    Role.OPERATOR: (Right.READ, Right.OPERATE),
    Role.ADMIN: (Right.READ, Right.OPERATE, Right.ADMINISTER),
}


@dataclass(frozen=True, slots=True)
class Grant:
    role: Role
    sites: tuple[str, ...] = ()  # None named means every site, and the devices that have none.
    reveal: bool = False

    def allows(self, right: Right) -> bool:
        return self.reveal if right is Right.REVEAL else right in _RIGHTS[self.role]

    def covers(self, site: str | None) -> bool:
        return not self.sites or (site or "").lower() in (own.lower() for own in self.sites)

    def within(self, other: "Grant") -> "Grant | None":
        """What both allow. None when they have no site in common."""
        sites = tuple(site for site in self.sites if other.covers(site)) if self.sites else other.sites
        if self.sites and not sites:
            return None
        return Grant(min(self.role, other.role, key=list(Role).index), sites, self.reveal and other.reveal)

    def __str__(self) -> str:
        where = f" in {', '.join(self.sites)}" if self.sites else ""
        return f"{self.role}{where}{', may reveal secrets' if self.reveal else ''}"


KEY_HOLDER = Grant(Role.ADMIN, reveal=True)


@dataclass(frozen=True, slots=True)
class User:
    name: str
    grant: Grant
    keys: tuple[str, ...] = ()  # Public keys, each as `TYPE BASE64`.


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    grant: Grant
    user: str | None  # It then acts in that user's name, and never with more rights than the user has.
    created: datetime
    expires: datetime
    digest: str = field(repr=False)  # SHA-256 of the token, which is random and so needs no stretching.


@dataclass(frozen=True, slots=True)
class Badge:
    """What someone signed in with, so that it can be checked again."""

    user: str | None
    ssh_key: str | None = None
    token: str | None = None  # Its name.
    digest: str = field(default="", repr=False)
