"""Who acts on the store, and what each may do."""

from dataclasses import dataclass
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


KEY_HOLDER = Grant(Role.ADMIN, reveal=True)
