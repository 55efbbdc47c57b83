"""Where the store is, and what the environment gives to open it. Finding that out needs no database library."""

import os
from dataclasses import dataclass
from pathlib import Path

from netmodel.errors import Locked
from netmodel.secret import Secret

_LONGEST_PASSPHRASE = 4096


@dataclass(frozen=True, slots=True)
class StoreLocation:
    home: Path
    passphrase: Secret | None = None
    key_file: Path | None = None

    @classmethod
    def from_environment(cls) -> "StoreLocation":
        passphrase, key_file = os.environ.get("NETKEEL_PASSPHRASE"), os.environ.get("NETKEEL_KEY_FILE")
        home = os.environ.get("NETKEEL_HOME") or user_folder("XDG_DATA_HOME", ".local/share")
        if not (passphrase or key_file) and (folder := os.environ.get("CREDENTIALS_DIRECTORY")):
            return cls(Path(home).expanduser().absolute(), *_from_systemd(Path(folder)))
        return cls(
            Path(home).expanduser().absolute(),
            Secret(passphrase) if passphrase else None,
            Path(key_file).expanduser() if key_file else None,
        )

    @property
    def database(self) -> Path:
        return self.home / "cmdb.sqlite"

    @property
    def keyring(self) -> Path:
        return self.home / "vault" / "keyring.json"

    @property
    def credentials(self) -> Path:
        return self.home / "vault" / "credentials"


def user_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default) / "netkeel"


def _from_systemd(folder: Path) -> tuple[Secret | None, Path | None]:
    """What a unit's `LoadCredential=` or `LoadCredentialEncrypted=` put there."""
    passphrase, key_file = folder / "netkeel-passphrase", folder / "netkeel-key"
    if not passphrase.exists():
        return None, key_file if key_file.exists() else None
    if key_file.exists():
        raise Locked(f"{folder} has both {passphrase.name} and {key_file.name}.", hint="Load only the store's own.")
    with passphrase.open("rb") as file:
        text = file.read(_LONGEST_PASSPHRASE + 1).decode("utf-8-sig", errors="surrogateescape").rstrip("\r\n")
    if not 0 < len(text) < _LONGEST_PASSPHRASE:
        raise Locked(f"{passphrase} is empty, or too long.", hint="Put the passphrase in it, on one line.")
    return Secret(text), None
