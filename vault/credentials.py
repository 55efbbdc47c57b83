"""Sealed logins, a file each, apart from the CMDB so that a copy of it holds none.

Files are never changed. The CMDB names the live one, so a credential and its audit entry take effect in one commit.
"""

import json
import re
import uuid
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass
from pathlib import Path

from netmodel.access import Credential
from netmodel.credentials import Reference, VaultEntry
from netmodel.errors import Damaged
from netmodel.secret import Secret
from vault.data_key import DataKey
from vault.private_files import create_private_file

FILE_ID = "[0-9a-f]{32}"
_SECRETS = ("password", "private_key", "enable_secret")
_BESIDE_THE_LOGIN = ("token", "next_password")


@dataclass(frozen=True, slots=True)
class CredentialFiles:
    folder: Path
    key: DataKey
    latest_key: Callable[[], DataKey] | None = None  # Takes the place of `key` in a store, which may be rotated.

    def under(self, key: DataKey) -> "CredentialFiles":
        return CredentialFiles(self.folder, key)

    def write(self, credential: Credential) -> str:
        return self.write_entry(VaultEntry(credential))

    def write_entry(self, entry: VaultEntry) -> str:
        """Returns the new file's id. Call it within the write that names the file, where no rotation can intervene."""
        file_id, login = uuid.uuid4().hex, entry.login
        content: dict[str, object] = {"username": login.username}
        content |= {field: secret.reveal() for field in _SECRETS if (secret := getattr(login, field))}
        content |= {field: secret.reveal() for field in _BESIDE_THE_LOGIN if (secret := getattr(entry, field))}
        if entry.reference:
            content["reference"] = asdict(entry.reference) | {"secret": entry.reference.secret.reveal()}
        sealed = self._key.seal(("credential", login.name, file_id), json.dumps(content).encode())
        create_private_file(self.folder / file_id, sealed)
        return file_id

    def read(self, name: str, file_id: str) -> Credential:
        return self.read_entry(name, file_id).login

    def read_entry(self, name: str, file_id: str) -> VaultEntry:
        try:
            content = json.loads(self._key.unseal(("credential", name, file_id), self.sealed(file_id)))
        except (OSError, Damaged):
            raise Damaged(
                f"The credential {name} is missing from the vault, or damaged.",
                hint=f"Enter it again with `netkeel credential add {name} --replace`.",
            ) from None
        secrets = {field: Secret(content[field]) for field in _SECRETS if field in content}
        token, next_password = (Secret(content[field]) if field in content else None for field in _BESIDE_THE_LOGIN)
        place = content.get("reference")
        reference = Reference(**place | {"secret": Secret(place["secret"])}) if place else None
        return VaultEntry(Credential(name, content["username"], **secrets), token, reference, next_password)

    def sealed(self, file_id: str) -> bytes:
        # The id comes from a table that is not sealed, and must not lead out of the folder.
        if not re.fullmatch(FILE_ID, file_id):
            raise FileNotFoundError
        return (self.folder / file_id).read_bytes()

    def delete(self, file_id: str) -> None:
        if re.fullmatch(FILE_ID, file_id):
            (self.folder / file_id).unlink(missing_ok=True)

    def keep_only(self, file_ids: Collection[str]) -> None:
        """Within a write, so that no file is about to be named."""
        for path in list(self.folder.glob("*")):
            if path.name not in file_ids:
                path.unlink(missing_ok=True)

    @property
    def _key(self) -> DataKey:
        return self.latest_key() if self.latest_key else self.key
