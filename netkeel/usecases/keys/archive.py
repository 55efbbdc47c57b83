"""The file that holds a copy of a store: a zip of uncompressed members with known names, and a keyed list of them."""

import hashlib
import hmac
import json
import os
import re
import shutil
import struct
import zipfile
from collections.abc import Sequence
from pathlib import Path

from netmodel.errors import BadInput, Damaged
from vault.credentials import FILE_ID
from vault.data_key import DataKey

MOST_MEMBERS = 100_000

_SEAL = "backup.json"
_FORMAT = 1
_DATABASE = "cmdb.sqlite"
_NEEDED = {_SEAL, _DATABASE, "vault/keyring.json"}
_CREDENTIAL = re.compile(f"vault/credentials/{FILE_ID}")
_LARGEST_SMALL_MEMBER = 1024 * 1024  # All but the database.
_UNREADABLE = (zipfile.BadZipFile, EOFError, NotImplementedError, RuntimeError, ValueError, OverflowError, struct.error)
_UNTOUCHED = "Nothing was restored."


def write_archive(folder: Path, key: DataKey, path: Path) -> None:
    path.touch(mode=0o600, exist_ok=False)
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        archive.writestr(_SEAL, json.dumps({"format": _FORMAT, "digest": _digest(_hashes(folder), key)}))
        for name in _names(folder):
            archive.write(folder / name, name)


def extract_archive(path: Path, folder: Path) -> None:
    """Into a private, empty folder. It takes no more room than the file does."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file.", hint="Give one that `netkeel store backup` wrote.")
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            _check_members(path, members, folder)
            for part in ("vault", "vault/credentials"):
                (folder / part).mkdir(mode=0o700)
            for member in members:
                (folder / member.filename).touch(mode=0o600, exist_ok=False)
                with archive.open(member) as source, (folder / member.filename).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
    except _UNREADABLE:
        raise _no_backup(path, "it is cut short, damaged or of another kind") from None


def check_extracted(path: Path, folder: Path, keys: Sequence[DataKey]) -> None:
    """Before SQLite reads a byte of it. This also covers the tables that are not sealed."""
    try:
        seal = json.loads((folder / _SEAL).read_bytes())
        is_newer, given = seal["format"] > _FORMAT, seal["digest"].encode()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise _no_backup(path, f"its {_SEAL} is damaged") from None
    if is_newer:
        raise BadInput(f"{path} was written by a newer netkeel.", state=_UNTOUCHED, hint="Upgrade netkeel.")
    hashes = _hashes(folder)
    if not any(hmac.compare_digest(given, _digest(hashes, key).encode()) for key in keys):
        raise Damaged(f"{path} was altered after it was written.", state=_UNTOUCHED, hint="Use another backup.")


def _check_members(path: Path, members: Sequence[zipfile.ZipInfo], folder: Path) -> None:
    names, size = {member.filename for member in members}, sum(member.file_size for member in members)
    if len(members) > MOST_MEMBERS:
        raise _no_backup(path, f"it has more than {MOST_MEMBERS:,} members")
    if len(names) < len(members) or {name for name in names if not _CREDENTIAL.fullmatch(name)} != _NEEDED:
        raise _no_backup(path, "its members are not those of a store")
    if size > path.stat().st_size or any(member.compress_type != zipfile.ZIP_STORED for member in members):
        raise _no_backup(path, "it is compressed, or claims more than it holds")
    if any(member.file_size > _LARGEST_SMALL_MEMBER for member in members if member.filename != _DATABASE):
        raise _no_backup(path, f"a member other than the database is over {_LARGEST_SMALL_MEMBER >> 20} MiB")
    if size > shutil.disk_usage(folder).free:
        raise BadInput(f"{folder.parent} lacks room for {size:,} bytes.", state=_UNTOUCHED, hint="Free some space.")


def _names(folder: Path) -> list[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if name != _SEAL)


def _hashes(folder: Path) -> bytes:
    hashes = {}
    for name in _names(folder):
        with (folder / name).open("rb") as file:
            hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return json.dumps(hashes).encode()


def _digest(hashes: bytes, key: DataKey) -> str:
    return key.digest(("backup", _FORMAT), hashes).hex()


def _no_backup(path: Path, why: str) -> BadInput:
    hint = "Give a file as `netkeel store backup` wrote it."
    return BadInput(f"{path} is not a backup of a store: {why}.", state=_UNTOUCHED, hint=hint)
