"""Keeps `fabric.yaml` and the hosts' NIC reports in the store."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from cmdb.documents import list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot
from collectors.files import read_text
from fabric_model import Fabric
from netkeel.usecases.lossless.intent import Said, tie
from netkeel.usecases.lossless.nic_reports import nics_in
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right
from netmodel.records import Effect
from netmodel.roce import Chip
from platforms.nics import is_nic_report

_FABRIC, _HOST = "declarations", "nic-report"
DECLARATIONS = "fabric.yaml"
EXAMPLE = Path(__file__).with_name("example.yaml")


@dataclass(frozen=True, slots=True)
class Kept:
    name: str  # `fabric.yaml`, or a host.
    time: datetime
    text: str = field(repr=False)


def said_in(store: Snapshot) -> Said:
    nics = [nic for report in list_documents(store, _HOST) for nic in nics_in(Path(f"{report.name}.txt"), report.text)]
    files = list_documents(store, _FABRIC)
    return Said(Path(DECLARATIONS), files[0].text, nics) if files else Said(nics=nics)


@needs(Right.OPERATE)
def declare(
    workspace: Workspace, paths: Sequence[Path], reason: str | None = None, *, fabric: Fabric | None = None
) -> dict[str, Effect]:
    """Keeps all the files or none. Each replaces the last of its kind, or of its host.

    Given the fabric, it refuses a declaration that fits nothing there.
    """
    documents: dict[tuple[str, str], tuple[Path, str]] = {}
    for path in paths:
        text = read_text(path)
        key = _vetted(path, text)
        if fabric and key[0] == _FABRIC:
            tie(fabric, Said(path, text)).refuse_strays()
        if key in documents:
            raise BadInput(f"{documents[key][0]} and {path} would both be kept as {key[1]}.", hint="Join them in one.")
        documents[key] = path, text
    with workspace.write(reason) as store:
        return {name: put_document(store, kind, name, text) for (kind, name), (_, text) in documents.items()}


@needs(Right.READ)
def list_declared(workspace: Workspace, name: str | None = None) -> list[Kept]:
    with workspace.read() as store:
        found = [one for kind in (_FABRIC, _HOST) for one in list_documents(store, kind)]
    kept = [Kept(one.name, one.time, one.text) for one in found if name is None or one.name == name.lower()]
    if name and not kept:
        raise _not_declared(name)
    return kept


def chips_in(path: Path) -> tuple[Chip, ...]:
    return tie(Fabric({}), Said(path, read_text(path))).fabric.roce.chips


@needs(Right.OPERATE)
def withdraw(workspace: Workspace, name: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        if not remove_document(store, _FABRIC if name == DECLARATIONS else _HOST, name.lower()):
            raise _not_declared(name)


def _not_declared(name: str) -> NotFound:
    return NotFound(f"Nothing is declared as {name}.", hint="`netkeel fabric declared` lists what is.")


def _vetted(path: Path, text: str) -> tuple[str, str]:
    if is_nic_report(text):
        nics_in(path, text)
        return _HOST, path.stem.lower()
    from collectors.declarations import read_declarations

    read_declarations(path, text)
    return _FABRIC, DECLARATIONS
