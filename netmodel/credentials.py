"""What the vault keeps under one name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from netmodel.access import Credential
from netmodel.errors import BadInput
from netmodel.secret import Secret

DEFAULT_CREDENTIAL = "default"
# What a credential can take from a secret manager. Each is also the name of the field that it looks in by default.
PARTS = ("username", "password", "enable_secret", "private_key", "token")


class PasswordStage(StrEnum):
    """Where a device stands while its credential's password is being changed."""

    OLD = "old"
    SENT = "sent"  # It may have either.
    UNSAVED = "unsaved"  # The new one works, but a restart would bring the old one back.
    NEW = "new"


class SecretUnavailable(BadInput):
    """A secret manager did not give a usable login."""


@dataclass(frozen=True, slots=True)
class Reference:
    """A secret in a KV version 2 engine of HashiCorp Vault or OpenBao."""

    address: str
    path: str
    secret: Secret  # A token, or with `role_id` the AppRole's secret id.
    mount: str = "secret"
    fields: Mapping[str, str] = field(default_factory=dict)  # The field of each part that is not in its usual one.
    namespace: str | None = None
    certificates: str | None = field(default=None, repr=False)  # PEM, trusted in place of the system's.
    role_id: str | None = field(default=None, repr=False)
    approle_mount: str = "approle"

    def __str__(self) -> str:
        return f"{self.mount}/{self.path} at {self.address}"


@dataclass(frozen=True, slots=True)
class VaultEntry:
    login: Credential
    token: Secret | None = None  # For an API. It is no part of the login, so no device or worker is handed it.
    reference: Reference | None = None  # Where the secrets are instead.
    next_password: Secret | None = None  # While the devices are being moved to it.
