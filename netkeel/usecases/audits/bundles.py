"""Evidence bundles: a zip of reports and redacted configs, with a signed manifest of their hashes."""

import hashlib
import io
import json
import stat
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from collectors.zips import unpacks_in_pieces
from netkeel.usecases.audits.provenance import as_bytes
from netkeel.usecases.audits.signing import as_pem, fingerprint, parse_public_key, signing_key
from netkeel.usecases.results import CheckReport, bundled_config
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from netmodel.people import Right

MAX_UNPACKED_BYTES = 8 << 30
_MAX_MANIFEST_BYTES = 32 << 20
_MANIFEST, _SIGNATURE, _KEY = _SEALS = ("manifest.json", "manifest.sig", "signer.pem")
_UNICODE_PATH = 0x7075
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Soundness(StrEnum):
    VERIFIED = "verified"
    ALTERED = "altered"
    OTHER_SIGNER = "other-signer"
    UNKNOWN_SIGNER = "unknown-signer"  # It agrees with the key inside it, which a forger could have put there.


@dataclass(frozen=True, slots=True)
class BundleCheck:
    status: Soundness
    signer: str | None
    files: int
    faults: tuple[str, ...]
    about: Mapping[str, object] = field(default_factory=dict)  # What was signed, so that no other bundle can stand in.


@needs(Right.OPERATE)
def make_bundle(workspace: Workspace, report: CheckReport, documents: Iterable[tuple[str, str]]) -> bytes:
    configs = ((bundled_config(name), report.redacted(name)) for name in report.fabric.nodes)
    buffer, hashes = io.BytesIO(), {}
    with zipfile.ZipFile(buffer, "w") as archive:

        def add(name: str, content: bytes) -> None:
            entry = zipfile.ZipInfo(name, report.time.timetuple()[:6])
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)

        for name, text in chain(documents, configs):
            if text is not None:
                add(name, content := as_bytes(text))
                hashes[name] = hashlib.sha256(content).hexdigest()
        about = {
            "format": "netkeel-bundle-1",
            "scope": report.scope,
            "time": report.time.isoformat(timespec="seconds"),
            "run": report.provenance.run if report.provenance else None,
            "framework": report.framework.id if report.framework else None,
        }
        manifest = json.dumps(about | {"sha256": hashes}, indent=2).encode() + b"\n"
        with workspace.write() as store:
            key = signing_key(store)
            store.audit("bundle.sign", "bundle", f"manifest sha256:{hashlib.sha256(manifest).hexdigest()}")
        add(_MANIFEST, manifest)
        add(_SIGNATURE, key.sign(manifest))
        add(_KEY, as_pem(key.public_key()).encode())
    return buffer.getvalue()


def verify_bundle(path: Path, trusted: Ed25519PublicKey | None) -> BundleCheck:
    """Nothing is unpacked to disk."""
    with _opened(path) as archive:
        try:
            manifest, signature, pem = (_small_file(archive, name) for name in _SEALS)
            if (signer := parse_public_key(pem)) is None:
                return BundleCheck(Soundness.ALTERED, None, 0, (f"{_KEY} is not a key",))
            signer.verify(signature, manifest)
            about = dict(json.loads(manifest))
            hashes = dict(about.pop("sha256"))
        except InvalidSignature:
            return BundleCheck(Soundness.ALTERED, None, 0, ("the signature does not fit the manifest",))
        except (*_BROKEN, KeyError, TypeError):
            return BundleCheck(Soundness.ALTERED, None, 0, ("the manifest or its signature is missing or damaged",))
        faults = tuple(_faults(archive, hashes))
    if faults:
        status = Soundness.ALTERED
    elif trusted is None:
        status = Soundness.UNKNOWN_SIGNER
    else:
        status = Soundness.VERIFIED if trusted == signer else Soundness.OTHER_SIGNER
    return BundleCheck(status, fingerprint(signer), len(hashes), faults, about)


def _opened(path: Path) -> zipfile.ZipFile:
    hint = "Give a file that `netkeel check --format bundle` wrote."
    try:
        archive = zipfile.ZipFile(path)
    except _BROKEN as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a whole zip file"
        raise BadInput(f"{path} cannot be read: {cause}.", hint=hint) from None
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        archive.close()
        raise BadInput(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB.", hint=hint)
    if not all(map(unpacks_in_pieces, archive.infolist())):
        archive.close()
        raise BadInput(f"{path} is not packed with deflate.", hint=hint)
    return archive


def _small_file(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        content = file.read(_MAX_MANIFEST_BYTES + 1)
    if len(content) > _MAX_MANIFEST_BYTES:
        raise ValueError(name)
    return content


def _faults(archive: zipfile.ZipFile, hashes: dict[str, str]) -> Iterator[str]:
    present = Counter(entry.filename for entry in archive.infolist())
    # Tools differ on which of two entries with one name they unpack.
    yield from (f"{name} is there twice" for name, times in present.items() if times > 1)
    yield from (f"{name} was added" for name in present if name not in hashes and name not in _SEALS)
    yield from (f"{one.filename} would unpack as something else" for one in archive.infolist() if _is_disguised(one))
    for name, expected in hashes.items():
        if name not in present:
            yield f"{name} is missing"
        elif _hash(archive, name) != expected:
            yield f"{name} was changed"


def _is_disguised(entry: zipfile.ZipInfo) -> bool:
    """`unzip` honours a link's mode and a second, Unicode name, and no hash covers either."""
    extra, kinds = entry.extra, set()
    while extra:
        kinds.add(int.from_bytes(extra[:2], "little"))
        extra = extra[4 + int.from_bytes(extra[2:4], "little") :]
    return stat.S_ISLNK(entry.external_attr >> 16) or _UNICODE_PATH in kinds


def _hash(archive: zipfile.ZipFile, name: str) -> str:
    digest = hashlib.sha256()
    try:
        with archive.open(name) as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except _BROKEN:
        return "unreadable"
    return digest.hexdigest()
